//! Every kernel against plain loops in double precision.

use super::*;
use crate::board::Size;
use crate::random::Random;

const ACTIVATIONS: [Activation; 4] = [Activation::Identity, Activation::Relu, Activation::Mish, Activation::Silu];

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
            Activation::Silu => x / (1.0 + (-x).exp()),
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
        let input = Input::new(&mut random, size, boards, lines_for(inputs), ACTIVATIONS[case / 2 % 4]);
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
            Convolution { input, filter: &filter, output: &mut output, write, scratch }.apply(kernel);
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
        kernel.run(Pool { input: input.activated(), board: 1, sums: &mut sums, maxima: &mut maxima });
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
        kernel.run(Stamp { pattern: &pattern, side: 5, centres: &centres, size, board: &mut board });
        assert_close(floats(&board), &expected, 1e-6, kernel.name());
    }
}

/// Each kernel in each precision that it has, with the error that is allowed in a product of numbers up to 1.
fn kernels_and_errors() -> Vec<(Kernel, f64)> {
    let mut all = Vec::new();
    for (precision, error) in [(Precision::F32, 1e-6), (Precision::Bf16, 4e-3), (Precision::Int8, 1.2e-2)] {
        let before = all.len();
        all.extend(Kernel::available().into_iter().filter_map(|it| Some((it.with_precision(precision)?, error))));
        if all.len() == before {
            super::super::tests::needs::say_skipped(&format!("this CPU has no instructions for {}", precision.word()));
        }
    }
    all
}

fn dot(a: impl IntoIterator<Item = f64>, b: impl IntoIterator<Item = f64>) -> f64 {
    a.into_iter().zip(b).map(|(a, b)| a * b).sum()
}

fn doubles(lines: &[Line]) -> Vec<f64> {
    floats(lines).iter().copied().map(f64::from).collect()
}

#[test]
fn products_match_plain_loops_in_every_precision() {
    let (mut random, mut narrow, kernels) = (Random::new(4), Default::default(), kernels_and_errors());
    // These shapes end in every kind of partial block and partial word.
    for case in 0..42 {
        let (rows, depth, width, write) =
            (1 + case % 14, 1 + case % 5, 1 + case % 9, [Write::Replace, Write::Add][case / 21]);
        let weights = random_floats(&mut random, depth * LINE * width * LINE);
        let matrix = Matrix::new(depth, width, |input, output| weights[output * depth * LINE + input]);
        let (mut left, before) = (random_lines(&mut random, rows * depth), random_lines(&mut random, rows * width));
        left[..depth].fill(Line([[0.0, 0.5, -0.5][case % 3]; LINE]));
        let columns = || weights.chunks(depth * LINE).map(|column| column.iter().copied().map(f64::from));
        let sums = left.chunks(depth).flat_map(|row| columns().map(|column| dot(doubles(row), column)));
        let expected: Vec<_> =
            sums.zip(doubles(&before)).map(|(sum, old)| sum + old * f64::from(write == Write::Add)).collect();
        for &(kernel, error) in &kernels {
            let mut output = before.clone();
            matrix.multiply(kernel, &left, &mut output, write, &mut narrow);
            let tolerance = error * ((depth * LINE) as f64).sqrt();
            assert_close(floats(&output), &expected, tolerance, &format!("{kernel:?}, case {case}"));
        }
    }
}

#[test]
fn attention_matches_plain_loops() {
    let (mut random, mut scratch, kernels) = (Random::new(5), Scratch::default(), kernels_and_errors());
    for (width, height, queries, keys, half_lines, value_lines) in
        [(2, 2, 1, 1, 1, 1), (7, 9, 4, 2, 2, 3), (19, 6, 2, 2, 1, 2)]
    {
        let (size, heads) = (Size::new(width, height).unwrap(), Heads { queries, keys, half_lines, value_lines });
        let (half, projections) = (half_lines * LINE, random_lines(&mut random, size.points() * heads.lines()));
        let angles = random_floats(&mut random, keys * half * 2);
        let angles: Vec<&[[f32; 2]]> = angles.as_chunks().0.chunks(half).collect();
        let rows: Vec<_> = projections.chunks(heads.lines()).map(doubles).collect();
        let turned = |point: usize, head: usize, key_head: usize| -> Vec<f64> {
            let (values, steps) = (&rows[point][head * 2 * half..], [point % width, point / width].map(|it| it as f64));
            let turn = |pair: usize| {
                let (sin, cos) = dot(angles[key_head][pair].map(f64::from), steps).sin_cos();
                [values[pair] * cos - values[half + pair] * sin, values[pair] * sin + values[half + pair] * cos]
            };
            (0..half).flat_map(turn).collect()
        };
        let mut expected = Vec::new();
        for (point, head) in (0..size.points()).flat_map(|point| (0..queries).map(move |head| (point, head))) {
            let key_head = head / (queries / keys);
            let weight = |other| dot(turned(point, head, key_head), turned(other, queries + key_head, key_head)).exp();
            let weights: Vec<_> = (0..size.points()).map(weight).collect();
            let first = (heads.first_value_line() + key_head * value_lines) * LINE;
            let mixed = |channel: usize| dot(weights.clone(), rows.iter().map(|row| row[first + channel]));
            expected.extend((0..value_lines * LINE).map(|channel| mixed(channel) / weights.iter().sum::<f64>()));
        }
        let rotations: Vec<_> = angles.iter().map(|angles| Rotations::new(angles)).collect();
        for &(kernel, error) in &kernels {
            let mut output = random_lines(&mut random, expected.len() / LINE);
            let (rotations, projections, scratch) = (&rotations, &projections, &mut scratch);
            Attention { size, heads, rotations, projections, output: &mut output, scratch }.apply(kernel);
            assert_close(floats(&output), &expected, 5.0 * error, &format!("{kernel:?} on {size}"));
        }
    }
}

#[test]
fn norms_and_gates_match_plain_loops() {
    let rows = random_lines(&mut Random::new(6), 12);
    let normalise = |row: Vec<f64>| {
        let root = (dot(row.clone(), row.clone()) / 40.0 + 0.25).sqrt();
        row.into_iter().map(move |value| value / root)
    };
    let normalised: Vec<_> = rows.chunks(3).map(doubles).flat_map(normalise).collect();
    let gate = |pair: Vec<f64>| (0..LINE).map(move |at| pair[at] / (1.0 + (-pair[at]).exp()) * pair[LINE + at]);
    let gated: Vec<_> = rows.chunks(2).map(doubles).flat_map(gate).collect();
    for kernel in Kernel::available() {
        let mut output = rows.clone();
        kernel.run(RmsNormalise { rows: &rows, row_lines: 3, count: 40, epsilon: 0.25, output: &mut output });
        assert_close(floats(&output), &normalised, 1e-6, kernel.name());
        kernel.run(Gate { pairs: &rows, output: &mut output[..6] });
        assert_close(floats(&output[..6]), &gated, 1e-6, kernel.name());
    }
}

#[test]
#[should_panic(expected = "must fit the address space")]
fn a_buffer_whose_bytes_would_wrap_around_is_refused() {
    super::memory::Buffer::zeros(usize::MAX / size_of::<Line>() + (1 << 16));
}
