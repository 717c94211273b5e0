//! For a pattern with few placements: a counter for each, of the points that do not fit.
//!
//! A missing stone counts for more than one that is in the way, since no capture can make up for it.
//!
//! A stone changes all counters by one vector from a table, whatever else is on the board.

use super::hit::Fit;
use super::variant::Variant;
use crate::board::{Color, Size};

/// The counters in one vector.
const LANES: usize = 32;
pub(super) const MAX_VECTORS: usize = 8;

/// The alignment keeps each load within one cache line.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(crate) struct Lanes([i8; LANES]);

impl Lanes {
    #[inline(always)]
    pub const fn all(value: i8) -> Lanes {
        Lanes([value; LANES])
    }
}

/// Taking copies, which nothing else can change, is what lets the compiler make this one instruction.
#[inline(always)]
pub(crate) fn each_lane(mut one: Lanes, other: Lanes, operation: impl Fn(i8, i8) -> i8) -> Lanes {
    for lane in 0..LANES {
        one.0[lane] = operation(one.0[lane], other.0[lane]);
    }
    one
}

#[inline(always)]
pub(crate) fn any_lane(lanes: Lanes, is_sought: impl Fn(i8) -> bool) -> bool {
    let mut any = false;
    for lane in lanes.0 {
        any |= is_sought(lane);
    }
    any
}

#[derive(Debug)]
pub(crate) struct Counters {
    placements: Vec<Fit>,
    /// 1, 4, 7 or 8. Most patterns along a side of 19x19 take 7.
    pub vectors: usize,
    /// Each counter on an empty board.
    pub on_empty_board: usize,
    /// For each point, whose index is its row times `row_step` plus its column, what a black and a white stone add.
    pub changes: Vec<Lanes>,
    /// For each point, the steps from it to each placement, and at least 1.
    pub distances: Vec<Lanes>,
    row_step: usize,
    /// 1 for each lane that has no placement.
    unused: [Lanes; MAX_VECTORS],
}

impl Counters {
    /// Returns `None` where there are too many placements.
    pub(super) fn new(variants: &[Variant], size: Size) -> Option<Counters> {
        let mut placements = Vec::new();
        for (index, variant) in variants.iter().enumerate() {
            let [columns, rows] = variant.places(size);
            placements.extend(rows.flat_map(|top| columns.clone().map(move |left| Fit::new(index, [left, top]))));
        }
        let vectors = [1, 4, 7, MAX_VECTORS].into_iter().find(|vectors| vectors * LANES >= placements.len())?;
        // These are the steps of the points in a `.games` file, which so index the tables as they are stored.
        let [row_step, rows] = [size.width(), size.height()].map(|side| side.next_power_of_two().max(2));
        let stones = variants[0].points().filter(|(_, allowed)| !allowed.has(None)).count();
        // Heavier stones leave fewer doubts, but hide that a placement is out of reach, as a large one soon is.
        let weight = if variants[0].points().count() > 100 { 1 } else { (96 / stones.max(1)).clamp(1, 3) };
        let mut changes = vec![Lanes::all(0); 2 * row_step * rows * vectors];
        let mut distances = vec![Lanes::all(i8::MAX); row_step * rows * vectors];
        for (lane, fit) in placements.iter().enumerate() {
            let (variant, [left, top]) = (&variants[usize::from(fit.variant)], fit.place());
            for ([column, row], allowed) in variant.points() {
                for color in [Color::Black, Color::White] {
                    let index = (2 * ((top + row) * row_step + left + column) + color as usize) * vectors;
                    changes[index + lane / LANES].0[lane % LANES] = if allowed.has(None) {
                        i8::from(!allowed.has(Some(color)))
                    } else {
                        -(weight as i8) * i8::from(allowed.has(Some(color)))
                    };
                }
            }
            let steps =
                |at: usize, first: usize, len: usize| first.saturating_sub(at) + at.saturating_sub(first + len - 1);
            for (column, row) in (0..size.height()).flat_map(|row| (0..size.width()).map(move |column| (column, row))) {
                let distance = steps(column, left, variant.sides[0]) + steps(row, top, variant.sides[1]);
                distances[(row * row_step + column) * vectors + lane / LANES].0[lane % LANES] = distance.max(1) as i8;
            }
        }
        let unused = std::array::from_fn(|vector| {
            Lanes(std::array::from_fn(|lane| i8::from(vector * LANES + lane >= placements.len())))
        });
        Some(Counters { unused, placements, vectors, on_empty_board: stones * weight, changes, distances, row_step })
    }

    /// The counters of an empty board, where each placement has `start`. Unused ones are never 0.
    #[inline(always)]
    pub fn start<const VECTORS: usize>(&self, start: i8) -> [Lanes; VECTORS] {
        let mut counters = [Lanes::all(0); VECTORS];
        for (counters, &unused) in counters.iter_mut().zip(&self.unused) {
            *counters = each_lane(Lanes::all(start), unused, |start, unused| if unused != 0 { i8::MAX } else { start });
        }
        counters
    }

    /// The placements whose counters are sought, the least first.
    pub fn placements_where<'a>(
        &'a self,
        counters: &'a [Lanes],
        is_sought: impl Fn(i8) -> bool + 'a,
    ) -> impl Iterator<Item = Fit> + 'a {
        let counters = counters.iter().flat_map(|lanes| &lanes.0);
        self.placements.iter().zip(counters).filter(move |&(_, &counter)| is_sought(counter)).map(|(&fit, _)| fit)
    }

    #[inline(always)]
    pub(super) fn change(&self, [column, row]: [usize; 2], color: Color) -> &[Lanes] {
        &self.changes[(2 * (row * self.row_step + column) + color as usize) * self.vectors..][..self.vectors]
    }
}
