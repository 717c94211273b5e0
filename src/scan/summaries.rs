//! The jobs that sum over all boards.

use super::{Findings, Scan};
use crate::batch::Severity;
use crate::error::{Error, Result};
use crate::output::summary::{Groups, Heatmap, Query, Statistics, Summary, Tally};
use crate::output::tables::Column;
use crate::pipeline::CONTINUE;
use crate::splits::SplitSummary;

impl Scan<'_> {
    /// The totals and histograms of all boards, in constant memory.
    pub fn summary(&self) -> Result<Summary> {
        self.statistics(&Query::default()).map(|statistics| statistics.summary)
    }

    /// The leads of the boards that share the values of these columns.
    pub fn groups(&self, by: &[Column]) -> Result<Groups> {
        let groups = self.statistics(&Query { by: by.into(), heatmap: false })?.groups;
        groups.ok_or_else(|| Error::usage("groups need at least one column"))
    }

    /// Each point's share of stones. The observer is warned if boards of rarer sizes are left out.
    pub fn heatmap(&self) -> Result<Heatmap> {
        self.statistics(&Query { by: Vec::new(), heatmap: true })
            .map(|statistics| statistics.heatmap.unwrap_or_default())
    }

    /// Sums the scan's [split](Self::split), with groups `by` any columns and with a `heatmap`, for merging.
    pub fn summarize_split(&self, by: &[Column], heatmap: bool) -> Result<SplitSummary> {
        let (split, _) = self.split.as_ref().ok_or_else(|| Error::usage("the scan is of no split"))?;
        let (statistics, Findings { skipped_games, boards, inventory, .. }) =
            self.tally(&Query { by: by.into(), heatmap })?;
        let choice = (!self.filter.is_empty()).then(|| (self.filter.text(), Some(boards)));
        Ok(SplitSummary { split: split.clone(), statistics, choice, skipped_games, has_data: inventory.has_data() })
    }

    pub(crate) fn is_split(&self) -> bool {
        self.split.is_some()
    }

    pub(crate) fn statistics(&self, query: &Query) -> Result<Statistics> {
        let (statistics, _) = self.tally(query)?;
        statistics
            .heatmap
            .iter()
            .flat_map(Heatmap::warning)
            .for_each(|warning| self.observer.report(Severity::Warning, &warning));
        Ok(statistics)
    }

    fn tally(&self, query: &Query) -> Result<(Statistics, Findings)> {
        let tally = Tally::new(query, self.is_split(), self.settings.kernel)?;
        if query.by.iter().any(|column| matches!(column, Column::Case | Column::InputCase)) {
            self.require_numbers()?;
        }
        let findings = self.run(tally.needs(), &|batch| tally.add(&batch), &mut |()| CONTINUE)?;
        Ok((tally.finish(), findings))
    }
}
