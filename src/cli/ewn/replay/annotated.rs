//! A game with its analysis, as text, JSON or a panel of a chart.

use serde_json::{Value, json};

use crate::cli::ewn::drawing::{board, captured, percent};
use crate::error::printable;
use crate::ewn::analysis::{Analysis, BestMove, Evaluation, MoveAnalysis};
use crate::ewn::record::Entry;
use crate::ewn::{Position, Side, Turn};
use crate::output::plots::chart::{Panel, Series};

/// The smallest loss of win probability that the chart marks. Smaller ones would crowd it.
const MARKED_LOSS: f64 = 0.02;

pub(super) struct Annotated<'a> {
    pub file: &'a str,
    pub entry: &'a Entry,
    pub analysis: Option<Analysis>,
}

impl Annotated<'_> {
    fn start_evaluation(&self) -> Option<Evaluation> {
        self.analysis.as_ref()?.start
    }

    /// Each move with its number, the position before it, and its analysis.
    fn moves(&self) -> impl Iterator<Item = (usize, Position, &Turn, Option<&MoveAnalysis>)> {
        let record = &self.entry.record;
        let move_analysis = |index| self.analysis.as_ref().map(|analysis| &analysis.move_analyses[index]);
        record
            .turns()
            .iter()
            .enumerate()
            .map(move |(index, turn)| (index + 1, record.before(index), turn, move_analysis(index)))
    }

    fn result(&self) -> String {
        let (record, moves) = (&self.entry.record, self.entry.record.turns().len());
        match record.outcome() {
            Some((winner, how)) => format!("{winner} wins by {how} on move {moves}"),
            None => format!("Unfinished after move {moves}"),
        }
    }

    pub fn to_text(&self) -> String {
        let Entry { number, title, record } = self.entry;
        let title = title.as_ref().map(|title| format!(": {title}")).unwrap_or_default();
        let mut text = format!("{}\n\nStart\n", printable(&format!("Game {number} of {}{title}", self.file)));
        let note =
            |evaluation: Evaluation| format!("Red wins {} ({})", percent(evaluation.red_wins), evaluation.basis());
        text += &board(&record.start(), &[String::new(), self.start_evaluation().map(note).unwrap_or_default()]);
        for (number, before, turn, move_analysis) in self.moves() {
            let mut notes = vec![String::new()];
            notes.extend(move_analysis.map(|move_analysis| note(move_analysis.evaluation)));
            notes.extend(move_analysis.and_then(MoveAnalysis::better).map(|BestMove { choice, evaluation, loss }| {
                format!("better: {choice}, by {:.2} percentage points; then {}", 100.0 * loss, note(*evaluation))
            }));
            let capture = captured(&before, turn.played).map(|piece| format!(", captures {piece}")).unwrap_or_default();
            text += &format!("\n{number}. {turn}{capture}\n{}", board(&turn.after, &notes));
        }
        let mistakes = self.analysis.iter().flat_map(|_| Side::BOTH.map(|side| self.mistakes(side)));
        format!("{text}\n{}{}.\n\n", mistakes.collect::<String>(), self.result())
    }

    /// Lists the moves by which a side lowered its chance to win.
    fn mistakes(&self, side: Side) -> String {
        let line = |(number, _, turn, move_analysis): (usize, Position, &Turn, Option<&MoveAnalysis>)| {
            let BestMove { choice, evaluation, loss } = move_analysis?.better().filter(|_| turn.side == side)?;
            Some(format!("{number:4}. {turn} loses {:5.2}; better: {choice} ({})\n", 100.0 * loss, evaluation.basis()))
        };
        match self.moves().filter_map(line).collect::<String>() {
            lines if lines.is_empty() => format!("{side} made no mistake.\n"),
            lines => format!("{side}'s mistakes, in percentage points:\n{lines}"),
        }
    }

    pub fn to_json(&self) -> Value {
        let Entry { number, title, record } = self.entry;
        let moves = self.moves().map(|(number, before, &Turn { side, die, played, after }, move_analysis)| {
            let better = move_analysis.and_then(MoveAnalysis::better).map(|BestMove { choice, evaluation, loss }| {
                let (from, to) = (choice.from.to_string(), choice.to.to_string());
                json!({"from": from, "to": to, "red_wins": evaluation.red_wins, "exact": evaluation.exact, "loss": loss})
            });
            let mut fields = json!({
                "move": number,
                "side": side.letter(),
                "die": die.number(),
                "from": played.from.to_string(),
                "to": played.to.to_string(),
                "captured": captured(&before, played),
                "legal": before.moves(side, die).iter().map(ToString::to_string).collect::<Vec<_>>(),
            });
            describe(&mut fields, &after, move_analysis.map(|move_analysis| move_analysis.evaluation));
            fields["better"] = json!(better);
            fields
        });
        let mut start = json!({});
        describe(&mut start, &record.start(), self.start_evaluation());
        json!({
            "file": self.file,
            "game": number,
            "title": title,
            "winner": record.outcome().map(|(winner, _)| winner.letter()),
            "won_by": record.outcome().map(|(_, how)| how),
            "start": start,
            "moves": moves.collect::<Vec<_>>(),
        })
    }

    pub fn to_panel(&self) -> Panel {
        let move_analyses = || self.moves().filter_map(|(number, _, _, move_analysis)| Some((number, move_analysis?)));
        let evaluations = self.start_evaluation().map(|evaluation| (0, evaluation)).into_iter();
        let evaluations: Vec<_> = evaluations
            .chain(move_analyses().map(|(number, move_analysis)| (number, move_analysis.evaluation)))
            .collect();
        let point = |&(number, evaluation): &(usize, Evaluation)| [number as f64, 100.0 * evaluation.red_wins];
        // The two lines meet at the first position from which all are exact.
        let exact_from = evaluations.iter().rposition(|(_, evaluation)| !evaluation.exact).map_or(0, |last| last + 1);
        let parts = [
            ("estimated", &evaluations[..evaluations.len().min(exact_from + 1)]),
            ("exact", &evaluations[exact_from..]),
        ];
        let series = parts.map(|(name, part)| Series { name: name.into(), points: part.iter().map(point).collect() });
        let marks = move_analyses().filter_map(|(number, move_analysis)| {
            let better = move_analysis.better().filter(|better| better.loss >= MARKED_LOSS)?;
            Some((point(&(number, move_analysis.evaluation)), format!("{}{}", better.choice.from, better.choice.to)))
        });
        let title = format!("Game {}: {}", self.entry.number, self.result());
        Panel { title, range: [0.0, 100.0], series: series.into(), marks: marks.collect() }
    }
}

fn describe(fields: &mut Value, position: &Position, evaluation: Option<Evaluation>) {
    let [red, blue] = Side::BOTH.map(|side| position.face_counts(side).map(|faces| f64::from(faces) / 6.0));
    fields["position"] = json!(position.to_string());
    fields["shares"] = json!({"R": red, "B": blue});
    fields["red_wins"] = json!(evaluation.map(|evaluation| evaluation.red_wins));
    fields["exact"] = json!(evaluation.map(|evaluation| evaluation.exact));
}
