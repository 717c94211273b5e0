//! Draws positions from games, and has a stronger judge say how many points each of the player's candidates loses.

use std::fmt::Write;

use super::advice::{Suggestion, ValueTerm, weigh};
use super::choice::Player;
use super::levels::MoveBudget;
use crate::error::{Result, plural};
use crate::go::classic::library::{PHASE_NAMES, PHASES, Weights, phase};
use crate::go::classic::params::Level;
use crate::go::classic::teacher::Teacher;
use crate::go::maths::{exp, mean};
use crate::go::rules::{Assumed, Game, Point, Replay, sign};
use crate::go::work::Work;
use crate::random::Random;
use crate::record::GameRecord;

/// The totals are multiplied by this before their softmax. That comes near to choosing the best, and stays smooth.
const SHARPNESS: f32 = 3.0;
/// A 95% interval is this many standard errors wide on each side.
const INTERVAL: f64 = 1.96;

/// Draws `count` positions from the moves `first` to `last` of a game, each with the move that was played there.
pub(super) fn draw_positions(
    record: &GameRecord,
    [first, last]: [usize; 2],
    count: usize,
    random: &mut Random,
) -> Vec<(Game, Point)> {
    let mut numbers: Vec<usize> = (first - 1..last.min(record.move_count())).collect();
    random.shuffle(&mut numbers);
    numbers.truncate(count);
    numbers.sort_unstable();
    let mut replay = Replay::new(record, Assumed::default());
    let position = |number| {
        replay.go_to(number);
        Some((replay.game.clone(), replay.next_move()?.1))
    };
    numbers.into_iter().filter_map(position).collect()
}

/// A position, as the player's candidates in it and the teacher's verdict on each.
pub(super) struct TrainingSample {
    /// The candidates, each with the points that it loses.
    moves: Vec<(Suggestion, f32)>,
    win_probability: f32,
    pub phase: usize,
}

impl TrainingSample {
    /// Draws `count` positions from the `moves` of each record, and keeps those that offer a choice.
    pub fn gather(
        stage: &str,
        records: &[&GameRecord],
        (moves, count): ([usize; 2], usize),
        (player, teacher): (&Player, &dyn Teacher),
        work: &Work,
    ) -> Result<Vec<TrainingSample>> {
        let records: Vec<_> = records.iter().copied().filter(|record| teacher.can_judge(record.size)).collect();
        let samples = work.gather(
            stage,
            &records,
            || player.copy_for_thread(),
            |player, record, random| {
                let games = draw_positions(record, moves, count, random).into_iter();
                games.filter_map(|(game, _)| TrainingSample::new(&game, player, teacher).transpose()).collect()
            },
        );
        samples.into_iter().collect()
    }

    fn new(game: &Game, player: &mut Player, teacher: &dyn Teacher) -> Result<Option<TrainingSample>> {
        let advice = player.rank_by_values(game, MoveBudget::of(Level::default()));
        if advice.suggestions.len() < 2 {
            return Ok(None);
        }
        let mut games = vec![game.clone(); 1 + advice.suggestions.len()];
        games[1..].iter_mut().zip(&advice.suggestions).for_each(|(after, it)| after.force(it.point, game.to_move));
        let verdicts = teacher.judge(&games)?;
        let losses = verdicts[1..].iter().map(|after| sign(game.to_move) * (verdicts[0].lead - after.lead));
        let win_probability = advice.analysis.wins(game.to_move);
        Ok(Some(TrainingSample {
            moves: advice.suggestions.into_iter().zip(losses).collect(),
            win_probability,
            phase: phase(&game.position),
        }))
    }

    /// The points lost by a move that is drawn by its total.
    pub fn expected_loss(&self, weights: &Weights) -> f64 {
        let totals = || self.moves.iter().map(|(it, _)| it.values.total(it.weight, weights));
        let best = totals().fold(f32::MIN, f32::max);
        let (sum, weighted) = totals().zip(&self.moves).fold((0.0, 0.0), |(sum, weighted), (total, (_, loss))| {
            let strength = exp(SHARPNESS * (total - best));
            (sum + strength, weighted + strength * loss)
        });
        f64::from(weighted / sum)
    }

    /// The points lost by the move with the best total.
    pub fn loss(&self, weights: Weights, without: Option<ValueTerm>) -> f64 {
        let mut suggestions: Vec<_> = self.moves.iter().map(|(suggestion, _)| *suggestion).collect();
        weigh(&mut suggestions, self.win_probability, weights, without);
        self.moves.iter().find(|(it, _)| it.point == suggestions[0].point).map_or(0.0, |(_, loss)| f64::from(*loss))
    }
}

/// Returns a table of the points that the first move by its values loses, and of what leaving out each part adds to
/// that. It takes one position of each game.
pub fn points_lost(
    records: &[GameRecord],
    games: usize,
    player: &Player,
    teacher: &dyn Teacher,
    work: &Work,
) -> Result<String> {
    const STAGE: &str = "points lost";
    let picked = work.pick(STAGE, records, games, |record| teacher.can_judge(record.size));
    let samples = TrainingSample::gather(STAGE, &picked, ([1, usize::MAX], 1), (player, teacher), work)?;
    let loss = |sample: &TrainingSample, without| sample.loss(player.library.weights(sample.phase), without);
    let mut text = format!(
        "points lost a move, in {}, with 95% intervals\n{:36}{:>15}",
        plural(samples.len() as u64, "position"),
        "",
        "all"
    );
    text.extend(PHASE_NAMES.map(|name| format!("{name:>17}")));
    let mut row = |name: &str, value: &dyn Fn(&TrainingSample) -> f64| {
        let cell = |phase: Option<usize>| {
            let values = || samples.iter().filter(|sample| phase.is_none_or(|phase| phase == sample.phase)).map(value);
            let average = mean(values());
            let variance = mean(values().map(|value| (value - average).powi(2)));
            format!("{average:7.3} ± {:.3}", INTERVAL * (variance / values().count().max(1) as f64).sqrt())
        };
        let cells: Vec<String> = [None].into_iter().chain((0..PHASES).map(Some)).map(cell).collect();
        let _ = write!(text, "\n{name:36}{}", cells.join("  "));
    };
    row("the first by its values", &|sample| loss(sample, None));
    for (part, name) in ValueTerm::NAMED {
        row(&format!("  more without {name}"), &|sample| loss(sample, Some(part)) - loss(sample, None));
    }
    Ok(text + "\n")
}
