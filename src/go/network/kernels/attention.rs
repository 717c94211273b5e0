//! Attention between all points of one board, with rotary positions.
//!
//! A few queries at a time are scored against all keys and then mix the values, so the scores never leave the cache.

use super::Kernel;
use super::convolution::Scratch;
use super::matrix::{Matrix, Write};
use super::memory::{LINE, Line, floats, floats_mut, lines_for};
use super::precision::Precision;
use super::rows::Exponentiate;
use super::simd::{Job, Simd};
use crate::board::Size;

const QUERIES_AT_ONCE: usize = 48;
/// The longest side of a board.
const SIDE: usize = 19;

/// The layout of a point's projections: all queries, then all keys, then all values.
///
/// Rotation pairs up the channels of a query or key. The first of each pair are in one half of it, and the second
/// in the other.
#[derive(Clone, Copy, Debug)]
pub struct Heads {
    pub queries: usize,
    /// The heads of keys and of values, which divide those of queries.
    pub keys: usize,
    pub half_lines: usize,
    pub value_lines: usize,
}

impl Heads {
    pub fn first_value_line(self) -> usize {
        (self.queries + self.keys) * 2 * self.half_lines
    }

    pub fn lines(self) -> usize {
        self.first_value_line() + self.keys * self.value_lines
    }
}

/// The cosines and sines by which the columns and the rows turn the pairs of one head.
pub struct Rotations([Vec<[Line; 2]>; 2]);

impl Rotations {
    /// Each pair has an angle for a step to the right, and one for a step down.
    pub fn new(angles: &[[f32; 2]]) -> Rotations {
        let turn = |axis: usize, steps: usize, angles: &[[f32; 2]]| {
            let angle = |lane: usize| angles.get(lane).map_or(0.0, |it| f64::from(it[axis]) * steps as f64);
            [libm::cos, libm::sin].map(|function| Line(std::array::from_fn(|lane| function(angle(lane)) as f32)))
        };
        let along =
            |axis| (0..SIDE).flat_map(|steps| angles.chunks(LINE).map(move |it| turn(axis, steps, it))).collect();
        Rotations([along(0), along(1)])
    }
}

pub struct Attention<'a> {
    pub size: Size,
    pub heads: Heads,
    /// One for each head of keys.
    pub rotations: &'a [Rotations],
    /// A row for each point. The queries are scaled already.
    pub projections: &'a [Line],
    /// For each point, the mixed values of each head of queries.
    pub output: &'a mut [Line],
    pub scratch: &'a mut Scratch,
}

impl Attention<'_> {
    pub fn apply(self, kernel: Kernel) {
        let Attention { size, heads, rotations, projections, output, scratch } = self;
        // Bytes are too coarse for scores, whose errors the exponential magnifies.
        let kernel = match kernel.precision {
            Precision::Int8 => kernel.with_precision(Precision::Bf16).unwrap_or(kernel.in_floats()),
            _ => kernel,
        };
        let (points, key_lines, value_lines) = (size.points(), 2 * heads.half_lines, heads.value_lines);
        let (score_lines, group) = (lines_for(points), heads.queries / heads.keys);
        let step = points.div_ceil(points.div_ceil(QUERIES_AT_ONCE));
        for (key_head, rotations) in rotations.iter().enumerate() {
            let rotate = |head: usize, output: &mut [Line]| {
                let rows = &projections[head * key_lines..];
                kernel.run(Rotate { size, rows, stride: heads.lines(), rotations, output });
            };
            let rotated = scratch.activated.take(points * key_lines);
            rotate(heads.queries + key_head, rotated);
            let keys = transposed(rotated, key_lines);
            let values = &projections[heads.first_value_line() + key_head * value_lines..];
            let mut panels = Vec::with_capacity(value_lines * score_lines * LINE);
            for line in 0..value_lines {
                panels.extend(values[line..].iter().step_by(heads.lines()));
                panels.resize((line + 1) * score_lines * LINE, Line::default());
            }
            let values = Matrix::of_panels(score_lines, panels);

            for head in key_head * group..(key_head + 1) * group {
                rotate(head, rotated);
                let outputs = output.chunks_mut(step * heads.queries * value_lines);
                for (queries, output) in rotated.chunks(step * key_lines).zip(outputs) {
                    let count = queries.len() / key_lines;
                    let both = scratch.matrices.take(count * (score_lines + value_lines));
                    let (scores, mixed) = both.split_at_mut(count * score_lines);
                    let reciprocals = &mut [0.0; QUERIES_AT_ONCE][..count];
                    keys.multiply(kernel, queries, scores, Write::Replace, &mut scratch.narrow);
                    kernel.run(Exponentiate { rows: scores, count: points, reciprocals });
                    values.multiply(kernel, scores, mixed, Write::Replace, &mut scratch.narrow);
                    let (output, stride) = (&mut output[head * value_lines..], heads.queries * value_lines);
                    kernel.run(ScaleRows { rows: mixed, factors: reciprocals, output, stride });
                }
            }
        }
    }
}

/// The matrix that has `rows` as its columns.
fn transposed(rows: &[Line], lines: usize) -> Matrix {
    let mut panels = vec![Line::default(); lines_for(rows.len() / lines) * lines * LINE];
    for (panel, rows) in panels.chunks_mut(lines * LINE).zip(rows.chunks(lines * LINE)) {
        for (lane, row) in (0..LINE).zip(rows.chunks(lines)) {
            panel.iter_mut().zip(floats(row)).for_each(|(line, &value)| line.0[lane] = value);
        }
    }
    Matrix::of_panels(lines, panels)
}

/// Gathers the head that starts each of `rows`, and turns it by its point's angles.
struct Rotate<'a> {
    size: Size,
    rows: &'a [Line],
    stride: usize,
    rotations: &'a Rotations,
    output: &'a mut [Line],
}

impl Job for Rotate<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let (Rotations([by_column, by_row]), width) = (self.rotations, self.size.width());
        let half = by_column.len() / SIDE;
        for (point, (row, output)) in self.rows.chunks(self.stride).zip(self.output.chunks_mut(2 * half)).enumerate() {
            for line in 0..half {
                let turns = [&by_column[point % width * half + line], &by_row[point / width * half + line]];
                for at in (0..LINE).step_by(S::LANES) {
                    let (mut x, mut y) = (simd.read(&row[line].0[at..]), simd.read(&row[half + line].0[at..]));
                    for [cos, sin] in turns {
                        let (cos, sin) = (simd.read(&cos.0[at..]), simd.read(&sin.0[at..]));
                        (x, y) = (simd.sub(simd.mul(x, cos), simd.mul(y, sin)), simd.mul_add(x, sin, simd.mul(y, cos)));
                    }
                    simd.write(&mut output[line].0[at..], x);
                    simd.write(&mut output[half + line].0[at..], y);
                }
            }
        }
    }
}

/// Writes each row, times its factor, to the start of a row of `output`.
struct ScaleRows<'a> {
    rows: &'a [Line],
    factors: &'a [f32],
    output: &'a mut [Line],
    stride: usize,
}

impl Job for ScaleRows<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let rows = self.rows.chunks(self.rows.len() / self.factors.len());
        for ((row, &factor), output) in rows.zip(self.factors).zip(self.output.chunks_mut(self.stride)) {
            for (values, output) in
                floats(row).chunks_exact(S::LANES).zip(floats_mut(output).chunks_exact_mut(S::LANES))
            {
                simd.write(output, simd.mul(simd.read(values), simd.splat(factor)));
            }
        }
    }
}
