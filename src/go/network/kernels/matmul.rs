//! The matrix product, with the right side packed in advance.

use super::memory::{LINE, Line};
use super::simd::{Job, Simd};
use crate::kernels::prefetch;

/// The most rows of sums that are kept in registers.
const BLOCK_ROWS: usize = 6;

/// How a product multiplies. Both sides are made of 32-bit words, which hold one float or several narrower numbers.
pub trait Multiplier<S: Simd>: Copy {
    /// The steps that the inner loop is unrolled by.
    const UNROLL: usize;
    /// The most lines of later weights that each step fetches.
    const PREFETCHES: usize;

    /// Adds to each lane of `sums` the products of the numbers in that lane's words.
    fn add_products(self, simd: S, inputs: S::Vector, weights: S::Vector, sums: S::Vector) -> S::Vector;

    /// Turns a finished block of sums into floats. It starts at `row` and `column`. The block comes by value, since
    /// the compiler keeps in memory what is ever borrowed.
    #[inline(always)]
    fn finish<const ROWS: usize, const VECTORS: usize>(
        self,
        _simd: S,
        sums: [[S::Vector; VECTORS]; ROWS],
        _row: usize,
        _column: usize,
    ) -> [[S::Vector; VECTORS]; ROWS] {
        sums
    }
}

#[derive(Clone, Copy)]
struct Floats;

impl<S: Simd> Multiplier<S> for Floats {
    const UNROLL: usize = 4;
    const PREFETCHES: usize = 4;

    #[inline(always)]
    fn add_products(self, simd: S, inputs: S::Vector, weights: S::Vector, sums: S::Vector) -> S::Vector {
        simd.mul_add(inputs, weights, sums)
    }
}

/// `output = left × right`, or `output += left × right`.
pub struct Product<'a> {
    /// Rows of `depth` lines.
    pub left: &'a [Line],
    pub depth: usize,
    /// One panel for each line of an output row. A panel has a line of weights for each word of a left row.
    pub right: &'a [Line],
    pub output: &'a mut [Line],
    pub accumulate: bool,
    /// The left side of the next product, to be brought into the cache meanwhile.
    pub upcoming: *const Line,
}

/// Where one block of sums reads and writes.
#[derive(Clone, Copy)]
struct Block<M> {
    multiplier: M,
    row: usize,
    column: usize,
    left: *const f32,
    /// The floats in a row of `left`, which are also the lines in a panel.
    depth: usize,
    right: *const f32,
    output: *mut f32,
    output_stride: usize,
    accumulate: bool,
    /// This block's share of the next weights starts here, and advances by `ahead_step` bytes for each channel.
    ahead: *const u8,
    ahead_step: usize,
}

impl Job for Product<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        self.run_with(simd, Floats);
    }
}

impl Product<'_> {
    #[inline(always)]
    pub fn run_with<S: Simd>(self, simd: S, multiplier: impl Multiplier<S>) {
        let (rows, depth) = (self.left.len() / self.depth, self.depth * LINE);
        let panels = self.right.len() / depth;
        assert_eq!(self.output.len(), rows * panels);
        let (columns, block_columns) = (panels * LINE, S::BLOCK_VECTORS * S::LANES);
        // Rows are shared evenly, since a block of few rows would wait on the latency of its own sums.
        let blocks = rows.div_ceil(BLOCK_ROWS);
        let (short_rows, tall_blocks) = (rows / blocks, rows % blocks);
        let ahead_step = (block_columns * size_of::<f32>()).div_ceil(blocks);
        let upcoming_share = self.left.len().div_ceil(blocks * columns.div_ceil(block_columns));
        let (mut upcoming, output) = (self.upcoming, self.output.as_mut_ptr().cast::<f32>());
        let mut column = 0;
        while column < columns {
            let vectors = S::BLOCK_VECTORS.min((columns - column) / S::LANES);
            let next_column = column + vectors * S::LANES;
            let right = self.right.as_ptr().cast::<f32>();
            // Weights are too many for the caches, so each panel is fetched while the one before it is in use.
            let mut ahead = right.wrapping_add(next_column * depth).cast::<u8>();
            let mut row = 0;
            for index in 0..blocks {
                for _ in 0..upcoming_share {
                    prefetch(upcoming.cast());
                    upcoming = upcoming.wrapping_add(1);
                }
                let height = short_rows + usize::from(index < tall_blocks);
                let block = Block {
                    multiplier,
                    row,
                    column,
                    left: self.left.as_ptr().cast::<f32>().wrapping_add(row * depth),
                    depth,
                    right: right.wrapping_add(column / LINE * depth * LINE + column % LINE),
                    output: output.wrapping_add(row * columns + column),
                    output_stride: columns,
                    accumulate: self.accumulate,
                    ahead,
                    ahead_step,
                };
                // SAFETY: the block ends within `rows` and `columns`, which come from the lengths of the slices.
                unsafe {
                    match vectors {
                        1 if S::LANES == LINE => block.multiply_rows::<S, 1>(simd, height),
                        3 if S::LANES == LINE => block.multiply_rows::<S, 3>(simd, height),
                        4 if S::BLOCK_VECTORS == 4 => block.multiply_rows::<S, 4>(simd, height),
                        2 => block.multiply_rows::<S, 2>(simd, height),
                        _ => unreachable!("narrower vectors fill whole blocks"),
                    }
                }
                row += height;
                ahead = ahead.wrapping_add(ahead_step * depth);
            }
            column = next_column;
        }
    }
}

impl<M> Block<M> {
    /// # Safety
    ///
    /// As for [`Block::multiply`], with `rows` from 1 to [`BLOCK_ROWS`].
    #[inline(always)]
    unsafe fn multiply_rows<S: Simd, const VECTORS: usize>(self, simd: S, rows: usize)
    where
        M: Multiplier<S>,
    {
        // SAFETY: the caller's promise is passed on.
        unsafe {
            match rows {
                1 => self.multiply::<S, 1, VECTORS>(simd),
                2 => self.multiply::<S, 2, VECTORS>(simd),
                3 => self.multiply::<S, 3, VECTORS>(simd),
                4 => self.multiply::<S, 4, VECTORS>(simd),
                5 => self.multiply::<S, 5, VECTORS>(simd),
                _ => self.multiply::<S, BLOCK_ROWS, VECTORS>(simd),
            }
        }
    }

    /// # Safety
    ///
    /// `left` and `output` must have `ROWS` rows, and `right` and `output` must have `VECTORS` vectors of columns.
    #[inline(always)]
    unsafe fn multiply<S: Simd, const ROWS: usize, const VECTORS: usize>(self, simd: S)
    where
        M: Multiplier<S>,
    {
        let mut sums = [[simd.splat(0.0); VECTORS]; ROWS];
        let (mut left, mut right, mut ahead) = (self.left, self.right, self.ahead);
        for _ in 0..self.depth / M::UNROLL {
            for step in 0..M::UNROLL {
                for line in 0..(VECTORS * S::LANES).div_ceil(LINE).min(M::PREFETCHES) {
                    prefetch(ahead.wrapping_add(line * size_of::<Line>()));
                }
                ahead = ahead.wrapping_add(self.ahead_step);
                let mut weights = [simd.splat(0.0); VECTORS];
                for vector in 0..VECTORS {
                    let (panel, lane) = (vector * S::LANES / LINE, vector * S::LANES % LINE);
                    // SAFETY: the vector is among the caller's columns, and the channel is below `depth`.
                    weights[vector] =
                        unsafe { simd.load(right.wrapping_add((panel * self.depth + step) * LINE + lane)) };
                }
                for row in 0..ROWS {
                    // SAFETY: the row is among the caller's, and the channel is below `depth`.
                    let input = simd.splat(unsafe { left.wrapping_add(row * self.depth + step).read() });
                    for vector in 0..VECTORS {
                        sums[row][vector] =
                            self.multiplier.add_products(simd, input, weights[vector], sums[row][vector]);
                    }
                }
            }
            (left, right) = (left.wrapping_add(M::UNROLL), right.wrapping_add(M::UNROLL * LINE));
        }
        let sums = self.multiplier.finish(simd, sums, self.row, self.column);
        for row in 0..ROWS {
            for vector in 0..VECTORS {
                let target = self.output.wrapping_add(row * self.output_stride + vector * S::LANES);
                let sum = sums[row][vector];
                // SAFETY: the row and the vector are among the caller's.
                unsafe { simd.store(target, if self.accumulate { simd.add(simd.load(target), sum) } else { sum }) }
            }
        }
    }
}
