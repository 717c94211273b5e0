//! Sets out the count of a finished game, so that its columns add up to the result.

use std::fmt::Write;

use crate::board::Color;
use crate::go::engine::FinalCount;
use crate::go::rules::{Game, PASS, result_text, sign};
use crate::record::Scoring;

pub fn score_sheet(game: &Game, count: &FinalCount) -> String {
    let (position, grid) = (&game.position, game.grid());
    let each = |amount: &dyn Fn(Color) -> usize| [Color::Black, Color::White].map(|color| amount(color) as f32);
    let stones = |color: Color| grid.points().filter(|&point| position.at(point) == color).count();
    let dead = |color: Color| count.dead.iter().filter(|&&stone| position.at(stone) == color).count();
    let territory = each(&|color| {
        grid.points().filter(|&point| count.owners[point] == sign(color) && position.at(point) != color).count()
    });
    let captured = |color: Color| {
        let set_up = grid.points().filter(|&point| game.start.at(point) == color).count();
        (set_up + game.moves.iter().filter(|&&(mover, point)| mover == color && point != PASS).count())
            .saturating_sub(stones(color))
    };
    let mut rows = vec![("territory", territory)];
    if game.rules.scoring == Scoring::Territory {
        rows.extend([
            ("prisoners", each(&|color| captured(color.opposite()))),
            ("dead stones", each(&|color| dead(color.opposite()))),
        ]);
    } else {
        rows.push(("living stones", each(&|color| stones(color) - dead(color))));
    }
    rows.push(("komi", [0.0, game.komi]));
    let total = |rows: &[(&str, [f32; 2])]| [0, 1].map(|side| rows.iter().map(|(_, row)| row[side]).sum::<f32>());
    let rest = count.lead - (total(&rows)[0] - total(&rows)[1]);
    if rest.abs() > 0.01 {
        // These are neutral points under area scoring, moves that filling them forces, a handicap, or an unknown past.
        rows.push(("other points", [rest.max(0.0), (-rest).max(0.0)]));
    }
    rows.push(("total", total(&rows)));
    let mut text = format!(
        "The game is over: {}, by {} rules\n{:21}{:>8}\n",
        result_text(count.lead),
        game.rules,
        "                Black",
        "White"
    );
    for (name, [black, white]) in rows {
        let _ = writeln!(text, "{name:13}{black:>8}{white:>8}");
    }
    text
}
