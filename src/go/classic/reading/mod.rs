//! The capture search: can a string be taken before it gets five liberties?

pub mod grades;
mod moves;
mod search;
mod table;

use moves::{Candidate, depth_needed};
use search::{CAPTURED, Exhausted, Node, SAFE, Search};
pub use search::{Method, is_ko};

use crate::board::Color;
use crate::go::rules::{PASS, Point, Position};

/// How hard to read.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// A search that cannot finish this depth does not know. At 0 it reads ladders, at 2 nets.
    pub depth: u8,
    /// It goes on to this depth while nodes are left.
    pub max_depth: u8,
    pub nodes: u64,
}

impl Effort {
    pub const LADDER: Effort = Effort { depth: 1, max_depth: 1, nodes: 400 };
    /// For all the strings of a position.
    pub const GLANCE: Effort = Effort { depth: 2, max_depth: 4, nodes: 150 };
    /// For a question about one string.
    pub const FULL: Effort = Effort { depth: 6, max_depth: 24, nodes: 10_000 };
}

/// How a fight goes for the side that moves first in it, with GTP's codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Fails = 0,
    Works = 1,
    /// It works by a ko that this side takes first.
    GoodKo = 2,
    /// It works by a ko for which this side needs the first threat.
    BadKo = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reading {
    pub verdict: Verdict,
    /// [`PASS`] where the verdict needs no move.
    pub point: Point,
    /// False if the node limit cut the search short. The rest is then what a shallower search found.
    pub known: bool,
}

/// The state of a string, whoever is to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Safe,
    /// The first move, or a ko, decides.
    Critical {
        attack: Point,
        defence: Point,
    },
    Dead,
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

/// Holds the memory of searches. Its answers do not depend on what it was asked before.
pub struct Reader(Search);

impl Reader {
    pub fn new() -> Reader {
        Reader(Search::new(14))
    }

    pub fn with_method(method: Method) -> Reader {
        let mut search = Search::new(18);
        search.method = method;
        Reader(search)
    }

    /// The nodes of the last search.
    pub fn nodes(&self) -> u64 {
        self.0.nodes
    }

    pub fn attack(&mut self, position: &Position, target: Point, effort: Effort) -> Reading {
        self.read(position, target, true, effort)
    }

    pub fn defend(&mut self, position: &Position, target: Point, effort: Effort) -> Reading {
        self.read(position, target, false, effort)
    }

    pub fn status(&mut self, position: &Position, target: Point, effort: Effort) -> Status {
        let attack = self.attack(position, target, effort);
        if attack.verdict == Verdict::Fails {
            return if attack.known { Status::Safe } else { Status::Unknown };
        }
        match self.defend(position, target, effort) {
            Reading { verdict: Verdict::Fails, .. } => Status::Dead,
            // The attack is proven, but the search for a defence did not get as deep.
            Reading { verdict: Verdict::Works, point: PASS, .. } => Status::Unknown,
            defence => Status::Critical { attack: attack.point, defence: defence.point },
        }
    }

    /// Deepens step by step.
    pub fn read(&mut self, position: &Position, target: Point, attacks: bool, effort: Effort) -> Reading {
        let (mut value, mut point, mut known) = (SAFE, PASS, true);
        let first = depth_needed(position.liberty_count(target));
        if let Some(defender) = position.at(target).color().filter(|_| first <= effort.max_depth) {
            self.0.begin(position, target, defender, effort.nodes);
            let mover = if attacks { defender.opposite() } else { defender };
            for depth in first.max(1)..=effort.max_depth {
                // So deep, a search costs as much as all before it, and would not finish.
                if depth > 8 && 2 * self.0.nodes > effort.nodes {
                    break;
                }
                match self.solve(mover, attacks, depth, (value, point)) {
                    Ok(found) => (value, point) = found,
                    Err(Exhausted) => {
                        known = depth > effort.depth;
                        break;
                    }
                }
                if value == CAPTURED {
                    break;
                }
            }
        }
        let verdict = match if attacks { value } else { 1 - value } {
            SAFE => Verdict::Fails,
            CAPTURED => Verdict::Works,
            1.. => Verdict::GoodKo,
            _ => Verdict::BadKo,
        };
        Reading { verdict, point, known }
    }

    /// MTD(f): null windows close in on the value, starting from that of the depth before.
    fn solve(&mut self, mover: Color, attacks: bool, depth: u8, guess: (i8, Point)) -> Result<(i8, Point), Exhausted> {
        let root = Node { ply: 0, mover, depth, last: None, stage: 0 };
        if !self.0.method.mtdf {
            return self.best_move(root, attacks, (SAFE, CAPTURED));
        }
        let (mut lower, mut upper, (mut value, mut point)) = (SAFE, CAPTURED, guess);
        while lower < upper {
            let beta = value.max(lower + 1);
            let (found, by) = self.best_move(root, attacks, (beta - 1, beta))?;
            value = found;
            (lower, upper) = if found >= beta { (found, upper) } else { (lower, found) };
            if (found >= beta) == attacks {
                point = by;
            }
        }
        Ok((lower, point))
    }

    /// The root keeps the order of the grades, so that of equal moves it names the most natural.
    fn best_move(
        &mut self,
        root: Node,
        attacks: bool,
        (mut alpha, mut beta): (i8, i8),
    ) -> Result<(i8, Point), Exhausted> {
        let mut moves = self.0.moves(root).map(|moves| moves.to_vec()).unwrap_or_default();
        // Of equal results the first stands. Passing comes first where this side is ahead without a move, but an
        // attacker who can take the string outright is told how.
        let pass = Candidate { cost: 2, ..Candidate::PASS };
        let is_ahead = if attacks { beta > 0 } else { alpha <= 0 };
        if !attacks || beta < CAPTURED && root.depth >= pass.cost {
            moves.insert(if is_ahead { 0 } else { moves.len() }, pass);
        }
        let mut best = (if attacks { SAFE } else { CAPTURED }, PASS);
        for candidate in moves {
            let Some(value) = self.0.try_move(root, candidate, (alpha, beta))? else { continue };
            if if attacks { value > best.0 } else { value < best.0 } {
                best = (value, candidate.point);
            }
            (alpha, beta) = if attacks { (alpha.max(value), beta) } else { (alpha, beta.min(value)) };
            if alpha >= beta {
                break;
            }
        }
        Ok(best)
    }
}
