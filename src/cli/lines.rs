//! Reads the lines that a person or a program sends to stdin.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use crate::error::{Error, Result};

/// The longest line, without its end. A request has about 40 bytes, and a file's name rarely 200.
const MAX_LINE_BYTES: usize = 4096;

/// A line of stdin.
pub(super) struct Line {
    /// The trimmed line, or only its start if it is too long.
    text: String,
    is_too_long: bool,
}

impl Line {
    /// Reads the next line, or returns `None` at the end of the input. The rest of a line that is too long is skipped.
    pub fn read() -> Result<Option<Line>> {
        Line::read_from(&mut io::stdin().lock()).map_err(|error| Error::from(error).in_file("<stdin>"))
    }

    fn read_from(input: &mut impl BufRead) -> io::Result<Option<Line>> {
        let mut bytes = Vec::new();
        if input.take((MAX_LINE_BYTES + "\r\n".len()) as u64).read_until(b'\n', &mut bytes)? == 0 {
            return Ok(None);
        }
        let content = bytes.strip_suffix(b"\n").unwrap_or(&bytes);
        let is_too_long = content.strip_suffix(b"\r").unwrap_or(content).len() > MAX_LINE_BYTES;
        if is_too_long && !bytes.ends_with(b"\n") {
            input.skip_until(b'\n')?;
        }
        // Editors add byte order marks, and DOS ends a file with Ctrl-Z.
        let is_padding = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}');
        Ok(Some(Line { text: String::from_utf8_lossy(content).trim_matches(is_padding).to_owned(), is_too_long }))
    }

    #[cfg(feature = "ewn")]
    pub fn is_comment(&self) -> bool {
        self.text.starts_with('#')
    }

    /// Returns the trimmed line, or an error if it is too long.
    pub fn text(&self) -> Result<&str> {
        if self.is_too_long {
            return Err(Error::data(format!("a line may have {MAX_LINE_BYTES} bytes at most")));
        }
        Ok(&self.text)
    }
}

/// Asks a person for lines. At a terminal they can edit the line and recall earlier ones.
pub(super) struct Prompter(Option<DefaultEditor>);

impl Prompter {
    pub fn new() -> Prompter {
        let is_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
        let config = rustyline::Config::builder().auto_add_history(true).build();
        Prompter(is_terminal.then(|| DefaultEditor::with_config(config).ok()).flatten())
    }

    /// Returns `None` at the end of the input, and for Ctrl-C while a line is edited.
    pub fn ask(&mut self, prompt: &str, out: &mut dyn Write) -> Result<Option<Line>> {
        let Some(editor) = &mut self.0 else {
            out.write_all(prompt.as_bytes())?;
            return Line::read();
        };
        match editor.readline(prompt) {
            Ok(text) => Ok(Line::read_from(&mut (text + "\n").as_bytes())?),
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
            Err(error) => Err(Error::from(io::Error::other(error)).in_file("<stdin>")),
        }
    }
}
