//! Shows a review as text, tables, a chart, a web page, or a record with comments.

mod chart;
mod page;
mod sgf;
mod table;
mod text;

use super::headline::summary;
use super::mistakes::{Review, TurningPoint};
use crate::go::rules::{Grid, PASS, Point, color_name, rounded, sign};
use crate::record::{Field, GameRecord};
pub(super) use page::{PAGE_MARK, PAGE_STYLE, stored_in_page};
pub use sgf::holds_one_review;
pub use table::{lessons_schema, moves_schema};

/// The change in a string's ownership, which runs from -1 to 1, that counts as a change of its fate.
const CHANGE_OF_FATE: f32 = 0.75;

/// A review with the game that it is of.
pub struct Report<'a> {
    pub review: Review,
    pub record: &'a GameRecord,
    pub file: &'a str,
    /// The game's number in its file.
    pub number: u64,
    /// The komi that was taken, if neither the record nor the user gave one.
    pub guessed_komi: Option<f32>,
}

/// A file's name without its folders or its archive, which are not for the readers of a page.
pub(super) fn short_name(file: &str) -> &str {
    file.rsplit(['/', '\\', ':']).next().unwrap_or(file)
}

impl Report<'_> {
    fn short_place(&self) -> String {
        format!("{}, game {}", short_name(self.file), self.number)
    }

    fn grid(&self) -> Grid {
        Grid::new(self.record.size)
    }

    fn title(&self) -> String {
        let info = &self.record.info;
        let [black, white] = [Field::BlackPlayer, Field::WhitePlayer].map(|field| info.text(field).unwrap_or("?"));
        let result = info.text(Field::Result).map(|result| format!(", {result}")).unwrap_or_default();
        let komi = self.guessed_komi.map(|komi| format!(", komi {komi} assumed")).unwrap_or_default();
        format!("{black} (Black) against {white} (White){result}{komi}")
    }

    fn explanation(&self, turn: &TurningPoint) -> String {
        let played = self.review.course[turn.number].played.map_or(PASS, |(_, point)| point);
        let ([before, after], lost) = (turn.change.map(summary), rounded(turn.points_lost(), 1));
        let (number, side, name) = (turn.number, color_name(turn.game.to_move), self.grid().name(played));
        let lesson = self.lesson(turn).map(|lesson| format!("\n  {lesson}")).unwrap_or_default();
        let (change, suggestion) = (format!("from {before} to {after}"), &turn.suggestion);
        format!("move {number}, {side} {name}: loses {lost:.1}, {change}\n  suggested: {suggestion}{lesson}")
    }

    /// What the mistakes of a turning point have in common, if it has several.
    fn lesson(&self, turn: &TurningPoint) -> Option<String> {
        let &[first, .., last] = &turn.moves[..] else { return None };
        let (color, mover) = (turn.game.to_move, |number: &usize| self.review.course[*number].played.map(|it| it.0));
        let who = if turn.moves.iter().all(|number| mover(number) == Some(color)) { color_name(color) } else { "both" };
        Some(format!("{} was urgent for {who}, moves {first} to {last}", self.grid().name(turn.line[0])))
    }

    /// The stones that a mistake hands to the opponent, and those of the opponent that it lets off.
    fn stones_at_stake(&self, turn: &TurningPoint) -> Vec<Point> {
        let (position, grid) = (&turn.game.position, self.grid());
        let ownership = |number: usize, string: Point| {
            let index = |(column, row)| row * grid.size.width() + column;
            let steps =
                position.stones(string).map(|stone| self.review.course[number].ownership[index(grid.place(stone))]);
            sign(turn.game.to_move)
                * (steps.map(f32::from).sum::<f32>() / position.stone_count(string) as f32 / 4.0 - 1.0)
        };
        let falls = |&it: &Point| ownership(turn.number - 1, it) - ownership(turn.number, it) >= CHANGE_OF_FATE;
        position.strings().filter(falls).flat_map(|string| position.stones(string)).collect()
    }

    /// A round number of points that no lead exceeds.
    fn widest_lead(&self) -> f32 {
        let widest = self.review.course.iter().map(|moment| moment.standing.lead.abs()).fold(1.0, f32::max);
        (widest / 10.0).ceil() * 10.0
    }
}
