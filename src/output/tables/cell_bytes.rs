//! Cells as bytes, for the keys of groups and for temporary files. The form is stored nowhere else.

use chrono::NaiveDate;

use super::cell::Cell;
use crate::board::{Board, Size};

impl<'a> Cell<'a> {
    /// Appends bytes that are the same exactly for equal cells. A list of numbers is taken as null.
    #[inline]
    pub(crate) fn encode(&self, out: &mut Vec<u8>) {
        let mut tagged = |tag: u8, bytes: &[u8]| {
            out.push(tag);
            out.extend_from_slice(bytes);
        };
        match self {
            Cell::Null | Cell::Reals(_) => out.push(0),
            Cell::Integer(number) => tagged(1, &number.to_le_bytes()),
            // The sum turns a negative zero into the other.
            Cell::Real(number) => tagged(2, &(number + 0.0).to_le_bytes()),
            Cell::Date(day) => tagged(3, &day.to_epoch_days().to_le_bytes()),
            Cell::Text(text) => {
                tagged(4, &(text.len() as u32).to_le_bytes());
                out.extend_from_slice(text.as_bytes());
            }
            Cell::Board(board) => {
                out.extend([5, board.size().width() as u8, board.size().height() as u8]);
                out.extend_from_slice(board.planes());
            }
        }
    }

    /// Takes one cell off the start of `bytes`. Returns `None` at their end.
    pub(crate) fn decode(bytes: &mut &'a [u8]) -> Option<Cell<'a>> {
        fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
            bytes.split_off(..N)?.try_into().ok()
        }
        Some(match take(bytes)? {
            [0] => Cell::Null,
            [1] => Cell::Integer(i64::from_le_bytes(take(bytes)?)),
            [2] => Cell::Real(f64::from_le_bytes(take(bytes)?)),
            [3] => NaiveDate::from_epoch_days(i32::from_le_bytes(take(bytes)?))?.into(),
            [4] => {
                let len = u32::from_le_bytes(take(bytes)?) as usize;
                str::from_utf8(bytes.split_off(..len)?).ok()?.into()
            }
            _ => {
                let [width, height] = take(bytes)?;
                let size = Size::new(width.into(), height.into())?;
                Cell::Board(Board::from_planes(size, bytes.split_off(..size.board_bytes())?))
            }
        })
    }

    /// Returns all cells of `bytes`.
    pub(crate) fn decode_all(mut bytes: &'a [u8]) -> impl Iterator<Item = Cell<'a>> {
        std::iter::from_fn(move || Cell::decode(&mut bytes))
    }
}
