//! The right side of a product, and its multiplication in a kernel's precision.

use std::sync::OnceLock;

use super::Kernel;
use super::matmul::Product;
use super::memory::{Buffer, LINE, Line};
use super::precision::{NarrowPanels, NarrowRows, NarrowWeights, Precision, RowScale, Scales};

/// The rows that go through a chain of products together, so that what lies between stays in the cache.
const ROWS_AT_ONCE: usize = 96;

/// The rows to take at a time, so that `rows` fall into even parts that suit the cache.
pub fn even_rows(rows: usize) -> usize {
    rows.div_ceil(rows.div_ceil(ROWS_AT_ONCE))
}

/// Weights, packed for the matrix product.
pub struct Matrix {
    /// The lines of a row of inputs.
    pub(super) depth: usize,
    /// One panel for each line of outputs, with a line for each input channel.
    pub(super) panels: Vec<Line>,
    /// In bf16 and in bytes. Each is made when it is first needed.
    narrow: [OnceLock<NarrowWeights>; 2],
}

/// What a product does with the values that its output held before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Write {
    Replace,
    Add,
}

/// The left side of a product in lower precision.
#[derive(Default)]
pub struct NarrowInputs {
    words: Buffer,
    scales: Vec<RowScale>,
}

impl Matrix {
    pub(super) fn of_panels(depth: usize, panels: Vec<Line>) -> Matrix {
        Matrix { depth, panels, narrow: Default::default() }
    }

    /// Takes rows of `input_lines` to rows of `output_lines`. `weight` is asked by input and output channel.
    pub fn new(input_lines: usize, output_lines: usize, weight: impl Fn(usize, usize) -> f32) -> Matrix {
        let places = (0..output_lines).flat_map(|panel| (0..input_lines * LINE).map(move |input| (input, panel)));
        let line =
            |(input, panel): (usize, usize)| Line(std::array::from_fn(|lane| weight(input, panel * LINE + lane)));
        Matrix::of_panels(input_lines, places.map(line).collect())
    }

    pub fn input_lines(&self) -> usize {
        self.depth
    }

    pub fn output_lines(&self) -> usize {
        self.panels.len() / (self.depth * LINE)
    }

    /// Multiplies rows of inputs by this matrix. No row of the output depends on any other.
    pub fn multiply(
        &self,
        kernel: Kernel,
        rows: &[Line],
        output: &mut [Line],
        write: Write,
        inputs: &mut NarrowInputs,
    ) {
        let (depth, panels, precision, accumulate) = (self.depth, &self.panels, kernel.precision, write == Write::Add);
        if precision == Precision::F32 {
            return kernel.run(Product {
                left: rows,
                depth,
                right: panels,
                output,
                accumulate,
                upcoming: rows.as_ptr(),
            });
        }
        let weights = self.narrow[usize::from(precision == Precision::Int8)].get_or_init(|| {
            let mut output = NarrowWeights::default();
            kernel.run(NarrowPanels { panels, depth, precision, output: &mut output });
            output
        });
        let word_lines = depth.div_ceil(precision.per_word());
        let left = inputs.words.take(rows.len() / depth * word_lines);
        kernel.run(NarrowRows { rows, depth, precision, words: left, scales: &mut inputs.scales });
        let (right, upcoming) = (&weights.panels, left.as_ptr());
        let product = Product { left, depth: word_lines, right, output, accumulate, upcoming };
        kernel.multiply_narrow(product, Scales { rows: &inputs.scales, weights });
    }
}
