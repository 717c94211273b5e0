//! Measures how well the estimated lead agrees with the results of games.

use std::fmt::Write;

use crate::board::Size;
use crate::go::classic::analyst::{AnalysisBudget, Analyst};
use crate::go::classic::judgment::{Judgment, PlayoutEvidence};
use crate::go::classic::labels::Labels;
use crate::go::maths::mean;
use crate::go::rules::{Assumed, game_after};
use crate::go::work::Work;
use crate::record::GameRecord;

/// The move after which the lead is checked, besides at the end.
const MIDDLE_GAME_MOVE: usize = 150;

/// Returns a table of the lead's errors in even 19x19 games that were counted.
pub fn leads(records: &[GameRecord], games: usize, analyst: &Analyst, work: &Work) -> String {
    const STAGE: &str = "leads";
    let result = |record: &GameRecord| record.outcome().and_then(|outcome| outcome.lead);
    let is_suitable = |record: &GameRecord| {
        record.size == Size::STANDARD
            && record.is_even()
            && record.move_count() > MIDDLE_GAME_MOVE
            && result(record).is_some()
    };
    let rows = work.gather(
        STAGE,
        &work.pick(STAGE, records, games, is_suitable),
        || analyst.copy_for_thread(),
        |analyst, record, _| {
            let mut leads = Vec::new();
            for moves in [MIDDLE_GAME_MOVE, usize::MAX] {
                let game = game_after(record, moves, Assumed::default());
                let analysis = analyst.analyze_corrected(&game, AnalysisBudget::DEFAULT);
                let without_playouts =
                    Judgment::new(&analysis.group_map, PlayoutEvidence::None, &analyst.params.fitted.model)
                        .lead_terms(&analysis.group_map, None);
                let stones = game.board().counts().lead() as f32 - game.komi;
                leads.push([
                    analysis.lead,
                    without_playouts.expected_area(analyst.point_values()) - game.area_to_tie(),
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
            let winner_accuracy =
                mean(pairs().map(|(lead, result)| if lead == 0.0 { 0.5 } else { f64::from(lead * result > 0.0) }));
            let _ = write!(
                text,
                "{:10.1}%{:11.2}",
                100.0 * winner_accuracy,
                mean(pairs().map(|(lead, result)| f64::from((lead - result).abs())))
            );
        }
        text.push('\n');
    }
    text
}
