//! The columns of a table of boards, the same for CSV, JSON and Parquet.

use super::cell::Cell;
#[cfg(feature = "parquet")]
use super::cell::ColumnType;
use crate::batch::Run;
use crate::board::{Color, Sides};
use crate::record::{Field, Terms};
use crate::settings::{GameDetail, Needs};

/// A column of a table of boards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Column {
    /// The board's number in the scan, from 1.
    Case,
    /// The stones of Black, or of the mover.
    Black,
    /// The stones of White, or of the opponent.
    White,
    /// The side with more stones, or `Equal`.
    Leader,
    /// The name of the input.
    File,
    /// The game's number within its file, from 1.
    Game,
    /// The moves played before the board.
    Move,
    /// The side to move, where the input says.
    ToMove,
    /// What the game's record says in this field.
    Meta(Field),
}

/// The names of the first four columns.
pub(crate) fn count_columns(sides: Sides) -> [&'static str; 4] {
    let [black, white] = sides.names();
    ["case", black, white, "leader"]
}

impl Column {
    /// The columns that a written table has after its first four. They never depend on the inputs.
    pub(crate) fn list(index: bool, meta: bool) -> Vec<Column> {
        let mut columns = vec![Column::File, Column::Game, Column::Move];
        columns.extend([Column::ToMove, Column::Case].into_iter().filter(|_| index));
        columns.extend(Field::META.iter().copied().map(Column::Meta).filter(|_| meta));
        columns
    }

    /// What these columns need from the readers. The side to move comes with the planes.
    pub(crate) fn needs(columns: &[Column]) -> Needs {
        let has_meta = columns.iter().any(|column| matches!(column, Column::Meta(_)));
        let games = if has_meta { GameDetail::Info } else { GameDetail::Number };
        let terms = if columns.contains(&Column::Meta(Field::Komi)) { Terms::Komi } else { Terms::None };
        Needs { planes: columns.contains(&Column::ToMove), terms, ..Needs::games(games) }
    }

    /// Its name after the first four columns. There, `case` is the number in the output of `convert`.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Column::Black => "black",
            Column::White => "white",
            Column::Leader => "leader",
            Column::File => "file",
            Column::Game => "game",
            Column::Move => "move",
            Column::ToMove => "to_move",
            Column::Case => "input_case",
            Column::Meta(field) => field.name(),
        }
    }

    #[cfg(feature = "parquet")]
    pub(crate) fn column_type(self) -> ColumnType {
        match self {
            Column::Case | Column::Black | Column::White | Column::Game | Column::Move => ColumnType::Integer,
            Column::Meta(Field::Komi) => ColumnType::Real,
            Column::Leader | Column::File | Column::ToMove | Column::Meta(_) => ColumnType::Text,
        }
    }

    /// Whether the value may differ between the boards of `run`.
    pub(crate) fn varies(self, run: &Run) -> bool {
        match self {
            Column::Move => run.origin.game.is_some(),
            Column::ToMove => !run.to_move.is_empty(),
            Column::Case | Column::Black | Column::White | Column::Leader => true,
            Column::File | Column::Game | Column::Meta(_) => false,
        }
    }

    pub(crate) fn value<'a>(self, run: &Run<'a>, index: usize) -> Cell<'a> {
        match self {
            Column::File => Cell::from(&*run.origin.file),
            Column::Game => run.origin.game.as_ref().map(|game| game.number).into(),
            Column::Move => run.move_number(index).into(),
            Column::ToMove => {
                run.side_to_move(index).map(|color| if color == Color::Black { "Black" } else { "White" }).into()
            }
            Column::Black => run.counts[index].black.into(),
            Column::White => run.counts[index].white.into(),
            Column::Leader => run.origin.sides.leaders()[run.counts[index].leader_index()].into(),
            Column::Case => (run.first_case + index as u64).into(),
            Column::Meta(Field::Komi) => run.origin.info().and_then(|info| info.komi).into(),
            Column::Meta(field) => run.origin.info().and_then(|info| info.text(field)).into(),
        }
    }
}

/// Rows of a table: a batch, and the case number of its first row if that is not the board's own.
pub(crate) struct Rows {
    pub batch: crate::batch::Batch,
    pub renumbered_from: Option<u64>,
}

impl Rows {
    /// Each run, with the case number of its first row.
    pub fn runs(&self) -> impl Iterator<Item = (u64, Run<'_>)> {
        let mut rows = 0;
        self.batch.runs().map(move |run| {
            let first = self.renumbered_from.map_or(run.first_case, |first| first + rows);
            rows += run.len() as u64;
            (first, run)
        })
    }
}
