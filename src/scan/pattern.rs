//! Reads a pattern from a diagram, or from the last position of a game record.

use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;
use std::str::FromStr;

use super::Scan;
use crate::error::{Error, Result};
use crate::formats::records::MAX_RECORD_BYTES;
use crate::formats::{parse_diagram, sgf};
use crate::input::{Input, decode_text};
use crate::patterns::Pattern;

impl Pattern {
    /// Reads a file with a diagram, or with one game in SGF, whose last position is then a pattern of the whole board.
    pub fn read(path: impl AsRef<Path>) -> Result<Pattern> {
        let name = path.as_ref().to_string_lossy();
        std::fs::File::open(&path)
            .map_err(Error::from)
            .and_then(|file| Pattern::from_reader(file, &name))
            .map_err(|error| error.in_file(name))
    }

    pub(crate) fn from_reader(reader: impl Read, name: &str) -> Result<Pattern> {
        let mut bytes = Vec::new();
        if decode_text(reader).take(MAX_RECORD_BYTES as u64 + 1).read_to_end(&mut bytes)? > MAX_RECORD_BYTES {
            return Err(
                Error::data(format!("found over {} MiB, which is no pattern", MAX_RECORD_BYTES >> 20)).in_file(name)
            );
        } else if !sgf::starts_with_record(&bytes)
            && !sgf::starts_with_bare_root(&bytes)
            && !sgf::has_record(&bytes, true)
        {
            return parse_diagram(&String::from_utf8_lossy(&bytes)).map_err(|error| error.in_file(name));
        }
        let mut boards = Vec::new();
        Scan::new([Input::bytes(&bytes).named(name)]).boards(|_, board| {
            boards.push(board);
            if boards.len() > 1 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        match &boards[..] {
            [board] => Ok(board.into()),
            _ => Err(Error::data("found several games, expected one as the pattern").in_file(name)),
        }
    }
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Pattern> {
        Pattern::from_reader(text.as_bytes(), "<pattern>")
    }
}
