//! Runs the capture search on every string of a position.

use crate::go::classic::reading::grades::total_grade;
use crate::go::classic::reading::{Reader, ReadingLimits, Status};
use crate::go::rules::{Point, Position};

/// A string whose liberties have a higher total grade than this is taken to be safe without a search.
const MAX_SEARCHED_GRADE: f32 = 5.5;
/// After a move, a safe string with few liberties is searched again if it lies within this distance.
const SAFE_REREAD_DISTANCE: usize = 5;
/// The same distance for a dead or critical string.
const UNSAFE_REREAD_DISTANCE: usize = 8;

/// The status of the string on each point.
#[derive(Clone)]
pub struct Tactics(Vec<Status>);

impl Tactics {
    pub fn read(position: &Position, reader: &mut Reader, limits: ReadingLimits) -> Tactics {
        let mut tactics = Tactics(vec![Status::Safe; position.grid.len()]);
        position.strings().for_each(|string| tactics.read_string(position, string, reader, limits));
        tactics
    }

    /// Returns the statuses in the `position` after a move on `point`. Only strings that the move may affect are
    /// searched again.
    pub fn after(&self, position: &Position, point: Point, reader: &mut Reader, limits: ReadingLimits) -> Tactics {
        let (grid, mut tactics) = (position.grid, self.clone());
        let mut touched = Vec::from_iter(position.string_at(point));
        touched.extend(grid.beside(point).into_iter().filter_map(|other| position.string_at(other)));
        for string in position.strings() {
            let is_within = |reach| position.stones(string).any(|stone| grid.distance(stone, point) <= reach);
            let is_affected = match self.0[string] {
                _ if touched.contains(&string) => true,
                Status::Critical { attack, defence } if attack == point || defence == point => true,
                Status::Safe | Status::Unknown => {
                    position.liberty_count(string) <= 3 && is_within(SAFE_REREAD_DISTANCE)
                }
                _ => {
                    is_within(UNSAFE_REREAD_DISTANCE)
                        || position.weak_neighbours(string, usize::MAX).iter().any(|other| touched.contains(other))
                }
            };
            if is_affected {
                tactics.read_string(position, string, reader, limits);
            }
        }
        tactics
    }

    fn read_string(&mut self, position: &Position, string: Point, reader: &mut Reader, limits: ReadingLimits) {
        let is_target = position.liberty_count(string) <= 2 || total_grade(position, string) <= MAX_SEARCHED_GRADE;
        let status = if is_target { reader.status(position, string, limits) } else { Status::Safe };
        position.stones(string).for_each(|stone| self.0[stone] = status);
    }

    pub fn of(&self, stone: Point) -> Status {
        self.0[stone]
    }
}
