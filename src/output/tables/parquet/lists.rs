//! The values of a column of lists: boards, or numbers.

use parquet::file::statistics::Statistics;

use super::column::ChunkEnd;
use super::encodings::{Runs, write_bit_packed};
use crate::board::planes::CellBytes;
use crate::output::tables::cell::Cell;

/// The values of a board's points, which are written as their places here.
const POINT_VALUES: [i32; 3] = [0, 1, -1];
const POINT_CODES: CellBytes = CellBytes::new([1, 2, 0]);
/// The definition level of an element. A null list has 0.
const PRESENT: u32 = 3;

#[derive(Default)]
pub(super) struct Lists {
    pub are_boards: bool,
    /// A code for each point, or the bytes of each number.
    page: Vec<u8>,
    /// The page's levels, of which there is one for each element and each null.
    pub len: usize,
    repetitions: Runs,
    definitions: Runs,
}

impl Lists {
    pub fn new(are_boards: bool) -> Lists {
        Lists { are_boards, ..Lists::default() }
    }

    pub fn declaration(&self, name: &str) -> String {
        let element = if self.are_boards { "int32 element (INTEGER(8,true))" } else { "float element" };
        format!("optional group {name} (LIST) {{ repeated group list {{ optional {element}; }} }}")
    }

    pub fn push(&mut self, cell: &Cell) {
        let (len, level) = match cell {
            Cell::Board(board) => {
                board.append_cells(POINT_CODES, &mut self.page);
                (board.size().points(), PRESENT)
            }
            Cell::Reals(numbers) if !numbers.is_empty() => {
                self.page.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
                (numbers.len(), PRESENT)
            }
            _ => (1, 0),
        };
        self.repetitions.push(0, 1);
        self.repetitions.push(1, len - 1);
        self.definitions.push(level, len);
        self.len += len;
    }

    pub fn end_page(&mut self, out: &mut Vec<u8>) {
        self.repetitions.drain_levels_into(1, out);
        self.definitions.drain_levels_into(2, out);
        if self.are_boards {
            out.push(2);
            write_bit_packed(&self.page, 2, out);
        } else {
            out.extend_from_slice(&self.page);
        }
        self.page.clear();
        self.len = 0;
    }

    pub fn end_chunk(&self) -> ChunkEnd {
        if !self.are_boards {
            return ChunkEnd { dictionary: None, statistics: Statistics::float(None, None, None, None, false) };
        }
        let dictionary = Some((POINT_VALUES.map(i32::to_le_bytes).concat(), POINT_VALUES.len()));
        ChunkEnd { dictionary, statistics: Statistics::int32(None, None, None, None, false) }
    }
}
