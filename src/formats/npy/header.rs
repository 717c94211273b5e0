//! The header of an array: a Python dictionary after a few fixed bytes.

use super::dtype::Dtype;
use super::{MAGIC, MOVERS_MARK};
use crate::error::{Error, Result, excerpt};

#[derive(Clone, Debug)]
pub(crate) struct Header {
    /// The type, or its description if no board can be of that type.
    pub dtype: Result<Dtype, String>,
    pub fortran_order: bool,
    pub shape: Vec<u64>,
    pub marked_as_movers: bool,
    /// The offset of the data.
    pub len: usize,
}

impl Header {
    /// `head` must hold the whole header, which limits its length.
    pub fn parse(head: &[u8]) -> Result<Header> {
        let (start, len) = match *head
            .strip_prefix(MAGIC)
            .ok_or_else(|| Error::data(format!("found {}, expected a NumPy array", excerpt(head))))?
        {
            [1, _, low, high, ..] => (10, u16::from_le_bytes([low, high]).into()),
            [2 | 3, _, a, b, c, d, ..] => (12, u32::from_le_bytes([a, b, c, d]) as usize),
            [version @ (0 | 4..), ..] => {
                return Err(Error::data(format!("found .npy version {version}, expected 1 to 3")));
            }
            _ => (head.len(), 1),
        };
        let text = head[start..]
            .get(..len)
            .ok_or_else(|| Error::data("the array's header is cut off, or over 64 KiB long"))?;
        Header::from_dictionary(&String::from_utf8_lossy(text), start + len).ok_or_else(|| {
            Error::data(format!(
                "found the array header {}, expected its descr, fortran_order and shape",
                excerpt(text)
            ))
        })
    }

    pub fn from_dictionary(text: &str, len: usize) -> Option<Header> {
        let text_with_one_quote = text.replace('"', "'");
        let value = |key: &str| {
            Some(text_with_one_quote.split_once(&format!("'{key}'"))?.1.trim_start().strip_prefix(':')?.trim_start())
        };
        let descr = value("descr")?.strip_prefix('\'').map_or(Some("a record type"), |rest| rest.split('\'').next())?;
        let sides = value("shape")?
            .strip_prefix('(')?
            .split_once(')')?
            .0
            .split(',')
            .map(str::trim)
            .filter(|side| !side.is_empty());
        let order = value("fortran_order")?;
        Some(Header {
            dtype: Dtype::parse(descr).ok_or_else(|| descr.to_owned()),
            fortran_order: order.starts_with("True").then_some(true).or(order.starts_with("False").then_some(false))?,
            // Python 2 wrote `19L`.
            shape: sides.map(|side| side.trim_end_matches('L').parse().ok()).collect::<Option<_>>()?,
            marked_as_movers: text.contains(MOVERS_MARK),
            len,
        })
    }

    pub fn shape_text(&self) -> String {
        format!("({})", self.shape.iter().map(u64::to_string).collect::<Vec<_>>().join(", "))
    }
}
