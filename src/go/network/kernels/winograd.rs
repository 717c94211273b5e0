//! The transforms of Winograd's convolution for 3x3 filters.
//!
//! A tile of `N` by `N` inputs gives `N - 2` by `N - 2` outputs for `N * N` multiplications. The transforms evaluate
//! and interpolate polynomials at `N` nodes: pairs of opposite numbers, which share most of their sums, then zero if
//! `N` is even, then infinity. A transformed batch has one matrix for each pair of nodes, with a row for each tile.

use super::memory::{Buffer, LINE, Line, floats};
use super::simd::{Job, Simd};
use crate::board::Size;

const MAX_PAIRS: usize = 3;

/// The constants of the transforms for tiles of `N` inputs a side.
pub struct Tile<const N: usize>;

impl<const N: usize> Tile<N> {
    pub const OUTPUTS: usize = N - 2;
    const PAIRS: usize = (N - 1) / 2;
    const ZEROS: usize = 1 - N % 2;
    /// The positive nodes: the multiples of 1/8 that amplify rounding errors least.
    const NODES: [f32; MAX_PAIRS] = match N {
        5 => [0.375, 1.25, 0.0],
        6 => [0.625, 1.5, 0.0],
        7 => [0.25, 0.875, 1.75],
        _ => panic!("no nodes are chosen for this tile"),
    };
    /// For each pair, the polynomial in x² that is zero at all other pairs. The last is zero at every pair.
    const POLYNOMIALS: [[f32; MAX_PAIRS + 1]; MAX_PAIRS + 1] = {
        let mut all = [[1.0, 0.0, 0.0, 0.0]; MAX_PAIRS + 1];
        let mut index = 0;
        while index < (MAX_PAIRS + 1) * Self::PAIRS {
            let (omitted, pair) = (index / Self::PAIRS, index % Self::PAIRS);
            if pair != omitted {
                let ([a, b, c, d], root) = (all[omitted], Self::NODES[pair] * Self::NODES[pair]);
                all[omitted] = [-root * a, a - root * b, b - root * c, c - root * d];
            }
            index += 1;
        }
        all
    };

    /// The tiles that cover a board, across and down.
    #[inline(always)]
    pub fn cover(size: Size) -> (usize, usize) {
        (size.width().div_ceil(Self::OUTPUTS), size.height().div_ceil(Self::OUTPUTS))
    }

    /// The factors by which each node takes the three weights of a filter's row or column.
    fn filter_factors() -> [[f32; 3]; N] {
        let pairs = Self::NODES[..Self::PAIRS].iter().flat_map(|&node| [f64::from(node), -f64::from(node)]);
        let finite: Vec<f64> = pairs.chain([0.0]).take(N - 1).collect();
        std::array::from_fn(|index| match finite.get(index) {
            Some(&node) => {
                let divisor: f64 = finite.iter().filter(|&&other| other != node).map(|other| node - other).product();
                [1.0, node, node * node].map(|power| (power / divisor) as f32)
            }
            None => [0.0, 0.0, 1.0],
        })
    }

    /// Turns the nine matrices of a filter into one for each pair of nodes.
    pub fn transform_filter(taps: &[Line]) -> Buffer {
        let (length, factors) = (taps.len() / 9, Self::filter_factors());
        let combine = |[a, b, c]: [f32; 3], sources: &[Line], target: &mut [Line]| {
            let (first, second, third) = (&sources[..length], &sources[length..2 * length], &sources[2 * length..]);
            for (((target, first), second), third) in target.iter_mut().zip(first).zip(second).zip(third) {
                for lane in 0..LINE {
                    target.0[lane] = a * first.0[lane] + b * second.0[lane] + c * third.0[lane];
                }
            }
        };
        let (mut transformed, mut rows) = (Buffer::zeros(N * N * length), vec![Line::default(); 3 * length]);
        for across in 0..N {
            for (taps, row) in taps.chunks(3 * length).zip(rows.chunks_mut(length)) {
                combine(factors[across], taps, row);
            }
            for down in 0..N {
                combine(factors[down], &rows, &mut transformed[(down * N + across) * length..][..length]);
            }
        }
        transformed
    }

    /// The sum of every second value from `first` on, weighted by a polynomial whose highest coefficient is 1.
    #[inline(always)]
    fn weigh<S: Simd>(simd: S, values: &[S::Vector; N], first: usize, omitted: usize, degree: usize) -> S::Vector {
        let mut sum = values[first + 2 * degree];
        for power in 0..degree {
            sum = simd.mul_add(simd.splat(Self::POLYNOMIALS[omitted][power]), values[first + 2 * power], sum);
        }
        sum
    }

    #[inline(always)]
    fn transform_inputs<S: Simd>(simd: S, values: [S::Vector; N]) -> [S::Vector; N] {
        let mut nodes = values;
        for pair in 0..Self::PAIRS {
            let even = Self::weigh(simd, &values, Self::ZEROS, pair, Self::PAIRS - 1);
            let odd = Self::weigh(simd, &values, Self::ZEROS + 1, pair, Self::PAIRS - 1);
            nodes[2 * pair] = simd.mul_add(simd.splat(Self::NODES[pair]), even, odd);
            nodes[2 * pair + 1] = simd.mul_add(simd.splat(-Self::NODES[pair]), even, odd);
        }
        if Self::ZEROS == 1 {
            nodes[N - 2] = Self::weigh(simd, &values, 0, MAX_PAIRS, Self::PAIRS);
        }
        nodes[N - 1] = Self::weigh(simd, &values, Self::ZEROS, MAX_PAIRS, Self::PAIRS);
        nodes
    }

    /// Only the first `OUTPUTS` results have a meaning.
    #[inline(always)]
    fn transform_outputs<S: Simd>(simd: S, nodes: [S::Vector; N]) -> [S::Vector; N] {
        let mut values = nodes;
        for pair in 0..Self::PAIRS {
            let (positive, negative) = (nodes[2 * pair], nodes[2 * pair + 1]);
            let (by_parity, mut factor) = ([simd.add(positive, negative), simd.sub(positive, negative)], 1.0);
            for power in 0..Self::OUTPUTS {
                let term = by_parity[power % 2];
                values[power] = match (pair, power) {
                    (0, 0) if Self::ZEROS == 1 => simd.add(term, nodes[N - 2]),
                    (0, 0) => term,
                    (0, _) if power == Self::OUTPUTS - 1 => simd.mul_add(simd.splat(factor), term, nodes[N - 1]),
                    (0, _) => simd.mul(simd.splat(factor), term),
                    (_, 0) => simd.add(term, values[power]),
                    (_, _) => simd.mul_add(simd.splat(factor), term, values[power]),
                };
                factor *= Self::NODES[pair];
            }
        }
        values
    }
}

/// Transforms one row of tiles.
pub struct IntoTiles<'a, const N: usize> {
    /// `N` rows of points, with a border of zeros that completes every tile.
    pub rows: [&'a [Line]; N],
    pub lines: usize,
    /// Starts at the row of the first tile in the first matrix. Matrices lie `matrix_stride` lines apart.
    pub matrices: &'a mut [Line],
    pub matrix_stride: usize,
}

impl<const N: usize> Job for IntoTiles<'_, N> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let (channels, stride) = (self.lines * LINE, self.matrix_stride * LINE);
        let tiles = (self.rows[0].len() / self.lines - 2) / Tile::<N>::OUTPUTS;
        assert!(self.rows.iter().all(|row| row.len() == (tiles * Tile::<N>::OUTPUTS + 2) * self.lines));
        assert!(self.matrices.len() >= (N * N - 1) * self.matrix_stride + tiles * self.lines);
        let (rows, matrices) = (self.rows.map(|row| floats(row).as_ptr()), self.matrices.as_mut_ptr().cast::<f32>());
        let mut half = [[simd.splat(0.0); N]; N];
        for tile in 0..tiles {
            for vector in 0..channels / S::LANES {
                let mut source = tile * Tile::<N>::OUTPUTS * channels + vector * S::LANES;
                for x in 0..N {
                    let mut column = [simd.splat(0.0); N];
                    for y in 0..N {
                        // SAFETY: the first assertion covers `N` points from the start of every tile.
                        column[y] = unsafe { simd.load(rows[y].wrapping_add(source)) };
                    }
                    half[x] = Tile::<N>::transform_inputs(simd, column);
                    source += channels;
                }
                let mut target = matrices.wrapping_add(tile * channels + vector * S::LANES);
                for y in 0..N {
                    let mut row = [simd.splat(0.0); N];
                    for x in 0..N {
                        row[x] = half[x][y];
                    }
                    let nodes = Tile::<N>::transform_inputs(simd, row);
                    for x in 0..N {
                        // SAFETY: the second assertion covers the row of every tile in every matrix.
                        unsafe { simd.store(target, nodes[x]) };
                        target = target.wrapping_add(stride);
                    }
                }
            }
        }
    }
}

/// Transforms the tiles of one board back into points.
pub struct FromTiles<'a, const N: usize> {
    /// As in [`IntoTiles`].
    pub matrices: &'a [Line],
    pub matrix_stride: usize,
    pub size: Size,
    pub board: &'a mut [Line],
    pub accumulate: bool,
}

impl<const N: usize> Job for FromTiles<'_, N> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let (width, height, side) = (self.size.width(), self.size.height(), Tile::<N>::OUTPUTS);
        let (lines, (across, down)) = (self.board.len() / self.size.points(), Tile::<N>::cover(self.size));
        let (channels, stride) = (lines * LINE, self.matrix_stride * LINE);
        assert!(self.matrices.len() >= (N * N - 1) * self.matrix_stride + across * down * lines);
        let (matrices, board) = (floats(self.matrices).as_ptr(), self.board.as_mut_ptr().cast::<f32>());
        let mut half = [[simd.splat(0.0); N]; N];
        for tile in 0..across * down {
            let (left, top) = (tile % across * side, tile / across * side);
            let (columns, rows) = (side.min(width - left), side.min(height - top));
            for vector in 0..channels / S::LANES {
                let mut source = matrices.wrapping_add(tile * channels + vector * S::LANES);
                for y in 0..N {
                    let mut row = [simd.splat(0.0); N];
                    for x in 0..N {
                        // SAFETY: the assertion covers the row of every tile in every matrix.
                        row[x] = unsafe { simd.load(source) };
                        source = source.wrapping_add(stride);
                    }
                    half[y] = Tile::<N>::transform_outputs(simd, row);
                }
                for x in 0..columns {
                    let mut column = [simd.splat(0.0); N];
                    for y in 0..N {
                        column[y] = half[y][x];
                    }
                    let values = Tile::<N>::transform_outputs(simd, column);
                    let mut target = board.wrapping_add((top * width + left + x) * channels + vector * S::LANES);
                    for y in 0..side {
                        if y < rows {
                            // SAFETY: the point is on the board, and `channels` comes from the board's length.
                            unsafe {
                                let value =
                                    if self.accumulate { simd.add(simd.load(target), values[y]) } else { values[y] };
                                simd.store(target, value);
                            }
                        }
                        target = target.wrapping_add(width * channels);
                    }
                }
            }
        }
    }
}
