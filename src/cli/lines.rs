//! Reads the lines that a person or a program sends to stdin.

use std::io::{self, BufRead, IsTerminal, Write};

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

/// Splits stdin at LF, CR LF or CR.
#[derive(Default)]
pub(super) struct Lines {
    /// A line is delivered at its CR, without a wait for the LF that may follow.
    is_after_cr: bool,
}

impl Lines {
    /// Reads the next line, or returns `None` at the end of the input. The rest of a line that is too long is skipped.
    pub fn read(&mut self) -> Result<Option<Line>> {
        self.read_from(io::stdin().lock()).map_err(|error| Error::from(error).in_file("<stdin>"))
    }

    fn read_from(&mut self, input: impl BufRead) -> io::Result<Option<Line>> {
        let mut content = Vec::new();
        for byte in input.bytes() {
            let byte = byte?;
            match (byte, std::mem::replace(&mut self.is_after_cr, byte == b'\r')) {
                (b'\n', true) => {}
                (b'\n' | b'\r', _) => return Ok(Some(Line::new(&content))),
                _ => content.extend((content.len() <= MAX_LINE_BYTES).then_some(byte)),
            }
        }
        Ok((!content.is_empty()).then(|| Line::new(&content)))
    }
}

impl Line {
    fn new(content: &[u8]) -> Line {
        let is_too_long = content.len() > MAX_LINE_BYTES;
        // Editors add byte order marks, and DOS ends a file with Ctrl-Z.
        let is_padding = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}');
        Line { text: String::from_utf8_lossy(content).trim_matches(is_padding).to_owned(), is_too_long }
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
pub(super) struct Prompter(Option<DefaultEditor>, Lines);

impl Prompter {
    pub fn new() -> Prompter {
        let is_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
        let config = rustyline::Config::builder().auto_add_history(true).build();
        Prompter(is_terminal.then(|| DefaultEditor::with_config(config).ok()).flatten(), Lines::default())
    }

    /// Returns `None` at the end of the input, and for Ctrl-C while a line is edited.
    pub fn ask(&mut self, prompt: &str, out: &mut dyn Write) -> Result<Option<Line>> {
        let Some(editor) = &mut self.0 else {
            out.write_all(prompt.as_bytes())?;
            return self.1.read();
        };
        match editor.readline(prompt) {
            Ok(text) => Ok(Some(Line::new(text.as_bytes()))),
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
            Err(error) => Err(Error::from(io::Error::other(error)).in_file("<stdin>")),
        }
    }
}
