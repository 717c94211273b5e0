//! The lines of GTP version 2.

use std::io::{self, BufRead, Read};

use crate::error::printable;

/// This is several times the longest path that `loadsgf` can get.
const MAX_LINE_BYTES: u64 = 1 << 16;

pub struct Request {
    id: String,
    /// The command and its arguments. There are none in a line that was too long.
    pub words: Vec<String>,
}

/// The answer to a command, or the reason why it failed.
pub type Reply = Result<String, String>;

impl Request {
    /// Returns the next line that holds a command.
    pub fn read(input: &mut dyn BufRead) -> io::Result<Option<Request>> {
        loop {
            let mut line = Vec::new();
            let len = input.take(MAX_LINE_BYTES).read_until(b'\n', &mut line)?;
            let too_long = len as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n");
            if len == 0 {
                return Ok(None);
            } else if too_long {
                input.skip_until(b'\n')?;
            }
            let line = String::from_utf8_lossy(&line)
                .replace('\t', " ")
                .replace(|c: char| c.is_control() || c == '\u{feff}', "");
            let (command, comment) = line.split_once('#').map_or((&*line, false), |(command, _)| (command, true));
            let mut words: Vec<String> = command.split_whitespace().map(String::from).collect();
            let Some(first) = words.first() else { continue };
            let id = if first.bytes().all(|byte| byte.is_ascii_digit()) { words.remove(0) } else { String::new() };
            if too_long && !comment {
                words.clear();
            }
            return Ok(Some(Request { id, words }));
        }
    }

    /// The first line of an answer whose other lines follow later.
    pub fn opening(&self) -> String {
        format!("={}\n", self.id)
    }

    pub fn answer(&self, reply: &Reply) -> String {
        match reply {
            Ok(text) => format!("={} {}\n\n", self.id, text.trim_end()),
            Err(reason) => format!("?{} {}\n\n", self.id, printable(reason)),
        }
    }
}
