//! The blocks of two convolutions, which differ in what happens between those.

use super::{Block, MAX_BLOCKS};
use crate::error::Result;
use crate::go::network::kernels::{Activated, Buffer, Filter, Line};
use crate::go::network::layers::{Dense, Norm, Pass, Pooling};
use crate::go::network::model::parser::{ANY_CHANNELS, Parser, Weights, exactly, filter};

struct Convolutional {
    first_norm: Norm,
    first: Filter,
    middle: Middle,
    second_norm: Norm,
    second: Filter,
}

enum Middle {
    /// The last outputs of the first convolution are pooled into a bias for the others.
    GlobalPooling { norm: Norm, to_bias: Dense },
    /// These take the first convolution's output as their trunk. An ordinary block has none.
    Blocks(Vec<Box<dyn Block>>),
}

pub fn read_ordinary(parser: &mut Parser, channels: usize) -> Result<Box<dyn Block>> {
    read_around(parser, channels, |_, first| Ok((filter(&[first]), Middle::Blocks(Vec::new()))))
}

pub fn read_pooling(parser: &mut Parser, channels: usize) -> Result<Box<dyn Block>> {
    read_around(parser, channels, |parser, first| {
        let pooled = parser.weights(exactly(first.side), channels, ANY_CHANNELS)?;
        let (norm, to_bias) = parser.pooled_bias(pooled.outputs, first.outputs)?;
        Ok((filter(&[first, pooled]), Middle::GlobalPooling { norm, to_bias }))
    })
}

pub fn read_nested(parser: &mut Parser, channels: usize) -> Result<Box<dyn Block>> {
    let count = parser.tokens.integer("the number of nested blocks", 1..=MAX_BLOCKS)?;
    read_around(parser, channels, |parser, first| {
        let blocks = super::read(parser, count, first.outputs)?;
        Ok((filter(&[first]), Middle::Blocks(blocks)))
    })
}

/// `read_middle` gets the first convolution, and may join another to it.
fn read_around(
    parser: &mut Parser,
    channels: usize,
    read_middle: impl FnOnce(&mut Parser, Weights) -> Result<(Filter, Middle)>,
) -> Result<Box<dyn Block>> {
    let (first_norm, weights) = (parser.norm(channels)?, parser.weights(1..=3, channels, ANY_CHANNELS)?);
    let width = weights.outputs;
    let (first, middle) = read_middle(parser, weights)?;
    let (second_norm, second) = (parser.norm(width)?, parser.filter(width, channels)?);
    Ok(Box::new(Convolutional { first_norm, first, middle, second_norm, second }))
}

impl Block for Convolutional {
    fn apply(&self, pass: &mut Pass, trunk: &mut [Line], buffers: &mut [Buffer]) {
        let (buffer, deeper) = buffers.split_at_mut(1);
        let middle = pass.convolve(pass.activated(&self.first_norm, trunk, 0), &self.first, &mut buffer[0]);
        let mut biased_shifts = None;
        match &self.middle {
            Middle::GlobalPooling { norm, to_bias } => {
                let input = pass.activated(norm, middle, self.second_norm.lines());
                let pooled = pass.pool(input, norm.channels, Pooling::WithMaximum);
                biased_shifts = Some(self.second_norm.shifts_with_bias(to_bias, &pooled));
            }
            Middle::Blocks(blocks) => blocks.iter().for_each(|block| block.apply(pass, middle, deeper)),
        }
        let input = pass.activated(&self.second_norm, middle, 0);
        let shifts = biased_shifts.as_deref().unwrap_or(input.shifts);
        pass.convolve_onto(Activated { shifts, ..input }, &self.second, trunk);
    }
}
