//! A transformer's gated feed-forward block, which takes each point by itself.

use super::Block;
use crate::error::Result;
use crate::go::network::kernels::{Buffer, Gate, LINE, Line, Matrix, Write, even_rows, lines_for};
use crate::go::network::layers::{Pass, RmsNorm};
use crate::go::network::model::parser::{ANY_CHANNELS, Parser, exactly};

struct FeedForward {
    norm: RmsNorm,
    /// Each line of hidden values is followed by the line of their gates.
    up: Matrix,
    down: Matrix,
}

pub fn read(parser: &mut Parser, channels: usize) -> Result<Box<dyn Block>> {
    parser.tokens.integer("the channels", exactly(channels))?;
    let hidden = parser.tokens.integer("the hidden channels", ANY_CHANNELS)?;
    if !parser.flag("the flag for a gate")? {
        return Err(parser.tokens.error("feed-forward blocks without a gate are not supported"));
    }
    let (norm, scale) = parser.point_norm(channels)?;
    let mut read_half = || parser.linear(channels, exactly(hidden)).map(|half| half.with_scaled_inputs(&scale));
    let (halves, down) = ([read_half()?, read_half()?], parser.linear(hidden, exactly(channels))?);
    let up = Matrix::new(lines_for(channels), 2 * lines_for(hidden), |input, output| {
        halves[output / LINE % 2].weight(input, output / (2 * LINE) * LINE + output % LINE)
    });
    let down = Matrix::new(lines_for(hidden), lines_for(channels), |input, output| down.weight(input, output));
    Ok(Box::new(FeedForward { norm, up, down }))
}

impl Block for FeedForward {
    fn apply(&self, pass: &mut Pass, trunk: &mut [Line], buffers: &mut [Buffer]) {
        let [normalised, pairs, hidden, ..] = buffers else { unreachable!("`BUFFERS` leaves three") };
        let lines = self.up.input_lines();
        for points in trunk.chunks_mut(even_rows(trunk.len() / lines) * lines) {
            let pairs = pairs.take(points.len() / lines * self.up.output_lines());
            pass.multiply(self.norm.apply(pass, points, normalised), &self.up, pairs, Write::Replace);
            let hidden = hidden.take(pairs.len() / 2);
            pass.kernel.run(Gate { pairs, output: hidden });
            pass.multiply(hidden, &self.down, points, Write::Add);
        }
    }
}
