//! The summary of a split, and the checks for merging all of them into the summary of the run.

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;
use serde_json::Value;

use super::split::{Part, Split};
use super::storage::{Disk, Storage};
use crate::board::Totals;
use crate::error::{Error, ErrorKind, Interface, Result, message, plural, setting};
use crate::output::summary::{Continuations, Groups, Heatmap, Statistics, Summary};

/// The result of counting one [`Split`].
///
/// It prints as one line of JSON and parses from that, so it can be sent back to be merged.
#[derive(Clone, Debug)]
pub struct SplitSummary {
    pub(crate) split: Split,
    pub(crate) statistics: Statistics,
    /// The conditions that its boards have met, if there were any, and the number of boards that were tested. A search
    /// does not know that where it counts games and the plan positions.
    pub(crate) choice: Option<(String, Option<u64>)>,
    /// The number of games that were reported and skipped.
    pub(crate) skipped_games: u64,
    /// Whether any of its files was in a known format.
    pub(crate) has_data: bool,
}

impl SplitSummary {
    /// The totals of a run, from the summaries of all its splits in any order.
    ///
    /// Fails on an overlap, a gap, an input that has changed, or a header that disagrees with the boards.
    pub fn merge(summaries: impl IntoIterator<Item = SplitSummary>) -> Result<Totals> {
        merge(summaries.into_iter().map(Ok), &Disk).map(|merged| merged.statistics.summary.totals())
    }

    /// As [`merge`](Self::merge), for the groups and the heat map that [`Scan::summarize_split`](crate::Scan::summarize_split) was asked for.
    pub fn merge_details(
        summaries: impl IntoIterator<Item = SplitSummary>,
    ) -> Result<(Option<Groups>, Option<Heatmap>)> {
        merge(summaries.into_iter().map(Ok), &Disk).map(|merged| (merged.statistics.groups, merged.statistics.heatmap))
    }

    /// As [`merge`](Self::merge), for what [`Matches::summarize_split`](crate::Matches::summarize_split) has given.
    pub fn merge_continuations(summaries: impl IntoIterator<Item = SplitSummary>) -> Result<Continuations> {
        let merged = merge(summaries.into_iter().map(Ok), &Disk)?;
        merged.statistics.continuations.ok_or_else(|| Error::usage("the summaries are of no search"))
    }

    pub(crate) fn from_json(json: &Value) -> Result<SplitSummary> {
        let split = json.get("split").ok_or_else(|| {
            let source = message![", as ", setting("split"), " with ", setting("summary"), " prints it"]
                .only_in(Interface::Command);
            Error::data(message!["found JSON without a `split`, expected the summary of a split", source])
        })?;
        let split = Split::deserialize(split)
            .map_err(|error| Error::data(format!("the summary's split is damaged: {error}")))?
            .validate()?;
        let read = || {
            let (skipped_games, has_data) = (json.get("skipped_games")?.as_u64()?, json.get("has_data")?.as_bool()?);
            let choice = match json.get("where") {
                Some(conditions) => {
                    Some((conditions.as_str()?.into(), Deserialize::deserialize(json.get("boards_read")?).ok()?))
                }
                None => None,
            };
            Some(SplitSummary { split, statistics: Statistics::from_json(json)?, choice, skipped_games, has_data })
        };
        read().ok_or_else(|| Error::data("the summary is damaged: its fields are missing or disagree with each other"))
    }
}

impl fmt::Display for SplitSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut json = self.statistics.to_json();
        if let Some((conditions, boards_read)) = &self.choice {
            json.extend([("where".into(), conditions.as_str().into()), ("boards_read".into(), (*boards_read).into())]);
        }
        json.insert("skipped_games".into(), self.skipped_games.into());
        json.insert("has_data".into(), self.has_data.into());
        json.insert("split".into(), serde_json::to_value(&self.split).map_err(|_| fmt::Error)?);
        f.write_str(&crate::error::printable_json(Value::from(json)))
    }
}

impl FromStr for SplitSummary {
    type Err = Error;

    fn from_str(line: &str) -> Result<SplitSummary> {
        SplitSummary::from_json(
            &serde_json::from_str(line).map_err(|error| Error::data(format!("expected a split's summary: {error}")))?,
        )
    }
}

pub struct Merged {
    pub(crate) statistics: Statistics,
    pub skipped_games: u64,
}

pub fn merge(summaries: impl Iterator<Item = Result<SplitSummary>>, storage: &dyn Storage) -> Result<Merged> {
    let mut merged = Merged { statistics: Statistics::default(), skipped_games: 0 };
    let (mut splits, mut has_data, mut first_question) = (Vec::new(), false, None);
    for next in summaries {
        let SplitSummary { split, statistics, choice, skipped_games, has_data: own_data } = next?;
        let (summary, (conditions, boards_read)) = (&statistics.summary, choice.unzip());
        let question =
            (conditions, statistics.query(), statistics.continuations.as_ref().map(|it| it.pattern().clone()));
        if *first_question.get_or_insert_with(|| question.clone()) != question {
            let settings = message![
                "its pattern, ",
                setting("positions"),
                ", ",
                setting("where"),
                ", ",
                setting("by"),
                " or ",
                setting("heatmap")
            ];
            return Err(Error::data(message![
                format!("split {} differs from the earlier ones in ", split.index),
                settings
            ]));
        }
        let (boards, earlier) = (summary.totals().boards, merged.statistics.summary.totals().boards);
        if let Some((planned, boards_read)) =
            split.boards().zip(boards_read.unwrap_or(Some(boards))).filter(|(planned, read)| planned != read)
        {
            return Err(split.explain(Error::data(format!(
                "split {} has {}, expected {planned}",
                split.index,
                plural(boards_read, "board")
            ))));
        }
        if boards > 0 && earlier > 0 && summary.sides != merged.statistics.summary.sides {
            return Err(summary.sides.refuse_after(merged.statistics.summary.sides).in_file(&split.first.source.file));
        }
        if earlier + boards > Summary::MAX_BOARDS {
            return Err(Error::data("the summaries hold more boards than any input can"));
        }
        if splits.is_empty() {
            merged.statistics = statistics
        } else {
            merged.statistics.merge(statistics)
        }
        merged.skipped_games = merged.skipped_games.saturating_add(skipped_games);
        has_data |= own_data;
        splits.push(split);
    }
    splits.sort_by_key(|split| split.index);
    check_plan(&splits)?;
    let parts: Vec<&Part> = splits.iter().flat_map(Split::parts).collect();
    parts
        .chunk_by(|part, next| part.source == next.source && next.start > 0)
        .try_for_each(|parts| check_file(parts, storage))?;
    if has_data { Ok(merged) } else { Err(Error::data("found no boards: no file is in a known format")) }
}

/// Checks that the splits, which are in order, are those of one plan, each once.
fn check_plan(splits: &[Split]) -> Result<()> {
    let first = splits.first().ok_or_else(|| Error::data("found no summaries to merge"))?;
    if let Some(other) = splits.iter().find(|split| (&split.plan, split.splits) != (&first.plan, first.splits)) {
        let differs =
            |part: &&Part| first.parts().any(|own| own.source.path == part.source.path && own.source != part.source);
        return Err(match splits.iter().flat_map(Split::parts).find(differs) {
            Some(part) => Error::data("the input changed between the summaries").in_file(&part.source.file),
            None => Error::data(format!(
                "the summaries are of two plans, {} and {}, so they may overlap or leave a gap",
                first.plan, other.plan
            )),
        });
    }
    if let Some(pair) = splits.windows(2).find(|pair| pair[0].index == pair[1].index) {
        return Err(
            Error::data(format!("overlap: split {} is there twice", pair[0].index)).in_file(&pair[0].first.source.file)
        );
    }
    if splits.len() < first.splits {
        let missing = splits.iter().enumerate().position(|(index, split)| split.index != index).unwrap_or(splits.len());
        return Err(Error::data(format!(
            "gap: found {} of {} splits; the first one missing has index {missing}",
            splits.len(),
            first.splits
        )));
    }
    Ok(())
}

/// Checks that the parts of one file cover it, that its header is right, and that it is as it was.
fn check_file(parts: &[&Part], storage: &dyn Storage) -> Result<()> {
    let source = &parts[0].source;
    let ends = std::iter::once(0).chain(parts.iter().map(|part| part.end));
    let starts = parts.iter().map(|part| part.start).chain([source.bytes]);
    if let Some((end, start)) = ends.zip(starts).find(|(end, start)| end != start) {
        let kind = if end < start { "gap" } else { "overlap" };
        return Err(
            Error::data(format!("{kind}: bytes {} to {}", end.min(start), end.max(start))).in_file(&source.file)
        );
    }
    let boards = parts.iter().filter_map(|part| part.boards).sum();
    if let Some(declared) = parts[0].declared.filter(|&declared| declared != boards) {
        return Err(Error::data(format!("found {}, expected {declared} as the header says", plural(boards, "board")))
            .in_file(&source.file));
    }
    // The machine that merges need not see the files.
    source.check(storage).or_else(|error| if error.kind() == ErrorKind::Data { Err(error) } else { Ok(()) })
}
