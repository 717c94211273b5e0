//! Reads the single layers of a model file.

use std::ops::RangeInclusive;

use super::tokens::Tokens;
use crate::error::Result;
use crate::go::network::kernels::{Activation, Filter};
use crate::go::network::layers::{Dense, Norm, RmsNorm};

pub const ANY_CHANNELS: RangeInclusive<usize> = 1..=2048;
/// Pooling gives this many numbers for each channel.
pub const POOLED: usize = 3;

pub struct Parser<'a> {
    pub tokens: Tokens<'a>,
    pub version: usize,
    /// The blocks announced so far.
    pub blocks: usize,
    /// The lists of blocks that are being read, one inside the other.
    pub nesting: usize,
    pub is_transformer: bool,
}

/// A convolution as the file has it.
pub struct Weights {
    pub side: usize,
    inputs: usize,
    pub outputs: usize,
    pub values: Vec<f32>,
}

pub fn exactly(number: usize) -> RangeInclusive<usize> {
    number..=number
}

impl Parser<'_> {
    pub fn flag(&mut self, what: &str) -> Result<bool> {
        Ok(self.tokens.integer(what, 0..=1)? == 1)
    }

    /// The start of any normalisation. It returns epsilon.
    pub fn norm_header(&mut self, channels: usize) -> Result<f32> {
        self.tokens.layer()?;
        self.tokens.integer("the channels", exactly(channels))?;
        self.tokens.positive("epsilon")
    }

    /// The normalisation that starts a transformer's block, and the scale of each channel.
    pub fn point_norm(&mut self, channels: usize) -> Result<(RmsNorm, Vec<f32>)> {
        let norm = RmsNorm { channels, epsilon: self.norm_header(channels)?, spans_board: false };
        Ok((norm, self.tokens.weights(channels)?))
    }

    pub fn pooled_bias(&mut self, pooled: usize, biased: usize) -> Result<(Norm, Dense)> {
        Ok((self.norm(pooled)?, self.linear(POOLED * pooled, exactly(biased))?))
    }

    pub fn weights(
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

    pub fn filter(&mut self, inputs: usize, outputs: usize) -> Result<Filter> {
        Ok(filter(&[self.weights(1..=3, inputs, exactly(outputs))?]))
    }

    /// Batch normalisation and its activation.
    pub fn norm(&mut self, channels: usize) -> Result<Norm> {
        let epsilon = self.norm_header(channels)?;
        let (has_scale, has_bias) = (self.flag("the flag for a scale")?, self.flag("the flag for a bias")?);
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

    pub fn activation(&mut self) -> Result<Activation> {
        self.tokens.layer()?;
        if self.version < 11 {
            return Ok(Activation::Relu);
        }
        match self.tokens.word("an activation")? {
            b"ACTIVATION_IDENTITY" => Ok(Activation::Identity),
            b"ACTIVATION_RELU" => Ok(Activation::Relu),
            b"ACTIVATION_MISH" => Ok(Activation::Mish),
            b"ACTIVATION_SILU" => Ok(Activation::Silu),
            _ => Err(self.tokens.unexpected("the activation ReLU, Mish, SiLU or identity")),
        }
    }

    /// A matrix.
    pub fn linear(&mut self, inputs: usize, outputs: RangeInclusive<usize>) -> Result<Dense> {
        self.tokens.layer()?;
        let outputs = self.channels(inputs, outputs)?;
        let weights = self.tokens.weights(inputs * outputs)?;
        Ok(Dense { weights, bias: vec![0.0; outputs], activation: Activation::Identity })
    }

    /// A matrix and a bias.
    pub fn affine(&mut self, inputs: usize, outputs: RangeInclusive<usize>) -> Result<Dense> {
        let linear = self.linear(inputs, outputs)?;
        self.tokens.layer()?;
        self.tokens.integer("the channels", exactly(linear.outputs()))?;
        Ok(Dense { bias: self.tokens.weights(linear.outputs())?, ..linear })
    }

    /// A matrix, a bias and an activation.
    pub fn hidden(&mut self, inputs: usize) -> Result<Dense> {
        let affine = self.affine(inputs, ANY_CHANNELS)?;
        Ok(Dense { activation: self.activation()?, ..affine })
    }
}

/// One filter for convolutions of the same side and inputs.
pub fn filter(parts: &[Weights]) -> Filter {
    let values: Vec<&[f32]> = parts.iter().map(|part| part.values.as_slice()).collect();
    Filter::new(parts[0].side, parts[0].inputs, &values)
}
