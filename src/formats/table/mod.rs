//! Tables with a column of boards. A source hands on the values of each row, and [`RowReader`] makes boards of them.

#[cfg(feature = "parquet")]
pub(crate) mod arrow;
mod board_value;
pub(crate) mod delimited;
pub(crate) mod json_lines;
mod reader;

use std::ops::Range;

pub(crate) use reader::RowReader;

use crate::board::Sides;
use crate::error::Result;

/// The columns that are used beside the boards, if they are there.
const FACTS: [&str; 4] = ["width", "height", "to_move", "komi"];
/// Rows are read until they take this much memory.
pub(crate) const BATCH_BYTES: usize = 256 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TableSyntax {
    Delimited,
    JsonLines,
    Parquet,
    Arrow,
}

impl TableSyntax {
    pub fn name(self) -> &'static str {
        match self {
            TableSyntax::Delimited => "CSV or TSV",
            TableSyntax::JsonLines => "JSON lines",
            TableSyntax::Parquet => "Parquet",
            TableSyntax::Arrow => "Arrow",
        }
    }

    /// Returns the binary syntax that `head` begins as.
    pub fn by_magic(head: &[u8]) -> Option<TableSyntax> {
        match *head {
            [b'P', b'A', b'R', b'1', ..] => Some(TableSyntax::Parquet),
            _ if head.starts_with(ARROW_FILE_MAGIC) => Some(TableSyntax::Arrow),
            // A stream starts with a marker, the length of its schema, and the offset of a table near the start of that.
            [0xFF, 0xFF, 0xFF, 0xFF, low, _, _, 0, 4..=64, 0, 0, 0, ..] if low % 8 == 0 => Some(TableSyntax::Arrow),
            _ => None,
        }
    }
}

/// The key and the value in the metadata of a table whose 1 and -1 stand for the mover and the opponent.
#[cfg(feature = "parquet")]
pub(crate) const MOVERS_METADATA: [&str; 2] = ["stonecount.sides", "movers"];

pub(crate) const ARROW_FILE_MAGIC: &[u8] = b"ARROW1\0\0";

/// A table that is read in order.
pub(crate) trait RowSource: Send {
    /// Appends the next row. Returns false at the end.
    fn read_row(&mut self, rows: &mut Rows) -> Result<bool>;

    /// What the table says that its stones are.
    fn sides(&self) -> Sides {
        Sides::Colors
    }
}

/// The values of consecutive rows.
#[derive(Default)]
pub(crate) struct Rows {
    rows: Vec<Row>,
    text: Vec<u8>,
    numbers: Vec<i16>,
}

/// Stands for a value in a list that is no small whole number.
const NOT_A_CELL: i16 = i16::MIN;

struct Row {
    /// In text, the row's line, and the column at which its board starts if that is known.
    place: Option<(u64, Option<u64>)>,
    board: BoardValue,
    /// The values of [`FACTS`], as text.
    facts: [Option<Box<str>>; FACTS.len()],
}

enum BoardValue {
    /// A range of [`Rows::text`].
    Text(Range<usize>),
    /// A range of [`Rows::numbers`], and the number of inner lists if they were nested.
    #[cfg_attr(not(feature = "parquet"), expect(dead_code))]
    List(Range<usize>, Option<usize>),
    /// Why the row has no board.
    Flawed(String),
}

impl Rows {
    /// Reads the next rows. Also returns how the table ended, if it did.
    pub fn read(source: &mut dyn RowSource) -> (Rows, Option<Result<()>>) {
        let mut rows = Rows::default();
        while rows.text.len() + size_of_val(&*rows.numbers) + size_of_val(&*rows.rows) < BATCH_BYTES {
            match source.read_row(&mut rows) {
                Ok(true) => {}
                end => return (rows, Some(end.map(drop))),
            }
        }
        (rows, None)
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    fn store_text(&mut self, text: &[u8]) -> BoardValue {
        self.text.extend_from_slice(text);
        BoardValue::Text(self.text.len() - text.len()..self.text.len())
    }
}

/// Returns the place of a column among `names`. Its case and blanks around it count only where that tells two apart.
fn find_column<N: AsRef<[u8]>>(names: impl Iterator<Item = N> + Clone, wanted: &str) -> Option<usize> {
    let exact = names.clone().position(|name| name.as_ref() == wanted.as_bytes());
    exact.or_else(|| { names }.position(|name| name.as_ref().trim_ascii().eq_ignore_ascii_case(wanted.as_bytes())))
}

/// Returns the value of one of [`FACTS`], unless it stands for none.
fn fact(text: &[u8]) -> Option<Box<str>> {
    let text = String::from_utf8_lossy(text.trim_ascii());
    (!["", "null", "none", "nan", "na"].iter().any(|absent| text.eq_ignore_ascii_case(absent))).then(|| text.into())
}

fn cell_number(value: f64) -> i16 {
    if f64::from(value as i16) == value { value as i16 } else { NOT_A_CELL }
}
