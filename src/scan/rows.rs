//! The jobs that give a row for each board, a summary of all, or one board.

use std::io::Write;
use std::ops::ControlFlow;

use super::{Findings, Scan};
use crate::batch::{Batch, Run};
use crate::board::{Board, Sides};
use crate::error::{Error, Result, message, setting, setting_with};
use crate::output::summary::{Summary, Tally};
use crate::output::tables::columns::Rows;
use crate::output::tables::table::Table;
use crate::output::tables::{Cell, Column, TableFormat};
use crate::pipeline::{CONTINUE, Flow, lock};
use crate::random_access::PackedFile;
use crate::settings::Needs;
use crate::splits::SplitSummary;

impl Scan<'_> {
    /// Visits the cells of these columns for each board, in order. The rows before an error are visited.
    pub fn rows(&self, columns: &[Column], mut visit: impl FnMut(&[Cell]) -> Result<()> + Send) -> Result<()> {
        self.require_numbers()?;
        let visit_run = &mut |run: Run| {
            let mut cells = Vec::new();
            for index in 0..run.len() {
                cells.clear();
                cells.extend(columns.iter().map(|column| column.value(&run, index)));
                visit(&cells)?;
            }
            CONTINUE
        };
        self.for_each_run(Column::needs(columns), visit_run).map(drop)
    }

    /// Writes the table that `stonecount count` prints. `meta` adds the players, ranks, date, komi and result.
    pub fn write_table(&self, format: TableFormat, meta: bool, out: &mut (dyn Write + Send)) -> Result<()> {
        self.require_numbers()?;
        if meta && format == TableFormat::Cases {
            let advice = message!["pass ", setting_with("format", "csv"), ", jsonl or parquet"];
            return Err(Error::usage(message![setting("meta"), " adds columns to a table; ", advice]));
        }
        let columns = Column::list(false, meta);
        let (needs, table) = (Column::needs(&columns), Table::new(format, columns));
        let mut writer = table.writer(out);
        let render = |batch| table.render(Rows { batch, renumbered_from: None });
        self.run(needs, &render, &mut |rendered| writer.write(rendered).and(CONTINUE))?;
        writer.finish()
    }

    /// The totals and histograms of all boards, in constant memory.
    pub fn summary(&self) -> Result<Summary> {
        self.summaries().map(|(summary, _)| summary)
    }

    /// The summary, and for a split also the form of it that can be merged.
    pub(crate) fn summaries(&self) -> Result<(Summary, Option<SplitSummary>)> {
        let (tally, needs) = (Tally::default(), Needs { totals_only: true, ..Needs::default() });
        let Findings { skipped_games, inventory, .. } =
            self.run(needs, &|batch| tally.add(&batch), &mut |()| CONTINUE)?;
        let (summary, has_data) = (tally.finish(), inventory.has_data());
        let split = self.split.as_ref().map(|(split, _)| split.clone());
        Ok((summary.clone(), split.map(|split| SplitSummary { split, summary, skipped_games, has_data })))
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
        self.find(case, Needs { planes: true, mixed_sides: true, ..Needs::default() }, |run| {
            let place = run.origin.game.as_ref().map(|game| format!(", game {}, move {}", game.number, run.first_move));
            let source = format!("{}{}", run.origin.file, place.unwrap_or_default());
            Ok((Board::from_planes(run.origin.size, run.planes), run.origin.sides, source))
        })
    }

    /// Reads as far as one case, and returns what `take` makes of its board.
    pub(crate) fn find<T: Send>(&self, case: u64, needs: Needs, take: impl Fn(Run) -> Result<T> + Sync) -> Result<T> {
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
