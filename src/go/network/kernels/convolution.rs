//! Convolutions of activated boards with 1x1 and 3x3 filters.

use std::sync::OnceLock;

use super::Kernel;
use super::matmul::Product;
use super::matrix::{Matrix, NarrowInputs, Write, even_rows};
use super::memory::{Buffer, LINE, Line, lines_for};
use super::pointwise::{Activate, Activated};
use super::winograd::{FromTiles, IntoTiles, Tile};
use crate::board::Size;

/// The weights of a convolution, packed for the matrix product.
pub struct Filter {
    side: usize,
    output_lines: usize,
    /// The panels of each place in the filter, row by row.
    taps: Matrix,
    /// For tiles of 5, 6 and 7 inputs a side. Each is made when a board first needs it.
    transformed: [OnceLock<Buffer>; 3],
}

impl Filter {
    /// Joins filters of `side` 1 or 3 that read the same `inputs`, so that they share one pass over them.
    /// Each part has its weights by row, column, input and output, and its outputs start a new line.
    pub fn new(side: usize, inputs: usize, parts: &[&[f32]]) -> Filter {
        assert!(side == 1 || side == 3);
        let outputs = |part: &[f32]| part.len() / (side * side * inputs);
        let (input_lines, output_lines) =
            (lines_for(inputs), parts.iter().map(|part| lines_for(outputs(part))).sum::<usize>());
        let depth = input_lines * LINE;
        let (mut taps, mut first_panel) = (vec![Line::default(); side * side * output_lines * depth], 0);
        for part in parts {
            for (row, weights) in part.chunks(outputs(part)).enumerate() {
                for (panel, weights) in weights.chunks(LINE).enumerate() {
                    let line = &mut taps[(row / inputs * output_lines + first_panel + panel) * depth + row % inputs];
                    line.0[..weights.len()].copy_from_slice(weights);
                }
            }
            first_panel += lines_for(outputs(part));
        }
        Filter { side, output_lines, taps: Matrix::of_panels(input_lines, taps), transformed: Default::default() }
    }

    pub fn output_lines(&self) -> usize {
        self.output_lines
    }
}

/// Working memory, kept from one layer to the next.
#[derive(Default)]
pub struct Scratch {
    pub(super) activated: Buffer,
    pub(super) matrices: Buffer,
    pub narrow: NarrowInputs,
}

pub struct Convolution<'a> {
    pub input: Activated<'a>,
    pub filter: &'a Filter,
    pub output: &'a mut [Line],
    pub write: Write,
    pub scratch: &'a mut Scratch,
}

/// The inputs on a side of the tile that suits a board. Batches never affect the choice, or results would vary.
pub(super) fn tile_side(size: Size) -> usize {
    // Fetching a matrix of weights takes about as long as multiplying it by this many tiles.
    const FETCH_COST: usize = 4;
    let tiles = |side: usize| size.width().div_ceil(side - 2) * size.height().div_ceil(side - 2);
    [5, 6, 7].into_iter().min_by_key(|&side| side * side * (tiles(side) + FETCH_COST)).unwrap_or(5)
}

impl Convolution<'_> {
    /// Only filters of one point follow the kernel's precision. Winograd's method would magnify the errors.
    pub fn apply(self, kernel: Kernel) {
        assert_eq!(self.input.lines(), self.filter.taps.depth);
        assert_eq!(self.output.len(), self.input.boards() * self.input.size.points() * self.filter.output_lines);
        match (self.filter.side, tile_side(self.input.size)) {
            (1, _) => self.by_points(kernel),
            (_, 5) => self.by_tiles::<5>(kernel),
            (_, 6) => self.by_tiles::<6>(kernel),
            (_, _) => self.by_tiles::<7>(kernel),
        }
    }

    fn by_points(self, kernel: Kernel) {
        let Convolution { input, filter, output, write, scratch } = self;
        let points = input.size.points();
        let step = even_rows(points);
        for (board, output) in output.chunks_mut(points * filter.output_lines).enumerate() {
            for (index, output) in output.chunks_mut(step * filter.output_lines).enumerate() {
                let left = scratch.activated.take(output.len() / filter.output_lines * input.lines());
                kernel.run(Activate { input, board, first_point: index * step, output: left });
                filter.taps.multiply(kernel, left, output, write, &mut scratch.narrow);
            }
        }
    }

    fn by_tiles<const N: usize>(self, kernel: Kernel) {
        let Convolution { input, filter, output, write, scratch } = self;
        let (size, depth, (across, down)) = (input.size, input.lines(), Tile::<N>::cover(input.size));
        let tiles = input.boards() * across * down;
        // An odd stride spreads the matrices over the sets of the cache.
        let matrix_stride = (tiles * depth.max(filter.output_lines)) | 1;
        // Each product overwrites the input of the one before, which is still in the cache. The first needs a spare.
        let matrices = scratch.matrices.take((N * N + 1) * matrix_stride);

        // The last `N` activated rows are kept in a ring, with the border as part of each.
        let row_lines = (across * Tile::<N>::OUTPUTS + 2) * depth;
        let ring = scratch.activated.take(N * row_lines);
        for row in ring.chunks_mut(row_lines) {
            row[..depth].fill(Line::default());
            row[(1 + size.width()) * depth..].fill(Line::default());
        }
        for board in 0..input.boards() {
            for tile_row in 0..down {
                let top = tile_row * Tile::<N>::OUTPUTS;
                for bordered_row in if tile_row == 0 { 0 } else { top + 2 }..top + N {
                    let output = &mut ring[bordered_row % N * row_lines + depth..][..size.width() * depth];
                    match bordered_row.checked_sub(1).filter(|&row| row < size.height()) {
                        Some(row) => kernel.run(Activate { input, board, first_point: row * size.width(), output }),
                        None => output.fill(Line::default()),
                    }
                }
                let rows = std::array::from_fn(|row| &ring[(top + row) % N * row_lines..][..row_lines]);
                let matrices = &mut matrices[matrix_stride + (board * down + tile_row) * across * depth..];
                kernel.run(IntoTiles::<N> { rows, lines: depth, matrices, matrix_stride });
            }
        }

        let weights = filter.transformed[N - 5].get_or_init(|| Tile::<N>::transform_filter(&filter.taps.panels));
        for (index, right) in weights.chunks(weights.len() / (N * N)).enumerate() {
            let (output, inputs) = matrices[index * matrix_stride..].split_at_mut(matrix_stride);
            let (left, output) = (&inputs[..tiles * depth], &mut output[..tiles * filter.output_lines]);
            let upcoming = left.as_ptr().wrapping_add(matrix_stride);
            kernel.run(Product { left, depth, right, output, accumulate: false, upcoming });
        }

        for (index, board) in output.chunks_mut(size.points() * filter.output_lines).enumerate() {
            let matrices = &matrices[index * across * down * filter.output_lines..];
            kernel.run(FromTiles::<N> { matrices, matrix_stride, size, board, accumulate: write == Write::Add });
        }
    }
}
