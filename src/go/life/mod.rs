//! Asks the solver about the groups of a whole board, and about one group for GTP.
//!
//! Ownership comes from statistics, which miss seki, nakade and bent four in the corner.

mod enclosure;
mod groups;
mod question;
#[cfg(test)]
mod tests;

use enclosure::Enclosure;

pub use groups::{GroupStatus, statuses};
pub use question::attack_or_defend;

use super::rules::{Point, Position, sign};
use super::solver::{Certainty, Fight, FightResult, Goal, Limits, Region, Solver};
use crate::board::Color;

/// The steps for each stone of a group: in an estimate, and in the count that decides a game.
pub const QUICK_STEPS: u64 = 500;
pub const FINAL_STEPS: u64 = 30_000;
const MAX_COUNTED_STONES: usize = 10;
/// A point is not yet a side's own with less ownership than this.
const OWNED: f32 = 0.5;

/// A group whose status is not the one that was assumed.
pub struct Correction {
    pub color: Color,
    pub is_dead: bool,
    /// Its stones and all the space that it has.
    pub points: Vec<Point>,
}

impl Correction {
    /// Makes an ownership map, from -1 for White to 1 for Black, agree with the correction.
    pub fn apply(&self, position: &Position, ownership: &mut [f32]) {
        let (own, enemy) = (sign(self.color), self.color.opposite());
        for &point in &self.points {
            let is_shared = position.grid.beside(point).iter().any(|&other| position.at(other) == enemy);
            ownership[point] = match position.at(point).color() {
                _ if self.is_dead => -own,
                Some(color) if color == self.color => own,
                Some(_) => continue,
                None if is_shared => 0.0,
                None => own,
            };
        }
    }
}

/// Returns the groups that are taken to live but die even if they move first, and those among the `dead` that live. A
/// group that needs more than `steps` for each stone keeps its status.
pub fn corrections(position: &Position, dead: &[Point], solver: &mut Solver, steps: u64) -> Vec<Correction> {
    let mut is_dead = vec![false; position.grid.len()];
    dead.iter().for_each(|&stone| is_dead[stone] = true);
    let mut enclosures = Enclosure::all(position, &is_dead);
    // The stones of a nakade can be captured, so the group around them has to be read first.
    enclosures.sort_by_key(|enclosure| std::cmp::Reverse(position.stone_count(enclosure.target)));
    let (mut found, mut judge) = (Vec::<Correction>::new(), Judge { solver, steps });
    for enclosure in &enclosures {
        let Enclosure { color, target, .. } = *enclosure;
        let is_settled =
            |other: &Correction| other.is_dead && enclosure.points.iter().any(|point| other.points.contains(point));
        if found.iter().any(is_settled) {
            continue;
        }
        let holds_target = |it: &&Enclosure| it.points.contains(&target) || it.inner_stones.contains(&target);
        let captor = enclosures.iter().filter(|it| it.color != color && !is_dead[it.target]).find(holds_target);
        let region = enclosure.region(position, color);
        if !is_dead[target] {
            if judge.dies(position, target, &region, color) == Some(true)
                && !captor.is_some_and(|it| judge.is_in_seki(position, target, it))
            {
                found.push(Correction {
                    color,
                    is_dead: true,
                    points: [&enclosure.points[..], &enclosure.inner_stones].concat(),
                });
            }
        } else if captor.is_some_and(|it| judge.is_in_seki(position, target, it))
            || judge.dies(position, target, &region, color.opposite()) == Some(false)
        {
            found.push(Correction { color, is_dead: false, points: enclosure.points.clone() });
        }
    }
    found
}

/// Reads as the Japanese rules do at the end of a game, without ko threats.
struct Judge<'a> {
    solver: &'a mut Solver,
    steps: u64,
}

impl Judge<'_> {
    /// Whether the group of `target` dies, if that can be proved.
    fn dies(&mut self, position: &Position, target: Point, region: &Region, mover: Color) -> Option<bool> {
        let (fight, limits) = (
            Fight::new(position, target, Goal::Kill(region))?,
            Limits::complete(self.steps * position.stone_count(target).clamp(2, MAX_COUNTED_STONES) as u64),
        );
        let reading = self.solver.read(position, fight, mover, Limits { has_ko_threats: false, ..limits });
        (reading.certainty == Certainty::Proved)
            .then_some((reading.result == FightResult::Fails) == (mover == fight.defender))
    }

    /// Whether a string inside the group of its `captor` survives if its owner moves first.
    fn is_in_seki(&mut self, position: &Position, string: Point, captor: &Enclosure) -> bool {
        let owner = captor.color.opposite();
        self.dies(position, string, &captor.region(position, owner), owner) == Some(false)
            || self.is_poisoned(position, string, captor)
    }

    /// Whether the group that takes a string dies of it, as in a seki with a killing shape inside.
    fn is_poisoned(&mut self, position: &Position, string: Point, captor: &Enclosure) -> bool {
        if position.stone_count(string) < 2 || position.liberty_count(string) != 2 {
            return false;
        }
        let region = captor.region(position, captor.color);
        let mut after = position.clone();
        position.liberties::<2>(string).into_iter().for_each(|point| after.play(point, captor.color));
        self.dies(&after, captor.target, &region, captor.color.opposite()) == Some(true)
    }
}

/// Gives the opponent each stone that was left in atari outside its own territory. Its owner would have saved it.
pub fn give_up_ataris(position: &Position, ownership: &mut [f32]) {
    for string in
        position.strings().filter(|&string| position.liberty_count(string) == 1 && position.stone_count(string) == 1)
    {
        let (Some(color), liberty) = (position.at(string).color(), position.last_liberty(string)) else { continue };
        let is_exposed = |other: Point| position.is_empty(other) && sign(color) * ownership[other] < OWNED;
        if position.grid.beside(liberty).into_iter().any(is_exposed) {
            ownership[string] = -sign(color);
        }
    }
}
