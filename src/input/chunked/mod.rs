//! Runs one decoder over one input, while other threads work ahead on later chunks.

mod chunks;
mod decoding;
mod fetching;
mod handover;
#[cfg(feature = "compression")]
mod segments;

use std::sync::Arc;

use chunks::Chunks;
use decoding::{Decoding, Pending};

use super::context::Context;
use super::sources::{Chunk, Opened, Source};
use crate::formats::Decoder;
use crate::pipeline::{Output, Turn};

/// Decodes an input into `out`: at once if it is small, and otherwise through further tasks.
pub(super) fn decode<'a, D: Decoder + 'a>(context: &'a Context, decoder: D, input: Opened<'a>, out: &mut Output<'a>) {
    let Opened { file, head, rest, end } = match (context.settings.chunk_bytes, &input.rest) {
        (Some(len), Source::Stored(_) | Source::Stream(_)) if len < input.head.len() => {
            Opened::new(context, input.file.clone(), input.rewind(), len)
        }
        _ => input,
    };
    let decoding = Arc::new(Decoding::new(context, file, decoder));
    let (turn, head_len, is_last) = (Turn::default(), head.len() as u64, end.is_some());
    let chunks = Chunks::new(decoding.clone(), turn.clone());
    chunks.clone().decode_in_order(Pending::new(Chunk::Read(head), None, end), out);
    if is_last {
        return;
    }
    let task = match rest {
        Source::Stored(region) => chunks.region_task(region, head_len),
        Source::Stream(stream) => chunks.stream_task(stream, head_len),
        #[cfg(feature = "compression")]
        Source::Segments(input) => segments::task(decoding, *input, head_len, turn.clone()),
    };
    // Working ahead starts after the head, which gives the first hint.
    out.then(task.at_turn(&turn, 1));
}
