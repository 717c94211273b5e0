//! A game with its analysis, as text, JSON or a panel of a chart.

use serde_json::{Value, json};

use crate::cli::ewn::drawing::{board, percent};
use crate::error::printable;
use crate::ewn::analysis::{Analysis, Best, Chance, Verdict};
use crate::ewn::record::Entry;
use crate::ewn::{Position, Side, Turn};
use crate::output::plots::chart::{Panel, Series};

/// Smaller losses would crowd the chart.
const MARKED_LOSS: f64 = 0.02;

pub(super) struct Annotated<'a> {
    pub file: &'a str,
    pub entry: &'a Entry,
    pub analysis: Option<Analysis>,
}

impl Annotated<'_> {
    fn start_chance(&self) -> Option<Chance> {
        self.analysis.as_ref()?.start
    }

    /// Each move with its number, the position before it, and the verdict on it.
    fn moves(&self) -> impl Iterator<Item = (usize, Position, &Turn, Option<&Verdict>)> {
        let record = &self.entry.record;
        let verdict = |index| self.analysis.as_ref().map(|analysis| &analysis.verdicts[index]);
        record
            .turns()
            .iter()
            .enumerate()
            .map(move |(index, turn)| (index + 1, record.before(index), turn, verdict(index)))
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
        let note = |chance: Chance| format!("Red wins {} ({})", percent(chance.red_wins), chance.basis());
        text += &board(&record.start(), &[String::new(), self.start_chance().map(note).unwrap_or_default()]);
        for (number, before, turn, verdict) in self.moves() {
            let mut notes = vec![String::new()];
            notes.extend(verdict.map(|verdict| note(verdict.chance)));
            notes.extend(verdict.and_then(Verdict::better).map(|Best { choice, chance, loss }| {
                format!("better: {choice}, by {:.2} points; then {}", 100.0 * loss, note(*chance))
            }));
            let capture = captured(&before, turn).map(|piece| format!(", captures {piece}")).unwrap_or_default();
            text += &format!("\n{number}. {turn}{capture}\n{}", board(&turn.after, &notes));
        }
        format!("{text}\n{}.\n\n", self.result())
    }

    pub fn to_json(&self) -> Value {
        let Entry { number, title, record } = self.entry;
        let moves = self.moves().map(|(number, before, turn @ &Turn { side, die, played, after }, verdict)| {
            let better = verdict.and_then(Verdict::better).map(|Best { choice, chance, loss }| {
                let (from, to) = (choice.from.to_string(), choice.to.to_string());
                json!({"from": from, "to": to, "red_wins": chance.red_wins, "exact": chance.exact, "loss": loss})
            });
            let mut fields = json!({
                "move": number,
                "side": side.letter(),
                "die": die.number(),
                "from": played.from.to_string(),
                "to": played.to.to_string(),
                "captured": captured(&before, turn),
                "legal": before.moves(side, die).iter().map(ToString::to_string).collect::<Vec<_>>(),
            });
            describe(&mut fields, &after, verdict.map(|verdict| verdict.chance));
            fields["better"] = json!(better);
            fields
        });
        let mut start = json!({});
        describe(&mut start, &record.start(), self.start_chance());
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
        let verdicts = || self.moves().filter_map(|(number, _, _, verdict)| Some((number, verdict?)));
        let chances = self.start_chance().map(|chance| (0, chance)).into_iter();
        let chances: Vec<_> = chances.chain(verdicts().map(|(number, verdict)| (number, verdict.chance))).collect();
        let point = |&(number, chance): &(usize, Chance)| [number as f64, 100.0 * chance.red_wins];
        // The two lines meet at the first position from which all are exact.
        let exact_from = chances.iter().rposition(|(_, chance)| !chance.exact).map_or(0, |last| last + 1);
        let parts = [("estimated", &chances[..chances.len().min(exact_from + 1)]), ("exact", &chances[exact_from..])];
        let series = parts.map(|(name, part)| Series { name: name.into(), points: part.iter().map(point).collect() });
        let marks = verdicts().filter_map(|(number, verdict)| {
            let better = verdict.better().filter(|better| better.loss >= MARKED_LOSS)?;
            Some((point(&(number, verdict.chance)), format!("{}{}", better.choice.from, better.choice.to)))
        });
        let title = format!("Game {}: {}", self.entry.number, self.result());
        Panel { title, range: [0.0, 100.0], series: series.into(), marks: marks.collect() }
    }
}

fn captured(before: &Position, turn: &Turn) -> Option<String> {
    before.piece_on(turn.played.to).map(|(side, number)| format!("{}{number}", side.letter()))
}

fn describe(fields: &mut Value, position: &Position, chance: Option<Chance>) {
    let [red, blue] = Side::BOTH.map(|side| position.shares(side).map(|faces| f64::from(faces) / 6.0));
    fields["position"] = json!(position.to_string());
    fields["shares"] = json!({"R": red, "B": blue});
    fields["red_wins"] = json!(chance.map(|chance| chance.red_wins));
    fields["exact"] = json!(chance.map(|chance| chance.exact));
}
