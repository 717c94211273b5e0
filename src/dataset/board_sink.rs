//! Writes boards as text, `.stones` or `.npy`.

use std::io::Write;

use super::target::{Encoder, OutputFormat, Target};
use crate::batch::{Batch, Run};
use crate::board::{Sides, Size};
use crate::error::Result;
use crate::formats::packed::PackedWriter;
use crate::formats::{npy, text};
use crate::input::{Cancel, Context, Input};
use crate::output::Destination;
use crate::pipeline::CONTINUE;
use crate::settings::{Needs, ReadSettings};

/// Text and `.npy` start with the number of boards, so their boards wait in a packed temporary file.
pub(super) struct BoardSink {
    target: Target,
    packed: PackedWriter<Encoder<Destination>>,
    /// The real output, while `packed` writes to the temporary file.
    waiting: Option<Destination>,
    shape: Option<(Size, Sides)>,
    boards: u64,
    threads: usize,
}

impl BoardSink {
    pub fn new(target: Target, destination: Destination, threads: usize) -> Result<BoardSink> {
        let (out, waiting) = match target.format {
            OutputFormat::Packed => (target.encoder(destination, threads)?, None),
            _ => (Encoder::Plain(destination.scratch()?), Some(destination)),
        };
        Ok(BoardSink { target, packed: PackedWriter::new(out), waiting, shape: None, boards: 0, threads })
    }

    /// The format must be able to [hold](super::shape) the boards.
    pub fn push(&mut self, run: &Run) -> Result<()> {
        self.shape = Some((run.origin.size, run.origin.sides));
        self.boards += run.len() as u64;
        // Only `.stones` has a place for the side to move.
        Ok(self.packed.push(&if self.waiting.is_some() { Run { to_move: &[], ..*run } } else { *run })?)
    }

    /// Completes the output, which the caller may then commit. `progress` gets the bytes done and to do.
    pub fn finish(self, cancel: &Cancel, mut progress: impl FnMut(u64, u64) + Send) -> Result<Destination> {
        let written = self.packed.finish()?.finish()?;
        let Some(destination) = self.waiting else { return Ok(written) };
        let ((size, sides), is_text) =
            (self.shape.unwrap_or((Size::STANDARD, Sides::Colors)), self.target.format == OutputFormat::Text);
        let mut out = self.target.encoder(destination, self.threads)?;
        out.write_all(&if is_text {
            text::writer::header(self.boards, size, &self.target.symbols).into()
        } else {
            npy::writer::header(self.boards, size, sides)
        })?;
        let append = |planes: &[u8], bytes: &mut Vec<u8>| match is_text {
            true => text::writer::append_boards(size, planes, &self.target.symbols, bytes),
            false => npy::writer::append_boards(size, planes, self.target.values, bytes),
        };
        let board_len = size.points() + if is_text { size.height() } else { 0 };
        let render = |batch: Batch| {
            let mut bytes = Vec::with_capacity(batch.len() as usize * board_len + 64);
            batch.runs().for_each(|run| append(run.planes, &mut bytes));
            bytes
        };
        let needs = Needs { planes: true, ..Needs::default() };
        let settings = ReadSettings { threads: self.threads, needs, ..ReadSettings::default() };
        let (context, spool) = (Context::with_cancel(settings, cancel), written.into_file());
        let total = spool.metadata()?.len();
        context.run(vec![Input::file(spool)], &render, &mut |bytes: Vec<u8>| {
            out.write_all(&bytes)?;
            progress(context.bytes_read(), total);
            CONTINUE
        })?;
        Ok(out.finish()?)
    }
}
