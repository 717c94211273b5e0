//! The best moves of a position, with the reasons for them.

use std::fmt::Write;

use serde_json::json;

use super::standing;
use crate::go::classic::player::{Advice, Suggestion};
use crate::go::rules::{Game, color_name, rounded};
use crate::output::plots::diagram::{self, Drawing};

const HEADER: &str = "    move  territory  strategic   shape  follow-up  class    weight   total  share";

fn table(game: &Game, advice: &Advice) -> Vec<String> {
    let row = |(rank, &Suggestion { point, values, weight, total, share }): (usize, &Suggestion)| {
        let [territory, strategic, shape, follow_up] =
            [values.territory, values.strategic, values.shape, values.follow_up].map(|value| rounded(value, 1));
        let (name, class, share) = (game.grid().name(point), values.class.name(), 100.0 * share);
        format!(
            "{rank:2}  {name:4}{territory:11.1}{strategic:11.1}{shape:8.1}{follow_up:11.1}  {class:7}{weight:8.2}{total:8.2}{share:6.0}%"
        )
    };
    match advice.suggestions.is_empty() {
        true => vec!["pass: nothing is left to gain".into()],
        false => [HEADER.into()].into_iter().chain((1..).zip(&advice.suggestions).map(row)).collect(),
    }
}

fn heading(game: &Game, advice: &Advice) -> String {
    format!("{}; target: {}", standing(game, &advice.analysis), advice.target.describe(&advice.analysis))
}

/// Why the first move is the first, in a line.
pub fn reason(game: &Game, advice: &Advice) -> String {
    let Some(Suggestion { point, values, .. }) = advice.suggestions.first() else {
        return "pass: nothing is left to gain".into();
    };
    let mut text = format!("{} ({};", game.grid().name(*point), values.class.name());
    for (name, value) in [
        ("territory", values.territory),
        ("strategic", values.strategic),
        ("shape", values.shape),
        ("follow-up", values.follow_up),
    ] {
        let _ = write!(text, " {name} {:.1},", rounded(value, 1));
    }
    format!("{text} target: {})", advice.target.describe(&advice.analysis))
}

pub fn to_text(game: &Game, advice: &Advice, caption: &str) -> String {
    format!(
        "{}{}\n\n{}\n",
        diagram::stones(&game.board(), caption),
        heading(game, advice),
        table(game, advice).join("\n")
    )
}

pub fn to_json(game: &Game, advice: &Advice) -> serde_json::Value {
    let entry = |&Suggestion { point, values, weight, total, share }: &Suggestion| {
        json!({
            "move": game.grid().name(point),
            "territory": rounded(values.territory, 2),
            "strategic": rounded(values.strategic, 2),
            "shape": rounded(values.shape, 2),
            "follow_up": rounded(values.follow_up, 2),
            "class": values.class.name(),
            "weight": rounded(weight, 3),
            "total": rounded(total, 3),
            "share": rounded(share, 4),
        })
    };
    json!({
        "to_move": color_name(game.to_move),
        "lead": rounded(advice.analysis.lead, 2),
        "win_probability": rounded(advice.analysis.black_wins, 4),
        "target": advice.target.describe(&advice.analysis),
        "best": game.grid().name(advice.best()),
        "moves": advice.suggestions.iter().map(entry).collect::<Vec<_>>(),
    })
}

pub fn to_svg(game: &Game, advice: &Advice, caption: &str) -> String {
    let mut drawing = Drawing::with_table(&game.board(), &[caption, &heading(game, advice)], &table(game, advice));
    for (rank, suggestion) in (1..).zip(&advice.suggestions) {
        drawing.label(
            game.grid().place(suggestion.point),
            &rank.to_string(),
            if rank == 1 { "#7fd97f" } else { "#cfe6ff" },
        );
    }
    drawing.finish()
}
