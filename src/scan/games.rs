//! The job that gives each game, audited.

use std::io::{BufWriter, Write};

use super::Scan;
use crate::batch::Batch;
use crate::dataset::KeptGames;
use crate::dataset::games::{Duplicates, GameRow, GameRows};
use crate::error::Result;
use crate::output::tables::{TableFormat, TableWriter};
use crate::pipeline::CONTINUE;
use crate::record::Terms;
use crate::settings::{GameDetail, Needs, OnError, Positions, ReadSettings};

impl Scan<'_> {
    /// Visits each game in order, with its record. Boards that are from no game are an error.
    ///
    /// A game that cannot be read is reported, and visited as [skipped](crate::GameRecord::is_skipped).
    /// Conditions on a board apply to the final position.
    pub fn games(&self, mut visit: impl FnMut(&GameRow) -> Result<()> + Send) -> Result<()> {
        let (needs, on_error) = (
            Needs { terms: Terms::KomiAndRules, ..Needs::games(GameDetail::EveryRecord) },
            self.settings.on_error.max(OnError::SkipGames),
        );
        let settings = ReadSettings { positions: Positions::Final, on_error, needs, ..self.settings.clone() };
        // A game is announced before its final position, which may come in the next batch.
        let (mut duplicates, mut waiting, mut kept) = (Duplicates::default(), None, KeptGames::default());
        let audit = |batch: Batch| (GameRows::of(&batch), batch);
        let findings = self.read(settings, &audit, &mut |(rows, batch): (GameRows, Batch), faults| {
            let mut rows = rows.finish(&mut duplicates)?.into_iter();
            for run in batch.runs() {
                self.filter.check(&run)?;
                if run.len() == 0 {
                    waiting = rows.next().filter(|row| self.filter.accepts_game(row));
                }
                let passes = !self.filter.needs_boards() || run.len() > 0 && self.filter.accepts_board(&run, 0);
                if let Some(row) = waiting.take_if(|_| passes) {
                    kept.add(run.origin);
                    visit(&row)?;
                }
            }
            kept.sift(faults);
            CONTINUE
        });
        findings.map(drop)
    }

    /// Writes the table that `stonecount info --games` prints.
    pub fn write_table_of_games(&self, format: TableFormat, out: &mut (dyn Write + Send)) -> Result<()> {
        let mut out = BufWriter::with_capacity(64 << 10, out);
        let mut table = TableWriter::new(format, &GameRow::columns(), &mut out)?;
        self.games(|row| table.push(&row.cells()))?;
        table.finish()?;
        Ok(out.flush()?)
    }
}
