//! The columns of a table of matches.

use std::str::FromStr;

use crate::board::Sides;
use crate::error::{Error, Result};
use crate::output::tables::values::{RunValues, point_name};
use crate::output::tables::{Cell, Column, ColumnType, Schema};
use crate::patterns::{Hit, Search};

/// A column of `stonecount find`. It parses from the name that `--columns` takes there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MatchColumn {
    /// What the input says of the game, or of its first position that matches.
    Input(Column),
    /// The top left point of the board that the diagram covers, as in `A19`.
    TopLeft,
    /// The bottom right one.
    BottomRight,
    /// How the diagram is turned there.
    Symmetry,
    /// `drawn` or `swapped`.
    Colors,
    /// The next move of the game that is inside the diagram, as a point of the board.
    Continuation,
    /// The side that played it in the game.
    ContinuationColor,
    /// Its number.
    ContinuationMove,
}

const OWN: [(&str, ColumnType, MatchColumn); 7] = [
    ("top_left", ColumnType::Text, MatchColumn::TopLeft),
    ("bottom_right", ColumnType::Text, MatchColumn::BottomRight),
    ("symmetry", ColumnType::Text, MatchColumn::Symmetry),
    ("colors", ColumnType::Text, MatchColumn::Colors),
    ("continuation", ColumnType::Text, MatchColumn::Continuation),
    ("continuation_color", ColumnType::Text, MatchColumn::ContinuationColor),
    ("continuation_move", ColumnType::Integer, MatchColumn::ContinuationMove),
];

impl FromStr for MatchColumn {
    type Err = Error;

    fn from_str(name: &str) -> Result<MatchColumn> {
        let own = OWN.iter().find(|(known, ..)| known.eq_ignore_ascii_case(name.trim())).map(|&(.., column)| column);
        own.or(Column::named(name.trim()).map(MatchColumn::Input))
            .ok_or_else(|| Column::refuse_name(name, &OWN.map(|(name, ..)| name)))
    }
}

impl MatchColumn {
    /// Those of `stonecount find`.
    pub const DEFAULT: [MatchColumn; 11] = {
        use MatchColumn::*;
        [
            Input(Column::Case),
            Input(Column::File),
            Input(Column::Game),
            Input(Column::Move),
            TopLeft,
            BottomRight,
            Symmetry,
            Colors,
            Continuation,
            ContinuationColor,
            ContinuationMove,
        ]
    };

    /// Returns `columns`, and then those of `--meta` whose names are not among them.
    pub fn with_meta(columns: &[MatchColumn], meta: bool) -> Vec<MatchColumn> {
        let inputs = MatchColumn::inputs(columns);
        columns
            .iter()
            .copied()
            .chain(Column::with_meta(&inputs, meta).into_iter().skip(inputs.len()).map(MatchColumn::Input))
            .collect()
    }

    pub(super) fn inputs(columns: &[MatchColumn]) -> Vec<Column> {
        columns
            .iter()
            .filter_map(|column| if let MatchColumn::Input(column) = column { Some(*column) } else { None })
            .collect()
    }

    pub(crate) fn schema(columns: &[MatchColumn], sides: Sides) -> Schema {
        let field = |&column: &MatchColumn| match column {
            MatchColumn::Input(column) => Some((column.name_for(sides), column.column_type())),
            _ => OWN.iter().find(|own| own.2 == column).map(|&(name, kind, _)| (name, kind)),
        };
        Schema { fields: columns.iter().filter_map(field).collect(), sides }
    }

    /// The value for the one board of `values`, which matches.
    #[inline]
    pub(crate) fn cell<'a>(
        self,
        search: &Search,
        values: &RunValues<'a>,
        Hit { fit, continuation, .. }: Hit,
    ) -> Cell<'a> {
        let name = |point| point_name(point, values.run.origin.size);
        match self {
            MatchColumn::Input(column) => values.get(column, 0),
            MatchColumn::TopLeft => name(search.corners(fit)[0]).into(),
            MatchColumn::BottomRight => name(search.corners(fit)[1]).into(),
            MatchColumn::Symmetry => search.turn_of(fit).0.into(),
            MatchColumn::Colors => if search.turn_of(fit).1 { "swapped" } else { "drawn" }.into(),
            MatchColumn::Continuation => continuation.map(|next| name(next.point)).into(),
            MatchColumn::ContinuationColor => continuation.map(|next| next.color.name()).into(),
            MatchColumn::ContinuationMove => continuation.map(|next| next.number).into(),
        }
    }
}
