//! The format of an output, and its compression.

use std::io::{self, Write};
use std::path::Path;

#[cfg(feature = "compression")]
use super::compressor::Compressor;
use crate::board::planes::CellBytes;
use crate::error::{Error, Interface, Result, message, setting, setting_with};
#[cfg(feature = "compression")]
use crate::formats::frames::writer::FrameEncoder;
use crate::input::detect::{Codec, Format};
use crate::output::tables::TableFormat;
use crate::settings::Symbols;

/// The content of a compressed frame. At these lengths the frames are within 2% of one stream's size.
#[cfg(feature = "compression")]
const FRAME_BYTES: usize = 2 << 20;
/// Random access to a packed file decompresses a frame for a board, so its frames are smaller.
#[cfg(feature = "compression")]
const PACKED_FRAME_BYTES: usize = 256 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OutputFormat {
    Text,
    Packed,
    Npy,
    Games,
    Sgf,
    Table(TableFormat),
    /// An array for each column.
    Npz,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Compression {
    Gzip,
    Zstd,
}

#[derive(Clone, Debug)]
pub(crate) struct Target {
    pub format: OutputFormat,
    compression: Option<Compression>,
    /// What text and arrays are written in.
    pub(super) symbols: Symbols,
    pub(super) values: CellBytes,
}

/// The format and the compression that the endings of `name` stand for. `text` is a further word for judge text.
fn parse_endings(name: &str, text: &str) -> (Option<OutputFormat>, Option<Compression>) {
    let name = name.to_ascii_lowercase();
    let mut endings = name.rsplit('.').peekable();
    let compression = endings.next_if(|ending| matches!(*ending, "gz" | "zst"));
    let format = match endings.next() {
        Some(ending) if ending == "txt" || ending == text => Some(OutputFormat::Text),
        Some("stones") => Some(OutputFormat::Packed),
        Some("npy") => Some(OutputFormat::Npy),
        Some("games") => Some(OutputFormat::Games),
        Some("sgf" | "sgfs") => Some(OutputFormat::Sgf),
        Some("npz") => Some(OutputFormat::Npz),
        ending => ending.and_then(TableFormat::named).map(OutputFormat::Table),
    };
    (format, compression.map(|ending| if ending.starts_with('g') { Compression::Gzip } else { Compression::Zstd }))
}

impl Target {
    /// By `to`, such as `stones` or `text.gz`, and by the output's name for what that leaves open.
    /// With `or_stones`, a name that stands for no format gives `.stones`.
    pub fn choose(to: Option<&str>, output: Option<&Path>, or_stones: bool) -> Result<Target> {
        let name = output.and_then(Path::file_name).unwrap_or_default().to_string_lossy();
        if name.ends_with(".xz") || name.ends_with(".bz2") {
            return Err(Error::usage("xz and bzip2 are read but not written; use .zst or .gz"));
        }
        let (named_format, named_compression) = parse_endings(&name, "txt");
        let (format, compression) = to.map_or((named_format, None), |to| parse_endings(to, "text"));
        let format = format.or(or_stones.then_some(OutputFormat::Packed)).ok_or_else(|| {
            Error::usage(message![
                "the output's format is not known: end its name in .txt, .stones, .npy, .games, .sgf, .parquet, .arrow, .npz, .csv or .jsonl",
                message![", or pass ", setting_with("to", "text"), ", stones and so on"]
                    .only_in(Interface::Command),
                "; .gz or .zst may follow"
            ])
        })?;
        let compression = compression.or(named_compression);
        if format == OutputFormat::Npz && compression.is_some() {
            return Err(Error::usage("an .npz is compressed already"));
        } else if format == OutputFormat::Table(TableFormat::Json) {
            return Err(Error::usage("boards are not read from one JSON array; write .jsonl"));
        }
        Ok(Target { format, compression, symbols: Symbols::default(), values: CellBytes::INT8 })
    }

    /// Gives text or an array other symbols than its usual ones.
    pub fn with_symbols(self, symbols: Option<Symbols>) -> Result<Target> {
        let Some(symbols) = symbols else { return Ok(self) };
        let values = symbols.numbers().filter(|numbers| numbers.iter().all(|&number| i8::try_from(number).is_ok()));
        match (self.format, values) {
            (OutputFormat::Text, _) => Ok(Target { symbols, ..self }),
            (OutputFormat::Npy, Some(values)) => {
                Ok(Target { values: CellBytes::new(values.map(|value| value as u8)), ..self })
            }
            _ => Err(Error::usage(message![
                setting("to_symbols"),
                " is for text, or with numbers of -128 to 127 for .npy"
            ])),
        }
    }

    pub fn is_binary(&self) -> bool {
        let is_table_of_text = matches!(self.format, OutputFormat::Table(format) if format.is_text());
        !(is_table_of_text || matches!(self.format, OutputFormat::Text | OutputFormat::Sgf))
            || self.compression.is_some()
    }

    pub fn has_columns(&self) -> bool {
        matches!(self.format, OutputFormat::Table(_) | OutputFormat::Npz)
    }

    pub fn holds_games(&self) -> bool {
        matches!(self.format, OutputFormat::Games | OutputFormat::Sgf)
    }

    /// The formats that reading the output would find, from the outside in. A table, which is never added to, has none.
    pub fn layers(&self) -> Vec<Format> {
        let codec = self.compression.map(|it| if it == Compression::Gzip { Codec::Gzip } else { Codec::Zstd });
        let content = match self.format {
            OutputFormat::Text => Format::of_dump(self.symbols.are_judges()),
            OutputFormat::Packed => Format::Packed,
            OutputFormat::Npy => Format::Npy,
            OutputFormat::Games => Format::Games,
            OutputFormat::Sgf => Format::SGF,
            OutputFormat::Table(_) | OutputFormat::Npz => return Vec::new(),
        };
        codec.map(Format::Compressed).into_iter().chain([content]).collect()
    }

    /// Wraps `out` in this target's compression, which runs on `threads` threads.
    #[cfg_attr(not(feature = "compression"), expect(unused_variables))]
    pub(super) fn encoder<W: Write>(&self, out: W, threads: usize) -> Result<Encoder<W>> {
        Ok(match self.compression {
            None => Encoder::Plain(out),
            #[cfg(feature = "compression")]
            Some(compression) => {
                let new_encoder =
                    if compression == Compression::Gzip { FrameEncoder::gzip } else { FrameEncoder::zstd };
                let frame_bytes = if self.format == OutputFormat::Packed { PACKED_FRAME_BYTES } else { FRAME_BYTES };
                Encoder::Compressed(Box::new(Compressor::new(out, new_encoder, frame_bytes, threads)?))
            }
            #[cfg(not(feature = "compression"))]
            Some(_) => return Err(Error::usage("this build cannot compress: the cargo feature `compression` is off")),
        })
    }
}

pub(super) enum Encoder<W: Write> {
    Plain(W),
    #[cfg(feature = "compression")]
    Compressed(Box<Compressor<W>>),
}

impl<W: Write> Encoder<W> {
    pub fn finish(self) -> io::Result<W> {
        match self {
            Encoder::Plain(out) => Ok(out),
            #[cfg(feature = "compression")]
            Encoder::Compressed(compressor) => compressor.finish(),
        }
    }
}

impl<W: Write> Write for Encoder<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Encoder::Plain(out) => out.write(bytes),
            #[cfg(feature = "compression")]
            Encoder::Compressed(compressor) => compressor.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
