//! Exact values of positions.

use std::sync::Arc;

use super::{Race, SOLVED, Search, Sweep, Value, red_wins};
use crate::error::{Error, Result};
use crate::ewn::limit::Limit;
use crate::ewn::rules::{Die, Move, Position, Side, State, Step};
use crate::ewn::tablebase::Tablebase;

/// The nodes of the search that every position gets first. Most need far fewer.
const QUICK_NODES: u64 = 1_000_000;
/// The default for a second search, where a sweep does not fit.
const LONG_NODES: u64 = 40_000_000;
/// Beyond this reach the long search has little hope, and a short one is made instead.
const MAX_REACH: f64 = 2e10;
const SHORT_NODES: u64 = 3_000_000;
const MAX_BYTES: usize = 2 << 30;

/// The outcome of a position under best play.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    red_wins: f64,
    best: Option<[(Move, f64); 6]>,
}

impl Solution {
    /// Red's chance before the roll.
    pub fn red_wins(&self) -> f64 {
        self.red_wins
    }

    /// A best move for a roll, and Red's chance after it. There is none once the game is over.
    pub fn best_move(&self, die: Die) -> Option<(Move, f64)> {
        self.best.map(|best| best[die.face()])
    }
}

/// What a solve may use.
#[derive(Default)]
pub(crate) struct Effort {
    /// Replaces the default limits.
    pub max_nodes: Option<u64>,
    pub tablebase: Option<Arc<Tablebase>>,
}

/// Solves a position, with `to_move` about to roll. Chances are right to within 1e-14.
///
/// A position that is too large gives an error of the kind [`Usage`](crate::ErrorKind::Usage), after a search of
/// 40 million nodes at most. Solving takes up to 2 GiB. Three pieces a side are always within reach.
pub fn solve(position: &Position, to_move: Side) -> Result<Solution> {
    solve_with(position, to_move, &Effort::default(), || ())
}

/// `on_long` is called if the answer does not come at once.
pub(crate) fn solve_with(position: &Position, side: Side, effort: &Effort, on_long: impl FnOnce()) -> Result<Solution> {
    if let Some(winner) = position.winner() {
        return Ok(Solution { red_wins: f64::from(winner == Side::Red), best: None });
    }
    let state = position.state(side);
    let max_nodes = effort.max_nodes.unwrap_or(if state.reach() > MAX_REACH { SHORT_NODES } else { LONG_NODES });
    let best = by_search(state, effort, max_nodes.min(QUICK_NODES)).or_else(|| {
        on_long();
        by_sweep(state).or_else(|| by_search(state, effort, max_nodes))
    });
    let too_large = || Error::usage(format!("the position is too large to solve within 2 GiB and {max_nodes} nodes"));
    let best = best.ok_or_else(too_large)?;
    let by_face = std::array::from_fn(|face| {
        let [low, high] = state.own.alive().named_by(face).map(|piece| best[usize::from(piece)]);
        // Of two certain wins, the one that ends the game comes first.
        std::cmp::max_by_key(high, low, |&(step, value)| (value, state.after(step).is_lost()))
    });
    Ok(Solution {
        red_wins: red_wins(side, by_face.iter().map(|(_, value)| value).sum::<Value>() / 6),
        best: Some(by_face.map(|(step, value)| (position.move_of(side, step), red_wins(side, value)))),
    })
}

/// The best move of each piece, with its exact value.
type Best = [(Step, Value); 6];

fn by_search(state: State, effort: &Effort, nodes: u64) -> Option<Best> {
    // Where memory is short, a smaller table still gives the right answer.
    let sizes =
        std::iter::successors(Some(MAX_BYTES.min((nodes as usize).saturating_mul(16))), |bytes| Some(bytes / 4));
    let memory = sizes.take(16).find(|&bytes| Vec::<u8>::new().try_reserve(bytes).is_ok())?;
    let mut search = Search::new(Arc::new(Race), effort.tablebase.clone(), memory);
    search.allow(Limit::Nodes(nodes));
    let mut best = Best::default();
    for piece in state.own.alive().iter() {
        let mut steps = search.first_guess(state, state.own.steps_of(piece));
        let value = search.promote_best(state, SOLVED, &mut steps).ok()?;
        best[usize::from(piece)] = (steps[0].0, value);
    }
    Some(best)
}

fn by_sweep(state: State) -> Option<Best> {
    let (sweep, mut best) = (Sweep::new(state, MAX_BYTES)?, [(Step::default(), -1); 6]);
    for step in state.steps() {
        let (best, value) = (&mut best[usize::from(step.piece)], sweep.value(0, state, step));
        if value > best.1 || state.after(step).is_lost() {
            *best = (step, value);
        }
    }
    Some(best)
}
