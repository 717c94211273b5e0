//! Labels positions of game records with a teacher network's value, lead and ownership.

use std::sync::Arc;

use rayon::prelude::*;

use super::point_number;
use super::row::{Row, Value};
use crate::dataset::parts::game_hash;
use crate::error::{Error, Result};
use crate::go::network::{Evaluation, Evaluator, Features, FinalPass, Network, Symmetry};
use crate::go::rules::{Assumed, Game, PASS, Point, Replay};
use crate::go::work::Work;
use crate::output::tables::{Cell, ColumnType, Schema};
use crate::random::Random;
use crate::record::{GameRecord, Rules};

/// The teacher is told the komi, so its labels are right for any, and none need be guessed.
const WITHOUT_GUESSES: Assumed = Assumed { komi: Some(0.0), rules: Rules::Japanese };
/// Starting positions are drawn in rounds of this many, so that the rows do not depend on the threads.
const STARTS_A_ROUND: usize = 32;
/// The teacher's policy is stored in these parts of 1.
const POLICY_UNIT: f32 = 10_000.0;

/// The share of starting positions that get other rules and another komi, so that a network learns what those do.
const OTHER_TERMS_SHARE: f64 = 0.5;
const OTHER_RULES: [Rules; 6] =
    [Rules::Japanese, Rules::Chinese, Rules::Chinese, Rules::Aga, Rules::NewZealand, Rules::TrompTaylor];
/// The standard deviations of the change in komi, of which one is drawn.
const KOMI_CHANGES: [f64; 4] = [1.5, 3.0, 6.0, 15.0];

/// The rows of one deviation, and the share of the continued rows that are from deviations.
const DEVIATION_ROWS: usize = 3;
const DEVIATION_SHARE: f64 = 0.6;
/// A high temperature draws the kind of move that weak players make.
const MISTAKE_TEMPERATURE: f32 = 2.5;
const MISTAKE_SHARE: f64 = 0.15;
/// An ending stops after this many rows, since the rows of one game resemble each other.
const MAX_ENDING_ROWS: usize = 60;

#[derive(Clone, Copy, PartialEq)]
enum Source {
    /// A position of a record, with the move that was played there.
    Record,
    /// What follows a mistake in such a position.
    Deviation,
    /// The moves from the end of a record to the last pass.
    Ending,
}

/// Where a row is from.
pub struct Trace {
    /// The place of its game among the records.
    pub record: usize,
    /// The moves of the record that were played before it.
    moves: usize,
    source: Source,
    /// The moves that the teacher has played since.
    continued: usize,
    komi: f32,
    rules: Rules,
}

impl Trace {
    pub fn schema() -> Schema {
        use ColumnType::*;
        let of_game = [("case", Integer), ("file", Text), ("game", Integer), ("move", Integer)];
        Schema::new(of_game.into_iter().chain([
            ("source", Text),
            ("continued", Integer),
            ("komi", Real),
            ("rules", Text),
        ]))
    }

    /// Its row in the index, where `case` counts the rows from 1 and `game` is the record's number in its `file`.
    pub fn cells<'a>(&self, case: u64, file: &'a str, game: u64) -> [Cell<'a>; 8] {
        let source = ["record", "deviation", "ending"][self.source as usize];
        let (komi, rules) = (f64::from(self.komi).into(), self.rules.to_string().into());
        [case.into(), file.into(), game.into(), self.moves.into(), source.into(), self.continued.into(), komi, rules]
    }
}

pub struct Labelling {
    pub teacher: Arc<Network>,
    pub rows: usize,
    /// The share of the rows that lie off the records, and so take the teacher's policy too. At 0, all rows also
    /// keep their record's komi and rules.
    pub continued_share: f64,
    /// The weight of the move played in the policy of a record's position. The rest is the teacher's policy.
    pub played_weight: f32,
}

impl Labelling {
    /// Every move of the `records` is as likely to be drawn. Games that no network can take are left out.
    pub fn run(&self, records: &[GameRecord], work: &Work) -> Result<(Vec<Row>, Vec<Trace>)> {
        let moves = |record: &GameRecord| Features::check_size(record.size).map_or(0, |()| record.move_count());
        let mut total = 0;
        let mut add = |record| {
            total += moves(record);
            total
        };
        let ends: Vec<usize> = records.iter().map(&mut add).collect();
        if total == 0 {
            return Err(Error::data("there is no game with a move on a board of 2 to 19 a side"));
        }
        let continued = (self.rows as f64 * self.continued_share) as usize;
        let deviations = (continued as f64 * DEVIATION_SHARE) as usize;
        let stages = [
            ("positions of the records", Source::Record, self.rows - continued),
            ("deviations", Source::Deviation, deviations),
            ("endings", Source::Ending, continued - deviations),
        ];
        let mut rows = Vec::new();
        for (stage, source, wanted) in stages {
            work.reporter.begin(stage, wanted);
            let label = |evaluator: &mut Evaluator, start: usize| {
                let mut random = work.random(stage, start);
                let drawn = random.below(total);
                let rows =
                    self.label(evaluator, records, ends.partition_point(|&end| end <= drawn), source, &mut random)?;
                rows.iter().for_each(|_| work.reporter.tick());
                Ok(rows)
            };
            let (end, mut first) = (rows.len() + wanted, 0);
            while rows.len() < end {
                let starts = (first..first + STARTS_A_ROUND).into_par_iter();
                let round = starts.map_init(|| Evaluator::new(Arc::clone(&self.teacher)), label);
                rows.extend(round.collect::<Result<Vec<_>>>()?.into_iter().flatten());
                first += STARTS_A_ROUND;
            }
            rows.truncate(end);
        }
        Ok(rows.into_iter().unzip())
    }

    fn label(
        &self,
        evaluator: &mut Evaluator,
        records: &[GameRecord],
        place: usize,
        source: Source,
        random: &mut Random,
    ) -> Result<Vec<(Row, Trace)>> {
        let (record, keeps_terms) = (&records[place], self.continued_share == 0.0);
        let mut replay = Replay::new(record, if keeps_terms { Assumed::default() } else { WITHOUT_GUESSES });
        let moves = if source == Source::Ending { record.move_count() } else { random.below(record.move_count()) };
        replay.go_to(if source == Source::Ending { usize::MAX } else { moves });
        let hash = game_hash(record.opening_hash(), 0);
        let (played, mut game) = (replay.next_move(), replay.game);
        if !keeps_terms && random.unit() < OTHER_TERMS_SHARE {
            game.rules = OTHER_RULES[random.below(OTHER_RULES.len())];
            game.komi += (2.0 * KOMI_CHANGES[random.below(KOMI_CHANGES.len())] * random.normal()).round() as f32 / 2.0;
        }
        let start = game.moves.len();
        let trace = |game: &Game| Trace {
            record: place,
            moves,
            source,
            continued: game.moves.len() - start,
            komi: game.komi,
            rules: game.rules,
        };
        let (mut first, mut evaluation) = judge(evaluator, &game, hash)?;
        if let (Source::Record, Some((_, point))) = (source, played) {
            let played = point_number(game.grid(), point).unwrap_or(record.size.points());
            for (index, weight) in first.policy.iter_mut().enumerate() {
                let (teacher, player) = (f32::from(*weight), if index == played { POLICY_UNIT } else { 0.0 });
                *weight = (teacher + self.played_weight * (player - teacher)).round() as i16;
            }
            return Ok(vec![(first, trace(&game))]);
        }
        let (mut rows, most) = if source == Source::Ending {
            (vec![(first, trace(&game))], MAX_ENDING_ROWS)
        } else {
            (Vec::new(), DEVIATION_ROWS)
        };
        while rows.len() < most && (rows.is_empty() || game.passes() < 2) {
            let errs = rows.is_empty() || random.unit() < MISTAKE_SHARE;
            game.force(
                draw_move(&game, &evaluation, if errs { MISTAKE_TEMPERATURE } else { 1.0 }, random),
                game.to_move,
            );
            let row;
            (row, evaluation) = judge(evaluator, &game, hash)?;
            rows.push((row, trace(&game)));
        }
        Ok(rows)
    }
}

fn judge(evaluator: &mut Evaluator, game: &Game, game_hash: u128) -> Result<(Row, Evaluation)> {
    let unlabelled = Row::of(game, game_hash)?;
    let features = evaluator.network().encode(game, Symmetry::default(), FinalPass::AsRuled)?;
    let evaluation = evaluator.evaluate(&[features], 0.0)?.remove(0);
    let row = Row {
        policy: evaluation.policy.iter().map(|prior| (prior.unwrap_or(0.0) * POLICY_UNIT).round() as i16).collect(),
        values: [Value { win: evaluation.win_probability(), score: evaluation.score_mean }; 5],
        score_stdev: evaluation.score_stdev,
        lead: evaluation.lead,
        ownership: evaluation.ownership.clone(),
        ..unlabelled
    };
    Ok((row, evaluation))
}

fn draw_move(game: &Game, evaluation: &Evaluation, temperature: f32, random: &mut Random) -> Point {
    let weight = |prior: &Option<f32>| libm::powf(prior.unwrap_or(0.0), 1.0 / temperature);
    let drawn = random.weighted(&evaluation.policy.iter().map(weight).collect::<Vec<_>>());
    game.grid().points().nth(drawn).unwrap_or(PASS)
}
