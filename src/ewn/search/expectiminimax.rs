//! Expectiminimax with Star2 pruning, to a depth or to the end of the game.

use std::sync::Arc;

use super::evaluation::Evaluate;
use super::limit::{Budget, Limit, OutOfBudget};
use super::roll_bounds::RollBounds;
use super::transposition::{TableEntry, TranspositionTable};
use super::value::{SOLVED, Value, WIN};
use crate::ewn::rules::State;
use crate::ewn::tablebase::{CERTAIN, Tablebase};

pub(crate) struct Search {
    pub(super) evaluator: Arc<dyn Evaluate>,
    tablebase: Option<Arc<Tablebase>>,
    transpositions: TranspositionTable,
    budget: Budget,
    /// How often a static evaluation has been used. A search that leaves this count unchanged is exact.
    pub(super) estimates: u64,
}

/// The positions that one piece's moves lead to, the most promising first.
#[derive(Clone, Copy)]
struct Successors {
    states: [State; 3],
    count: usize,
}

impl Search {
    pub fn new(evaluator: Arc<dyn Evaluate>, tablebase: Option<Arc<Tablebase>>, table_bytes: usize) -> Search {
        let transpositions = TranspositionTable::new(table_bytes / TranspositionTable::ENTRY_BYTES);
        Search { evaluator, tablebase, transpositions, budget: Budget::new(Limit::Nodes(0)), estimates: 0 }
    }

    /// Calls `tablebase` to get one, unless the search has one already.
    pub fn ensure_tablebase(&mut self, tablebase: impl FnOnce() -> Option<Arc<Tablebase>>) {
        self.tablebase = self.tablebase.take().or_else(tablebase);
    }

    /// Sets the budget that the following searches share.
    pub fn set_budget(&mut self, limit: Limit) {
        self.budget = Budget::new(limit);
    }

    /// The value of a move that leads to `next`, for the side that made it.
    #[inline]
    pub(super) fn value_after(
        &mut self,
        next: State,
        depth: u8,
        [alpha, beta]: [Value; 2],
    ) -> Result<Value, OutOfBudget> {
        if next.is_lost() {
            return Ok(WIN);
        }
        self.budget.spend()?;
        if let Some(value) = self.tablebase.as_ref().and_then(|table| table.probe(next)) {
            return Ok(WIN - Value::from(value) * (WIN / Value::from(CERTAIN)));
        }
        if depth == 0 {
            self.estimates += 1;
            // Only a proven result may have the value of a certain win or loss.
            return Ok(
                WIN - ((f64::from(self.evaluator.win_probability(next)) * WIN as f64) as Value).clamp(1, WIN - 1)
            );
        }
        Ok(WIN - self.value(next, depth, [WIN - beta, WIN - alpha])?)
    }

    /// Returns the mover's value before the roll. A result at or below `alpha` is only an upper bound, and one at or
    /// above `beta` only a lower bound.
    fn value(&mut self, state: State, depth: u8, [alpha, beta]: [Value; 2]) -> Result<Value, OutOfBudget> {
        let (key, estimates) = (state.key(), self.estimates);
        if let Some(entry) = self.transpositions.get(key).filter(|entry| entry.depth >= depth)
            && (entry.lower >= beta || entry.upper <= alpha || entry.lower == entry.upper)
        {
            self.estimates += u64::from(entry.depth != SOLVED);
            return Ok(if entry.lower >= beta { entry.lower } else { entry.upper });
        }
        let bounds = self.search_moves(state, if depth == SOLVED { SOLVED } else { depth - 1 }, [alpha, beta])?;
        let (lower, upper) = (bounds.at_least(), bounds.at_most());
        self.transpositions
            .put(key, TableEntry { depth: if self.estimates == estimates { SOLVED } else { depth }, lower, upper });
        Ok(if lower >= beta { lower } else { upper })
    }

    /// Searches moves until the value of each piece is exact, or the position's value is known to be outside `window`.
    fn search_moves(&mut self, state: State, depth: u8, window: [Value; 2]) -> Result<RollBounds, OutOfBudget> {
        let alive = state.own.alive();
        let mut bounds = RollBounds::new(alive);
        let mut successors = [Successors { states: [state; 3], count: 0 }; 6];
        // The highest value or upper bound among the moves of each piece so far.
        let mut highest = [0; 6];
        // Star2 probing: one move of each piece is searched first, as those lower bounds often cause a cutoff.
        for probing in [true, false] {
            for piece in alive.iter() {
                let index = usize::from(piece);
                if probing {
                    successors[index] = self.successors(state, piece, depth);
                }
                let Successors { ref states, count } = successors[index];
                for direction in if probing { 0..1 } else { 1..count } {
                    // A leaf has the same value in any window.
                    let [move_alpha, move_beta] = if depth == 0 { [0, WIN] } else { bounds.window(piece, window) };
                    let value = self.value_after(states[direction], depth, [move_alpha, move_beta])?;
                    highest[index] = highest[index].max(value);
                    if value > move_alpha {
                        bounds.lower[index] = bounds.lower[index].max(value);
                        if bounds.at_least() >= window[1] {
                            return Ok(bounds);
                        }
                    }
                    if value == WIN {
                        successors[index].count = 1;
                        break;
                    }
                    if direction + 1 == count {
                        bounds.upper[index] = highest[index];
                        if bounds.at_most() <= window[0] {
                            return Ok(bounds);
                        }
                    }
                }
            }
        }
        Ok(bounds)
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
            let mut ranked = found.states.map(|next| (self.evaluator.win_probability(next), next));
            ranked.sort_by(|one, other| one.0.total_cmp(&other.0));
            found.states = ranked.map(|(_, next)| next);
        }
        found
    }
}
