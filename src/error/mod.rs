//! The error type, which says what went wrong and where.

mod message;
mod topic;

use std::borrow::Cow;
use std::{fmt, io};

pub use message::Interface;
pub(crate) use message::{Message, message, setting, setting_with};
pub(crate) use topic::Topic;

/// The result of a fallible call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The kind of cause that an [`Error`] has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is damaged or in no known format.
    Data,
    /// The request cannot be met, such as one with conflicting settings.
    Usage,
    /// Reading or writing failed.
    Io,
}

/// A failure, with as much of its position as is known.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(Box<Details>);

#[derive(Debug, thiserror::Error)]
struct Details {
    kind: ErrorKind,
    message: Message,
    file: Option<String>,
    line: Option<u64>,
    column: Option<u64>,
    board: Option<u64>,
    case: Option<u64>,
    game: Option<u64>,
    move_number: Option<u64>,
    topic: Option<Topic>,
    source: Option<io::Error>,
}

impl Error {
    fn new(kind: ErrorKind, message: Message, source: Option<io::Error>) -> Error {
        Error(Box::new(Details {
            kind,
            message,
            file: None,
            line: None,
            column: None,
            board: None,
            case: None,
            game: None,
            move_number: None,
            topic: None,
            source,
        }))
    }

    pub(crate) fn data(message: impl Into<Message>) -> Error {
        Error::new(ErrorKind::Data, message.into(), None)
    }

    pub(crate) fn usage(message: impl Into<Message>) -> Error {
        Error::new(ErrorKind::Usage, message.into(), None)
    }

    /// The error for a case that was asked for and not found. `boards` is the number in the input,
    /// or `None` if some could not be read.
    pub(crate) fn no_such_case(case: u64, boards: Option<u64>) -> Error {
        match boards {
            Some(boards) => Error::usage(format!("there is no case {case}: the input has {}", plural(boards, "board"))),
            None => Error::data(format!("there is no case {case} among the boards that could be read")),
        }
    }

    /// Names the file, unless one is named already.
    pub(crate) fn in_file(mut self, file: impl fmt::Display) -> Error {
        self.0.file.get_or_insert_with(|| file.to_string());
        self
    }

    pub(crate) fn with_note(mut self, note: impl Into<Message>) -> Error {
        self.0.message = message![std::mem::take(&mut self.0.message), "; ", note];
        self
    }

    pub(crate) fn about(mut self, topic: Topic) -> Error {
        self.0.topic = Some(topic);
        self
    }

    /// The kind of a warning that a run can give many times.
    #[cfg(feature = "cli")]
    pub(crate) fn topic(&self) -> Option<Topic> {
        self.0.topic
    }

    pub(crate) fn at(mut self, line: u64, column: u64) -> Error {
        (self.0.line, self.0.column) = (Some(line), Some(column));
        self
    }

    pub(crate) fn on_board(mut self, board: u64) -> Error {
        self.0.board = Some(board);
        self
    }

    pub(crate) fn in_game(mut self, game: u64, move_number: Option<u64>) -> Error {
        (self.0.game, self.0.move_number) = (Some(game), move_number);
        self
    }

    /// Records the board's number in the whole run, which a reader of one file does not know.
    pub(crate) fn set_case(&mut self, case: u64) {
        self.0.case = Some(case);
    }

    /// The whole message, with settings spelt as in `interface`. `Display` spells them for Rust.
    #[doc(hidden)]
    pub fn text_for(&self, interface: Interface) -> String {
        fmt::from_fn(|f| self.0.write(f, interface)).to_string()
    }

    /// Whether the cause is the data, the request or the system.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The name of the input or output.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The line, from 1.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> Option<u64> {
        self.0.column
    }

    /// The number of the board within its file, from 1.
    pub fn board(&self) -> Option<u64> {
        self.0.board
    }

    /// The number of the game within its file, from 1.
    pub fn game(&self) -> Option<u64> {
        self.0.game
    }

    /// The number of the move within its game.
    pub fn move_number(&self) -> Option<u64> {
        self.0.move_number
    }

    /// The operating system's error, for [`ErrorKind::Io`].
    pub fn io_error(&self) -> Option<&io::Error> {
        self.0.source.as_ref()
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        // Readers stacked on other readers pass their own errors through `io::Error`.
        error
            .downcast()
            .unwrap_or_else(|error: io::Error| Error::new(ErrorKind::Io, error.to_string().into(), Some(error)))
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> io::Error {
        io::Error::other(error)
    }
}

impl fmt::Display for Details {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, Interface::Rust)
    }
}

impl Details {
    fn write(&self, f: &mut fmt::Formatter<'_>, interface: Interface) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}:", printable(file))?;
            if let (Some(line), Some(column)) = (self.line, self.column) {
                write!(f, "{line}:{column}:")?;
            }
            f.write_str(" ")?;
        }
        match (self.board, self.case) {
            (Some(board), Some(case)) if board != case => write!(f, "board {board} (case {case}): ")?,
            (Some(board), _) => write!(f, "board {board}: ")?,
            (None, _) => {}
        }
        match (self.game, self.move_number) {
            (Some(game), Some(number)) => write!(f, "game {game}, move {number}: ")?,
            (Some(game), None) => write!(f, "game {game}: ")?,
            (None, _) => {}
        }
        f.write_str(&printable(&self.message.text_for(interface)))
    }
}

/// Whether a terminal would act on this character, and not show it.
fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Returns `text` with control characters and bidirectional overrides escaped, so that a terminal shows them.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    text.chars().map(|c| if is_unsafe(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// As [`printable`], for text of several lines.
pub(crate) fn printable_lines(text: &str) -> String {
    text.split('\n').map(printable).collect::<Vec<_>>().join("\n")
}

/// Returns JSON on one line, with the characters escaped that JSON allows in a string and a terminal would act on.
pub(crate) fn printable_json(json: impl fmt::Display) -> String {
    let json = json.to_string();
    if !json.contains(is_unsafe) {
        return json;
    }
    json.chars().map(|c| if is_unsafe(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() }).collect()
}

/// Copies up to `len` bytes. Input may be mapped, and so change after a check for UTF-8.
fn copy_start(bytes: &[u8], len: usize) -> Vec<u8> {
    bytes[..bytes.len().min(len)].to_vec()
}

/// The start of some input, quoted for a message.
pub(crate) fn excerpt(bytes: &[u8]) -> String {
    const SHOWN: usize = 32;
    let bytes = copy_start(bytes, 4 * SHOWN + 4);
    let text = String::from_utf8_lossy(&bytes);
    let more = if text.chars().count() > SHOWN { "..." } else { "" };
    format!("'{}{more}'", text.chars().take(SHOWN).collect::<String>())
}

/// The character at the start of `bytes`, for a message.
pub(crate) fn character(bytes: &[u8]) -> String {
    let bytes = copy_start(bytes, 4);
    let first = bytes.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    match (first, bytes.first()) {
        (Some(c), _) if c == ' ' || c.is_ascii_graphic() => format!("'{c}'"),
        (Some(c), _) if !c.is_ascii() => format!("'{c}' (U+{:04X})", u32::from(c)),
        (_, Some(0)) => "byte 0x00 (UTF-16 needs a byte order mark)".into(),
        (_, Some(byte)) => format!("byte 0x{byte:02X}"),
        (_, None) => "nothing".into(),
    }
}

/// `1 board`, `2 boards`.
pub(crate) fn plural(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
