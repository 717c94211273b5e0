//! How often each point holds a stone of each side.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::batch::PointTotals;
use crate::board::{Sides, Size};
use crate::error::{Error, message, plural, setting_with};
use crate::formats::npy::writer::array_header;

/// Each point's share of black and of white stones, over the boards of the size that most have.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Heatmap {
    /// What the two sides are.
    pub sides: Sides,
    /// The most frequent size comes first.
    sizes: Vec<PointTotals>,
}

#[derive(Serialize, Deserialize)]
struct Sums {
    width: usize,
    height: usize,
    boards: u64,
    stones: Vec<u64>,
}

impl Heatmap {
    /// The comment by which an array is known to be a heat map, and not two boards.
    pub(crate) const NPY_MARK: &str = "# shares of stones";

    pub(super) fn add(&mut self, totals: &PointTotals) {
        match self.sizes.iter_mut().find(|own| own.size == totals.size) {
            Some(own) => own.add(totals),
            None => self.sizes.push(totals.clone()),
        }
        self.sizes.sort_by_key(|own| std::cmp::Reverse((own.boards, own.size.width(), own.size.height())));
    }

    pub(super) fn merge(&mut self, other: Heatmap) {
        self.sides = if other.boards() > 0 { other.sides } else { self.sides };
        other.sizes.iter().for_each(|totals| self.add(totals));
    }

    /// The size that most boards have, or 19x19 if there are none.
    pub fn size(&self) -> Size {
        self.sizes.first().map_or(Size::STANDARD, |totals| totals.size)
    }

    /// The number of boards of that size.
    pub fn boards(&self) -> u64 {
        self.sizes.first().map_or(0, |totals| totals.boards)
    }

    /// For each point, row by row from the top, the share of boards with a black stone there; and then the same for White.
    pub fn shares(&self) -> Vec<f64> {
        let Some(PointTotals { boards, stones, .. }) = self.sizes.first() else {
            return vec![0.0; 2 * self.size().points()];
        };
        stones.iter().map(|&stones| stones as f64 / *boards as f64).collect()
    }

    /// Says which boards are left out, if any are.
    pub(crate) fn warning(&self) -> Option<Error> {
        let (other, left_out) = (self.sizes.get(1)?.size, self.sizes[1..].iter().map(|totals| totals.boards).sum());
        let cause = format!(
            "the heat map is of {} boards, and leaves out {} of other sizes; ",
            self.size(),
            plural(left_out, "board")
        );
        Some(Error::usage(message![cause, "choose a size with ", setting_with("where", format!("size={other}"))]))
    }

    /// The shares as a NumPy file of float64, 2 x H x W.
    pub fn to_npy(&self) -> Vec<u8> {
        let mut bytes = array_header("<f8", 2, &[self.size().height(), self.size().width()], Heatmap::NPY_MARK);
        bytes.extend(self.shares().into_iter().flat_map(f64::to_le_bytes));
        bytes
    }

    pub(super) fn to_sums(&self) -> Value {
        let sums = |PointTotals { size, boards, stones }| {
            json!(Sums { width: size.width(), height: size.height(), boards, stones })
        };
        self.sizes.iter().cloned().map(sums).collect()
    }

    /// The inverse of [`to_sums`](Self::to_sums), for sizes that must have so many `boards` in all.
    pub(super) fn from_sums(sides: Sides, sums: &Value, mut all_boards: u64) -> Option<Heatmap> {
        let mut heatmap = Heatmap { sides, sizes: Vec::new() };
        for Sums { width, height, boards, stones } in Vec::deserialize(sums).ok()? {
            let size = Size::new(width, height).filter(|size| stones.len() == 2 * size.points())?;
            all_boards =
                all_boards.checked_sub(boards).filter(|_| boards > 0 && stones.iter().all(|&sum| sum <= boards))?;
            heatmap.add(&PointTotals { size, boards, stones });
        }
        (all_boards == 0).then_some(heatmap)
    }
}
