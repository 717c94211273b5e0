//! What the capture search says of every string.

use crate::go::classic::reading::grades::total_grade;
use crate::go::classic::reading::{Effort, Reader, Status};
use crate::go::rules::{Point, Position};

/// A string whose liberties grade higher than this is not worth a search.
const TARGET_GRADE: f32 = 5.5;

/// The status of the string on each point.
#[derive(Clone)]
pub struct Tactics(Vec<Status>);

impl Tactics {
    pub fn read(position: &Position, reader: &mut Reader, effort: Effort) -> Tactics {
        let mut tactics = Tactics(vec![Status::Safe; position.grid.len()]);
        position.strings().for_each(|string| tactics.read_string(position, string, reader, effort));
        tactics
    }

    /// For the `position` that a move on `point` led to. Only the strings that it may concern are read again.
    pub fn after(&self, position: &Position, point: Point, reader: &mut Reader, effort: Effort) -> Tactics {
        let (grid, mut tactics) = (position.grid, self.clone());
        let mut touched = Vec::from_iter(position.string_at(point));
        touched.extend(grid.beside(point).into_iter().filter_map(|other| position.string_at(other)));
        for string in position.strings() {
            let is_within = |reach| position.stones(string).any(|stone| grid.distance(stone, point) <= reach);
            let concerned = match self.0[string] {
                _ if touched.contains(&string) => true,
                Status::Critical { attack, defence } if attack == point || defence == point => true,
                Status::Safe | Status::Unknown => position.liberty_count(string) <= 3 && is_within(5),
                _ => {
                    is_within(8)
                        || position.weak_neighbours(string, usize::MAX).iter().any(|other| touched.contains(other))
                }
            };
            if concerned {
                tactics.read_string(position, string, reader, effort);
            }
        }
        tactics
    }

    fn read_string(&mut self, position: &Position, string: Point, reader: &mut Reader, effort: Effort) {
        let is_target = position.liberty_count(string) <= 2 || total_grade(position, string) <= TARGET_GRADE;
        let status = if is_target { reader.status(position, string, effort) } else { Status::Safe };
        position.stones(string).for_each(|stone| self.0[stone] = status);
    }

    pub fn of(&self, stone: Point) -> Status {
        self.0[stone]
    }
}
