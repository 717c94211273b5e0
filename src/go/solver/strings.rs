//! The questions that others ask of the solver, and their limits.

use super::fight::{Fight, Goal};
use super::reading::{Certainty, FightResult, Limits, Reading, Solver};
use super::search::COMPLETE;
use crate::board::Color;
use crate::go::rules::{PASS, Point, Position};

impl Limits {
    /// A search for a capture against the likeliest defences. Finding none proves nothing.
    const fn glance(budget: u16, steps: u64) -> Limits {
        Limits { breadths: &[10], attack_only: Some(budget), ..Limits::complete(steps) }
    }

    /// For ladders only.
    pub const LADDER: Limits = Limits::glance(0, 400);
    /// For each string of a position, in an ordinary analysis.
    pub const QUICK: Limits = Limits::glance(20, 250);
    /// For each string of a position, at the highest levels and in a count.
    pub const THOROUGH: Limits = Limits::glance(32, 1000);
    /// For a question about one string.
    pub const CAPTURE: Limits = Limits { breadths: &[16, COMPLETE], ..Limits::complete(200_000) };
    /// For a question about one group.
    pub const LIFE: Limits = Limits::complete(2_400_000);
}

/// The state of a string or a group, whoever is to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    Safe,
    /// Its life depends on who moves first, or on a ko.
    Critical {
        attack: Point,
        defence: Point,
    },
    Dead,
    #[default]
    Unknown,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Status::Safe => "safe",
            Status::Critical { .. } => "critical",
            Status::Dead => "dead",
            Status::Unknown => "unknown",
        }
    }
}

impl Solver {
    /// Attacks or defends the string on `stone`.
    pub fn capture(&mut self, position: &Position, stone: Point, attacks: bool, limits: Limits) -> Reading {
        match Fight::new(position, stone, Goal::Capture) {
            Some(fight) => self.read(position, fight, if attacks { fight.attacker() } else { fight.defender }, limits),
            None => Reading { result: FightResult::Fails, certainty: Certainty::Unknown, point: PASS },
        }
    }

    /// The state of a string. Limits that search both sides give only what is proved.
    pub fn string_status(&mut self, position: &Position, stone: Point, limits: Limits) -> Status {
        Fight::new(position, stone, Goal::Capture).map_or(Status::Unknown, |fight| self.status(position, fight, limits))
    }

    pub fn status(&mut self, position: &Position, fight: Fight, limits: Limits) -> Status {
        let is_known = |reading: Reading| reading.certainty == Certainty::Proved || limits.attack_only.is_some();
        let mut search = self.begin(position, fight, limits);
        let attack = search.read(fight.attacker(), None);
        if attack.result == FightResult::Fails || !is_known(attack) {
            return if attack.certainty == Certainty::Proved { Status::Safe } else { Status::Unknown };
        }
        search.limits.steps += search.memory.steps;
        match search.read(fight.defender, None) {
            defence if !is_known(defence) => Status::Unknown,
            Reading { result: FightResult::Fails, .. } => Status::Dead,
            Reading { point: PASS, result: FightResult::Works, .. } => Status::Unknown,
            defence => Status::Critical { attack: attack.point, defence: defence.point },
        }
    }

    /// Reads a fight as GTP answers it: the move of a defender who needs none is a pass.
    pub fn answer(&mut self, position: &Position, fight: Fight, mover: Color, limits: Limits) -> Reading {
        let mut search = self.begin(position, fight, limits);
        let reading = search.read(mover, None);
        let is_open = reading.certainty == Certainty::Unknown && fight.region().is_some();
        if reading.result != FightResult::Works || mover != fight.defender || is_open {
            return reading;
        }
        search.limits.steps = search.memory.steps + limits.steps / 4;
        let waiting = search.read(mover, Some(PASS));
        let is_as_sure = waiting.certainty == Certainty::Proved
            || fight.region().is_none() && reading.certainty != Certainty::Proved;
        match reading.certainty {
            _ if waiting.result == reading.result && is_as_sure => waiting,
            Certainty::Unknown => {
                Reading { point: search.toughest_defence(reading.point, limits.steps / 2), ..reading }
            }
            _ => reading,
        }
    }
}

/// Whether a stone on the empty `point` would take one stone and be in atari itself.
pub fn is_ko(position: &Position, point: Point, color: Color) -> bool {
    position.grid.beside(point).iter().all(|&other| !position.is_empty(other) && position.at(other) != color)
        && position.stones_beside(point, color.opposite(), Some(1)) == 1
}
