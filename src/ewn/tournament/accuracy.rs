//! Measures the win probability that players lose on solved positions. Unlike a match, this has no luck of the dice.

use rayon::prelude::*;

use super::contestant::{Conditions, Contestant, IdlePrograms};
use super::entrant::Entrant;
use crate::error::Result;
use crate::ewn::analysis::ROUNDING_TOLERANCE;
use crate::ewn::rules::{Die, Move, Pairing, Position, Side, State};
use crate::ewn::search::{Evaluate, RaceHeuristic, RetrogradeAnalysis, to_probability};
use crate::random::Random;

/// The memory for solving the positions of one game, which is enough for millions of them.
const RETROGRADE_BYTES: usize = 128 << 20;
/// The share of random moves in the games that positions come from.
const RANDOM_MOVE_RATE: f64 = 0.1;
/// The number of problems taken from one game. They are the earliest that can be solved.
const PROBLEMS_PER_GAME: usize = 4;
/// The half-width of a normal 95% interval, in standard errors.
const Z_95: f64 = 1.96;

/// A position and a roll whose moves differ in value.
pub struct Problem {
    position: Position,
    side: Side,
    die: Die,
    /// The win probability that each move loses against the best one.
    losses: Vec<(Move, f64)>,
}

impl Problem {
    fn worst_loss(&self) -> f64 {
        self.losses.iter().map(|&(_, loss)| loss).fold(0.0, f64::max)
    }
}

/// Collects problems from games that are played from `seed`, and calls `on_found` for each.
pub fn problems(count: usize, seed: u64, on_found: impl Fn() + Sync) -> Vec<Problem> {
    let (mut problems, mut played) = (Vec::new(), 0);
    while problems.len() < count {
        let games = played..played + (count - problems.len()).div_ceil(PROBLEMS_PER_GAME) as u64;
        played = games.end;
        let found = games.into_par_iter().flat_map_iter(|game| problems_of_game(&mut Random::stream(seed, game)));
        problems.par_extend(found.inspect(|_| on_found()));
    }
    problems.truncate(count);
    problems
}

/// Both sides play by the race heuristic, so that no network is tested on positions from its own games.
fn problems_of_game(random: &mut Random) -> Vec<Problem> {
    let (mut state, mut rolls) = (Position::start(Pairing::HalfTurn, random).state(Side::Red), Vec::new());
    while !state.is_lost() {
        let (face, is_random) = (random.below(6), random.unit() < RANDOM_MOVE_RATE);
        rolls.push((state, Side::BOTH[rolls.len() % 2], Die::ALL[face]));
        let value =
            |step| if is_random { random.unit() as f32 } else { RaceHeuristic.win_probability_after(state, step) };
        state = state.after(state.best_step(face, value));
    }
    let retrograde =
        |(index, roll): (usize, &(State, _, _))| Some((index, RetrogradeAnalysis::new(roll.0, RETROGRADE_BYTES)?));
    let Some((first, retrograde)) = rolls.iter().enumerate().find_map(retrograde) else { return Vec::new() };
    let problems = rolls[first..].iter().enumerate().map(|(moves, &(state, side, die))| {
        let (position, value) = (Position::from_state(state, side), |step| retrograde.value(moves, state, step));
        let best = value(state.best_step(die.face(), value));
        let losses =
            state.steps_for(die.face()).map(|step| (position.move_of(side, step), to_probability(best - value(step))));
        Problem { position, side, die, losses: losses.collect() }
    });
    problems.filter(|problem| problem.worst_loss() > ROUNDING_TOLERANCE).take(PROBLEMS_PER_GAME).collect()
}

pub struct Accuracy {
    pub mean_loss: f64,
    /// Half the width of the mean's 95% interval.
    pub margin: f64,
    /// The share of problems in which a best move was chosen.
    pub best_share: f64,
    /// Why answers were missing or illegal. Each counts as the worst move.
    pub faults: Vec<String>,
}

/// Asks an entrant for its move in each problem, and calls `on_answer` after each.
pub fn measure(
    entrant: &Entrant,
    conditions: &Conditions,
    problems: &[Problem],
    seed: u64,
    on_answer: impl Fn() + Sync,
) -> Result<Accuracy> {
    let idle = IdlePrograms::default();
    let answer = |(index, problem @ Problem { position, side, die, losses }): (usize, &Problem)| {
        let played = Contestant::new(entrant, conditions, &idle, Random::stream(!seed, index as u64))
            .choose(position, *side, *die)?;
        let loss = losses.iter().find(|(legal, _)| played.as_ref() == Ok(legal));
        on_answer();
        Ok((loss.map_or(problem.worst_loss(), |loss| loss.1), played.err()))
    };
    let (losses, faults): (Vec<f64>, Vec<_>) = problems.par_iter().enumerate().map(answer).collect::<Result<_>>()?;
    let count = losses.len() as f64;
    let mean_loss = losses.iter().sum::<f64>() / count;
    let variance = losses.iter().map(|loss| (loss - mean_loss).powi(2)).sum::<f64>() / (count - 1.0).max(1.0);
    Ok(Accuracy {
        mean_loss,
        margin: Z_95 * (variance / count).sqrt(),
        best_share: losses.iter().filter(|&&loss| loss <= ROUNDING_TOLERANCE).count() as f64 / count,
        faults: faults.into_iter().flatten().collect(),
    })
}
