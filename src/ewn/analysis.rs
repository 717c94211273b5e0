//! Judges the positions and moves of a game.

use super::limit::Limit;
use super::player::Knowledge;
use super::record::Record;
use super::rules::{Die, Move, Position, Side, State, Step};
use super::search::{Ranking, Search, Value, chance, red_wins};

/// A solve gets this many times the nodes of an estimate.
const SOLVE_FACTOR: u64 = 10;
/// Estimates of equal moves differ by about this much.
const ESTIMATE_NOISE: f64 = 0.005;
/// Exact values differ by rounding alone below this.
pub(crate) const ROUNDING: f64 = 1e-7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Chance {
    pub red_wins: f64,
    pub exact: bool,
}

impl Chance {
    pub fn basis(self) -> &'static str {
        if self.exact { "exact" } else { "estimated" }
    }
}

/// The best move for a roll.
pub(crate) struct Best {
    pub choice: Move,
    pub chance: Chance,
    /// What the mover's chance fell by with the move that was played instead.
    pub loss: f64,
}

pub(crate) struct Verdict {
    /// After the move, before the next roll.
    pub chance: Chance,
    pub best: Best,
}

impl Verdict {
    /// The best move, if it is clearly better than the one played.
    pub fn better(&self) -> Option<&Best> {
        Some(&self.best).filter(|best| best.loss > if best.chance.exact { ROUNDING } else { ESTIMATE_NOISE })
    }
}

pub(crate) struct Analysis {
    /// Unknown in a record with no moves, which does not say who begins.
    pub start: Option<Chance>,
    pub verdicts: Vec<Verdict>,
}

pub(crate) struct Analyst {
    search: Search,
    nodes: u64,
    /// How many more solves may fail. Going backwards through a game, they only get harder.
    failures_left: u32,
}

impl Analyst {
    /// `nodes` is what an estimate may take.
    pub fn new(nodes: u64, knowledge: &Knowledge) -> Analyst {
        let memory = (nodes as usize).saturating_mul(8 * SOLVE_FACTOR as usize).clamp(1 << 16, 256 << 20);
        let search = Search::new(knowledge.networks.dense(), knowledge.tablebase.clone(), memory);
        Analyst { search, nodes, failures_left: 2 }
    }

    pub fn analyse(mut self, record: &Record) -> Analysis {
        // From the end, so that each solve finds the next position in the table.
        let turns = record.turns().iter().enumerate().rev();
        let mut verdicts: Vec<_> =
            turns.map(|(index, turn)| self.judge(&record.before(index), turn.side, turn.die, turn.played)).collect();
        verdicts.reverse();
        Analysis { start: record.turns().first().map(|first| self.before_roll(&record.start(), first.side)), verdicts }
    }

    /// Judges a legal move.
    pub fn judge(&mut self, position: &Position, side: Side, die: Die, played: Move) -> Verdict {
        let state = position.state(side);
        let steps: Vec<Step> = state.steps_for(die.face()).collect();
        let is_played = |step: Step| position.move_of(side, step) == played;
        let own: Vec<Step> = steps.iter().copied().filter(|&step| is_played(step)).collect();
        let solved = self.solve(state, &own);
        let ranking = solved.as_ref().and_then(|_| self.solve(state, &steps));
        let Ranking { steps, exact } = ranking.unwrap_or_else(|| self.estimate(state, &steps));
        let (best, best_value) = steps[0];
        let value = steps.iter().find(|&&(step, _)| is_played(step)).map_or(0, |&(_, value)| value);
        Verdict {
            chance: solved.map_or(for_red(side, value, exact), |solved| for_red(side, solved.steps[0].1, true)),
            best: Best {
                choice: position.move_of(side, best),
                chance: for_red(side, best_value, exact),
                loss: chance(best_value - value),
            },
        }
    }

    fn before_roll(&mut self, position: &Position, side: Side) -> Chance {
        let state = position.state(side);
        let steps: Vec<Step> = state.steps().collect();
        let Ranking { steps, exact } = self.solve(state, &steps).unwrap_or_else(|| self.estimate(state, &steps));
        let mut pieces = [0; 6];
        steps.iter().rev().for_each(|&(step, value)| pieces[usize::from(step.piece)] = value);
        for_red(side, state.own.alive().sum_over_faces(&pieces) / 6, exact)
    }

    fn solve(&mut self, state: State, steps: &[Step]) -> Option<Ranking> {
        // Moves that end the game or land in the tablebase are solved with next to no nodes.
        self.search.allow(Limit::Nodes(if self.failures_left > 0 {
            self.nodes.saturating_mul(SOLVE_FACTOR)
        } else {
            18
        }));
        let ranking = self.search.rank_exactly(state, steps).ok();
        self.failures_left = self.failures_left.saturating_sub(u32::from(ranking.is_none()));
        ranking
    }

    fn estimate(&mut self, state: State, steps: &[Step]) -> Ranking {
        self.search.allow(Limit::Nodes(self.nodes));
        self.search.rank(state, steps)
    }
}

fn for_red(side: Side, value: Value, exact: bool) -> Chance {
    Chance { red_wins: red_wins(side, value), exact }
}
