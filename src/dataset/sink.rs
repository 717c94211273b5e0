//! Writes the boards or games of a conversion in its target format.

use std::io::{BufWriter, IntoInnerError, Write};

#[cfg(feature = "archives")]
use super::array_sink::ArraySink;
use super::board_sink::BoardSink;
use super::criteria::refuse_bare_boards;
use super::shard::Layout;
use super::table_sink::TableSink;
use super::target::{Encoder, OutputFormat};
use crate::batch::Run;
use crate::error::{Result, printable_lines};
use crate::formats::games::GamesWriter;
use crate::formats::sgf::SgfWriter;
use crate::input::Cancel;
use crate::output::Destination;
#[cfg(feature = "archives")]
use crate::output::tables::values::RunValues;

pub(super) enum Sink {
    Boards(BoardSink),
    Games(GamesWriter<Encoder<Destination>>),
    Sgf {
        out: BufWriter<Encoder<Destination>>,
        is_terminal: bool,
    },
    Table(Box<TableSink<Encoder<Destination>>>),
    #[cfg(feature = "archives")]
    Arrays(ArraySink),
}

impl Sink {
    pub fn new(Layout { target, columns, threads, .. }: &Layout, destination: Destination) -> Result<Sink> {
        Ok(match target.format {
            OutputFormat::Games => Sink::Games(GamesWriter::new(target.encoder(destination, *threads)?)),
            OutputFormat::Sgf => Sink::Sgf {
                is_terminal: destination.is_terminal(),
                out: BufWriter::with_capacity(1 << 20, target.encoder(destination, *threads)?),
            },
            OutputFormat::Text | OutputFormat::Packed | OutputFormat::Npy => {
                Sink::Boards(BoardSink::new(target.clone(), destination, *threads)?)
            }
            OutputFormat::Table(format) => {
                Sink::Table(TableSink::new(format, columns, false, target.encoder(destination, *threads)?).into())
            }
            #[cfg(feature = "archives")]
            OutputFormat::Npz => Sink::Arrays(ArraySink::new(columns, destination)?),
            #[cfg(not(feature = "archives"))]
            OutputFormat::Npz => {
                return Err(crate::Error::usage("this build cannot write .npz: the cargo feature `archives` is off"));
            }
        })
    }

    /// For a format of games, `run` is the final position of a game, or no board for a skipped game.
    #[cfg_attr(not(feature = "archives"), expect(unused_variables))]
    pub fn push(&mut self, layout: &Layout, run: Run) -> Result<()> {
        let game = run.origin.game.as_ref().and_then(|game| Some((game.number, game.record.as_deref()?)));
        match (self, game) {
            (Sink::Boards(sink), _) => sink.push(&run),
            (Sink::Table(sink), _) => sink.push(run),
            #[cfg(feature = "archives")]
            (Sink::Arrays(sink), _) => {
                RunValues::new(run).try_for_each_row(&layout.columns, |row| sink.push(row, run.origin.sides))
            }
            (_, None) => Err(refuse_bare_boards(&run.origin.file)),
            (Sink::Games(writer), Some((number, record))) => writer.push(&run.origin.file, number, record),
            (Sink::Sgf { .. }, Some((_, record))) if record.is_skipped => Ok(()),
            (Sink::Sgf { out, is_terminal }, Some((_, record))) => {
                let text = SgfWriter::write(record);
                Ok(out.write_all(if *is_terminal { printable_lines(&text) } else { text }.as_bytes())?)
            }
        }
    }

    /// Completes the output, which the caller may then commit. `progress` gets the bytes done and to do.
    pub fn finish(self, cancel: &Cancel, progress: impl FnMut(u64, u64) + Send) -> Result<Destination> {
        match self {
            Sink::Boards(sink) => sink.finish(cancel, progress),
            Sink::Games(writer) => Ok(writer.finish()?.finish()?),
            Sink::Sgf { out, .. } => Ok(out.into_inner().map_err(IntoInnerError::into_error)?.finish()?),
            Sink::Table(sink) => Ok(sink.finish()?.finish()?),
            #[cfg(feature = "archives")]
            Sink::Arrays(sink) => sink.finish(cancel),
        }
    }
}
