//! Loops that take one point at a time: normalisation with activation, pooling and addition.

use super::memory::{Line, floats, floats_mut};
use super::simd::{Job, Simd};
use crate::board::Size;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activation {
    Identity,
    Relu,
    Mish,
    Silu,
}

impl Activation {
    /// The function itself, for single numbers.
    pub fn of(self, x: f32) -> f32 {
        match self {
            Activation::Identity => x,
            Activation::Relu => x.max(0.0),
            Activation::Mish => x * x.exp().ln_1p().tanh(),
            Activation::Silu => x / (1.0 + (-x).exp()),
        }
    }

    #[inline(always)]
    pub(super) fn of_vector<S: Simd>(self, simd: S, x: S::Vector) -> S::Vector {
        match self {
            Activation::Identity => x,
            // With zero first, x86 passes a NaN on, so that an overflow is noticed in the outputs.
            Activation::Relu => simd.max(simd.splat(0.0), x),
            Activation::Mish => {
                // tanh(ln(1 + e)) is n / (n + 2) for n = e (e + 2). Past the bounds it is 0 or 1 to within rounding.
                let e = exp(simd, simd.max(simd.min(x, simd.splat(20.0)), simd.splat(-30.0)));
                let n = simd.mul(e, simd.add(e, simd.splat(2.0)));
                simd.mul(x, simd.div(n, simd.add(n, simd.splat(2.0))))
            }
            Activation::Silu => {
                let negated = simd.sub(simd.splat(0.0), x);
                let e = exp(simd, simd.max(simd.min(negated, simd.splat(40.0)), simd.splat(-20.0)));
                simd.div(x, simd.add(e, simd.splat(1.0)))
            }
        }
    }
}

/// The exponential of numbers from -80 to 80, as a power of two times a Taylor polynomial.
#[inline(always)]
pub(super) fn exp<S: Simd>(simd: S, x: S::Vector) -> S::Vector {
    // Adding this rounds to an integer, and leaves that integer plus the exponent's bias in the lowest bits.
    const ROUND: f32 = (3 << 22) as f32 + 127.0;
    let rounded = simd.mul_add(x, simd.splat(std::f32::consts::LOG2_E), simd.splat(ROUND));
    let rest = simd.mul_add(simd.sub(rounded, simd.splat(ROUND)), simd.splat(-std::f32::consts::LN_2), x);
    let mut sum = simd.splat(1.0 / 720.0);
    for coefficient in &[1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        sum = simd.mul_add(sum, rest, simd.splat(*coefficient));
    }
    simd.mul(sum, simd.shift_into_exponent(rounded))
}

/// Some channels of a batch of boards, as they are after `activation(value * scale + shift)`.
#[derive(Clone, Copy)]
pub struct Activated<'a> {
    pub size: Size,
    /// Boards, whose points have `stride` lines. The channels start at line `first` of each point.
    pub values: &'a [Line],
    pub stride: usize,
    pub first: usize,
    pub scale: &'a [Line],
    /// One shift for all boards, or one for each.
    pub shifts: &'a [Line],
    pub activation: Activation,
}

impl<'a> Activated<'a> {
    #[inline(always)]
    pub fn boards(&self) -> usize {
        self.values.len() / (self.stride * self.size.points())
    }

    /// The lines of channels at a point.
    #[inline(always)]
    pub fn lines(&self) -> usize {
        self.scale.len()
    }

    #[inline(always)]
    fn shift(&self, board: usize) -> &'a [f32] {
        floats(&self.shifts[board * self.lines() % self.shifts.len()..][..self.lines()])
    }

    #[inline(always)]
    fn point(&self, board: usize, point: usize) -> &'a [f32] {
        floats(&self.values[(board * self.size.points() + point) * self.stride + self.first..][..self.lines()])
    }
}

/// Fills `output` with activated points of one board, from `first_point` on.
pub struct Activate<'a> {
    pub input: Activated<'a>,
    pub board: usize,
    pub first_point: usize,
    pub output: &'a mut [Line],
}

impl Job for Activate<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        // Each arm is compiled with its activation as a constant.
        match self.input.activation {
            Activation::Identity => self.apply(simd, Activation::Identity),
            Activation::Relu => self.apply(simd, Activation::Relu),
            Activation::Mish => self.apply(simd, Activation::Mish),
            Activation::Silu => self.apply(simd, Activation::Silu),
        }
    }
}

impl Activate<'_> {
    #[inline(always)]
    fn apply<S: Simd>(self, simd: S, activation: Activation) {
        let (scale, shift) = (floats(self.input.scale), self.input.shift(self.board));
        for (point, output) in floats_mut(self.output).chunks_exact_mut(scale.len()).enumerate() {
            let values = self.input.point(self.board, self.first_point + point);
            for vector in 0..scale.len() / S::LANES {
                let at = vector * S::LANES;
                // SAFETY: all four slices are as long as `scale`.
                unsafe {
                    let (scale, shift) = (simd.load(scale.as_ptr().add(at)), simd.load(shift.as_ptr().add(at)));
                    let normalised = simd.mul_add(simd.load(values.as_ptr().add(at)), scale, shift);
                    simd.store(output.as_mut_ptr().add(at), activation.of_vector(simd, normalised));
                }
            }
        }
    }
}

/// The sum and the maximum of each activated channel over one board.
pub struct Pool<'a> {
    pub input: Activated<'a>,
    pub board: usize,
    pub sums: &'a mut [Line],
    pub maxima: &'a mut [Line],
}

impl Job for Pool<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Pool { input, board, sums, maxima } = self;
        for at in (0..floats(input.scale).len()).step_by(S::LANES) {
            let (scale, shift) = (simd.read(&floats(input.scale)[at..]), simd.read(&input.shift(board)[at..]));
            // KataGo starts the maximum at -1, which is below all that ReLU, Mish and SiLU give.
            let (mut sum, mut maximum) = (simd.splat(0.0), simd.splat(-1.0));
            for point in 0..input.size.points() {
                let normalised = simd.mul_add(simd.read(&input.point(board, point)[at..]), scale, shift);
                let value = input.activation.of_vector(simd, normalised);
                (sum, maximum) = (simd.add(sum, value), simd.max(maximum, value));
            }
            simd.write(&mut floats_mut(sums)[at..], sum);
            simd.write(&mut floats_mut(maxima)[at..], maximum);
        }
    }
}

/// Adds a square `pattern` of `side` points to `board` around each of `centres`, as far as it is on the board.
pub struct Stamp<'a> {
    pub pattern: &'a [Line],
    pub side: usize,
    pub centres: &'a [u16],
    pub size: Size,
    pub board: &'a mut [Line],
}

impl Job for Stamp<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let (width, height, reach) = (self.size.width(), self.size.height(), self.side / 2);
        let lines = self.pattern.len() / (self.side * self.side);
        for &centre in self.centres {
            let (x, y) = (usize::from(centre) % width, usize::from(centre) / width);
            let (left, right) = (x.saturating_sub(reach), width.min(x + reach + 1));
            for row in y.saturating_sub(reach)..height.min(y + reach + 1) {
                let pattern = &self.pattern[((row + reach - y) * self.side + left + reach - x) * lines..];
                let points = &mut self.board[(row * width + left) * lines..(row * width + right) * lines];
                for (Line(target), Line(source)) in points.iter_mut().zip(pattern) {
                    for at in (0..target.len()).step_by(S::LANES) {
                        let sum = simd.add(simd.read(&target[at..]), simd.read(&source[at..]));
                        simd.write(&mut target[at..], sum);
                    }
                }
            }
        }
    }
}
