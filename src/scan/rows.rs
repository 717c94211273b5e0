//! The jobs that give a row for each board, or one board.

use std::io::Write;
use std::ops::ControlFlow;

#[cfg(feature = "parquet")]
use arrow_array::RecordBatch;

use super::{Findings, Scan};
use crate::batch::{Batch, Run};
use crate::board::{Board, Sides};
use crate::error::{Error, Result, message, setting, setting_with};
#[cfg(feature = "parquet")]
use crate::output::tables::arrow::Batcher;
use crate::output::tables::table::Table;
use crate::output::tables::values::Rows;
use crate::output::tables::{Cell, Column, Schema, TableFormat};
use crate::pipeline::{CONTINUE, Flow, lock};
use crate::random_access::PackedFile;
use crate::settings::Needs;

impl Scan<'_> {
    /// Visits the cells of these columns for each board, in order. The rows before an error are visited.
    pub fn rows(&self, columns: &[Column], mut visit: impl FnMut(&[Cell]) -> Result<()> + Send) -> Result<()> {
        self.for_each_batch(columns, |rows| {
            rows.runs().try_for_each(|(_, values)| values.try_for_each_row(columns, &mut visit))
        })
    }

    /// Hands `take` the same rows as Arrow's record batches. There is at least one, which may be empty.
    #[cfg(feature = "parquet")]
    pub fn record_batches(
        &self,
        columns: &[Column],
        mut take: impl FnMut(RecordBatch) -> Result<()> + Send,
    ) -> Result<()> {
        let (mut batcher, new_batcher) = (None, |sides| Batcher::new(&Schema::of(columns, sides)));
        self.for_each_batch(columns, |rows| {
            let Some(sides) = rows.batch.sides() else { return Ok(()) };
            batcher.get_or_insert_with(|| new_batcher(sides)).push_rows(columns, &rows, &mut take)
        })?;
        take(batcher.unwrap_or_else(|| new_batcher(Sides::Colors)).finish())
    }

    fn for_each_batch(&self, columns: &[Column], mut visit: impl FnMut(Rows) -> Result<()> + Send) -> Result<()> {
        self.check_columns(columns)?;
        let prepare = |batch| Rows::new(batch, columns, None);
        self.run(Column::needs(columns), &prepare, &mut |rows| visit(rows).and(CONTINUE)).map(drop)
    }

    /// Writes a table with a row for each board. [`Column::OF_COUNTS`] gives that of `stonecount count`.
    pub fn write_table(&self, format: TableFormat, columns: &[Column], out: &mut (dyn Write + Send)) -> Result<()> {
        self.check_columns(columns)?;
        if format == TableFormat::Cases && columns != Column::OF_COUNTS {
            let advice = message!["pass ", setting_with("format", "csv"), ", jsonl, parquet or arrow"];
            return Err(Error::usage(message![
                setting("meta"),
                " and ",
                setting("columns"),
                " are for a table; ",
                advice
            ]));
        }
        let table = Table::new(format, columns);
        let mut writer = table.writer(out);
        self.run(Column::needs(columns), &|batch| table.render(batch, None), &mut |rendered| {
            writer.write(rendered).and(CONTINUE)
        })?;
        writer.finish().map(drop)
    }

    fn check_columns(&self, columns: &[Column]) -> Result<()> {
        Schema::of(columns, Sides::Colors).check().and_then(|()| self.require_numbers())
    }

    /// Returns the board of this case number, what its sides are, and its file, game and move in words.
    ///
    /// It reads only as far as that board, and of a single packed file only that board's block and the last.
    pub fn board(&self, case: u64) -> Result<(Board, Sides, String)> {
        // Any other input, including a packed file with a damaged end, is read from its start.
        if let [input] = &lock(&self.inputs)[..]
            && self.filter.is_empty()
            && let Some(packed) = input.local_path().and_then(|path| PackedFile::open(path).ok())
        {
            let index = case.checked_sub(1).filter(|&index| index < packed.len());
            let board = packed.board(index.ok_or_else(|| Error::no_such_case(case, Some(packed.len())))?)?;
            return Ok((board, packed.sides(), input.name.to_string()));
        }
        self.find_case(case, Needs { planes: true, mixed_sides: true, ..Needs::default() }, |run| {
            let place = run.origin.game.as_ref().map(|game| format!(", game {}, move {}", game.number, run.first_move));
            let source = format!("{}{}", run.origin.file, place.unwrap_or_default());
            Ok((Board::from_planes(run.origin.size, run.planes), run.origin.sides, source))
        })
    }

    /// Reads as far as one case, and returns what `take` makes of its board.
    pub(crate) fn find_case<T: Send>(
        &self,
        case: u64,
        needs: Needs,
        take: impl Fn(Run) -> Result<T> + Sync,
    ) -> Result<T> {
        let (mut found, mut last) = (None, 0);
        let findings = self.for_each_run(needs, &mut |run| {
            last = run.first_case + run.len() as u64 - 1;
            found = run.only(case).map(&take).transpose()?;
            Ok(if last < case { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        let is_complete = findings.errors == 0 && last < case && self.filter.is_empty();
        found.ok_or_else(|| Error::no_such_case(case, is_complete.then_some(last)))
    }

    /// Visits the boards in order, as runs of one origin.
    pub(crate) fn for_each_run(&self, needs: Needs, visit: &mut (dyn FnMut(Run) -> Flow + Send)) -> Result<Findings> {
        self.run(needs, &|batch| batch, &mut |batch: Batch| until_break(batch.runs().map(&mut *visit)))
    }
}

/// Takes flows until one ends the run, and returns that.
pub(super) fn until_break(mut flows: impl Iterator<Item = Flow>) -> Flow {
    flows.find(|flow| !matches!(flow, Ok(ControlFlow::Continue(())))).unwrap_or(CONTINUE)
}
