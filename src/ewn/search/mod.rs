//! Expectiminimax with Star2 pruning, to a depth or to the end of the game.

mod deepening;
mod memory;
mod race;
mod roll;
mod solve;
mod sweep;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub(crate) use deepening::Ranking;
use memory::{Known, Memory};
pub(crate) use race::Race;
use roll::Roll;
pub(crate) use solve::{Effort, solve_with};
pub use solve::{Solution, solve};
pub(crate) use sweep::Sweep;

use super::limit::{Budget, Limit, Spent};
use super::rules::{Side, State, Step};
use super::tablebase::{CERTAIN, Tablebase};

/// A chance out of [`WIN`]. Integers keep bounds free of rounding slips.
pub(crate) type Value = i64;
/// The highest power of 6 that a double holds exactly.
pub(crate) const WIN: Value = 6i64.pow(20);
/// The depth that stands for a search to the end of the game.
pub(crate) const SOLVED: u8 = 15;

pub(crate) fn chance(value: Value) -> f64 {
    value as f64 / WIN as f64
}

/// Red's chance, given the value for a side.
pub(crate) fn red_wins(side: Side, value: Value) -> f64 {
    chance(if side == Side::Red { value } else { WIN - value })
}

pub(crate) trait Evaluate: Send + Sync {
    /// An estimate of the mover's chance before the roll, in an unfinished position.
    fn chance(&self, state: State) -> f32;

    /// An estimate of the mover's chance after a move.
    #[inline]
    fn chance_after(&self, state: State, step: Step) -> f32 {
        let next = state.after(step);
        if next.is_lost() { 1.0 } else { 1.0 - self.chance(next) }
    }
}

pub(crate) struct Search {
    evaluator: Arc<dyn Evaluate>,
    tablebase: Option<Arc<Tablebase>>,
    memory: Memory,
    budget: Budget,
    /// How often an estimate has been used. A search that leaves it unchanged is exact.
    estimates: u64,
}

/// The positions that one piece's moves lead to, the most promising first.
#[derive(Clone, Copy)]
struct Successors {
    states: [State; 3],
    count: usize,
}

impl Search {
    pub fn new(evaluator: Arc<dyn Evaluate>, tablebase: Option<Arc<Tablebase>>, memory_bytes: usize) -> Search {
        let memory = Memory::new(memory_bytes / Memory::ENTRY_BYTES);
        Search { evaluator, tablebase, memory, budget: Budget::new(Limit::Nodes(0)), estimates: 0 }
    }

    /// Asks for a tablebase if there is none yet.
    pub fn offer_tablebase(&mut self, tablebase: impl FnOnce() -> Option<Arc<Tablebase>>) {
        self.tablebase = self.tablebase.take().or_else(tablebase);
    }

    /// Sets what the searches that follow may spend between them.
    pub fn allow(&mut self, limit: Limit) {
        self.budget = Budget::new(limit);
    }

    /// The value of a move that leads to `next`, for the side that made it.
    #[inline]
    fn value_after(&mut self, next: State, depth: u8, [alpha, beta]: [Value; 2]) -> Result<Value, Spent> {
        if next.is_lost() {
            return Ok(WIN);
        }
        self.budget.spend()?;
        if let Some(value) = self.tablebase.as_ref().and_then(|table| table.probe(next)) {
            return Ok(WIN - Value::from(value) * (WIN / Value::from(CERTAIN)));
        }
        if depth == 0 {
            self.estimates += 1;
            // An estimate is never taken for a certainty.
            return Ok(WIN - ((f64::from(self.evaluator.chance(next)) * WIN as f64) as Value).clamp(1, WIN - 1));
        }
        Ok(WIN - self.value(next, depth, [WIN - beta, WIN - alpha])?)
    }

    /// The mover's value before the roll. At `alpha` or below it is an upper bound, at `beta` or above a lower one.
    fn value(&mut self, state: State, depth: u8, [alpha, beta]: [Value; 2]) -> Result<Value, Spent> {
        let (key, estimates) = (state.key(), self.estimates);
        if let Some(known) = self.memory.get(key).filter(|known| known.depth >= depth)
            && (known.lower >= beta || known.upper <= alpha || known.lower == known.upper)
        {
            self.estimates += u64::from(known.depth != SOLVED);
            return Ok(if known.lower >= beta { known.lower } else { known.upper });
        }
        let roll = self.search_moves(state, if depth == SOLVED { SOLVED } else { depth - 1 }, [alpha, beta])?;
        let (lower, upper) = (roll.at_least(), roll.at_most());
        self.memory.put(key, Known { depth: if self.estimates == estimates { SOLVED } else { depth }, lower, upper });
        Ok(if lower >= beta { lower } else { upper })
    }

    /// Narrows the bounds of the pieces until they meet, or put the position outside `window`.
    fn search_moves(&mut self, state: State, depth: u8, window: [Value; 2]) -> Result<Roll, Spent> {
        let alive = state.own.alive();
        let mut roll = Roll::new(alive);
        let mut successors = [Successors { states: [state; 3], count: 0 }; 6];
        // The highest value or upper bound among the moves of each piece so far.
        let mut highest = [0; 6];
        // Star2: one move of each piece comes first, as their lower bounds together often settle the matter.
        for probing in [true, false] {
            for piece in alive.iter() {
                let index = usize::from(piece);
                if probing {
                    successors[index] = self.successors(state, piece, depth);
                }
                let Successors { ref states, count } = successors[index];
                for way in if probing { 0..1 } else { 1..count } {
                    // A leaf has the same value in any window.
                    let [futile, enough] = if depth == 0 { [0, WIN] } else { roll.window(piece, window) };
                    let value = self.value_after(states[way], depth, [futile, enough])?;
                    highest[index] = highest[index].max(value);
                    if value > futile {
                        roll.lower[index] = roll.lower[index].max(value);
                        if roll.at_least() >= window[1] {
                            return Ok(roll);
                        }
                    }
                    if value == WIN {
                        successors[index].count = 1;
                        break;
                    }
                    if way + 1 == count {
                        roll.upper[index] = highest[index];
                        if roll.at_most() <= window[0] {
                            return Ok(roll);
                        }
                    }
                }
            }
        }
        Ok(roll)
    }

    #[inline]
    fn successors(&self, state: State, piece: u8, depth: u8) -> Successors {
        let mut found = Successors { states: [state; 3], count: 0 };
        for step in state.own.steps_of(piece) {
            let next = state.after(step);
            if next.is_lost() {
                return Successors { states: [next; 3], count: 1 };
            }
            found.states[found.count] = next;
            found.count += 1;
        }
        if depth > 0 && found.count > 1 {
            let mut ranked = found.states.map(|next| (self.evaluator.chance(next), next));
            ranked.sort_by(|one, other| one.0.total_cmp(&other.0));
            found.states = ranked.map(|(_, next)| next);
        }
        found
    }
}
