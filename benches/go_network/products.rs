//! Our matrix product against `rten-gemm`, on one core, with the shapes and the amount of weights of real networks.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_tensor::NdTensorView;
use stonecount::unstable::network::{Buffer, Kernel, LINE, floats, floats_mut};

use crate::rate;

/// The tiles in a batch, the channels, and the matrices of weights that are used in turn.
const SHAPES: [(&str, usize, usize, usize); 5] = [
    ("b6c96, 9x9, batch 1", 9, 96, 12 * 25),
    ("b6c96, 19x19, batch 1", 16, 96, 12 * 49),
    ("b6c96, 19x19, batch 2", 32, 96, 12 * 49),
    ("b10c128, 19x19, batch 2", 32, 128, 20 * 49),
    ("b28c512nbt, 19x19, batch 4", 64, 256, 20 * 49),
];

/// Small whole numbers, whose sums are exact in any order.
fn value(index: usize) -> f32 {
    (index * 7 % 11) as f32 - 5.0
}

pub fn compare() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    println!("\n| products of | rten-gemm, GFLOPS | stonecount | ratio |\n|---|---|---|---|");
    for (name, rows, channels, matrices) in SHAPES {
        let [theirs, ours] = pool.install(|| rates(rows, channels, matrices)).map(|rate| rate / 1e9);
        println!("| {name} | {theirs:.0} | {ours:.0} | {:.2} |", ours / theirs);
    }
}

fn rates(rows: usize, channels: usize, matrices: usize) -> [f64; 2] {
    let (lines, operations) = (channels / LINE, 2 * rows * channels * channels * matrices);
    let (mut left, mut output) = (Buffer::zeros(rows * lines), Buffer::zeros(rows * lines));
    floats_mut(&mut left).iter_mut().enumerate().for_each(|(index, input)| *input = value(index));
    let weights: Vec<f32> = (0..channels * channels).map(value).collect();
    let mut panels = Buffer::zeros(matrices * channels * lines);
    for (index, line) in panels.iter_mut().enumerate() {
        line.0.copy_from_slice(&weights[index % channels * channels + index / channels % lines * LINE..][..LINE]);
    }

    let (library, mut expected) = (GemmExecutor::<f32>::new(), vec![0.0; rows * channels]);
    let pack = |_| library.prepack_b(NdTensorView::from_data([channels, channels], weights.as_slice()));
    let packed: Vec<_> = (0..matrices).map(pack).collect();
    let inputs = GemmInputA::Unpacked(NdTensorView::from_data([rows, channels], floats(&left)));
    let theirs = rate(1.0, || {
        for matrix in &packed {
            library.gemm(&mut expected, inputs, GemmInputB::Packed(matrix), GemmOptions::default()).unwrap();
        }
        operations
    });
    let kernel = Kernel::fastest();
    let ours = rate(1.0, || {
        panels.chunks(channels * lines).for_each(|matrix| kernel.multiply(&left, lines, matrix, &mut output));
        operations
    });
    assert_eq!(floats(&output), expected);
    [theirs, ours]
}
