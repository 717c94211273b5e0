//! The games that networks learn from.

use crate::ewn::networks::{Dense, Ntuple};
use crate::ewn::rules::{Army, Pairing, Position, Side, State, Step};
use crate::ewn::search::Evaluate;
use crate::random::Random;

/// The share of random moves with lookahead targets. It is high, because a search also evaluates bad moves.
const LOOKAHEAD_RANDOM_MOVE_RATE: f64 = 0.2;
/// The share of random moves with outcome targets. It is low, because random moves bias the outcomes.
const OUTCOME_RANDOM_MOVE_RATE: f64 = 0.05;
/// Most games have fewer moves than this.
const USUAL_MAX_MOVES: usize = 32;

pub(super) struct Sample {
    pub state: State,
    pub target: f32,
}

/// A position with the values of its moves.
pub(super) struct EvaluatedPosition {
    pub state: State,
    pub win_probability: f32,
    /// The value of each move, indexed by [`Step::slot`].
    #[cfg_attr(not(feature = "ewn-train"), expect(dead_code))]
    pub steps: [f32; Step::SLOTS],
}

/// Plays one game from a start in which each side has its own random arrangement. `choose` gives the move for a face,
/// but a share of the moves is replaced by random ones.
fn play(random_move_rate: f64, random: &mut Random, mut choose: impl FnMut(State, usize) -> Step) {
    let mut army = || -> Army { Position::start(Pairing::HalfTurn, random).state(Side::Red).own };
    let mut state = State { own: army(), other: army() };
    while !state.is_lost() {
        let face = random.below(6);
        let chosen = choose(state, face);
        state = state.after(if random.unit() < random_move_rate {
            state.best_step(face, |_| random.word())
        } else {
            chosen
        });
    }
}

/// Plays a game, and evaluates each position by looking one roll and move ahead.
pub(super) fn with_lookahead_targets(network: &Dense, random: &mut Random) -> Vec<EvaluatedPosition> {
    let mut evaluated = Vec::with_capacity(USUAL_MAX_MOVES);
    play(LOOKAHEAD_RANDOM_MOVE_RATE, random, |state, face| {
        let (mut steps, mut pieces) = ([0.0; Step::SLOTS], [0.0f32; 6]);
        state.steps().for_each(|step| {
            steps[step.slot()] = network.win_probability_after(state, step);
            pieces[usize::from(step.piece)] = pieces[usize::from(step.piece)].max(steps[step.slot()]);
        });
        evaluated.push(EvaluatedPosition {
            state,
            win_probability: state.own.alive().sum_over_faces(&pieces) / 6.0,
            steps,
        });
        state.best_step(face, |step| steps[step.slot()])
    });
    evaluated
}

/// Plays a game, and labels each position with the outcome for its mover.
pub(super) fn with_outcome_targets(network: &Ntuple, random: &mut Random) -> Vec<Sample> {
    let mut states = Vec::with_capacity(USUAL_MAX_MOVES);
    play(OUTCOME_RANDOM_MOVE_RATE, random, |state, face| {
        states.push(state);
        state.best_step(face, |step| network.win_probability_after(state, step))
    });
    // Whoever moved last has won.
    states
        .into_iter()
        .rev()
        .zip([1.0, 0.0].into_iter().cycle())
        .map(|(state, target)| Sample { state, target })
        .collect()
}
