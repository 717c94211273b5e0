//! Sums batches on many threads, each in a copy of its own.

use std::collections::HashMap;
use std::sync::Mutex;

use super::leads::{Leads, LeadsByMove, of_alternation};
use super::{Groups, Heatmap, Query, Statistics};
use crate::batch::{Alternation, Batch, Origin, Run};
use crate::error::{Error, Result};
use crate::kernels::{Kernel, PointCounter};
use crate::output::tables::values::RunValues;
use crate::output::tables::{Cell, Column, Schema};
use crate::pipeline::lock;
use crate::settings::Needs;

/// A table by moves has room for all earlier ones, which later runs are not worth.
const MAX_FIRST_MOVE: u64 = 1000;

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
            false => {
                let totals_only = !heatmap && by.iter().all(|&column| column.is_of_game() || column == Column::Move);
                let needs = Column::needs(by).and(Needs { planes: *heatmap, ..Needs::default() });
                Needs { totals_only, totals_by_game: by != &[Column::Move], ..needs }
            }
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
            batch.runs().filter(|run| run.len() > 0).for_each(|run| part.add_run(&self.query.by, run));
            batch
                .alternations()
                .for_each(|(origin, alternations)| part.add_alternations(&self.query.by, origin, alternations));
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

fn set_key<'a>(key: &mut Vec<u8>, by: &[Column], value: impl Fn(Column) -> Cell<'a>) {
    key.clear();
    by.iter().for_each(|&column| value(column).encode(key));
}

#[inline(always)]
fn sum(leads: impl IntoIterator<Item = Leads>) -> Leads {
    let mut all = Leads::default();
    leads.into_iter().for_each(|leads| all.merge(&leads));
    all
}

impl Part {
    fn add_run(&mut self, by: &[Column], run: Run) {
        let Part { statistics: Statistics { groups: Some(groups), .. }, key, .. } = self else { return };
        let (values, mut varying) = (RunValues::new(run), by.iter().filter(|column| column.varies(&run)));
        groups.sides = run.origin.sides;
        let leads = run.counts.iter().map(|counts| counts.lead());
        match (varying.next(), varying.next()) {
            (None, _) => {
                set_key(key, by, |column| values.get(column, 0));
                groups.add(key, &sum(leads.map(|lead| Leads::of(lead, 1))));
            }
            (Some(Column::Move), None) if run.len() > 1 && run.first_move <= MAX_FIRST_MOVE => {
                set_key(key, by, |column| if column == Column::Move { Cell::Null } else { values.get(column, 0) });
                let by_move = self.leads_by_move();
                (run.first_move as usize..).zip(leads).for_each(|(played, lead)| by_move.add((lead, played, 1)));
            }
            _ => leads.enumerate().for_each(|(index, lead)| {
                set_key(key, by, |column| values.get(column, index));
                groups.add(key, &Leads::of(lead, 1));
            }),
        }
    }

    fn add_alternations(&mut self, by: &[Column], origin: &Origin, alternations: &[Alternation]) {
        set_key(&mut self.key, by, |column| column.of_origin(origin));
        if by.contains(&Column::Move) {
            let by_move = self.leads_by_move();
            for [first, second] in alternations.iter().map(of_alternation) {
                by_move.add(first);
                by_move.add(second);
            }
        } else if let Some(groups) = self.statistics.groups.as_mut().filter(|_| !alternations.is_empty()) {
            let both = |[first, second]: [(i32, usize, usize); 2]| {
                sum([Leads::of(first.0, first.2 as u64), Leads::of(second.0, second.2 as u64)])
            };
            groups.add(&self.key, &sum(alternations.iter().map(of_alternation).map(both)));
        }
    }

    /// Those of the current key.
    fn leads_by_move(&mut self) -> &mut LeadsByMove {
        self.by_move.entry(self.key[..].into()).or_default()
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
