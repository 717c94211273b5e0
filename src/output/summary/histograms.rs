//! Totals and distributions over a whole run.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::batch::{Alternation, Batch};
use crate::board::{Color, Sides, Size, Totals};

const MAX_LEAD: usize = Size::MAX_POINTS;
/// A power of two above every bin, so that a mask stands in for the bounds check.
const BINS: usize = (2 * MAX_LEAD + 1).next_power_of_two();

/// The boards of a run by lead and by number of stones. All totals follow from these two.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    /// What the two sides are.
    pub sides: Sides,
    /// The bin of a lead is `lead + MAX_LEAD`.
    by_lead: Box<[u64; BINS]>,
    by_stones: Box<[u64; BINS]>,
}

impl Default for Summary {
    fn default() -> Summary {
        Summary { sides: Sides::Colors, by_lead: Box::new([0; BINS]), by_stones: Box::new([0; BINS]) }
    }
}

impl Summary {
    /// With more, the sum of the stones could wrap.
    pub(crate) const MAX_BOARDS: u64 = 1 << 50;

    pub(super) fn add(&mut self, batch: &Batch) {
        let (by_lead, by_stones) = (&mut *self.by_lead, &mut *self.by_stones);
        for run in batch.runs() {
            self.sides = run.origin.sides;
            for counts in run.counts {
                let (black, white) = (usize::from(counts.black), usize::from(counts.white));
                by_lead[(MAX_LEAD + black - white) % BINS] += 1;
                by_stones[(black + white) % BINS] += 1;
            }
        }
        batch.alternations().for_each(|(_, alternations)| self.add_alternations(alternations));
    }

    /// Within an alternation the lead takes two values in turn, and the stones take each value of a range once.
    fn add_alternations(&mut self, alternations: &[Alternation]) {
        // For each number of stones: the ranges that start there, minus those that have ended just before.
        let (mut range_changes, mut end) = ([0i32; MAX_LEAD + 2], 0);
        for &Alternation { first, next_mover, len, .. } in alternations {
            let (lead, stones) =
                (MAX_LEAD + usize::from(first.black) - usize::from(first.white), first.stones() as usize);
            let next_lead = if next_mover == Color::Black { lead + 1 } else { lead.wrapping_sub(1) };
            self.by_lead[lead % BINS] += u64::from(len.div_ceil(2));
            self.by_lead[next_lead % BINS] += u64::from(len / 2);
            range_changes[stones] += 1;
            range_changes[stones + usize::from(len)] -= 1;
            end = end.max(stones + usize::from(len));
        }
        let mut ranges = 0;
        for (bin, change) in self.by_stones.iter_mut().zip(&range_changes[..end]) {
            ranges += change;
            *bin += ranges as u64;
        }
    }

    pub(crate) fn merge(&mut self, other: &Summary) {
        if other.leads().next().is_some() {
            self.sides = other.sides;
        }
        let bins = self.by_lead.iter_mut().chain(self.by_stones.iter_mut());
        bins.zip(other.by_lead.iter().chain(other.by_stones.iter())).for_each(|(bin, boards)| *bin += boards);
    }

    /// Each lead that occurs, with its boards, ascending.
    pub fn leads(&self) -> impl Iterator<Item = (i64, u64)> {
        (-(MAX_LEAD as i64)..).zip(self.by_lead.iter().copied()).filter(|&(_, boards)| boards > 0)
    }

    /// Each number of stones that occurs, with its boards, ascending.
    pub fn stones(&self) -> impl Iterator<Item = (i64, u64)> {
        (0..).zip(self.by_stones.iter().copied()).filter(|&(_, boards)| boards > 0)
    }

    /// The sums over all boards.
    pub fn totals(&self) -> Totals {
        let sum = |(value, boards): (i64, u64)| i128::from(value) * i128::from(boards);
        let (lead, stones) = (self.leads().map(sum).sum::<i128>(), self.stones().map(sum).sum::<i128>());
        Totals {
            boards: self.by_lead.iter().sum(),
            black_leads: self.by_lead[MAX_LEAD + 1..].iter().sum(),
            white_leads: self.by_lead[..MAX_LEAD].iter().sum(),
            equal: self.by_lead[MAX_LEAD],
            black_stones: ((stones + lead) / 2) as u64,
            white_stones: ((stones - lead) / 2) as u64,
        }
    }

    /// The totals under their field names.
    pub(crate) fn fields(&self) -> [(String, u64); 6] {
        let ([black, white], totals) = (self.sides.names(), self.totals());
        [
            ("boards".into(), totals.boards),
            (format!("{black}_leads"), totals.black_leads),
            (format!("{white}_leads"), totals.white_leads),
            ("equal".into(), totals.equal),
            (format!("{black}_stones"), totals.black_stones),
            (format!("{white}_stones"), totals.white_stones),
        ]
    }

    /// The fields of `stonecount --summary --format json`.
    pub fn to_json(&self) -> Map<String, Value> {
        let mut json: Map<_, _> = self.fields().into_iter().map(|(name, value)| (name, value.into())).collect();
        json.insert("lead_histogram".into(), self.leads().map(|pair| json!(pair)).collect());
        json.insert("stones_histogram".into(), self.stones().map(|pair| json!(pair)).collect());
        json
    }

    /// The inverse of [`to_json`](Self::to_json). The totals must be those that the histograms give.
    pub(crate) fn from_json(json: &Value) -> Option<Summary> {
        let sides = if json.get("mover_stones").is_some() { Sides::Movers } else { Sides::Colors };
        let mut summary = Summary { sides, ..Summary::default() };
        let mut sums = [0; 2];
        let histograms = [
            ("lead_histogram", &mut summary.by_lead[..=2 * MAX_LEAD], MAX_LEAD),
            ("stones_histogram", &mut summary.by_stones[..=MAX_LEAD], 0),
        ];
        for ((name, bins, zero), sum) in histograms.into_iter().zip(&mut sums) {
            for (value, boards) in Vec::<(isize, u64)>::deserialize(json.get(name)?).ok()? {
                *sum = boards.checked_add(*sum).filter(|&sum| sum <= Summary::MAX_BOARDS)?;
                *bins.get_mut(zero.checked_add_signed(value)?)? += boards;
            }
        }
        let agrees =
            summary.fields().iter().all(|(name, value)| json.get(name).and_then(Value::as_u64) == Some(*value));
        (agrees && sums[0] == sums[1]).then_some(summary)
    }

    /// The totals as one row under a header.
    pub fn to_csv(&self) -> String {
        let (names, values): (Vec<_>, Vec<_>) =
            self.fields().map(|(name, value)| (name, value.to_string())).into_iter().unzip();
        format!("{}\n{}\n", names.join(","), values.join(","))
    }

    /// The totals, a line each.
    pub fn to_text(&self) -> String {
        self.fields().map(|(name, value)| format!("{:<16}{value:>16}\n", name.replace('_', " "))).concat()
    }
}
