//! Shows the best moves of a position, with the reasons for them.

use serde_json::{Value, json};

use super::headline::{headline, summary};
use crate::go::engine::{Advice, MoveValues, SearchFigures, Suggestion};
use crate::go::rules::{Game, PASS, color_name, rounded};
use crate::output::plots::diagram::{self, Drawing};

const NO_MOVE: &str = "pass: nothing is left to gain";
const CLEANUP: &str = "it takes a liberty of dead stones";
const SEARCH_COLUMNS: &str = "  visits   prior  Black's chance    lead  variation";
const VALUE_COLUMNS: &str = "  territory  strategic   shape  follow-up  class    weight   total  share";

fn table(game: &Game, advice: &Advice) -> Vec<String> {
    if advice.suggestions.is_empty() {
        return vec![NO_MOVE.into()];
    }
    let row = |(rank, it): (usize, &Suggestion)| format!("{rank:2}  {:4}{}", game.name(it.point), row(game, it));
    let columns = if advice.suggestions[0].search.is_some() { SEARCH_COLUMNS } else { VALUE_COLUMNS };
    [format!("    move{columns}")].into_iter().chain((1..).zip(&advice.suggestions).map(row)).collect()
}

fn class(values: &MoveValues) -> &'static str {
    if values.attacks { "attack" } else { "defence" }
}

fn main_values(values: &MoveValues) -> [f64; 4] {
    [values.territory, values.strategic, values.shape, values.follow_up].map(|value| rounded(value, 1))
}

/// The start of the principal variation.
fn line(game: &Game, search: &SearchFigures) -> String {
    game.grid().sequence(search.line.iter().copied().take(8))
}

fn row(game: &Game, suggestion: &Suggestion) -> String {
    match (&suggestion.search, &suggestion.values) {
        (Some(search @ SearchFigures { visits, prior, standing, .. }), _) => {
            let (prior, percent, lead) = (100.0 * prior, 100.0 * standing.black_wins, rounded(standing.lead, 1));
            format!("{visits:8}{prior:7.1}%{percent:15.1}%{lead:8.1}  {}", line(game, search))
        }
        (None, Some(values @ MoveValues { weight, total, .. })) => {
            let [territory, strategic, shape, follow_up] = main_values(values);
            let (class, percent) = (class(values), 100.0 * suggestion.share);
            format!(
                "{territory:11.1}{strategic:11.1}{shape:8.1}{follow_up:11.1}  {class:7}{weight:8.2}{total:8.2}{percent:6.0}%"
            )
        }
        (None, None) => CLEANUP.into(),
    }
}

fn heading(game: &Game, advice: &Advice) -> String {
    let target = advice.target.as_ref().map(|target| format!("; target: {target}"));
    headline(game, true, advice.standing) + &target.unwrap_or_default()
}

/// Names the best move and the reason for it, in one line.
pub fn reason(game: &Game, advice: &Advice) -> String {
    let Some(best) = advice.suggestions.first() else { return NO_MOVE.into() };
    let reason = match (&best.search, &best.values) {
        (Some(search), _) => format!("{}, after {}", summary(search.standing), line(game, search)),
        (None, Some(values)) => {
            let [territory, strategic, shape, follow_up] = main_values(values);
            format!(
                "{}; territory {territory:.1}, strategic {strategic:.1}, shape {shape:.1}, follow-up {follow_up:.1}, \
                 target: {}",
                class(values),
                advice.target.as_deref().unwrap_or_default()
            )
        }
        (None, None) => CLEANUP.into(),
    };
    format!("{} ({reason})", game.name(best.point))
}

pub fn to_text(game: &Game, advice: &Advice, caption: &str) -> String {
    let board = diagram::stones(&game.board(), caption);
    format!("{board}{}\n\n{}\n", heading(game, advice), table(game, advice).join("\n"))
}

pub fn to_json(game: &Game, advice: &Advice) -> Value {
    let entry = |suggestion: &Suggestion| -> Value {
        let mut entry = json!({ "move": game.name(suggestion.point) });
        if let Some(search) = &suggestion.search {
            entry["visits"] = search.visits.into();
            entry["prior"] = rounded(search.prior, 4).into();
            entry["win_probability"] = rounded(search.standing.black_wins, 4).into();
            entry["lead"] = rounded(search.standing.lead, 2).into();
            entry["pv"] = search.line.iter().map(|&point| game.name(point)).collect();
            entry["share"] = rounded(suggestion.share, 4).into();
        }
        if let Some(values) = &suggestion.values {
            entry["territory"] = rounded(values.territory, 2).into();
            entry["strategic"] = rounded(values.strategic, 2).into();
            entry["shape"] = rounded(values.shape, 2).into();
            entry["follow_up"] = rounded(values.follow_up, 2).into();
            entry["class"] = class(values).into();
            entry["weight"] = rounded(values.weight, 3).into();
            entry["total"] = rounded(values.total, 3).into();
            entry["share"] = rounded(suggestion.share, 4).into();
        }
        entry
    };
    json!({
        "to_move": color_name(game.to_move),
        "lead": rounded(advice.standing.lead, 2),
        "win_probability": rounded(advice.standing.black_wins, 4),
        "target": advice.target,
        "best": game.grid().name(advice.best()),
        "moves": advice.suggestions.iter().map(entry).collect::<Vec<_>>(),
    })
}

pub fn to_svg(game: &Game, advice: &Advice, caption: &str) -> String {
    let mut drawing = Drawing::with_table(&game.board(), &[caption, &heading(game, advice)], &table(game, advice));
    for (rank, suggestion) in (1..).zip(&advice.suggestions).filter(|(_, suggestion)| suggestion.point != PASS) {
        let color = if rank == 1 { "#7fd97f" } else { "#cfe6ff" };
        drawing.label(game.grid().place(suggestion.point), &rank.to_string(), color);
    }
    drawing.finish()
}
