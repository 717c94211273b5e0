//! The job that gives each game, audited.

use std::io::{BufWriter, Write};

use super::{GameRow, Scan};
use crate::batch::{Batch, Run};
use crate::board::Sides;
use crate::dataset::{KeptGames, refuse_bare_boards};
use crate::error::Result;
use crate::output::tables::values::{Rows, RunValues};
use crate::output::tables::{Cell, Column, Schema, TableFormat, TableWriter};
use crate::pipeline::CONTINUE;
use crate::settings::{GameDetail, Needs, OnError, Positions, ReadSettings};

impl Scan<'_> {
    /// Visits each game in order, with its record. Boards that are from no game are an error.
    ///
    /// A game that cannot be read is reported, and visited as [skipped](crate::GameRecord::is_skipped).
    /// Conditions on a board apply to the final position.
    pub fn games(&self, mut visit: impl FnMut(&GameRow) -> Result<()> + Send) -> Result<()> {
        self.for_each_game(&Column::OF_GAMES, |run| GameRow::of(run.origin).map_or(Ok(()), |row| visit(&row)))
    }

    /// Visits the cells of these columns for each game. Those of a board are the final position's.
    pub fn game_rows(&self, columns: &[Column], mut visit: impl FnMut(&[Cell]) -> Result<()> + Send) -> Result<()> {
        Schema::of(columns, Sides::Colors).check()?;
        self.for_each_game(columns, |run| match run.len() {
            0 => visit(&columns.iter().map(|column| column.of_origin(run.origin)).collect::<Vec<_>>()),
            _ => RunValues::new(run).try_for_each_row(columns, &mut visit),
        })
    }

    /// Writes a table with a row for each game. [`Column::OF_GAMES`] gives that of `stonecount info --games`.
    pub fn write_table_of_games(
        &self,
        format: TableFormat,
        columns: &[Column],
        out: &mut (dyn Write + Send),
    ) -> Result<()> {
        let mut table =
            TableWriter::new(format, Schema::of(columns, Sides::Colors), BufWriter::with_capacity(64 << 10, out))?;
        self.game_rows(columns, |row| table.push(row))?;
        Ok(table.finish()?.flush()?)
    }

    /// Returns the paths of the inputs, if all are plain `.games` files and no condition leaves a game out.
    #[cfg(feature = "explore")]
    pub(crate) fn whole_files_of_games(&self) -> Option<Vec<std::path::PathBuf>> {
        use std::io::Read;
        let path_of = |input: &crate::Input| {
            let (path, mut head) = (input.local_path().filter(|path| path.is_file())?, Vec::new());
            std::fs::File::open(path).ok()?.take(64).read_to_end(&mut head).ok()?;
            crate::formats::games::has_magic(&head).then(|| path.into())
        };
        self.filter.is_empty().then(|| crate::pipeline::lock(&self.inputs).iter().map(path_of).collect())?
    }

    /// Visits the final position of each game, with what `columns` need. A skipped game comes as a run of no boards.
    pub(crate) fn for_each_game(
        &self,
        columns: &[Column],
        mut visit: impl FnMut(Run) -> Result<()> + Send,
    ) -> Result<()> {
        let needs = Column::needs(columns).and(Needs::games(GameDetail::EveryRecord));
        let on_error = self.settings.on_error.max(OnError::SkipGames);
        let settings = ReadSettings { positions: Positions::Final, on_error, needs, ..self.settings.clone() };
        let mut kept = KeptGames::default();
        let audit = |batch: Batch| Rows::new(batch, columns, None);
        let findings = self.read(self.filter.adapt(settings), &audit, &mut |rows: Rows, faults| {
            for run in rows.batch.runs() {
                let record = run.origin.record().ok_or_else(|| refuse_bare_boards(&run.origin.file))?;
                if (run.len() > 0 || record.is_skipped) && self.filter.test(run)?.passes(0) {
                    kept.add(run.origin);
                    visit(run)?;
                }
            }
            kept.sift(faults);
            CONTINUE
        });
        findings.map(drop)
    }
}
