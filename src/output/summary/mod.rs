//! What is summed over a whole run: histograms, groups, the stones of each point, and the moves after a pattern.

mod continuations;
mod groups;
mod heatmap;
mod histograms;
mod leads;
mod tally;

pub use continuations::Continuations;
pub use groups::Groups;
pub use heatmap::Heatmap;
pub use histograms::Summary;
pub use leads::Leads;
use serde_json::{Map, Value, json};
pub(crate) use tally::Tally;

use crate::output::tables::Column;

/// What a summary has besides its totals.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Query {
    /// The columns whose values make groups. Without any, there are none.
    pub by: Vec<Column>,
    pub heatmap: bool,
}

/// The answer to a [`Query`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Statistics {
    /// Beside groups it is empty, unless it is of a split.
    pub summary: Summary,
    pub groups: Option<Groups>,
    pub heatmap: Option<Heatmap>,
    /// The summary of a search, which has none of the others.
    pub continuations: Option<Continuations>,
}

impl Statistics {
    pub fn query(&self) -> Query {
        Query {
            by: self.groups.iter().flat_map(|groups| groups.columns()).copied().collect(),
            heatmap: self.heatmap.is_some(),
        }
    }

    /// Adds the answer to the same query.
    pub fn merge(&mut self, other: Statistics) {
        self.continuations.iter_mut().zip(other.continuations).for_each(|(own, other)| own.merge(other));
        self.summary.merge(&other.summary);
        self.groups.iter_mut().zip(other.groups).for_each(|(own, other)| own.merge(other));
        self.heatmap.iter_mut().zip(other.heatmap).for_each(|(own, other)| own.merge(other));
    }

    /// The form in which the statistics of splits travel. All its numbers are exact sums.
    pub fn to_json(&self) -> Map<String, Value> {
        if let Some(continuations) = &self.continuations {
            return continuations.to_json().into_iter().chain([("search".into(), continuations.to_sums())]).collect();
        }
        let mut json = self.summary.to_json();
        if let Some(groups) = &self.groups {
            json.insert("by".into(), groups.columns().iter().map(|column| json!(column.name())).collect());
            json.insert("groups".into(), groups.to_sums());
        }
        json.extend(self.heatmap.iter().map(|heatmap| ("heatmap".into(), heatmap.to_sums())));
        json
    }

    /// The inverse of [`to_json`](Self::to_json). All parts must have the same number of boards.
    pub fn from_json(json: &Value) -> Option<Statistics> {
        if let Some(sums) = json.get("search") {
            let continuations = Some(Continuations::from_sums(sums, json.get("games")?.as_u64()?)?);
            return Some(Statistics { continuations, ..Statistics::default() });
        }
        let summary = Summary::from_json(json)?;
        let (mut statistics, boards) = (Statistics::default(), summary.totals().boards);
        if let Some(by) = json.get("by") {
            let by: Option<Vec<_>> = by.as_array()?.iter().map(|name| Column::named(name.as_str()?)).collect();
            statistics.groups = Some(Groups::from_sums(by?, summary.sides, json.get("groups")?, boards)?);
        }
        if let Some(sums) = json.get("heatmap") {
            statistics.heatmap = Some(Heatmap::from_sums(summary.sides, sums, boards)?);
        }
        Some(Statistics { summary, ..statistics })
    }
}
