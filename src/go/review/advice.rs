//! Shows the best moves of a position, with the reasons for them.

use serde_json::{Value, json};

use super::headline::headline;
use crate::go::engine::{Advice, Suggestion};
use crate::go::rules::{Game, PASS, color_name, rounded};
use crate::output::plots::diagram::{self, Drawing};

const NO_MOVE: &str = "pass: nothing is left to gain";

fn table(game: &Game, advice: &Advice) -> Vec<String> {
    if advice.suggestions.is_empty() {
        return vec![NO_MOVE.into()];
    }
    let row = |(rank, it): (usize, &Suggestion)| format!("{rank:2}  {:4}{}", game.grid().name(it.point), it.row);
    [format!("    move{}", advice.columns)].into_iter().chain((1..).zip(&advice.suggestions).map(row)).collect()
}

fn heading(game: &Game, advice: &Advice) -> String {
    let target = advice.target.as_ref().map(|target| format!("; target: {target}"));
    headline(game, advice.standing) + &target.unwrap_or_default()
}

/// Names the best move and the reason for it, in one line.
pub fn reason(game: &Game, advice: &Advice) -> String {
    advice
        .suggestions
        .first()
        .map_or(NO_MOVE.into(), |best| format!("{} ({})", game.grid().name(best.point), best.reason))
}

pub fn to_text(game: &Game, advice: &Advice, caption: &str) -> String {
    let board = diagram::stones(&game.board(), caption);
    format!("{board}{}\n\n{}\n", heading(game, advice), table(game, advice).join("\n"))
}

pub fn to_json(game: &Game, advice: &Advice) -> Value {
    let entry = |suggestion: &Suggestion| -> Value {
        let name = ("move", game.grid().name(suggestion.point).into());
        [name].into_iter().chain(suggestion.fields.iter().cloned()).collect()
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
