//! The jobs on the games and boards that have a pattern.

use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::Arc;

use super::{Findings, MatchColumn, Scan, WriteOptions, Written};
use crate::batch::{Batch, Boards, Run, Severity};
use crate::board::Sides;
use crate::dataset::{KeptGames, Kinds};
use crate::error::{Error, Result, message, setting};
use crate::output::summary::{Continuations, Statistics};
use crate::output::tables::values::RunValues;
use crate::output::tables::{Cell, Column, TableFormat, TableWriter};
use crate::patterns::{Hit, Pattern, Search};
use crate::pipeline::{CONTINUE, Piece};
use crate::settings::{GameDetail, Needs, Positions, ReadSettings};
use crate::splits::SplitSummary;

/// The games of a scan in which a pattern occurs, and the boards of no game that have it. Each job reads them anew.
///
/// A game has one row and one case number. Its columns and conditions are those of its first position that matches.
#[derive(Debug)]
#[must_use]
pub struct Matches<'a> {
    scan: Scan<'a>,
    search: Arc<Search>,
    positions: Positions,
}

impl<'a> Scan<'a> {
    /// Looks for a pattern in all positions of each game, or in those that [`positions`](Self::positions) has named.
    pub fn find(mut self, pattern: &Pattern) -> Matches<'a> {
        let of_split =
            self.split.as_ref().map(|(split, _)| split.positions()).filter(|&positions| positions != Positions::Final);
        let named = Some(std::mem::take(&mut self.settings.positions)).filter(|_| self.settings.has_named_positions);
        let (search, positions) = (
            Arc::new(Search::new(pattern.clone(), self.settings.kernel.is_scalar())),
            named.or(of_split).unwrap_or(Positions::All),
        );
        self.settings.search = Some((search.clone(), positions));
        Matches { scan: self, search, positions }
    }
}

impl Matches<'_> {
    /// Visits the cells of these columns for each match, in order.
    pub fn rows(&self, columns: &[MatchColumn], mut visit: impl FnMut(&[Cell]) -> Result<()> + Send) -> Result<()> {
        self.rows_with_sides(columns, |row, _| visit(row))
    }

    pub(crate) fn rows_with_sides(
        &self,
        columns: &[MatchColumn],
        mut visit: impl FnMut(&[Cell], Sides) -> Result<()> + Send,
    ) -> Result<()> {
        MatchColumn::schema(columns, Sides::Colors).check()?;
        let visit_match = |run: Run, hit| {
            let values = RunValues::new(run);
            visit(
                &columns.iter().map(|column| column.cell(&self.search, &values, hit)).collect::<Vec<_>>(),
                run.origin.sides,
            )
        };
        self.for_each(&MatchColumn::inputs(columns), visit_match).map(drop)
    }

    /// Writes a table with a row for each match. [`MatchColumn::DEFAULT`] gives that of `stonecount find`.
    pub fn write_table(
        &self,
        format: TableFormat,
        columns: &[MatchColumn],
        out: &mut (dyn Write + Send),
    ) -> Result<()> {
        // The columns are named after the sides, so the header waits for the first match.
        let (mut out, mut table) = (Some(BufWriter::with_capacity(64 << 10, out)), None);
        let mut begin = |sides| {
            out.take().map(|out| TableWriter::new(format, MatchColumn::schema(columns, sides), out)).transpose()
        };
        self.rows_with_sides(columns, |row, sides| {
            begin(sides)?.into_iter().for_each(|begun| table = Some(begun));
            table.iter_mut().try_for_each(|table| table.push(row))
        })?;
        table.into_iter().chain(begin(Sides::Colors)?).try_for_each(|table| Ok(table.finish()?.flush()?))
    }

    /// The number of matches, and what was played next in them.
    pub fn summary(&self) -> Result<Continuations> {
        self.summarize(&[], |_, _| {}).map(|(continuations, _)| continuations)
    }

    /// The same for the scan's [split](Scan::split), for [`SplitSummary::merge_continuations`].
    pub fn summarize_split(&self) -> Result<SplitSummary> {
        let (split, _) = self.scan.split.as_ref().ok_or_else(|| Error::usage("the scan is of no split"))?;
        let (continuations, Findings { skipped_games, boards, inventory, .. }) = self.summarize(&[], |_, _| {})?;
        let question = format!("{}; {}", serde_json::json!(self.positions), self.scan.filter.text());
        let statistics = Statistics { continuations: Some(continuations), ..Statistics::default() };
        let choice = Some((question, split.has_boards_of_a_search().then_some(boards)));
        Ok(SplitSummary { split: split.clone(), statistics, choice, skipped_games, has_data: inventory.has_data() })
    }

    /// The columns of `stonecount find`. A split that numbers positions cannot give `case`.
    pub fn default_columns(&self) -> &'static [MatchColumn] {
        &MatchColumn::DEFAULT[usize::from(self.require_numbers().is_err())..]
    }

    /// Writes the whole games that match to an `.sgf` or `.games` file, under the rules of [`Scan::write`].
    pub fn write(&self, path: impl AsRef<Path>, options: WriteOptions) -> Result<Written> {
        self.scan.write(path, options)
    }

    #[cfg(feature = "explore")]
    pub(crate) fn search(&self) -> &Search {
        &self.search
    }

    /// Sums the matches, and shows each to `also`, with what `columns` need.
    pub(crate) fn summarize(
        &self,
        columns: &[Column],
        mut also: impl FnMut(Run, Hit) + Send,
    ) -> Result<(Continuations, Findings)> {
        let mut continuations = Continuations::new(self.search.pattern.clone());
        let findings = self.for_each(&[columns, &[Column::Winner, Column::Year]].concat(), |run, hit| {
            continuations.add(&self.search, run.origin, hit);
            also(run, hit);
            Ok(())
        })?;
        Ok((continuations, findings))
    }

    /// Visits the first matching position of each game, and each matching board, as a run of one.
    pub(crate) fn for_each(
        &self,
        columns: &[Column],
        mut visit: impl FnMut(Run, Hit) -> Result<()> + Send,
    ) -> Result<Findings> {
        let Matches { scan, search, .. } = self;
        if scan.filter.uses_cases() || columns.iter().any(|column| matches!(column, Column::Case | Column::InputCase)) {
            self.require_numbers()?;
        }
        let needs_position = scan.filter.needs_position() || columns.iter().any(|column| column.needs_position());
        let games = if needs_position { GameDetail::Record } else { GameDetail::Number };
        let needs = Column::needs(columns).and(Needs { planes: true, ..Needs::games(games) });
        // The readers have searched the games. Other boards are searched here, on any thread.
        let search_boards = |batch: Batch| {
            let bare = batch.runs().filter(|run| run.origin.game.is_none());
            let hits: Vec<_> = bare
                .flat_map(|run| (0..run.len()).map(move |index| search.in_board(run.origin.size, run.board(index))))
                .collect();
            Searched { hits, batch }
        };
        let (mut kept, mut kinds, mut spare) = (KeptGames::default(), Kinds::default(), Boards::default());
        let settings = scan.filter.adapt(ReadSettings { needs, ..scan.settings.clone() });
        let findings = scan.read(settings, &search_boards, &mut |Searched { hits, batch }, faults| {
            let mut hits = hits.into_iter();
            for (run, index) in batch.runs().flat_map(|run| (0..run.len()).map(move |index| (run, index))) {
                let Some(hit) = run.origin.hit().or_else(|| hits.next().flatten()) else { continue };
                let run = run.slice(index..index + 1).at_hit(&mut spare);
                if scan.filter.test(run)?.passes(0) {
                    kept.add(run.origin);
                    visit(run, hit)?;
                }
            }
            kinds.add(Kinds::of(&batch));
            kept.sift(faults);
            CONTINUE
        })?;
        kinds.check(&scan.filter, scan.is_split())?.inspect(|warning| scan.observer.report(Severity::Warning, warning));
        Ok(findings)
    }

    /// Fails for a split that does not number each game as one case.
    fn require_numbers(&self) -> Result<()> {
        if self.scan.split.as_ref().is_some_and(|(split, _)| split.positions() != Positions::Final) {
            let advice = message!["; make the splits without ", setting("positions"), ", or leave out the column case"];
            return Err(Error::usage(message!["this split numbers positions, and a search numbers games", advice]));
        }
        self.scan.require_numbers()
    }
}

struct Searched {
    batch: Batch,
    /// For each board that is from no game.
    hits: Vec<Option<Hit>>,
}

impl Piece for Searched {
    fn heap_bytes(&self) -> usize {
        self.batch.heap_bytes() + self.hits.heap_bytes()
    }
}
