//! Iterative deepening at the root of a search.

use super::expectiminimax::Search;
use super::limit::OutOfBudget;
use super::value::{SOLVED, Value, WIN};
use crate::ewn::rules::{State, Step};

/// Moves with their values, the best first.
pub(crate) struct Ranking {
    pub steps: Vec<(Step, Value)>,
    pub exact: bool,
}

impl Search {
    /// Returns the best move that can be found within the budget.
    pub fn choose(&mut self, state: State, face: usize) -> Step {
        let mut steps = self.rank_statically(state, state.steps_for(face));
        for depth in 1..=SOLVED {
            let estimates = self.estimates;
            if steps.len() == 1 || self.promote_best(state, depth, &mut steps).is_err() || self.estimates == estimates {
                break;
            }
        }
        steps[0].0
    }

    /// Moves the best of `steps` to the front and returns its value. If the budget runs out, the front move is still at
    /// least as good at this depth as the one that was there before.
    pub(super) fn promote_best(
        &mut self,
        state: State,
        depth: u8,
        steps: &mut [(Step, Value)],
    ) -> Result<Value, OutOfBudget> {
        let mut best = self.value_after(state.after(steps[0].0), depth, [0, WIN])?;
        for index in 1..steps.len() {
            if best == WIN {
                break;
            }
            let value = self.value_after(state.after(steps[index].0), depth, [best, WIN])?;
            if value > best {
                best = value;
                steps[..=index].rotate_right(1);
            }
        }
        Ok(best)
    }

    /// Ranks all of `steps`, at the greatest depth that the budget allows.
    pub fn rank(&mut self, state: State, steps: &[Step]) -> Ranking {
        let mut ranking = Ranking { steps: self.rank_statically(state, steps.iter().copied()), exact: false };
        for depth in 1..=SOLVED {
            match self.rank_at(state, steps, depth) {
                Ok(deeper) if !ranking.exact => ranking = deeper,
                _ => break,
            }
        }
        ranking
    }

    pub fn rank_exactly(&mut self, state: State, steps: &[Step]) -> Result<Ranking, OutOfBudget> {
        self.rank_at(state, steps, SOLVED)
    }

    pub(super) fn rank_at(&mut self, state: State, steps: &[Step], depth: u8) -> Result<Ranking, OutOfBudget> {
        let estimates = self.estimates;
        let value = |&step: &Step| Ok((step, self.value_after(state.after(step), depth, [0, WIN])?));
        let mut steps = steps.iter().map(value).collect::<Result<Vec<_>, OutOfBudget>>()?;
        sort(state, &mut steps);
        Ok(Ranking { steps, exact: self.estimates == estimates })
    }

    /// Ranks `steps` by static evaluation alone.
    pub(super) fn rank_statically(&self, state: State, steps: impl Iterator<Item = Step>) -> Vec<(Step, Value)> {
        let guess = |step| (f64::from(self.evaluator.win_probability_after(state, step)) * WIN as f64) as Value;
        let mut steps: Vec<_> = steps.map(|step| (step, guess(step))).collect();
        sort(state, &mut steps);
        steps
    }
}

/// Sorts the best move first. Of two certain wins, the one that ends the game at once is better.
fn sort(state: State, steps: &mut [(Step, Value)]) {
    steps.sort_by_key(|&(step, value)| (-value, !state.after(step).is_lost()));
}
