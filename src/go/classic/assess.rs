//! How well the judgment agrees with the results of games.

use std::fmt::Write;

use super::analyst::{Analyst, Care};
use super::judgment::{Evidence, Judgment};
use super::maths::{logistic, mean, surprise};
use super::work::Work;
use crate::board::{Color, Size};
use crate::go::classic::labels::Labels;
use crate::go::rules::{Assumed, Replay, game_after};
use crate::output::plots::chart::{self, Panel, Series};
use crate::record::GameRecord;

const MIDDLE: usize = 150;
const BINS: usize = 10;
/// The positions of each game whose win probability is checked, one from each such part of it.
const PARTS: usize = 4;

/// The error of the lead in even 19x19 games that were counted.
pub fn leads(records: &[GameRecord], games: usize, analyst: &Analyst, work: &Work) -> String {
    const STAGE: &str = "leads";
    let result = |record: &GameRecord| record.outcome().and_then(|outcome| outcome.lead);
    let suits = |record: &GameRecord| {
        record.size == Size::STANDARD && record.is_even() && record.move_count() > MIDDLE && result(record).is_some()
    };
    let rows = work.gather(
        STAGE,
        &work.pick(STAGE, records, games, suits),
        || analyst.twin(),
        |analyst, record, _| {
            let mut leads = Vec::new();
            for moves in [MIDDLE, usize::MAX] {
                let game = game_after(record, moves, Assumed::default());
                let analysis = analyst.verdict(&game, Care::USUAL);
                let alone = Judgment::new(&analysis.survey, Evidence::None, &analyst.params.fitted.model)
                    .balance(&analysis.survey, None);
                let stones = game.board().counts().lead() as f32 - game.komi;
                leads.push([
                    analysis.lead,
                    alone.expected_area(analyst.worth()) - game.area_to_tie(),
                    analysis.count.lead,
                    stones,
                    0.0,
                ]);
            }
            vec![(result(record).unwrap_or(0.0), leads)]
        },
    );
    let mut text = format!("{} even 19x19 games that were counted\n", rows.len());
    let _ = writeln!(
        text,
        "{:24}{:>22}{:>22}\n{:24}{}",
        "",
        "after move 150",
        "at the end",
        "",
        "     winner      error".repeat(2)
    );
    for (method, name) in ["estimate", "without continuations", "the count alone", "stones less komi", "always zero"]
        .into_iter()
        .enumerate()
    {
        let _ = write!(text, "{name:24}");
        for stage in 0..2 {
            let pairs = || rows.iter().map(|(result, leads)| (leads[stage][method], *result));
            let named =
                mean(pairs().map(|(lead, result)| if lead == 0.0 { 0.5 } else { f64::from(lead * result > 0.0) }));
            let _ = write!(
                text,
                "{:10.1}%{:11.2}",
                100.0 * named,
                mean(pairs().map(|(lead, result)| f64::from((lead - result).abs())))
            );
        }
        text.push('\n');
    }
    text
}

struct Forecast {
    black_wins: f32,
    /// Black's stones less White's, and less the half stone that having moved last explains.
    stone_lead: f32,
    black_won: bool,
}

/// Win probabilities beside what happened, in even games that were counted or resigned.
pub struct Calibration(Vec<Forecast>);

impl Calibration {
    pub fn measure(records: &[GameRecord], games: usize, analyst: &Analyst, work: &Work) -> Calibration {
        const STAGE: &str = "win probability";
        let decided = work.pick(STAGE, records, games, |record| record.is_even() && record.outcome().is_some());
        Calibration(work.gather(
            STAGE,
            &decided,
            || analyst.twin(),
            |analyst, record, random| {
                let (moves, mut replay) = (record.move_count() + 1, Replay::new(record, Assumed::default()));
                let black_won = record.outcome().is_some_and(|outcome| outcome.winner == Color::Black);
                let forecast = |part| {
                    replay.go_to((part * moves + random.below(moves)) / PARTS);
                    let stone_lead =
                        replay.game.board().counts().lead() as f32 - f32::from(replay.game.to_move == Color::White);
                    Forecast {
                        black_wins: analyst.verdict(&replay.game, Care::USUAL).black_wins,
                        stone_lead,
                        black_won,
                    }
                };
                (0..PARTS).map(forecast).collect()
            },
        ))
    }

    /// For each tenth of probability that occurs: the mean forecast, the share that Black won, and its share of all.
    fn bins(&self) -> Vec<[f64; 3]> {
        let bin = |bin: usize| {
            let members =
                || self.0.iter().filter(|forecast| ((forecast.black_wins * BINS as f32) as usize).min(BINS - 1) == bin);
            let (forecast, won) = (
                members().map(|member| f64::from(member.black_wins)),
                members().map(|member| f64::from(member.black_won)),
            );
            [mean(forecast), mean(won), members().count() as f64 / self.0.len().max(1) as f64]
        };
        (0..BINS).map(bin).filter(|[_, _, share]| *share > 0.0).collect()
    }

    /// The best that a logistic curve of the stone count does. It is fitted to these very games, which favours it.
    fn stone_count_loss(&self) -> f64 {
        let loss = |slope: f32, bias: f32| {
            mean(self.0.iter().map(|case| surprise(logistic(bias + slope * case.stone_lead), case.black_won)))
        };
        let grid = (-5..=40).flat_map(|slope| (-15..=15).map(move |bias| (0.01 * slope as f32, 0.02 * bias as f32)));
        grid.map(|(slope, bias)| loss(slope, bias)).fold(f64::INFINITY, f64::min)
    }

    pub fn to_text(&self) -> String {
        let error: f64 = self.bins().iter().map(|[forecast, won, share]| share * (forecast - won).abs()).sum();
        let loss = mean(self.0.iter().map(|forecast| surprise(forecast.black_wins, forecast.black_won)));
        format!(
            "{} positions of even games that were counted or resigned\nexpected calibration error {error:.4}\nlog loss {loss:.4}; by the stone count alone {:.4}\n",
            self.0.len(),
            self.stone_count_loss()
        )
    }

    pub fn to_svg(&self) -> String {
        let series = |name: &str, points: Vec<[f64; 2]>| Series { name: name.into(), points };
        let column = |column: usize| self.bins().iter().map(|bin| [bin[0], bin[column]]).collect();
        let panel = |title: &str, series| Panel { title: title.into(), range: [0.0, 1.0], series, marks: Vec::new() };
        let reliability = vec![series("measured", column(1)), series("perfect", vec![[0.0, 0.0], [1.0, 1.0]])];
        let panels =
            [panel("Share that Black won", reliability), panel("Share of the positions", vec![series("", column(2))])];
        chart::to_svg(
            &format!("Reliability over {} positions", self.0.len()),
            "Black's forecast chance",
            [0.0, 1.0],
            &panels,
        )
    }
}
