//! The value of each column for the boards of a run.

use std::borrow::Cow;
use std::cell::OnceCell;
#[cfg(feature = "parquet")]
use std::ops::Range;
use std::sync::LazyLock;

use super::cell::Cell;
use super::columns::Column;
use crate::batch::{Batch, Origin, Run};
use crate::board::{Board, Color, Size, column_label};
use crate::kernels::Kernel;
use crate::pipeline::Piece;
use crate::record::{Coordinates, Field, Outcome, Rules, Step, WonBy};

static KERNEL: LazyLock<Kernel> = LazyLock::new(Kernel::default);

/// The name of each point, by its column and its row from the bottom.
static POINT_NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let name = |at: usize| format!("{}{}", column_label(at / Size::MAX_SIDE), at % Size::MAX_SIDE + 1);
    (0..Size::MAX_POINTS).map(name).collect()
});

fn move_name(step: Step, size: Size) -> &'static str {
    if let Step::Move(_, point) = step { point_name(point, size) } else { "pass" }
}

pub(crate) fn point_name([column, row]: Coordinates, size: Size) -> &'static str {
    &POINT_NAMES[usize::from(column) * Size::MAX_SIDE + size.height() - 1 - usize::from(row)]
}

impl Column {
    /// The value of a column that is [of the game](Self::is_of_game), and else null.
    pub(crate) fn of_origin(self, origin: &Origin) -> Cell<'_> {
        let (info, record) = (origin.info(), origin.record());
        let size = Some(origin.size).filter(|_| record.is_none_or(|record| !record.is_skipped));
        let readable = record.filter(|record| !record.is_skipped);
        let won_by = || if let Outcome::Win(_, won_by) = info?.outcome()? { won_by } else { None };
        match self {
            Column::File => Cell::from(&*origin.file),
            Column::Game => origin.game.as_ref().map(|game| game.number).into(),
            Column::Size => size.map(|size| size.to_string()).into(),
            Column::Width => size.map(Size::width).into(),
            Column::Height => size.map(Size::height).into(),
            Column::Meta(Field::Komi) => info.and_then(|info| info.komi).into(),
            Column::Meta(field) => info.and_then(|info| info.text(field)).into(),
            Column::Moves => readable.map(|record| record.move_count()).into(),
            Column::Handicap => readable.map(|record| record.handicap()).or(info.and_then(|info| info.handicap)).into(),
            Column::Rules => info.and_then(|info| Rules::standard_name(info.text(Field::Rules)?)).into(),
            Column::Rank(color) => info.and_then(|info| info.rank(color)).map(|rank| rank.to_string()).into(),
            Column::Date => info.and_then(|info| info.date()?.day).into(),
            Column::Year => info.and_then(|info| info.date()).map(|date| date.year).into(),
            Column::Winner => info.and_then(|info| info.outcome()).map(Outcome::winner_name).into(),
            Column::WonBy => won_by().map(WonBy::name).into(),
            Column::Margin => won_by().and_then(WonBy::margin).into(),
            Column::Problems => record.map(|record| record.problems()).into(),
            Column::DuplicateOf => record.and_then(|record| record.derived.duplicate_of.get().copied()).into(),
            _ => Cell::Null,
        }
    }

    /// Whether the value may differ between the boards of `run`.
    pub(crate) fn varies(self, run: &Run) -> bool {
        match self {
            Column::Move | Column::NextMove | Column::Captures(_) => run.origin.game.is_some(),
            Column::ToMove => !run.to_move.is_empty(),
            _ => !self.is_of_game(),
        }
    }
}

/// A run, with what is quicker to work out for all its boards at once.
pub(crate) struct RunValues<'a> {
    pub run: Run<'a>,
    hashes: OnceCell<Cow<'a, [i64]>>,
}

impl<'a> RunValues<'a> {
    pub fn new(run: Run<'a>) -> Self {
        RunValues { run, hashes: OnceCell::new() }
    }

    pub fn hashes(&self) -> &[i64] {
        self.hashes.get_or_init(|| {
            let mut hashes = Vec::new();
            KERNEL.hash_boards(self.run.origin.size, self.run.planes, &mut hashes);
            hashes.into()
        })
    }

    #[cfg(feature = "parquet")]
    pub fn slice(&self, range: Range<usize>) -> RunValues<'_> {
        let hashes = self.hashes.get().map_or_else(OnceCell::new, |hashes| Cow::from(&hashes[range.clone()]).into());
        RunValues { run: self.run.slice(range), hashes }
    }

    #[inline]
    pub fn get(&self, column: Column, index: usize) -> Cell<'a> {
        let (run, origin) = (&self.run, self.run.origin);
        let in_record = || origin.record().zip(run.move_number(index));
        match column {
            Column::Case | Column::InputCase => (run.first_case + index as u64).into(),
            Column::Black => run.counts[index].black.into(),
            Column::White => run.counts[index].white.into(),
            Column::Leader => origin.sides.leaders()[run.counts[index].leader_index()].into(),
            Column::Lead => run.counts[index].lead().into(),
            Column::Stones => run.counts[index].stones().into(),
            Column::Move => run.move_number(index).into(),
            Column::ToMove => run.side_to_move(index).map(Color::name).into(),
            Column::NextMove => in_record()
                .and_then(|(record, played)| record.move_after(played))
                .map(|it| move_name(it, origin.size))
                .into(),
            Column::Captures(color) => {
                in_record().and_then(|(record, played)| Some(record.captures_after(played)?[color as usize])).into()
            }
            Column::Hash => self.hashes()[index].into(),
            Column::Board => Cell::Board(Board::from_planes(origin.size, run.board(index))),
            _ => column.of_origin(origin),
        }
    }

    /// Hands `take` the cells of one column, each with the number of rows that have it.
    #[cfg(feature = "parquet")]
    #[inline]
    pub fn for_each_cell(&self, column: Column, mut take: impl FnMut(&Cell, usize)) {
        match column {
            _ if !column.varies(&self.run) => take(&self.get(column, 0), self.run.len()),
            Column::Hash => self.hashes().iter().for_each(|&hash| take(&Cell::Integer(hash), 1)),
            _ => (0..self.run.len()).for_each(|index| take(&self.get(column, index), 1)),
        }
    }

    /// Hands `take` the cells of each board.
    pub fn try_for_each_row<E>(
        &self,
        columns: &[Column],
        mut take: impl FnMut(&[Cell]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut row = Vec::with_capacity(columns.len());
        for index in 0..self.run.len() {
            if index == 0 {
                row.extend(columns.iter().map(|&column| self.get(column, 0)));
            }
            for (cell, &column) in row.iter_mut().zip(columns).filter(|(_, column)| index > 0 && !column.is_of_game()) {
                *cell = self.get(column, index);
            }
            take(&row)?;
        }
        Ok(())
    }
}

/// Rows of a table: a batch, and the case number of its first row if that is not the board's own.
pub(crate) struct Rows {
    pub batch: Batch,
    renumbered_from: Option<u64>,
    /// Those of all boards, or none.
    hashes: Vec<i64>,
}

impl Rows {
    /// Works out the costly values of `columns`, so that this is done on any thread, and not in order.
    pub fn new(batch: Batch, columns: &[Column], renumbered_from: Option<u64>) -> Rows {
        let mut hashes = Vec::new();
        for column in columns {
            let runs = batch.runs().filter(|run| run.len() > 0).map(RunValues::new);
            match column {
                Column::Hash => {
                    hashes.reserve(batch.len() as usize);
                    runs.for_each(|RunValues { run, .. }| KERNEL.hash_boards(run.origin.size, run.planes, &mut hashes))
                }
                // A record keeps what follows from its steps.
                Column::NextMove | Column::Captures(_) | Column::Problems => {
                    runs.for_each(|values| _ = values.get(*column, 0))
                }
                _ => {}
            }
        }
        Rows { batch, renumbered_from, hashes }
    }

    /// Each run, with the case number of its first row.
    pub fn runs(&self) -> impl Iterator<Item = (u64, RunValues<'_>)> {
        let mut rows = 0;
        self.batch.runs().filter(|run| run.len() > 0).map(move |run| {
            let first = self.renumbered_from.map_or(run.first_case, |first| first + rows as u64);
            let hashes =
                self.hashes.get(rows..rows + run.len()).map_or_else(OnceCell::new, |own| Cow::from(own).into());
            rows += run.len();
            (first, RunValues { run, hashes })
        })
    }
}

impl Piece for Rows {
    fn heap_bytes(&self) -> usize {
        self.batch.heap_bytes() + self.hashes.heap_bytes()
    }
}
