//! Writes the boards or games of a conversion in its target format.

use std::io::{BufWriter, IntoInnerError, Write};

use super::board_sink::BoardSink;
use super::games::refuse_bare_boards;
use super::target::{Encoder, OutputFormat, Target};
use crate::batch::Run;
use crate::error::{Result, printable_lines};
use crate::formats::games::GamesWriter;
use crate::formats::sgf::SgfWriter;
use crate::input::Cancel;
use crate::output::Destination;

enum Writer {
    Boards(BoardSink),
    Games(GamesWriter<Encoder<Destination>>),
    Sgf { out: BufWriter<Encoder<Destination>>, is_terminal: bool },
}

pub(crate) struct Sink {
    writer: Writer,
    /// The boards written, or the games for a format of games.
    pub written: u64,
}

impl Sink {
    pub fn new(target: Target, destination: Destination, threads: usize) -> Result<Sink> {
        let writer = match target.format {
            OutputFormat::Games => Writer::Games(GamesWriter::new(target.encoder(destination, threads)?)),
            OutputFormat::Sgf => Writer::Sgf {
                is_terminal: destination.is_terminal(),
                out: BufWriter::with_capacity(1 << 20, target.encoder(destination, threads)?),
            },
            OutputFormat::Text | OutputFormat::Packed | OutputFormat::Npy => {
                Writer::Boards(BoardSink::new(target, destination, threads)?)
            }
        };
        Ok(Sink { writer, written: 0 })
    }

    /// For a format of games, `run` is the final position of a game, or no board for a skipped game.
    pub fn push(&mut self, run: &Run) -> Result<()> {
        self.written += run.len() as u64;
        let game = run.origin.game.as_ref().and_then(|game| Some((game.number, game.record.as_deref()?)));
        match (&mut self.writer, game) {
            (Writer::Boards(sink), _) => sink.push(run),
            (_, None) => Err(refuse_bare_boards(&run.origin.file)),
            (Writer::Games(writer), Some((number, record))) => writer.push(&run.origin.file, number, record),
            (Writer::Sgf { .. }, Some((_, record))) if record.is_skipped => Ok(()),
            (Writer::Sgf { out, is_terminal }, Some((_, record))) => {
                let text = SgfWriter::write(record);
                Ok(out.write_all(if *is_terminal { printable_lines(&text) } else { text }.as_bytes())?)
            }
        }
    }

    /// Completes the output, which the caller may then commit. `progress` gets the bytes done and to do.
    pub fn finish(self, cancel: &Cancel, progress: impl FnMut(u64, u64) + Send) -> Result<Destination> {
        match self.writer {
            Writer::Boards(sink) => sink.finish(cancel, progress),
            Writer::Games(writer) => Ok(writer.finish()?.finish()?),
            Writer::Sgf { out, .. } => Ok(out.into_inner().map_err(IntoInnerError::into_error)?.finish()?),
        }
    }
}
