//! Proves the status of the small enclosed groups of a position.

use crate::board::Color;
use crate::go::rules::{Point, Position};
use crate::go::solver::{Fight, Goal, Limits, Region, Solver, Status};

/// A group with more ground, or a larger region, is too costly to read in every analysis.
const MAX_GROUND: usize = 12;
const MAX_REGION: usize = 24;
/// Fewer stones are left to the reading of captures.
const MIN_STONES: usize = 4;

#[derive(Clone, Debug)]
pub struct GroupStatus {
    pub color: Color,
    /// The stones whose fate it is.
    pub stones: Vec<Point>,
    pub status: Status,
}

/// Returns the groups that are proved within `steps` in all.
pub fn statuses(position: &Position, solver: &mut Solver, mut steps: u64) -> Vec<GroupStatus> {
    let mut groups = Region::of_groups(position, MAX_GROUND);
    groups.retain(|(target, region)| {
        position.stone_count(*target) >= MIN_STONES
            && region.empty_points(position) <= MAX_REGION
            && !region.is_open(position)
    });
    groups.sort_by_cached_key(|(_, region)| region.empty_points(position));
    let mut found = Vec::new();
    for (target, region) in &groups {
        let Some(fight) = Fight::new(position, *target, Goal::Kill(region)) else { continue };
        let status = solver.status(position, fight, Limits::complete(steps / 2));
        steps = steps.saturating_sub(solver.steps());
        if status != Status::Unknown {
            found.push(GroupStatus { color: fight.defender, stones: position.stones(*target).collect(), status });
        }
    }
    found
}
