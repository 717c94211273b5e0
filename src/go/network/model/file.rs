//! KataGo's model format, versions 8 to 17.
//!
//! A file lists its layers in the order of use. Each has a name, its sizes and its weights. Every size is checked
//! against the layer before as it is read, so a network that loads can be run.

use std::io::BufRead;
use std::ops::RangeInclusive;

use super::blocks::{self, MAX_BLOCKS};
use super::parser::{ANY_CHANNELS, POOLED, Parser, Weights, exactly, filter};
use super::tokens::Tokens;
use super::{Network, OutputScales, PolicyHead, ValueHead};
use crate::error::Result;
use crate::go::network::features::{GLOBALS, PLANES};
use crate::go::network::kernels::Precision;
use crate::go::network::layers::{InputLayer, Norm, RmsNorm};

const VERSIONS: RangeInclusive<usize> = 8..=17;
const ANY_NUMBER: RangeInclusive<usize> = 0..=usize::MAX;
const MAX_INPUT_FILTER_SIDE: usize = 9;
const BYTE_ORDER_MARK: char = '\u{feff}';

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
    Parser { tokens, version, blocks: 0, nesting: 0, is_transformer: false }.network(name)
}

impl Parser<'_> {
    fn network(mut self, name: String) -> Result<Network> {
        self.tokens.integer("the number of input planes", exactly(PLANES))?;
        self.tokens.integer("the number of global inputs", exactly(GLOBALS))?;
        let scales = if self.version >= 13 { self.scales()? } else { OLD_SCALES };
        let mut supposes_suicide = false;
        if self.version >= 15 {
            if self.tokens.integer("the version of the metadata encoder", ANY_NUMBER)? != 0 {
                return Err(self.tokens.error("networks that need human-style inputs are not supported"));
            }
            supposes_suicide = self.flag("the flag for areas that suppose suicide")?;
            self.reserved(6)?;
        }

        self.tokens.layer()?;
        let block_count = self.tokens.integer("the number of blocks", 1..=MAX_BLOCKS)?;
        let channels = self.tokens.integer("the trunk's channels", ANY_CHANNELS)?;
        // The blocks state these widths again for themselves.
        for _ in 0..4 {
            self.tokens.integer("a number of channels", ANY_NUMBER)?;
        }
        let mut ends_in_rms_norm = false;
        if self.version >= 15 {
            ends_in_rms_norm = self.flag("the kind of normalisation")?;
            self.reserved(5)?;
        }
        let first = self.weights(1..=MAX_INPUT_FILTER_SIDE, PLANES, exactly(channels))?;
        let input = InputLayer::new(first.side, &first.values, self.linear(GLOBALS, exactly(channels))?);
        let blocks = blocks::read(&mut self, block_count, channels)?;
        let (trunk_rms, trunk_norm) =
            if ends_in_rms_norm { self.rms_norm(channels)? } else { (None, self.norm(channels)?) };

        let (policy, [policy_weights, pooled_weights]) = self.policy_head(channels)?;
        let (value, value_weights) = self.value_head(channels, policy_weights.side)?;
        let heads = filter(&[policy_weights, pooled_weights, value_weights]);
        self.tokens.finish()?;
        Ok(Network {
            name,
            version: self.version,
            is_transformer: self.is_transformer,
            supposes_suicide,
            precision: Precision::F32,
            scales,
            input,
            blocks,
            trunk_rms,
            trunk_norm,
            heads,
            policy,
            value,
        })
    }

    /// The RMS normalisation that ends a trunk, and then its scale, shift and activation.
    fn rms_norm(&mut self, channels: usize) -> Result<(Option<RmsNorm>, Norm)> {
        let (epsilon, spans_board) = (self.norm_header(channels)?, self.flag("the flag for a spatial norm")?);
        self.tokens.integer("the size of a norm's groups of channels", exactly(0))?;
        let (scale, shift) = (self.tokens.weights(channels)?, self.tokens.weights(channels)?);
        Ok((Some(RmsNorm { channels, epsilon, spans_board }), Norm::new(&scale, &shift, self.activation()?)))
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
                    .error("the network uses an option newer than KataGo 1.17, which is not supported"));
            }
        }
        Ok(())
    }

    /// The head, and apart from it the convolutions that read the trunk.
    fn policy_head(&mut self, channels: usize) -> Result<(PolicyHead, [Weights; 2])> {
        self.tokens.layer()?;
        let outputs = match self.version {
            ..12 => 1,
            12..16 => 2,
            16 => 4,
            17.. => self.tokens.integer("the number of policies", 2..=4)?,
        };
        self.reserved(if self.version >= 17 { 3 } else { 0 })?;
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
        self.reserved(if self.version >= 17 { 3 } else { 0 })?;
        let first = self.weights(exactly(side), channels, ANY_CHANNELS)?;
        let (norm, hidden) = (self.norm(first.outputs)?, self.hidden(POOLED * first.outputs)?);
        let to_outcome = self.affine(hidden.outputs(), exactly(3))?;
        let to_score = self.affine(hidden.outputs(), exactly(if self.version >= 9 { 6 } else { 4 }))?;
        let to_ownership = self.filter(first.outputs, 1)?;
        Ok((ValueHead { norm, hidden, to_outcome, to_score, to_ownership }, first))
    }
}
