//! The columns of a table of boards, the same for CSV, JSON and Parquet.

use super::cell::Cell;
#[cfg(feature = "parquet")]
use super::cell::ColumnType;
use crate::batch::Run;
use crate::board::{Color, Sides};
use crate::record::Field;

/// The columns that follow the case, the two counts and the leader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Column {
    File,
    Game,
    Move,
    ToMove,
    /// The case number in the input of `convert`, where `case` is that in its output.
    InputCase,
    Meta(Field),
}

/// The names of the first four columns.
pub(crate) fn count_columns(sides: Sides) -> [&'static str; 4] {
    let [black, white] = sides.names();
    ["case", black, white, "leader"]
}

impl Column {
    /// The columns depend on the flags alone, never on the inputs.
    pub fn list(index: bool, meta: bool) -> Vec<Column> {
        let mut columns = vec![Column::File, Column::Game, Column::Move];
        columns.extend([Column::ToMove, Column::InputCase].into_iter().filter(|_| index));
        columns.extend(Field::META.iter().copied().map(Column::Meta).filter(|_| meta));
        columns
    }

    pub fn name(self) -> &'static str {
        match self {
            Column::File => "file",
            Column::Game => "game",
            Column::Move => "move",
            Column::ToMove => "to_move",
            Column::InputCase => "input_case",
            Column::Meta(field) => field.name(),
        }
    }

    #[cfg(feature = "parquet")]
    pub fn column_type(self) -> ColumnType {
        match self {
            Column::Game | Column::Move | Column::InputCase => ColumnType::Integer,
            Column::Meta(Field::Komi) => ColumnType::Real,
            Column::File | Column::ToMove | Column::Meta(_) => ColumnType::Text,
        }
    }

    /// Whether the value may differ between the boards of `run`.
    pub fn varies(self, run: &Run) -> bool {
        match self {
            Column::Move => run.origin.game.is_some(),
            Column::ToMove => !run.to_move.is_empty(),
            Column::InputCase => true,
            Column::File | Column::Game | Column::Meta(_) => false,
        }
    }

    pub fn value<'a>(self, run: &Run<'a>, index: usize) -> Cell<'a> {
        match self {
            Column::File => Cell::from(&*run.origin.file),
            Column::Game => run.origin.game.as_ref().map(|game| game.number).into(),
            Column::Move => run.move_number(index).into(),
            Column::ToMove => {
                run.side_to_move(index).map(|color| if color == Color::Black { "Black" } else { "White" }).into()
            }
            Column::InputCase => (run.first_case + index as u64).into(),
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
