//! The blocks of a trunk. Each kind has a file that reads and runs it, and a line in [`read`].

mod attention;
mod convolutional;
mod feed_forward;

use super::parser::Parser;
use crate::error::Result;
use crate::go::network::kernels::{Buffer, Line};
use crate::go::network::layers::Pass;

/// Nested blocks count too.
pub const MAX_BLOCKS: usize = 1000;
/// The deepest that blocks may be nested. Published networks have two levels.
const MAX_NESTING: usize = 4;
/// A block that holds others takes one buffer, and no block takes more than three.
pub const BUFFERS: usize = MAX_NESTING - 1 + 3;

/// A residual block.
pub trait Block: Send + Sync {
    /// Adds a function of `trunk` to it. `buffers` are the block's to overwrite.
    fn apply(&self, pass: &mut Pass, trunk: &mut [Line], buffers: &mut [Buffer]);
}

/// Reads `count` blocks for a trunk of `channels`.
pub fn read(parser: &mut Parser, count: usize, channels: usize) -> Result<Vec<Box<dyn Block>>> {
    parser.blocks += count;
    parser.nesting += 1;
    if parser.blocks > MAX_BLOCKS || parser.nesting > MAX_NESTING {
        let limits = format_args!("over {MAX_BLOCKS} blocks, or {MAX_NESTING} levels of them, are not supported");
        return Err(parser.tokens.error(limits));
    }
    let read_one = |_| {
        let read = match parser.tokens.word("a block")? {
            b"ordinary_block" => convolutional::read_ordinary,
            b"gpool_block" => convolutional::read_pooling,
            b"nested_bottleneck_block" => convolutional::read_nested,
            b"transformer_attention_block" => attention::read,
            b"transformer_ffn_block" => feed_forward::read,
            _ => return Err(parser.tokens.unexpected("a kind of block that KataGo 1.17 has")),
        };
        parser.tokens.layer()?;
        read(parser, channels)
    };
    let blocks = (0..count).map(read_one).collect();
    parser.nesting -= 1;
    blocks
}
