//! Measures how well win probabilities agree with the results of games.

use crate::board::Color;
use crate::go::classic::analyst::{AnalysisBudget, Analyst};
use crate::go::classic::labels::Labels;
use crate::go::maths::{log_loss, logistic, mean};
use crate::go::rules::{Assumed, Replay};
use crate::go::work::Work;
use crate::output::plots::chart::{self, Panel, Series};
use crate::record::GameRecord;

/// The number of equal ranges into which forecasts are sorted.
const BINS: usize = 10;
/// Each game is cut into this many parts, and one position from each is checked.
const PARTS: usize = 4;

struct Forecast {
    black_wins: f32,
    /// Black's stones minus White's, and minus one if White is to move.
    stone_lead: f32,
    black_won: bool,
}

/// Win probabilities with the actual winners, from even games that were counted or resigned.
pub struct Calibration(Vec<Forecast>);

impl Calibration {
    pub fn measure(records: &[GameRecord], games: usize, analyst: &Analyst, work: &Work) -> Calibration {
        const STAGE: &str = "win probability";
        let decided = work.pick(STAGE, records, games, |record| record.is_even() && record.outcome().is_some());
        Calibration(work.gather(
            STAGE,
            &decided,
            || analyst.copy_for_thread(),
            |analyst, record, random| {
                let (moves, mut replay) = (record.move_count() + 1, Replay::new(record, Assumed::default()));
                let black_won = record.outcome().is_some_and(|outcome| outcome.winner == Color::Black);
                let forecast = |part| {
                    replay.go_to((part * moves + random.below(moves)) / PARTS);
                    let stone_lead =
                        replay.game.board().counts().lead() as f32 - f32::from(replay.game.to_move == Color::White);
                    Forecast {
                        black_wins: analyst.analyze_corrected(&replay.game, AnalysisBudget::DEFAULT).black_wins,
                        stone_lead,
                        black_won,
                    }
                };
                (0..PARTS).map(forecast).collect()
            },
        ))
    }

    /// For each bin that has forecasts, returns their mean, the share that Black won, and the bin's share of all
    /// forecasts.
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

    /// The lowest log loss of a logistic curve of the stone count, by grid search. As a baseline it is generous, since
    /// it is fitted to these very games.
    fn stone_count_loss(&self) -> f64 {
        let loss = |slope: f32, bias: f32| {
            mean(self.0.iter().map(|case| log_loss(logistic(bias + slope * case.stone_lead), case.black_won)))
        };
        let grid = (-5..=40).flat_map(|slope| (-15..=15).map(move |bias| (0.01 * slope as f32, 0.02 * bias as f32)));
        grid.map(|(slope, bias)| loss(slope, bias)).fold(f64::INFINITY, f64::min)
    }

    pub fn to_text(&self) -> String {
        let error: f64 = self.bins().iter().map(|[forecast, won, share]| share * (forecast - won).abs()).sum();
        let loss = mean(self.0.iter().map(|forecast| log_loss(forecast.black_wins, forecast.black_won)));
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
