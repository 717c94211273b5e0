//! Evaluates the positions of a game, and finds the moves that were mistakes.

use super::players::Resources;
use super::record::Record;
use super::rules::{Die, Move, Position, Side, State, Step};
use super::search::{Limit, Ranking, Search, Value, red_wins, table_bytes_for, to_probability};

/// An attempt to solve a position gets this many times the nodes of an estimate.
const SOLVE_FACTOR: u64 = 10;
/// Estimates of equally good moves differ by about this much, so a smaller loss is not reported.
const ESTIMATE_NOISE: f64 = 0.005;
/// Exact values that are closer than this differ only by rounding.
pub(crate) const ROUNDING_TOLERANCE: f64 = 1e-7;
/// After this many failures to solve, the rest of a game is estimated. Analysis runs from the last move to the first,
/// so the positions only get harder.
const MAX_FAILED_SOLVES: u32 = 2;
/// After that, an attempt gets one node a move, which solves moves that end the game or reach the tablebase.
const NODES_AFTER_FAILED_SOLVES: u64 = Step::SLOTS as u64;

/// Red's win probability, and whether it is exact or estimated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Evaluation {
    pub red_wins: f64,
    pub exact: bool,
}

impl Evaluation {
    pub fn basis(self) -> &'static str {
        if self.exact { "exact" } else { "estimated" }
    }
}

/// The best move for a roll.
pub struct BestMove {
    pub choice: Move,
    pub evaluation: Evaluation,
    /// How much lower the mover's win probability is after the move that was played.
    pub loss: f64,
}

pub struct MoveAnalysis {
    /// The evaluation after the move and before the next roll.
    pub evaluation: Evaluation,
    pub best: BestMove,
}

impl MoveAnalysis {
    /// The best move, if it is clearly better than the one played.
    pub fn better(&self) -> Option<&BestMove> {
        Some(&self.best)
            .filter(|best| best.loss > if best.evaluation.exact { ROUNDING_TOLERANCE } else { ESTIMATE_NOISE })
    }
}

pub struct Analysis {
    /// The evaluation of the first position. A record with no moves has none, as it does not say who begins.
    pub start: Option<Evaluation>,
    pub move_analyses: Vec<MoveAnalysis>,
}

pub struct Analyst {
    search: Search,
    nodes: u64,
    /// How many more attempts to solve a position may fail.
    failures_left: u32,
}

impl Analyst {
    /// `nodes` limits the search for each estimate.
    pub fn new(nodes: u64, resources: &Resources) -> Analyst {
        let memory = table_bytes_for(Limit::Nodes(nodes.saturating_mul(SOLVE_FACTOR)));
        let search = Search::new(resources.networks.dense(), resources.tablebase.clone(), memory);
        Analyst { search, nodes, failures_left: MAX_FAILED_SOLVES }
    }

    pub fn analyse(mut self, record: &Record) -> Analysis {
        // Going from the end lets each search find the next position in the transposition table.
        let turns = record.turns().iter().enumerate().rev();
        let mut move_analyses: Vec<_> = turns
            .map(|(index, turn)| self.analyse_move(&record.before(index), turn.side, turn.die, turn.played))
            .collect();
        move_analyses.reverse();
        Analysis {
            start: record.turns().first().map(|first| self.before_roll(&record.start(), first.side)),
            move_analyses,
        }
    }

    /// Evaluates a legal move, and compares it with the best one for the roll.
    pub fn analyse_move(&mut self, position: &Position, side: Side, die: Die, played: Move) -> MoveAnalysis {
        let state = position.state(side);
        let steps: Vec<Step> = state.steps_for(die.face()).collect();
        let is_played = |step: Step| position.move_of(side, step) == played;
        let own: Vec<Step> = steps.iter().copied().filter(|&step| is_played(step)).collect();
        let solved = self.solve(state, &own);
        let ranking = solved.as_ref().and_then(|_| self.solve(state, &steps));
        let Ranking { steps, exact } = ranking.unwrap_or_else(|| self.estimate(state, &steps));
        let (best, best_value) = steps[0];
        let value = steps.iter().find(|&&(step, _)| is_played(step)).map_or(0, |&(_, value)| value);
        MoveAnalysis {
            evaluation: solved.map_or(for_red(side, value, exact), |solved| for_red(side, solved.steps[0].1, true)),
            best: BestMove {
                choice: position.move_of(side, best),
                evaluation: for_red(side, best_value, exact),
                loss: to_probability(best_value - value),
            },
        }
    }

    fn before_roll(&mut self, position: &Position, side: Side) -> Evaluation {
        let state = position.state(side);
        let steps: Vec<Step> = state.steps().collect();
        let Ranking { steps, exact } = self.solve(state, &steps).unwrap_or_else(|| self.estimate(state, &steps));
        let mut pieces = [0; 6];
        steps.iter().rev().for_each(|&(step, value)| pieces[usize::from(step.piece)] = value);
        for_red(side, state.own.alive().sum_over_faces(&pieces) / 6, exact)
    }

    fn solve(&mut self, state: State, steps: &[Step]) -> Option<Ranking> {
        let nodes =
            if self.failures_left > 0 { self.nodes.saturating_mul(SOLVE_FACTOR) } else { NODES_AFTER_FAILED_SOLVES };
        self.search.set_budget(Limit::Nodes(nodes));
        let ranking = self.search.rank_exactly(state, steps).ok();
        self.failures_left = self.failures_left.saturating_sub(u32::from(ranking.is_none()));
        ranking
    }

    fn estimate(&mut self, state: State, steps: &[Step]) -> Ranking {
        self.search.set_budget(Limit::Nodes(self.nodes));
        self.search.rank(state, steps)
    }
}

fn for_red(side: Side, value: Value, exact: bool) -> Evaluation {
    Evaluation { red_wins: red_wins(side, value), exact }
}
