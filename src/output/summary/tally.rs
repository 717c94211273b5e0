//! Sums batches on many threads, each in a copy of its own.

use std::collections::HashMap;
use std::sync::Mutex;

use super::leads::{Leads, LeadsByMove};
use super::{Groups, Heatmap, Query, Statistics};
use crate::batch::{Batch, Run};
use crate::error::{Error, Result};
use crate::kernels::{Kernel, PointCounter};
use crate::output::tables::values::RunValues;
use crate::output::tables::{Cell, Column, Schema};
use crate::pipeline::lock;
use crate::settings::Needs;

pub(crate) struct Tally<'a> {
    query: &'a Query,
    has_histograms: bool,
    kernel: Kernel,
    unused: Mutex<Vec<Part>>,
}

/// What one thread has summed.
struct Part {
    statistics: Statistics,
    /// Groups whose boards differ only in their move, by their key with a null for that.
    by_move: HashMap<Box<[u8]>, LeadsByMove>,
    point_counters: Vec<PointCounter>,
    key: Vec<u8>,
}

impl<'a> Tally<'a> {
    /// Beside groups, the histograms are made only if they are `required`.
    pub fn new(query: &'a Query, required: bool, kernel: Kernel) -> Result<Self> {
        if query.by.contains(&Column::Board) {
            return Err(Error::usage("boards make no groups; the column hash tells them apart"));
        } else if !query.by.is_empty() {
            Schema::of(&query.by, Default::default()).check()?;
        }
        Ok(Tally { query, has_histograms: required || query.by.is_empty(), kernel, unused: Mutex::default() })
    }

    pub fn needs(&self) -> Needs {
        let Query { by, heatmap } = self.query;
        match by.is_empty() {
            true => Needs { planes: *heatmap, point_totals_only: *heatmap, totals_only: !heatmap, ..Needs::default() },
            false => Column::needs(by).and(Needs { planes: *heatmap, ..Needs::default() }),
        }
    }

    fn new_part(&self) -> Part {
        let Query { by, heatmap } = self.query;
        let (groups, heatmap) = ((!by.is_empty()).then(|| Groups::new(by.clone())), heatmap.then(Heatmap::default));
        let statistics = Statistics { groups, heatmap, ..Statistics::default() };
        Part { statistics, by_move: HashMap::new(), point_counters: Vec::new(), key: Vec::new() }
    }

    pub fn add(&self, batch: &Batch) {
        let unused = lock(&self.unused).pop();
        let mut part = unused.unwrap_or_else(|| self.new_part());
        if self.has_histograms {
            part.statistics.summary.add(batch);
        }
        if let Some(heatmap) = &mut part.statistics.heatmap {
            batch.point_totals().for_each(|totals| heatmap.add(totals));
            heatmap.sides = batch.sides().unwrap_or(heatmap.sides);
            for run in batch.runs().filter(|run| !run.planes.is_empty()) {
                PointCounter::among(&mut part.point_counters, run.origin.size).add(
                    self.kernel,
                    run.planes,
                    run.planes.len(),
                );
            }
        }
        if !self.query.by.is_empty() {
            batch
                .runs()
                .filter(|run| run.len() > 0)
                .for_each(|run| part.add_to_groups(&self.query.by, run, self.kernel));
        }
        lock(&self.unused).push(part);
    }

    pub fn finish(self) -> Statistics {
        let parts = std::mem::take(&mut *lock(&self.unused));
        let mut all = self.new_part().statistics;
        parts.into_iter().for_each(|part| all.merge(part.finish(self.kernel)));
        // A thread may have summed the planes of boards whose counts another one saw.
        all.heatmap.iter_mut().filter(|_| self.has_histograms).for_each(|heatmap| heatmap.sides = all.summary.sides);
        all
    }
}

impl Part {
    fn add_to_groups(&mut self, by: &[Column], run: Run, kernel: Kernel) {
        let Part { statistics: Statistics { groups: Some(groups), .. }, by_move, key, .. } = self else { return };
        let (values, mut varying) = (RunValues::new(run), by.iter().filter(|column| column.varies(&run)));
        let set_key = |key: &mut Vec<u8>, index: usize, left_out: Option<Column>| {
            key.clear();
            for &column in by {
                if Some(column) == left_out { Cell::Null } else { values.get(column, index) }.encode(key);
            }
        };
        groups.sides = run.origin.sides;
        match (varying.next(), varying.next()) {
            (None, _) => {
                set_key(key, 0, None);
                groups.add(
                    key,
                    &kernel.vectorize(
                        #[inline(always)]
                        || Leads::of(run.counts),
                    ),
                );
            }
            (Some(Column::Move), None)
                if run.len() > 1 && run.first_move as usize + run.len() <= LeadsByMove::MOVES =>
            {
                set_key(key, 0, Some(Column::Move));
                let leads = match by_move.get_mut(&key[..]) {
                    Some(leads) => leads,
                    None => by_move.entry(key[..].into()).or_default(),
                };
                kernel.vectorize(
                    #[inline(always)]
                    || leads.add(run.first_move as usize, run.counts),
                );
            }
            _ => (0..run.len()).for_each(|index| {
                set_key(key, index, None);
                groups.add(key, &Leads::of(&run.counts[index..=index]));
            }),
        }
    }

    fn finish(self, kernel: Kernel) -> Statistics {
        let Part { mut statistics, by_move, point_counters, mut key } = self;
        if let Some(heatmap) = &mut statistics.heatmap {
            point_counters.into_iter().for_each(|counter| heatmap.add(&counter.finish(kernel)));
        }
        if let Some(groups) = &mut statistics.groups {
            for (others, leads) in by_move {
                for (played, leads) in leads.finish() {
                    key.clear();
                    for (cell, &column) in Cell::decode_all(&others).zip(groups.columns()) {
                        if column == Column::Move { played.into() } else { cell }.encode(&mut key);
                    }
                    groups.add(&key, &leads);
                }
            }
        }
        statistics
    }
}
