//! The capture search, which reads whether a string can be captured before it gets five liberties.

pub mod grades;
mod local;
mod moves;
mod search;
mod transposition;
mod tuning;

use moves::{Candidate, depth_needed};
use search::{CAPTURED, Node, NodeLimitReached, SAFE, Search};
pub use search::{Method, is_ko};
pub use tuning::Breadth;

use crate::board::Color;
use crate::go::rules::{PASS, Point, Position};

/// The transposition table has 2 to the power of this many entries.
const TABLE_BITS: u32 = 14;
/// The same for benchmarks, whose searches are far longer.
const BENCHMARK_TABLE_BITS: u32 = 18;
/// Beyond this depth an iteration costs as much as all earlier ones, so it starts only if half the nodes are left.
const MAX_CHEAP_DEPTH: u8 = 8;
/// The depth that an attacker's pass at the root uses up.
const ROOT_PASS_COST: u8 = 2;

/// The limits of one capture search.
#[derive(Clone, Copy, Debug)]
pub struct ReadingLimits {
    /// If the search cannot finish this depth, the result is unknown. Depth 0 reads ladders, and depth 2 nets.
    pub depth: u8,
    /// The search deepens up to this depth while nodes are left.
    pub max_depth: u8,
    pub nodes: u64,
    pub breadth: Breadth,
}

impl ReadingLimits {
    /// For a search of only the moves that the rules propose.
    pub const fn narrow(depth: u8, max_depth: u8, nodes: u64) -> ReadingLimits {
        ReadingLimits { depth, max_depth, nodes, breadth: Breadth::NARROW }
    }

    /// For ladders only.
    pub const LADDER: ReadingLimits = ReadingLimits::narrow(1, 1, 400);
    /// For each string of a position, in an ordinary analysis.
    pub const QUICK: ReadingLimits = ReadingLimits::narrow(2, 4, 150);
    /// For each string of a position, at the highest levels.
    pub const THOROUGH: ReadingLimits = ReadingLimits::narrow(4, 7, 600);
    /// For each string of a position, in the count that decides a game.
    pub const FINAL_COUNT: ReadingLimits = ReadingLimits::narrow(4, 8, 1000);
    /// For a string that is in danger after a neutral point has been filled.
    pub const DAME: ReadingLimits = ReadingLimits::narrow(2, 2, 60);
    /// For a question about one string.
    pub const FULL: ReadingLimits = ReadingLimits { breadth: Breadth::WIDE, ..ReadingLimits::narrow(6, 20, 12_000) };
}

/// The result of an attack or a defence for the side that moves first. The numbers are those that GTP reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FightResult {
    Fails = 0,
    Works = 1,
    /// It works by a ko that this side takes first.
    GoodKo = 2,
    /// It works by a ko for which this side needs the first threat.
    BadKo = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reading {
    pub verdict: FightResult,
    /// The move that achieves the result, or [`PASS`] if none is needed.
    pub point: Point,
    /// This is false if the node limit cut the search short. The other fields then come from a shallower search.
    pub known: bool,
}

/// The state of a string, whoever is to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Safe,
    /// Its life depends on who moves first, or on a ko.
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

/// Runs capture searches, and reuses their memory. Its answers do not depend on what it was asked before.
pub struct Reader(Search);

impl Reader {
    pub fn new() -> Reader {
        Reader(Search::new(TABLE_BITS))
    }

    pub fn with_method(method: Method) -> Reader {
        let mut search = Search::new(BENCHMARK_TABLE_BITS);
        search.method = method;
        Reader(search)
    }

    /// The nodes of the last search.
    pub fn nodes(&self) -> u64 {
        self.0.nodes
    }

    pub fn attack(&mut self, position: &Position, target: Point, limits: ReadingLimits) -> Reading {
        self.read(position, target, true, limits)
    }

    pub fn defend(&mut self, position: &Position, target: Point, limits: ReadingLimits) -> Reading {
        self.read(position, target, false, limits)
    }

    pub fn status(&mut self, position: &Position, target: Point, limits: ReadingLimits) -> Status {
        let attack = self.attack(position, target, limits);
        if attack.verdict == FightResult::Fails {
            return if attack.known { Status::Safe } else { Status::Unknown };
        }
        match self.defend(position, target, limits) {
            Reading { verdict: FightResult::Fails, .. } => Status::Dead,
            // The attack is proven, but the search for a defence did not get as deep.
            Reading { verdict: FightResult::Works, point: PASS, .. } => Status::Unknown,
            defence => Status::Critical { attack: attack.point, defence: defence.point },
        }
    }

    /// Attacks or defends the string on `target`, by iterative deepening.
    pub fn read(&mut self, position: &Position, target: Point, attacks: bool, limits: ReadingLimits) -> Reading {
        let (mut value, mut point, mut known) = (SAFE, PASS, true);
        let first = depth_needed(position.liberty_count(target));
        if let Some(defender) = position.at(target).color().filter(|_| first <= limits.max_depth) {
            self.0.begin(position, target, defender, limits.nodes, limits.breadth);
            let mover = if attacks { defender.opposite() } else { defender };
            for depth in first.max(1)..=limits.max_depth {
                if depth > MAX_CHEAP_DEPTH && 2 * self.0.nodes > limits.nodes {
                    break;
                }
                match self.solve(mover, attacks, depth, (value, point)) {
                    Ok(found) => (value, point) = found,
                    Err(NodeLimitReached) => {
                        known = depth > limits.depth;
                        break;
                    }
                }
                if value == CAPTURED {
                    break;
                }
            }
        }
        let verdict = match if attacks { value } else { 1 - value } {
            SAFE => FightResult::Fails,
            CAPTURED => FightResult::Works,
            1.. => FightResult::GoodKo,
            _ => FightResult::BadKo,
        };
        Reading { verdict, point, known }
    }

    /// Finds the value at one depth by MTD(f): null-window searches close in on it, starting from the previous depth's.
    fn solve(
        &mut self,
        mover: Color,
        attacks: bool,
        depth: u8,
        guess: (i8, Point),
    ) -> Result<(i8, Point), NodeLimitReached> {
        let root = Node { ply: 0, mover, depth, last: None, unforced_moves: 0 };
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

    /// Searches the root. Its moves stay in their static order, so that among equal moves the most natural one is
    /// returned.
    fn best_move(
        &mut self,
        root: Node,
        attacks: bool,
        (mut alpha, mut beta): (i8, i8),
    ) -> Result<(i8, Point), NodeLimitReached> {
        let mut moves = self.0.moves(root).map(|moves| moves.to_vec()).unwrap_or_default();
        // Among equal results the first is kept. Passing comes first if this side is ahead without a move, except that
        // an attacker who can capture outright is given the move that does it.
        let pass = Candidate { cost: if attacks { ROOT_PASS_COST } else { 0 }, ..Candidate::PASS };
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
