//! Asks the solver about every string of a position, and about its small enclosed groups.

use crate::go::life::{self, GroupStatus};
use crate::go::rules::{Point, Position};
use crate::go::solver::grades::total_grade;
use crate::go::solver::{Limits, Solver, Status};

/// A string whose liberties have a higher total grade than this is taken to be safe without a search.
const MAX_SEARCHED_GRADE: f32 = 5.5;
/// After a move, a safe string with few liberties is searched again if it lies within this distance.
const SAFE_REREAD_DISTANCE: usize = 5;
/// The same distance for a dead or critical string.
const UNSAFE_REREAD_DISTANCE: usize = 8;

/// The groups of a position get this many times the steps of one string.
const LIFE_STEPS_FACTOR: u64 = 24;
/// A game seldom has an enclosed group while this share of the board is empty, but a problem has, and needs more.
const SPARSE: f32 = 0.85;
const SPARSE_LIFE_STEPS_FACTOR: u64 = 400;

/// The status of the string on each point.
#[derive(Clone)]
pub struct Tactics {
    strings: Vec<Status>,
    /// The groups whose life is proved, which overrules the status of their strings.
    pub groups: Vec<GroupStatus>,
}

impl Tactics {
    pub fn read(position: &Position, solver: &mut Solver, limits: Limits) -> Tactics {
        let is_sparse = position.empty_count() as f32 > SPARSE * position.grid.size.points() as f32;
        let steps = limits.steps * if is_sparse { SPARSE_LIFE_STEPS_FACTOR } else { LIFE_STEPS_FACTOR };
        let reads_only_ladders = limits.attack_only == Some(0);
        let groups = if reads_only_ladders { Vec::new() } else { life::statuses(position, solver, steps) };
        let mut tactics = Tactics { strings: vec![Status::Unknown; position.grid.len()], groups };
        position.strings().for_each(|string| tactics.read_string(position, string, solver, limits));
        tactics
    }

    /// Returns the statuses in the `position` after a move on `point`. Only strings that the move may affect are
    /// searched again.
    pub fn after(&self, position: &Position, point: Point, solver: &mut Solver, limits: Limits) -> Tactics {
        let (grid, mut tactics) = (position.grid, self.clone());
        tactics.groups.retain(|group| position.at(group.stones[0]) == group.color);
        for group in &mut tactics.groups {
            group.stones = position.stones(group.stones[0]).collect();
            group.status = match (group.status, position.at(point) == group.color) {
                (Status::Critical { attack, .. }, false) if attack == point => Status::Dead,
                (Status::Critical { defence, .. }, true) if defence == point => Status::Safe,
                (status, _) => status,
            };
        }
        let mut touched = Vec::from_iter(position.string_at(point));
        touched.extend(grid.beside(point).into_iter().filter_map(|other| position.string_at(other)));
        for string in position.strings() {
            let is_within = |reach| position.stones(string).any(|stone| grid.distance(stone, point) <= reach);
            let is_affected = match self.strings[string] {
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
                tactics.read_string(position, string, solver, limits);
            }
        }
        tactics
    }

    fn read_string(&mut self, position: &Position, string: Point, solver: &mut Solver, limits: Limits) {
        let is_target = position.liberty_count(string) <= 2 || total_grade(position, string) <= MAX_SEARCHED_GRADE;
        let status = if is_target { solver.string_status(position, string, limits) } else { Status::Unknown };
        position.stones(string).for_each(|stone| self.strings[stone] = status);
    }

    pub fn of(&self, stone: Point) -> Status {
        self.of_group(stone).unwrap_or(self.strings[stone])
    }

    /// The proved status of the group of `stone`.
    pub fn of_group(&self, stone: Point) -> Option<Status> {
        self.groups.iter().find(|group| group.stones.contains(&stone)).map(|group| group.status)
    }
}
