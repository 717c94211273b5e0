//! For a pattern with few placements: a counter for each, of the points that do not fit.
//!
//! A stone changes all counters by one vector from a table, whatever else is on the board.

use super::hit::Fit;
use super::variant::Variant;
use crate::board::{Color, Size};

/// The counters in one vector.
pub(crate) const LANES: usize = 32;
pub(super) const MAX_VECTORS: usize = 8;
pub(super) type Lanes = [i8; LANES];

#[derive(Debug)]
pub(crate) struct Counters {
    pub(super) placements: Vec<Fit>,
    /// A power of two.
    pub vectors: usize,
    /// The stones that the pattern requires, and so each counter on an empty board.
    pub stones: usize,
    /// For each point, whose index is its row times `row_step` plus its column, what a black and a white stone add.
    pub changes: Vec<Lanes>,
    /// For each point, the steps from it to each placement, and at least 1.
    pub distances: Vec<Lanes>,
    pub row_step: usize,
}

impl Counters {
    /// Returns `None` where there are too many placements.
    pub(super) fn new(variants: &[Variant], size: Size) -> Option<Counters> {
        let mut placements = Vec::new();
        for (index, variant) in variants.iter().enumerate() {
            let [columns, rows] = variant.places(size);
            placements.extend(rows.flat_map(|top| columns.clone().map(move |left| Fit::new(index, [left, top]))));
        }
        let vectors =
            Some(placements.len().div_ceil(LANES).next_power_of_two()).filter(|&vectors| vectors <= MAX_VECTORS)?;
        // These are the steps of the points in a `.games` file, which so index the tables as they are stored.
        let [row_step, rows] = [size.width(), size.height()].map(|side| side.next_power_of_two().max(2));
        let mut changes = vec![[0; LANES]; 2 * row_step * rows * vectors];
        let mut distances = vec![[i8::MAX; LANES]; row_step * rows * vectors];
        for (lane, fit) in placements.iter().enumerate() {
            let (variant, [left, top]) = (&variants[usize::from(fit.variant)], fit.place());
            for ([column, row], allowed) in variant.points() {
                for color in [Color::Black, Color::White] {
                    let index = (2 * ((top + row) * row_step + left + column) + color as usize) * vectors;
                    changes[index + lane / LANES][lane % LANES] =
                        i8::from(allowed.has(None)) - i8::from(allowed.has(Some(color)));
                }
            }
            let steps =
                |at: usize, first: usize, len: usize| first.saturating_sub(at) + at.saturating_sub(first + len - 1);
            for (column, row) in (0..size.height()).flat_map(|row| (0..size.width()).map(move |column| (column, row))) {
                let distance = steps(column, left, variant.sides[0]) + steps(row, top, variant.sides[1]);
                distances[(row * row_step + column) * vectors + lane / LANES][lane % LANES] = distance.max(1) as i8;
            }
        }
        let stones = variants[0].points().filter(|(_, allowed)| !allowed.has(None)).count();
        Some(Counters { placements, vectors, stones, changes, distances, row_step })
    }

    /// The counters of an empty board, where each placement has `start`. Unused ones are never 0.
    pub fn start<const VECTORS: usize>(&self, start: i8) -> [Lanes; VECTORS] {
        let mut counters = [[i8::MAX; LANES]; VECTORS];
        counters.as_flattened_mut()[..self.placements.len()].fill(start);
        counters
    }

    #[inline(always)]
    pub(super) fn change(&self, [column, row]: [usize; 2], color: Color) -> &[Lanes] {
        &self.changes[(2 * (row * self.row_step + column) + color as usize) * self.vectors..][..self.vectors]
    }
}
