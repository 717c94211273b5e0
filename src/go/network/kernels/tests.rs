//! Every kernel against plain loops in double precision.

use super::*;
use crate::board::Size;
use crate::random::Random;

const ACTIVATIONS: [Activation; 3] = [Activation::Identity, Activation::Relu, Activation::Mish];

fn random_floats(random: &mut Random, count: usize) -> Vec<f32> {
    (0..count).map(|_| 2.0 * random.unit() as f32 - 1.0).collect()
}

fn random_lines(random: &mut Random, count: usize) -> Vec<Line> {
    random_floats(random, count * LINE).as_chunks().0.iter().copied().map(Line).collect()
}

/// Boards whose channels lie between a line before and a line after, with a shift for each board.
struct Input {
    size: Size,
    values: Vec<Line>,
    scale: Vec<Line>,
    shifts: Vec<Line>,
    activation: Activation,
}

impl Input {
    fn new(random: &mut Random, size: Size, boards: usize, lines: usize, activation: Activation) -> Input {
        let values = random_lines(random, boards * size.points() * (lines + 2));
        Input {
            size,
            values,
            scale: random_lines(random, lines),
            shifts: random_lines(random, boards * lines),
            activation,
        }
    }

    fn activated(&self) -> Activated<'_> {
        let Input { size, values, scale, shifts, activation } = self;
        Activated { size: *size, values, stride: scale.len() + 2, first: 1, scale, shifts, activation: *activation }
    }

    /// The activated channels of a point.
    fn plain(&self, board: usize, point: usize) -> Vec<f64> {
        let lines = self.scale.len();
        let values = floats(&self.values[(board * self.size.points() + point) * (lines + 2) + 1..]);
        let norms = floats(&self.scale).iter().zip(floats(&self.shifts[board * lines..]));
        let activate = |x: f64| match self.activation {
            Activation::Identity => x,
            Activation::Relu => x.max(0.0),
            Activation::Mish => x * (1.0 + x.exp()).ln().tanh(),
        };
        norms
            .zip(values)
            .map(|((&scale, &shift), &value)| activate(f64::from(value) * f64::from(scale) + f64::from(shift)))
            .collect()
    }
}

fn plain_convolution(input: &Input, board: usize, side: usize, inputs: usize, weights: &[f32]) -> Vec<Vec<f64>> {
    let (width, height, outputs) = (input.size.width(), input.size.height(), weights.len() / (side * side * inputs));
    let activated: Vec<_> = (0..width * height).map(|point| input.plain(board, point)).collect();
    let mut sums = vec![vec![0.0; outputs]; width * height];
    for (point, sums) in sums.iter_mut().enumerate() {
        for (tap, weights) in weights.chunks(inputs * outputs).enumerate() {
            let x = (point % width + tap % side).wrapping_sub(side / 2);
            let y = (point / width + tap / side).wrapping_sub(side / 2);
            if x < width && y < height {
                for (value, weights) in activated[y * width + x].iter().zip(weights.chunks(outputs)) {
                    sums.iter_mut().zip(weights).for_each(|(sum, &weight)| *sum += value * f64::from(weight));
                }
            }
        }
    }
    sums
}

#[track_caller]
fn assert_close(actual: &[f32], expected: &[f64], tolerance: f64, context: &str) {
    assert_eq!(actual.len(), expected.len(), "{context}");
    for (index, (&actual, expected)) in actual.iter().zip(expected).enumerate() {
        assert!((f64::from(actual) - expected).abs() <= tolerance, "{context}, value {index}: {actual} for {expected}");
    }
}

#[test]
fn convolutions_match_plain_loops() {
    println!("kernels: {:?}", Kernel::available().into_iter().map(Kernel::name).collect::<Vec<_>>());
    let (mut random, mut scratch, mut tile_sides) = (Random::new(1), Scratch::default(), [false; 8]);
    let sides = [(2, 2), (3, 2), (4, 4), (5, 5), (2, 19), (7, 6), (8, 8), (9, 9), (11, 12), (13, 13), (19, 19)];
    for (case, (side, (width, height))) in
        [1, 3].into_iter().flat_map(|side| sides.map(|size| (side, size))).enumerate()
    {
        let (size, boards) = (Size::new(width, height).unwrap(), 1 + case % 3);
        // These widths end in every kind of partial block.
        let (inputs, outputs) = ([5, 16, 40][case % 3], [1, 32, 48, 64, 70, 112, 17][case % 7]);
        let input = Input::new(&mut random, size, boards, lines_for(inputs), ACTIVATIONS[case / 2 % 3]);
        let weights = random_floats(&mut random, side * side * inputs * outputs);
        let (filter, write) = (Filter::new(side, inputs, &[&weights]), [Write::Replace, Write::Add][case % 2]);
        let before = random_lines(&mut random, boards * size.points() * filter.output_lines());
        let sums = (0..boards).flat_map(|board| plain_convolution(&input, board, side, inputs, &weights));
        let padded =
            sums.flat_map(|sums| sums.into_iter().chain(std::iter::repeat(0.0)).take(filter.output_lines() * LINE));
        let kept = floats(&before).iter().map(|&old| if write == Write::Add { f64::from(old) } else { 0.0 });
        let expected: Vec<f64> = padded.zip(kept).map(|(sum, kept)| sum + kept).collect();
        for kernel in Kernel::available() {
            let mut output = before.clone();
            let (input, scratch) = (input.activated(), &mut scratch);
            kernel.convolve(Convolution { input, filter: &filter, output: &mut output, write, scratch });
            assert_close(floats(&output), &expected, 2e-4, &format!("{}, {side}x{side} on {size}", kernel.name()));
        }
        tile_sides[convolution::tile_side(size)] = true;
    }
    assert_eq!(tile_sides[5..], [true; 3]);
}

#[test]
fn pooling_matches_plain_loops() {
    let (mut random, size) = (Random::new(2), Size::new(7, 5).unwrap());
    for (kernel, activation) in Kernel::available().into_iter().flat_map(|kernel| ACTIVATIONS.map(|it| (kernel, it))) {
        let mut input = Input::new(&mut random, size, 2, 3, activation);
        // Large values reach both bounds of the exponential.
        input.scale[2].0.iter_mut().for_each(|scale| *scale *= 120.0);
        let (mut sums, mut maxima) = ([Line::default(); 3], [Line::default(); 3]);
        kernel.pool(Pool { input: input.activated(), board: 1, sums: &mut sums, maxima: &mut maxima });
        let points: Vec<_> = (0..size.points()).map(|point| input.plain(1, point)).collect();
        let pooled = |start: f64, join: fn(f64, f64) -> f64| -> Vec<f64> {
            (0..3 * LINE).map(|channel| points.iter().map(|point| point[channel]).fold(start, join)).collect()
        };
        let context = format!("{}, {activation:?}", kernel.name());
        assert_close(floats(&sums), &pooled(0.0, |a, b| a + b), 1e-3, &context);
        assert_close(floats(&maxima), &pooled(-1.0, f64::max), 2e-5, &context);
    }
}

#[test]
fn stamps_stop_at_the_edges() {
    let (mut random, size, centres) = (Random::new(3), Size::new(6, 3).unwrap(), [0, 5, 8, 17]);
    let pattern = random_lines(&mut random, 5 * 5 * 2);
    let mut expected = vec![0.0; size.points() * 2 * LINE];
    for (index, sum) in expected.iter_mut().enumerate() {
        let (point, channel) = (index / (2 * LINE), index % (2 * LINE));
        for centre in centres.map(usize::from) {
            let (x, y) = ((point % 6 + 2).wrapping_sub(centre % 6), (point / 6 + 2).wrapping_sub(centre / 6));
            *sum += if x < 5 && y < 5 { f64::from(floats(&pattern)[(y * 5 + x) * 2 * LINE + channel]) } else { 0.0 };
        }
    }
    for kernel in Kernel::available() {
        let mut board = vec![Line::default(); size.points() * 2];
        kernel.stamp(Stamp { pattern: &pattern, side: 5, centres: &centres, size, board: &mut board });
        assert_close(floats(&board), &expected, 1e-6, kernel.name());
    }
}

#[test]
#[should_panic(expected = "must fit the address space")]
fn a_buffer_whose_bytes_would_wrap_around_is_refused() {
    super::memory::Buffer::zeros(usize::MAX / size_of::<Line>() + (1 << 16));
}
