//! Writes small model files with random weights, for tests and as seeds for fuzzing.

use std::fmt::Display;

use crate::go::network::features::{GLOBALS, PLANES};
use crate::random::Random;

/// A network with every kind of block and activation that its version has. KataGo loads it too.
#[derive(Clone, Copy, Debug)]
pub struct RandomNetwork {
    /// The model version, from 8 to 17.
    pub version: usize,
    /// The channels of the trunk. Other layers have fewer.
    pub channels: usize,
    /// Whether weights are written as binary or as text. Both give the same network.
    pub binary: bool,
}

impl RandomNetwork {
    /// The uncompressed file, which is the same on every machine.
    pub fn to_bytes(self) -> Vec<u8> {
        let mut writer = Writer { shape: self, random: Random::new(self.version as u64), bytes: Vec::new() };
        writer.header();
        writer.trunk();
        writer.heads();
        writer.bytes
    }
}

/// How attention turns its queries and keys.
#[derive(Clone, Copy, PartialEq)]
enum Angles {
    None,
    Fixed,
    Learnt,
}

struct Writer {
    shape: RandomNetwork,
    random: Random,
    bytes: Vec<u8>,
}

impl Writer {
    fn words(&mut self, words: impl Display) {
        self.bytes.extend(format!("{words}\n").bytes());
    }

    /// Numbers spread evenly within `spread` of `centre`.
    fn weights(&mut self, count: usize, centre: f32, spread: f32) {
        let weights: Vec<f32> = (0..count).map(|_| centre + spread * (2.0 * self.random.unit() as f32 - 1.0)).collect();
        if self.shape.binary {
            self.bytes.extend(b"@BIN@".iter().copied().chain(weights.iter().flat_map(|weight| weight.to_le_bytes())));
            self.words("");
        } else {
            self.words(weights.iter().map(f32::to_string).collect::<Vec<_>>().join(" "));
        }
    }

    fn convolution(&mut self, side: usize, inputs: usize, outputs: usize) {
        self.words(format_args!("convolution {side} {side} {inputs} {outputs} 1 1"));
        self.weights(side * side * inputs * outputs, 0.0, (4.0 / (side * side * inputs) as f32).sqrt());
    }

    fn matrix(&mut self, inputs: usize, outputs: usize) {
        self.words(format_args!("matrix {inputs} {outputs}"));
        self.weights(inputs * outputs, 0.0, (2.0 / inputs as f32).sqrt());
    }

    fn matrix_and_bias(&mut self, inputs: usize, outputs: usize) {
        self.matrix(inputs, outputs);
        self.words(format_args!("bias {outputs}"));
        self.weights(outputs, 0.0, 0.3);
    }

    fn activation(&mut self) {
        self.words("activation");
        if self.shape.version >= 11 {
            let newest = if self.shape.version >= 17 { "SILU" } else { "MISH" };
            let kind = ["RELU", "MISH", newest, "IDENTITY"][self.random.below(4)];
            self.words(format_args!("ACTIVATION_{kind}"));
        }
    }

    fn norm(&mut self, channels: usize) {
        let (has_scale, has_bias) = (self.random.below(2), self.random.below(4).min(1));
        self.words(format_args!("norm {channels} 0.001 {has_scale} {has_bias}"));
        for (present, centre) in [(1, 0.0), (1, 1.5), (has_scale, 1.0), (has_bias, 0.0)] {
            if present == 1 {
                self.weights(channels, centre, 0.4);
            }
        }
        self.activation();
    }

    fn header(&mut self) {
        let version = self.shape.version;
        self.words(format_args!("random-v{version}\n{version}\n{PLANES}\n{GLOBALS}"));
        if version >= 13 {
            self.words("20 18 16 22 30 0.5 100");
        }
        if version >= 15 {
            self.words("0 0 0 0 0 0 0 0");
        }
    }

    fn trunk(&mut self) {
        let (channels, narrow) = (self.shape.channels, self.shape.channels.div_ceil(2));
        let is_transformer = self.shape.version >= 17;
        let (blocks, nested) = if is_transformer { (6, 4) } else { (3, 2) };
        self.words(format_args!("trunk {blocks} {channels} {channels} {narrow} {narrow} {narrow}"));
        if self.shape.version >= 15 {
            self.words(format_args!("{} 0 0 0 0 0", u8::from(is_transformer)));
        }
        self.convolution(if self.shape.version < 11 { 5 } else { 3 }, PLANES, channels);
        self.matrix(GLOBALS, channels);
        self.block(channels, false);
        self.block(channels, true);
        if is_transformer {
            self.attention(channels, [4, 2, 6, 5], Angles::Learnt);
            self.feed_forward(channels);
            self.attention(channels, [1, 1, 3, 18], Angles::None);
        }
        self.words(format_args!("nested_bottleneck_block nested {nested}"));
        self.norm(channels);
        self.convolution(1, channels, narrow);
        self.block(narrow, true);
        self.block(narrow, false);
        if is_transformer {
            self.attention(narrow, [2, 2, 36, 4], Angles::Fixed);
            self.feed_forward(narrow);
        }
        self.norm(narrow);
        self.convolution(1, narrow, channels);
        if is_transformer {
            self.words(format_args!("rms_norm {channels} 0.001 1 0"));
            self.weights(channels, 1.0, 0.4);
            self.weights(channels, 0.0, 0.4);
            self.activation();
        } else {
            self.norm(channels);
        }
    }

    fn point_norm(&mut self, channels: usize) {
        self.words(format_args!("point_norm {channels} 0.001"));
        self.weights(channels, 1.0, 0.4);
    }

    fn attention(&mut self, channels: usize, [heads, key_heads, key_width, value_width]: [usize; 4], angles: Angles) {
        let [rotates, learns] = [angles != Angles::None, angles == Angles::Learnt].map(u8::from);
        self.words("transformer_attention_block attention");
        self.words(format_args!("{heads} {key_heads} {key_width} {value_width} {rotates} {learns}"));
        self.point_norm(channels);
        for outputs in [heads * key_width, key_heads * key_width, key_heads * value_width] {
            self.matrix(channels, outputs);
        }
        self.matrix(heads * value_width, channels);
        match angles {
            Angles::None => {}
            Angles::Fixed => self.words("base 100"),
            Angles::Learnt => {
                self.words(format_args!("angles {key_heads} {} 2", key_width / 2));
                self.weights(key_heads * key_width, 0.0, 1.0);
            }
        }
    }

    fn feed_forward(&mut self, channels: usize) {
        let hidden = 2 * channels + 1;
        self.words(format_args!("transformer_ffn_block feed_forward {channels} {hidden} 1"));
        self.point_norm(channels);
        self.matrix(channels, hidden);
        self.matrix(channels, hidden);
        self.matrix(hidden, channels);
    }

    fn block(&mut self, channels: usize, pools: bool) {
        let (middle, pooled) = if pools { (channels.div_ceil(2), channels.div_ceil(3)) } else { (channels, 0) };
        self.words(if pools { "gpool_block pooling" } else { "ordinary_block ordinary" });
        self.norm(channels);
        self.convolution(3, channels, middle);
        if pools {
            self.pooled_bias(3, channels, pooled, middle);
        }
        self.norm(middle);
        self.convolution(3, middle, channels);
    }

    fn pooled_bias(&mut self, side: usize, inputs: usize, pooled: usize, biased: usize) {
        self.convolution(side, inputs, pooled);
        self.norm(pooled);
        self.matrix(3 * pooled, biased);
    }

    fn heads(&mut self) {
        let RandomNetwork { version, channels, .. } = self.shape;
        let (wide, narrow) = (channels.div_ceil(2), channels.div_ceil(3));
        let policies = 1 << (usize::from(version >= 12) + usize::from(version >= 16));
        self.words("policy");
        if version >= 17 {
            self.words(format_args!("{policies} 0 0 0"));
        }
        self.convolution(1, channels, wide);
        self.pooled_bias(1, channels, narrow, wide);
        self.norm(wide);
        self.convolution(1, wide, policies);
        if version >= 15 {
            self.matrix_and_bias(3 * narrow, wide);
            self.activation();
        }
        self.matrix(if version >= 15 { wide } else { 3 * narrow }, policies);

        self.words(if version >= 17 { "value 0 0 0" } else { "value" });
        self.convolution(1, channels, wide);
        self.norm(wide);
        self.matrix_and_bias(3 * wide, channels);
        self.activation();
        self.matrix_and_bias(channels, 3);
        self.matrix_and_bias(channels, if version >= 9 { 6 } else { 4 });
        self.convolution(1, wide, 1);
    }
}
