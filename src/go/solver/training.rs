//! Teaches the policy. In each round the solver proves problems from games, and the policy learns from those proofs.

use rayon::prelude::*;

use super::exercises::Exercise;
use super::features::FEATURES;
use super::policy::{HIDDEN, Policy, ROWS, SCALE, TASKS};
use super::samples::{Sample, Sampler};
use super::{Fight, Goal, Limits, Solver};
use crate::go::maths::exp;
use crate::go::rules::{Assumed, Point, Position, game_after};
use crate::go::work::Work;
use crate::random::Random;
use crate::record::GameRecord;

const LEARNING_RATE: f32 = 0.012;
/// The policy learns from the samples of this many rounds.
const REMEMBERED_ROUNDS: usize = 3;
/// One long proof would otherwise outweigh many problems.
const MAX_SAMPLES_A_PROBLEM: usize = 60;
const CAPTURES_A_GAME: usize = 4;
const MADE_UP_A_GAME: usize = 2;
/// The steps for a capture and for life and death grow by this much with each round.
const STEPS_A_ROUND: [u64; 2] = [3_000, 10_000];

type Row = [f32; HIDDEN];

/// Returns the bytes of a policy, after `rounds` of `games` each.
pub fn learn_policy(records: &[GameRecord], rounds: usize, games: usize, work: &Work) -> Vec<u8> {
    let mut random = work.random("weights", 0);
    let mut draw = |spread: f64| -> Row { std::array::from_fn(|_| (spread * random.normal()) as f32) };
    let mut weights: Vec<Row> =
        (0..TASKS * ROWS).map(|row| draw(if row % ROWS == FEATURES { 0.25 } else { 0.04 })).collect();
    let mut remembered: Vec<Vec<Sample>> = Vec::new();
    for round in 1..=rounds {
        let (stage, policy) = (format!("round {round} of {rounds}"), Policy::from_bytes(&quantize(&weights)));
        // An early policy proves only easy problems, and a few of them teach it much.
        let picked = work.pick(&stage, records, (games * round).div_ceil(rounds), |record| record.move_count() >= 100);
        remembered.push(work.gather(
            &stage,
            &picked,
            || Solver::with_policy(policy.clone()),
            |solver, record, random| samples_of_game(solver, record, round as u64, random),
        ));
        remembered.drain(..remembered.len().saturating_sub(REMEMBERED_ROUNDS));
        weights.par_chunks_mut(ROWS).enumerate().for_each(|(task, rows)| {
            let mut samples: Vec<&Sample> = remembered.iter().flatten().filter(|it| it.task == task).collect();
            work.random(&stage, usize::MAX - 1 - task).shuffle(&mut samples);

            for (step, sample) in samples.iter().enumerate() {
                learn(rows, sample, LEARNING_RATE * (1.0 - step as f32 / samples.len() as f32));
            }
        });
    }
    quantize(&weights)
}

fn quantize(weights: &[Row]) -> Vec<u8> {
    weights.iter().flatten().map(|weight| (weight * SCALE).round() as i8 as u8).collect()
}

/// Takes one step of gradient descent on the cross-entropy.
fn learn(rows: &mut [Row], sample: &Sample, rate: f32) {
    const NEGLIGIBLE: f32 = 0.002;
    // Every choice moves the output weights, so they take smaller steps.
    const OUTPUT_RATE: f32 = 0.2;
    const LARGEST: f32 = 127.0 / SCALE;
    let sum = |start: Row, features: &[u16]| {
        features
            .iter()
            .fold(start, |sum, &feature| std::array::from_fn(|unit| sum[unit] + rows[usize::from(feature)][unit]))
    };
    let (common, output) = (sum([0.0; HIDDEN], sample.common()), rows[FEATURES]);
    let hidden: Vec<Row> = sample.choices().map(|features| sum(common, features).map(|it| it.max(0.0))).collect();
    let logits: Vec<f32> =
        hidden.iter().map(|units| units.iter().zip(output).map(|(unit, weight)| unit * weight).sum()).collect();
    let best = logits.iter().fold(f32::MIN, |best, &logit| best.max(logit));
    let total: f32 = logits.iter().map(|logit| exp(logit - best)).sum();
    let mut add = |row: usize, step: &Row| {
        (0..HIDDEN).for_each(|unit| rows[row][unit] = (rows[row][unit] + step[unit]).clamp(-LARGEST, LARGEST));
    };
    let mut common_step = [0.0; HIDDEN];
    for (choice, features) in sample.choices().enumerate() {
        let error = f32::from(choice == sample.right) - exp(logits[choice] - best) / total;
        if error.abs() > NEGLIGIBLE {
            let step: Row =
                std::array::from_fn(|unit| if hidden[choice][unit] > 0.0 { rate * error * output[unit] } else { 0.0 });
            features.iter().for_each(|&feature| add(feature.into(), &step));
            add(FEATURES, &hidden[choice].map(|unit| OUTPUT_RATE * rate * error * unit));
            common_step.iter_mut().zip(step).for_each(|(sum, step)| *sum += step);
        }
    }
    sample.common().iter().for_each(|&feature| add(feature.into(), &common_step));
}

fn samples_of_game(solver: &mut Solver, record: &GameRecord, round: u64, random: &mut Random) -> Vec<Sample> {
    let [capture, kill] = STEPS_A_ROUND.map(|steps| Limits::complete(round * steps));
    let moves = record.move_count() / 3 + random.below(2 * record.move_count() / 3 + 1);
    let position = game_after(record, moves, Assumed::default()).position;
    let mut strings: Vec<Point> = position.strings().collect();
    random.shuffle(&mut strings);
    let mut samples = Vec::new();
    let is_contested = |&string: &Point| {
        (2..=4).contains(&position.liberty_count(string)) && super::grades::total_grade(&position, string) <= 7.5
    };
    for string in strings.iter().copied().filter(is_contested).take(CAPTURES_A_GAME) {
        samples.extend(samples_of_problem(solver, &position, string, Goal::Capture, capture, random));
    }
    let mut problems =
        Vec::from_iter(strings.iter().find_map(|&string| Exercise::from_game(&position, string, random)));
    problems.extend((0..MADE_UP_A_GAME).filter_map(|_| Exercise::made_up(random)));
    for Exercise { position, target, region } in problems {
        samples.extend(samples_of_problem(solver, &position, target, Goal::Kill(&region), kill, random));
        let is_short =
            |&string: &Point| position.stone_count(string) > 1 && (3..=4).contains(&position.liberty_count(string));
        if let Some(string) = position.strings().filter(is_short).nth(random.below(2)) {
            samples.extend(samples_of_problem(solver, &position, string, Goal::Capture, capture, random));
        }
    }
    samples
}

fn samples_of_problem(
    solver: &mut Solver,
    position: &Position,
    target: Point,
    goal: Goal,
    limits: Limits,
    random: &mut Random,
) -> Vec<Sample> {
    let Some(fight) = Fight::new(position, target, goal) else { return Vec::new() };
    solver.0.sampler = Some(Sampler { random: Random::new(random.word()), samples: Vec::new() });
    for mover in [fight.attacker(), fight.defender] {
        solver.read(position, fight, mover, limits);
    }
    let mut samples = solver.0.sampler.take().map_or(Vec::new(), |sampler| sampler.samples);
    random.shuffle(&mut samples);
    samples.truncate(if matches!(goal, Goal::Capture) { MAX_SAMPLES_A_PROBLEM } else { 3 * MAX_SAMPLES_A_PROBLEM });
    samples
}
