//! The columns of a table of evaluations.

use std::str::FromStr;

use super::boards::InputBoard;
use crate::board::Sides;
use crate::error::{Error, Result};
use crate::go::engine::Evaluation;
use crate::go::rules::rounded;
use crate::output::tables::{Cell, Column, ColumnType, Schema};
use crate::record::Field;

/// A column of `stonecount go evaluate`. It parses from the name that `--columns` takes there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EvaluationColumn {
    /// What the input says of the board or its game.
    Input(Column),
    /// The side that the board was judged for.
    ToMove,
    /// The komi that it was judged with.
    Komi,
    /// Black's lead in points.
    Lead,
    /// Black's probability of winning.
    WinProbability,
    /// The move to play.
    BestMove,
    /// The expected owner of each point, row by row from the top: from 1 for Black to -1 for White.
    Ownership,
    /// The network's probability of each point in that order, and then of a pass. An illegal move has 0.
    Policy,
}

/// These names come before those of [`Column`].
const OWN: [(&str, ColumnType, EvaluationColumn); 7] = [
    ("to_move", ColumnType::Text, EvaluationColumn::ToMove),
    ("komi", ColumnType::Real, EvaluationColumn::Komi),
    ("lead", ColumnType::Real, EvaluationColumn::Lead),
    ("win_probability", ColumnType::Real, EvaluationColumn::WinProbability),
    ("best_move", ColumnType::Text, EvaluationColumn::BestMove),
    ("ownership", ColumnType::Reals, EvaluationColumn::Ownership),
    ("policy", ColumnType::Reals, EvaluationColumn::Policy),
];

impl FromStr for EvaluationColumn {
    type Err = Error;

    fn from_str(name: &str) -> Result<EvaluationColumn> {
        let own = OWN.iter().find(|(known, ..)| known.eq_ignore_ascii_case(name.trim())).map(|&(.., column)| column);
        let more = OWN.map(|(name, ..)| name).into_iter().filter(|name| Column::named(name).is_none());
        own.or(Column::named(name.trim()).map(EvaluationColumn::Input))
            .ok_or_else(|| Column::refuse_name(name, &more.collect::<Vec<_>>()))
    }
}

impl EvaluationColumn {
    /// Those of `stonecount go evaluate`.
    pub const DEFAULT: [EvaluationColumn; 9] = {
        use EvaluationColumn::*;
        [
            Input(Column::Case),
            Input(Column::File),
            Input(Column::Game),
            Input(Column::Move),
            ToMove,
            Komi,
            Lead,
            WinProbability,
            BestMove,
        ]
    };

    /// Returns `columns`, and then those of `--meta` whose names are not among them.
    pub fn with_meta(columns: &[EvaluationColumn], meta: bool) -> Vec<EvaluationColumn> {
        let is_new =
            |field: &&Field| meta && columns.iter().all(|column| column.field(Sides::Colors).0 != field.name());
        columns
            .iter()
            .copied()
            .chain(Field::META.iter().filter(is_new).map(|&field| EvaluationColumn::Input(Column::Meta(field))))
            .collect()
    }

    fn field(self, sides: Sides) -> (&'static str, ColumnType) {
        let own = OWN.iter().find(|&&(.., column)| column == self).map(|&(name, kind, _)| (name, kind));
        match self {
            EvaluationColumn::Input(column) => (column.name_for(sides), column.column_type()),
            _ => own.expect("each other column has a name"),
        }
    }

    /// Boards of colours and of movers may be in one table, so stones go by the colours that they are judged as.
    #[doc(hidden)]
    pub fn schema(columns: &[EvaluationColumn]) -> Schema {
        Schema::new(columns.iter().map(|column| column.field(Sides::Colors)))
    }

    pub(super) fn input(self) -> Option<Column> {
        if let EvaluationColumn::Input(column) = self { Some(column) } else { None }
    }

    pub(super) fn needs_engine(self) -> bool {
        !matches!(self, EvaluationColumn::Input(_) | EvaluationColumn::ToMove | EvaluationColumn::Komi)
    }

    /// The value of any column but one of the input.
    pub(super) fn cell(self, board: &InputBoard, evaluation: Option<&Evaluation>) -> Cell<'static> {
        let (game, of_mover) = (&board.game, evaluation.filter(|_| board.knows_mover));
        let list = |numbers: Option<Vec<f32>>| numbers.map_or(Cell::Null, |numbers| Cell::Reals(numbers.into()));
        match self {
            EvaluationColumn::Input(_) => Cell::Null,
            EvaluationColumn::ToMove => board.knows_mover.then(|| game.to_move.name()).into(),
            EvaluationColumn::Komi => rounded(game.komi, 3).into(),
            EvaluationColumn::Lead => evaluation.map(|it| rounded(it.standing.lead, 2)).into(),
            EvaluationColumn::WinProbability => evaluation.map(|it| rounded(it.standing.black_wins, 4)).into(),
            EvaluationColumn::BestMove => of_mover.map(|it| game.name(it.best)).into(),
            EvaluationColumn::Ownership => {
                list(evaluation.map(|it| game.grid().points().map(|point| it.ownership[point]).collect()))
            }
            EvaluationColumn::Policy => {
                list(of_mover.map(|it| it.policy.iter().map(|prior| prior.unwrap_or(0.0)).collect()))
            }
        }
    }
}
