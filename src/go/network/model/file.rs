//! KataGo's model format, versions 8 to 16.
//!
//! A file lists its layers in the order of use. Each has a name, its sizes and its weights. Every size is checked
//! against the layer before as it is read, so a network that loads can be run.

use std::io::BufRead;
use std::ops::RangeInclusive;

use super::tokens::Tokens;
use super::{MAX_NESTING, Network, OutputScales, PolicyHead, ValueHead};
use crate::error::Result;
use crate::go::network::features::{GLOBALS, PLANES};
use crate::go::network::kernels::{Activation, Filter};
use crate::go::network::layers::{Block, Dense, InputLayer, Middle, Norm};

const VERSIONS: RangeInclusive<usize> = 8..=16;
const ANY_CHANNELS: RangeInclusive<usize> = 1..=2048;
const ANY_NUMBER: RangeInclusive<usize> = 0..=usize::MAX;
/// Nested blocks count too.
const MAX_BLOCKS: usize = 1000;
const MAX_INPUT_FILTER_SIDE: usize = 9;
const BYTE_ORDER_MARK: char = '\u{feff}';
/// Pooling gives this many numbers for each channel.
const POOLED: usize = 3;

/// Before version 13, files do not state their scales.
const OLD_SCALES: OutputScales = OutputScales {
    score_mean: 20.0,
    score_stdev: 20.0,
    lead: 20.0,
    variance_time: 40.0,
    value_error: 0.25,
    score_error: 30.0,
};

pub fn parse(source: &mut dyn BufRead) -> Result<Network> {
    let mut tokens = Tokens::new(source);
    let name = String::from_utf8_lossy(tokens.word("the name of a KataGo model")?).replace(BYTE_ORDER_MARK, "");
    let version = tokens.integer("the version of a KataGo model", ANY_NUMBER)?;
    if !VERSIONS.contains(&version) {
        let (oldest, newest) = VERSIONS.into_inner();
        return Err(tokens.error(format_args!("model version {version} is not supported, only {oldest} to {newest}")));
    }
    Parser { tokens, version, blocks: 0 }.network(name)
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    version: usize,
    blocks: usize,
}

/// A convolution as the file has it.
struct Weights {
    side: usize,
    inputs: usize,
    outputs: usize,
    values: Vec<f32>,
}

fn exactly(number: usize) -> RangeInclusive<usize> {
    number..=number
}

impl Parser<'_> {
    fn network(mut self, name: String) -> Result<Network> {
        self.tokens.integer("the number of input planes", exactly(PLANES))?;
        self.tokens.integer("the number of global inputs", exactly(GLOBALS))?;
        let scales = if self.version >= 13 { self.scales()? } else { OLD_SCALES };
        if self.version >= 15 {
            if self.tokens.integer("the version of the metadata encoder", ANY_NUMBER)? != 0 {
                return Err(self.tokens.error("networks that need human-style inputs are not supported"));
            }
            self.reserved(7)?;
        }

        self.tokens.layer()?;
        let block_count = self.tokens.integer("the number of blocks", 1..=MAX_BLOCKS)?;
        let channels = self.tokens.integer("the trunk's channels", ANY_CHANNELS)?;
        // The blocks state these widths again for themselves.
        for _ in 0..4 {
            self.tokens.integer("a number of channels", ANY_NUMBER)?;
        }
        if self.version >= 15 {
            if self.tokens.integer("the kind of normalisation", ANY_NUMBER)? != 0 {
                return Err(self
                    .tokens
                    .error("transformers and other networks with RMS normalisation are not supported"));
            }
            self.reserved(5)?;
        }
        let first = self.weights(1..=MAX_INPUT_FILTER_SIDE, PLANES, exactly(channels))?;
        let input = InputLayer::new(first.side, &first.values, self.linear(GLOBALS, exactly(channels))?);
        let blocks = self.blocks(block_count, channels, 1)?;
        let trunk_norm = self.norm(channels)?;

        let (policy, [policy_weights, pooled_weights]) = self.policy_head(channels)?;
        let (value, value_weights) = self.value_head(channels, policy_weights.side)?;
        let heads = filter(&[policy_weights, pooled_weights, value_weights]);
        self.tokens.finish()?;
        Ok(Network { name, version: self.version, scales, input, blocks, trunk_norm, heads, policy, value })
    }

    fn scales(&mut self) -> Result<OutputScales> {
        let mut scale = || self.tokens.positive("the scale of an output");
        // The first is for an output that only training uses.
        scale()?;
        Ok(OutputScales {
            score_mean: scale()?,
            score_stdev: scale()?,
            lead: scale()?,
            variance_time: scale()?,
            value_error: scale()?,
            score_error: scale()?,
        })
    }

    /// Later releases of KataGo use these fields for options that change the inputs or the layers.
    fn reserved(&mut self, fields: usize) -> Result<()> {
        for _ in 0..fields {
            if self.tokens.integer("a reserved field", ANY_NUMBER)? != 0 {
                return Err(self
                    .tokens
                    .error("the network uses an option newer than KataGo 1.16, which is not supported"));
            }
        }
        Ok(())
    }

    fn blocks(&mut self, count: usize, channels: usize, level: usize) -> Result<Vec<Block>> {
        self.blocks += count;
        if self.blocks > MAX_BLOCKS || level > MAX_NESTING {
            let limits = format_args!("over {MAX_BLOCKS} blocks, or {MAX_NESTING} levels of them, are not supported");
            return Err(self.tokens.error(limits));
        }
        (0..count).map(|_| self.block(channels, level)).collect()
    }

    fn block(&mut self, channels: usize, level: usize) -> Result<Block> {
        let (pools, nests) = match self.tokens.word("a block")? {
            b"ordinary_block" => (false, false),
            b"gpool_block" => (true, false),
            b"nested_bottleneck_block" => (false, true),
            kind if kind.starts_with(b"transformer") => {
                return Err(self.tokens.error("transformers are not supported"));
            }
            _ => return Err(self.tokens.unexpected("an ordinary, global-pooling or nested-bottleneck block")),
        };
        self.tokens.layer()?;
        let nested = if nests { self.tokens.integer("the number of nested blocks", 1..=MAX_BLOCKS)? } else { 0 };
        let first_norm = self.norm(channels)?;
        let weights = self.weights(1..=3, channels, ANY_CHANNELS)?;
        let width = weights.outputs;
        let (first, middle) = if pools {
            let pooled = self.weights(exactly(weights.side), channels, ANY_CHANNELS)?;
            let (norm, to_bias) = self.pooled_bias(pooled.outputs, width)?;
            (filter(&[weights, pooled]), Middle::GlobalPooling { norm, to_bias })
        } else if nests {
            (filter(&[weights]), Middle::Blocks(self.blocks(nested, width, level + 1)?))
        } else {
            (filter(&[weights]), Middle::Nothing)
        };
        let (second_norm, second) = (self.norm(width)?, self.filter(width, channels)?);
        Ok(Block { first_norm, first, middle, second_norm, second })
    }

    fn pooled_bias(&mut self, pooled: usize, biased: usize) -> Result<(Norm, Dense)> {
        Ok((self.norm(pooled)?, self.linear(POOLED * pooled, exactly(biased))?))
    }

    /// The head, and apart from it the convolutions that read the trunk.
    fn policy_head(&mut self, channels: usize) -> Result<(PolicyHead, [Weights; 2])> {
        let outputs = match self.version {
            ..12 => 1,
            12..16 => 2,
            16.. => 4,
        };
        self.tokens.layer()?;
        let plain = self.weights(1..=3, channels, ANY_CHANNELS)?;
        let pooled = self.weights(exactly(plain.side), channels, ANY_CHANNELS)?;
        let (pooled_norm, to_bias) = self.pooled_bias(pooled.outputs, plain.outputs)?;
        let (norm, to_points) = (self.norm(plain.outputs)?, self.filter(plain.outputs, outputs)?);
        let to_pass = if self.version >= 15 {
            let hidden = self.hidden(POOLED * pooled.outputs)?;
            let last = self.linear(hidden.outputs(), exactly(outputs))?;
            vec![hidden, last]
        } else {
            vec![self.linear(POOLED * pooled.outputs, exactly(outputs))?]
        };
        Ok((PolicyHead { pooled_norm, to_bias, norm, to_points, to_pass }, [plain, pooled]))
    }

    /// The head, and apart from it the convolution that reads the trunk.
    fn value_head(&mut self, channels: usize, side: usize) -> Result<(ValueHead, Weights)> {
        self.tokens.layer()?;
        let first = self.weights(exactly(side), channels, ANY_CHANNELS)?;
        let (norm, hidden) = (self.norm(first.outputs)?, self.hidden(POOLED * first.outputs)?);
        let to_outcome = self.affine(hidden.outputs(), exactly(3))?;
        let to_score = self.affine(hidden.outputs(), exactly(if self.version >= 9 { 6 } else { 4 }))?;
        let to_ownership = self.filter(first.outputs, 1)?;
        Ok((ValueHead { norm, hidden, to_outcome, to_score, to_ownership }, first))
    }

    fn weights(
        &mut self,
        sides: RangeInclusive<usize>,
        inputs: usize,
        outputs: RangeInclusive<usize>,
    ) -> Result<Weights> {
        self.tokens.layer()?;
        let side = self.tokens.integer("the filter's height", sides)?;
        if side % 2 == 0 {
            return Err(self.tokens.unexpected("an odd height"));
        }
        self.tokens.integer("the filter's width", exactly(side))?;
        let outputs = self.channels(inputs, outputs)?;
        for _ in 0..2 {
            self.tokens.integer("the dilation", exactly(1))?;
        }
        Ok(Weights { side, inputs, outputs, values: self.tokens.weights(side * side * inputs * outputs)? })
    }

    /// Reads the numbers of input and output channels, and returns the second.
    fn channels(&mut self, inputs: usize, outputs: RangeInclusive<usize>) -> Result<usize> {
        self.tokens.integer("the input channels", exactly(inputs))?;
        self.tokens.integer("the output channels", outputs)
    }

    fn filter(&mut self, inputs: usize, outputs: usize) -> Result<Filter> {
        Ok(filter(&[self.weights(1..=3, inputs, exactly(outputs))?]))
    }

    /// Batch normalisation and its activation.
    fn norm(&mut self, channels: usize) -> Result<Norm> {
        self.tokens.layer()?;
        self.tokens.integer("the channels", exactly(channels))?;
        let epsilon = self.tokens.positive("epsilon")?;
        let has_scale = self.tokens.integer("the flag for a scale", 0..=1)? == 1;
        let has_bias = self.tokens.integer("the flag for a bias", 0..=1)? == 1;
        let (mean, variance) = (self.tokens.weights(channels)?, self.tokens.weights(channels)?);
        let mut scale = if has_scale { self.tokens.weights(channels)? } else { vec![1.0; channels] };
        let mut shift = if has_bias { self.tokens.weights(channels)? } else { vec![0.0; channels] };
        for channel in 0..channels {
            scale[channel] /= (variance[channel] + epsilon).sqrt();
            shift[channel] -= scale[channel] * mean[channel];
        }
        if !scale.iter().chain(&shift).all(|number| number.is_finite()) {
            return Err(self.tokens.error("a variance is negative, or too small for its scale"));
        }
        Ok(Norm::new(&scale, &shift, self.activation()?))
    }

    fn activation(&mut self) -> Result<Activation> {
        self.tokens.layer()?;
        if self.version < 11 {
            return Ok(Activation::Relu);
        }
        match self.tokens.word("an activation")? {
            b"ACTIVATION_IDENTITY" => Ok(Activation::Identity),
            b"ACTIVATION_RELU" => Ok(Activation::Relu),
            b"ACTIVATION_MISH" => Ok(Activation::Mish),
            _ => Err(self.tokens.unexpected("the activation ReLU, Mish or identity")),
        }
    }

    /// A matrix.
    fn linear(&mut self, inputs: usize, outputs: RangeInclusive<usize>) -> Result<Dense> {
        self.tokens.layer()?;
        let outputs = self.channels(inputs, outputs)?;
        let weights = self.tokens.weights(inputs * outputs)?;
        Ok(Dense { weights, bias: vec![0.0; outputs], activation: Activation::Identity })
    }

    /// A matrix and a bias.
    fn affine(&mut self, inputs: usize, outputs: RangeInclusive<usize>) -> Result<Dense> {
        let linear = self.linear(inputs, outputs)?;
        self.tokens.layer()?;
        self.tokens.integer("the channels", exactly(linear.outputs()))?;
        Ok(Dense { bias: self.tokens.weights(linear.outputs())?, ..linear })
    }

    /// A matrix, a bias and an activation.
    fn hidden(&mut self, inputs: usize) -> Result<Dense> {
        let affine = self.affine(inputs, ANY_CHANNELS)?;
        Ok(Dense { activation: self.activation()?, ..affine })
    }
}

/// One filter for convolutions of the same side and inputs.
fn filter(parts: &[Weights]) -> Filter {
    let values: Vec<&[f32]> = parts.iter().map(|part| part.values.as_slice()).collect();
    Filter::new(parts[0].side, parts[0].inputs, &values)
}
