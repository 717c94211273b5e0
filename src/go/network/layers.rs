//! The layers of a network, and what each does to a batch of boards.

use super::features::{Features, PLANES};
use super::kernels::{
    Activated, Activation, Buffer, Convolution, Filter, Kernel, Line, Matrix, Pool, RmsNormalise, Scratch, Stamp,
    Write, floats, floats_mut, lines_for,
};
use crate::board::Size;

/// What all layers share while a batch passes through them.
pub struct Pass<'a> {
    pub kernel: Kernel,
    pub size: Size,
    pub boards: usize,
    pub scratch: &'a mut Scratch,
}

impl Pass<'_> {
    /// Convolves into `buffer`, and returns the part of it that holds the result.
    pub fn convolve<'b>(&mut self, input: Activated, filter: &Filter, buffer: &'b mut Buffer) -> &'b mut [Line] {
        let output = buffer.take(self.boards * self.size.points() * filter.output_lines());
        Convolution { input, filter, output, write: Write::Replace, scratch: self.scratch }.apply(self.kernel);
        output
    }

    pub fn convolve_onto(&mut self, input: Activated, filter: &Filter, output: &mut [Line]) {
        Convolution { input, filter, output, write: Write::Add, scratch: self.scratch }.apply(self.kernel);
    }

    /// Multiplies `rows` into `output`.
    pub fn multiply(&mut self, rows: &[Line], matrix: &Matrix, output: &mut [Line], write: Write) {
        matrix.multiply(self.kernel, rows, output, write, &mut self.scratch.narrow);
    }

    /// The channels of `values` from line `first` of each point, as `norm` activates them.
    pub fn activated<'b>(&self, norm: &'b Norm, values: &'b [Line], first: usize) -> Activated<'b> {
        let stride = values.len() / (self.boards * self.size.points());
        let (scale, shifts) = (&norm.scale, &norm.shift);
        Activated { size: self.size, values, stride, first, scale, shifts, activation: norm.activation }
    }

    /// Three numbers for each channel of `input` on each board, by kind and then by channel.
    pub fn pool(&self, input: Activated, channels: usize, pooling: Pooling) -> Vec<Vec<f32>> {
        let (mut sums, mut maxima) = (vec![Line::default(); input.lines()], vec![Line::default(); input.lines()]);
        let points = self.size.points() as f32;
        // KataGo's measure of a board's width, which is 0 at 14 points and 0.5 at 19.
        let width = (points.sqrt() - 14.0) * 0.1;
        let pool_board = |board| {
            self.kernel.run(Pool { input, board, sums: &mut sums, maxima: &mut maxima });
            let means = |factor: f32| floats(&sums)[..channels].iter().map(move |sum| sum / points * factor);
            let first_two = means(1.0).chain(means(width));
            match pooling {
                Pooling::WithMaximum => first_two.chain(floats(&maxima)[..channels].iter().copied()).collect(),
                Pooling::MeansOnly => first_two.chain(means(width * width - 0.1)).collect(),
            }
        };
        (0..self.boards).map(pool_board).collect()
    }
}

#[derive(Clone, Copy)]
pub enum Pooling {
    WithMaximum,
    MeansOnly,
}

/// Batch normalisation, reduced to a scale and a shift, and the activation that follows it.
pub struct Norm {
    pub channels: usize,
    scale: Vec<Line>,
    shift: Vec<Line>,
    activation: Activation,
}

impl Norm {
    pub fn new(scale: &[f32], shift: &[f32], activation: Activation) -> Norm {
        Norm { channels: scale.len(), scale: padded(scale), shift: padded(shift), activation }
    }

    pub fn lines(&self) -> usize {
        self.scale.len()
    }

    /// The shift for each board that has the effect of adding `to_bias` of its `pooled` values before this layer.
    pub fn shifts_with_bias(&self, to_bias: &Dense, pooled: &[Vec<f32>]) -> Vec<Line> {
        let mut shifts = self.shift.repeat(pooled.len());
        for (shift, pooled) in shifts.chunks_mut(self.lines()).zip(pooled) {
            for ((shift, scale), bias) in floats_mut(shift).iter_mut().zip(floats(&self.scale)).zip(to_bias.of(pooled))
            {
                *shift += scale * bias;
            }
        }
        shifts
    }
}

/// RMS normalisation, without the scale of each channel. That is part of the layer that follows.
pub struct RmsNorm {
    pub channels: usize,
    pub epsilon: f32,
    /// Whether the mean is over a whole board, and not over each point.
    pub spans_board: bool,
}

impl RmsNorm {
    /// Normalises whole points or boards into `buffer`, and returns the part of it that holds the result.
    pub fn apply<'b>(&self, pass: &Pass, rows: &[Line], buffer: &'b mut Buffer) -> &'b mut [Line] {
        let (points, output) = (if self.spans_board { pass.size.points() } else { 1 }, buffer.take(rows.len()));
        let (row_lines, count) = (points * lines_for(self.channels), points * self.channels);
        pass.kernel.run(RmsNormalise { rows, row_lines, count, epsilon: self.epsilon, output });
        output
    }
}

fn padded(channels: &[f32]) -> Vec<Line> {
    let mut lines = vec![Line::default(); lines_for(channels.len())];
    floats_mut(&mut lines)[..channels.len()].copy_from_slice(channels);
    lines
}

/// A fully connected layer. One that runs once for a board needs no kernel.
pub struct Dense {
    /// By input, then by output.
    pub weights: Vec<f32>,
    pub bias: Vec<f32>,
    pub activation: Activation,
}

impl Dense {
    pub fn outputs(&self) -> usize {
        self.bias.len()
    }

    /// Zero past the last input or output.
    pub fn weight(&self, input: usize, output: usize) -> f32 {
        let weight = self.weights.get(input * self.outputs() + output);
        weight.filter(|_| output < self.outputs()).copied().unwrap_or_default()
    }

    /// The layer that has the effect of multiplying each input by its `scale` first.
    pub fn with_scaled_inputs(mut self, scale: &[f32]) -> Dense {
        let rows = self.weights.chunks_mut(self.bias.len()).zip(scale);
        rows.for_each(|(weights, scale)| weights.iter_mut().for_each(|weight| *weight *= scale));
        self
    }

    pub fn of(&self, inputs: &[f32]) -> Vec<f32> {
        let mut outputs = self.bias.clone();
        for (input, weights) in inputs.iter().zip(self.weights.chunks(self.outputs())) {
            outputs.iter_mut().zip(weights).for_each(|(output, weight)| *output += input * weight);
        }
        outputs.iter_mut().for_each(|output| *output = self.activation.of(*output));
        outputs
    }
}

/// The first layer: a convolution of the input planes, plus a linear function of the global inputs.
///
/// The planes hold bits, and a board has few distinct sets of them. So the filters of each set are summed once, and
/// that sum is added around every point that has the set, without any multiplication.
pub struct InputLayer {
    side: usize,
    /// For each plane, what a set bit adds to the points around it.
    patterns: Vec<Line>,
    globals: Dense,
}

impl InputLayer {
    /// `weights` are by row, column, plane and channel.
    pub fn new(side: usize, weights: &[f32], globals: Dense) -> InputLayer {
        let channels = globals.outputs();
        // Seen from the input, a filter is turned by half a circle.
        let pattern = |plane| {
            weights.chunks(PLANES * channels).rev().flat_map(move |tap| padded(&tap[plane * channels..][..channels]))
        };
        InputLayer { side, patterns: (0..PLANES).flat_map(pattern).collect(), globals }
    }

    pub fn apply<'b>(&self, pass: &Pass, batch: &[Features], buffer: &'b mut Buffer) -> &'b mut [Line] {
        let (size, lines) = (pass.size, lines_for(self.globals.outputs()));
        let trunk = buffer.take(batch.len() * size.points() * lines);
        let mut pattern = vec![Line::default(); self.patterns.len() / PLANES];
        for (features, board) in batch.iter().zip(trunk.chunks_mut(size.points() * lines)) {
            let bias = padded(&self.globals.of(features.globals()));
            board.chunks_mut(lines).for_each(|point| point.copy_from_slice(&bias));
            let bits = |point: &u16| features.points()[usize::from(*point)];
            let mut points: Vec<u16> = (0..size.points() as u16).collect();
            points.sort_by_key(bits);
            for centres in points.chunk_by(|a, b| bits(a) == bits(b)) {
                pattern.fill(Line::default());
                for plane in (0..PLANES).filter(|plane| bits(&centres[0]) >> plane & 1 == 1) {
                    let addend = floats(&self.patterns[plane * pattern.len()..]);
                    floats_mut(&mut pattern).iter_mut().zip(addend).for_each(|(sum, weight)| *sum += weight);
                }
                pass.kernel.run(Stamp { pattern: &pattern, side: self.side, centres, size, board });
            }
        }
        trunk
    }
}
