//! Rounds the two sides of a matrix product to narrower numbers.
//!
//! A 32-bit word takes the same lane of two or four lines in a row, so no lane ever changes its place.

use std::str::FromStr;

use super::memory::{LINE, Line, floats};
use super::simd::{Job, Simd};
use crate::error::{Error, Result, excerpt};

/// The numbers in which a transformer's matrices are multiplied. Convolutional networks always use 32-bit floats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Precision {
    /// 32-bit floats, as KataGo uses on a CPU.
    #[default]
    F32,
    /// 16-bit floats. The CPU needs AVX-512 BF16.
    Bf16,
    /// 8-bit integers. The CPU needs AVX-512 VNNI or AVX-VNNI.
    Int8,
}

impl Precision {
    pub(crate) const WORDS: [(&str, Precision); 3] =
        [("f32", Precision::F32), ("bf16", Precision::Bf16), ("int8", Precision::Int8)];

    pub(crate) fn word(self) -> &'static str {
        Precision::WORDS[self as usize].0
    }

    /// The numbers in a word.
    pub(super) fn per_word(self) -> usize {
        match self {
            Precision::F32 => 1,
            Precision::Bf16 => 2,
            Precision::Int8 => 4,
        }
    }
}

impl FromStr for Precision {
    type Err = Error;

    fn from_str(text: &str) -> Result<Precision> {
        let found = Precision::WORDS.iter().find(|(word, _)| *word == text).map(|&(_, precision)| precision);
        found.ok_or_else(|| {
            Error::usage(format!("the precision is f32, bf16 or int8, not {}", excerpt(text.as_bytes())))
        })
    }
}

const ZEROS: Line = Line([0.0; LINE]);
/// Adding this to a small float rounds it, and leaves the integer in the lowest bits.
const ROUND: f32 = (3 << 22) as f32;

#[inline(always)]
fn bf16_words(low: &Line, high: &Line) -> Line {
    let mut words = ZEROS;
    for lane in 0..LINE {
        let (low, high) = (low.0[lane].to_bits().wrapping_add(0x8000), high.0[lane].to_bits().wrapping_add(0x8000));
        words.0[lane] = f32::from_bits(low >> 16 | high & 0xffff_0000);
    }
    words
}

/// The lowest bytes of the integers nearest to `value * factor + zero`.
#[inline(always)]
fn byte_words<S: Simd>(simd: S, lines: [&Line; 4], factors: &Line, zero: f32) -> Line {
    let mut words = ZEROS;
    for at in (0..LINE).step_by(S::LANES) {
        let mut packed = simd.splat(0.0);
        for line in lines.into_iter().rev() {
            let rounded = simd.mul_add(simd.read(&line.0[at..]), simd.read(&factors.0[at..]), simd.splat(ROUND + zero));
            packed = simd.push_byte(packed, rounded);
        }
        simd.write(&mut words.0[at..], packed);
    }
    words
}

/// The right side of a product, in words.
#[derive(Default)]
pub struct NarrowWeights {
    pub panels: Vec<Line>,
    /// For bytes: what 1 stands for in each column.
    steps: Vec<Line>,
    /// For bytes: the sum of those in each column.
    sums: Vec<Line>,
}

/// Fills empty `output` from panels that have a line for each channel of `depth` lines.
pub struct NarrowPanels<'a> {
    pub panels: &'a [Line],
    pub depth: usize,
    pub precision: Precision,
    pub output: &'a mut NarrowWeights,
}

impl Job for NarrowPanels<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let NarrowPanels { panels, depth, precision, output } = self;
        output.panels.reserve_exact(panels.len() / depth * depth.div_ceil(precision.per_word()));
        for panel in panels.chunks(depth * LINE) {
            let mut factors = ZEROS;
            if precision == Precision::Int8 {
                let (mut steps, mut sums) = (ZEROS, ZEROS);
                for lane in 0..LINE {
                    let column = || panel.iter().map(|line| line.0[lane]);
                    steps.0[lane] = (column().map(f32::abs).fold(0.0, f32::max) / 127.0).max(f32::MIN_POSITIVE);
                    factors.0[lane] = steps.0[lane].recip();
                    sums.0[lane] = column().map(|weight| weight.mul_add(factors.0[lane], ROUND) - ROUND).sum();
                }
                output.steps.push(steps);
                output.sums.push(sums);
            }
            for group in panel.chunks(precision.per_word() * LINE) {
                for channel in 0..LINE {
                    let part = |index: usize| group.get(index * LINE + channel).unwrap_or(&ZEROS);
                    output.panels.push(match precision {
                        Precision::Int8 => byte_words(simd, [part(0), part(1), part(2), part(3)], &factors, 0.0),
                        _ => bf16_words(part(0), part(1)),
                    });
                }
            }
        }
    }
}

/// How the unsigned bytes of a row stand for its floats: `step * (byte - zero)`.
#[derive(Clone, Copy)]
pub struct RowScale {
    step: f32,
    zero: f32,
}

/// Turns `rows` of `depth` lines into words. Bytes also get a scale for each row, which spans its values.
pub struct NarrowRows<'a> {
    pub rows: &'a [Line],
    pub depth: usize,
    pub precision: Precision,
    pub words: &'a mut [Line],
    pub scales: &'a mut Vec<RowScale>,
}

impl Job for NarrowRows<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let NarrowRows { rows, depth, precision, words, scales } = self;
        let words = words.chunks_mut(depth.div_ceil(precision.per_word()));
        if precision == Precision::Bf16 {
            for (row, words) in rows.chunks(depth).zip(words) {
                for (pair, words) in row.chunks(2).zip(words) {
                    *words = bf16_words(&pair[0], pair.get(1).unwrap_or(&ZEROS));
                }
            }
            return;
        }
        // All scales come first, so that one row's divisions overlap with the next row's loads.
        scales.clear();
        for row in rows.chunks(depth) {
            let (mut least, mut most) = (simd.splat(0.0), simd.splat(0.0));
            for values in floats(row).chunks_exact(S::LANES) {
                (least, most) = (simd.min(least, simd.read(values)), simd.max(most, simd.read(values)));
            }
            let (least, most) = (-simd.largest_lane(simd.sub(simd.splat(0.0), least)), simd.largest_lane(most));
            // Zero is exact, since most values lie near it. That costs one of the 255 steps.
            let step = ((most - least) / 254.0).max(f32::MIN_POSITIVE);
            scales.push(RowScale { step, zero: (0.5 - least / step).round_ties_even() });
        }
        for ((row, words), scale) in rows.chunks(depth).zip(words).zip(scales) {
            let factors = Line([scale.step.recip(); LINE]);
            for (group, words) in row.chunks(4).zip(words) {
                let part = |index: usize| group.get(index).unwrap_or(&ZEROS);
                *words = byte_words(simd, [part(0), part(1), part(2), part(3)], &factors, scale.zero);
            }
        }
    }
}

/// What turns the sums of a product of bytes into floats.
#[derive(Clone, Copy)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
pub struct Scales<'a> {
    pub rows: &'a [RowScale],
    pub weights: &'a NarrowWeights,
}

#[cfg(target_arch = "x86_64")]
impl Scales<'_> {
    #[inline(always)]
    pub fn apply<S: Simd, const ROWS: usize, const N: usize>(
        self,
        simd: S,
        sums: &mut [[S::Vector; N]; ROWS],
        row: usize,
        column: usize,
    ) {
        let (rows, columns) = (&self.rows[row..][..ROWS], column..column + N * S::LANES);
        let (totals, steps) = (&floats(&self.weights.sums)[columns.clone()], &floats(&self.weights.steps)[columns]);
        for vector in 0..N {
            let (totals, steps) = (simd.read(&totals[vector * S::LANES..]), simd.read(&steps[vector * S::LANES..]));
            for row in 0..ROWS {
                let centred = simd.mul_add(simd.splat(-rows[row].zero), totals, sums[row][vector]);
                sums[row][vector] = simd.mul(simd.mul(centred, simd.splat(rows[row].step)), steps);
            }
        }
    }
}
