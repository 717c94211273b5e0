//! The distinct values of a column within one row group.

use std::collections::HashMap;

use crate::output::tables::cell::Cell;

/// About the memory that an entry takes besides its value.
const ENTRY_OVERHEAD: usize = 48;

#[derive(Default)]
pub(super) struct Dictionary {
    /// The content of the dictionary page: all values in Parquet's `PLAIN` encoding.
    pub page: Vec<u8>,
    indices: HashMap<Box<[u8]>, u32>,
    /// The least and the greatest value.
    pub range: Option<[Cell<'static>; 2]>,
    /// The value that was looked up last, and its index. Most rows repeat it.
    last: (Vec<u8>, u32),
    scratch: Vec<u8>,
}

impl Dictionary {
    pub fn len(&self) -> usize {
        self.indices.len()
    }

    pub fn heap_bytes(&self) -> usize {
        2 * self.page.len() + ENTRY_OVERHEAD * self.len()
    }

    /// Returns the index of a value that is not null, and adds it if it is new.
    pub fn index_of(&mut self, cell: &Cell) -> u32 {
        self.scratch.clear();
        write_plain(cell, &mut self.scratch);
        if self.scratch != self.last.0 {
            let index = self.indices.get(&self.scratch[..]).copied().unwrap_or_else(|| self.add(cell));
            std::mem::swap(&mut self.scratch, &mut self.last.0);
            self.last.1 = index;
        }
        self.last.1
    }

    fn add(&mut self, cell: &Cell) -> u32 {
        let index = self.len() as u32;
        self.indices.insert(self.scratch[..].into(), index);
        self.page.extend_from_slice(&self.scratch);
        let [least, greatest] = self.range.get_or_insert_with(|| [cell.to_static(), cell.to_static()]);
        if cell.compare(least).is_some_and(|order| order.is_lt()) {
            *least = cell.to_static();
        } else if cell.compare(greatest).is_some_and(|order| order.is_gt()) {
            *greatest = cell.to_static();
        }
        index
    }
}

pub(super) fn write_plain(cell: &Cell, out: &mut Vec<u8>) {
    match cell {
        Cell::Null | Cell::Board(_) | Cell::Reals(_) => {}
        Cell::Integer(number) => out.extend(number.to_le_bytes()),
        Cell::Real(number) => out.extend(number.to_le_bytes()),
        Cell::Date(date) => out.extend(date.to_epoch_days().to_le_bytes()),
        Cell::Text(text) => {
            out.extend((text.len() as u32).to_le_bytes());
            out.extend_from_slice(text.as_bytes());
        }
    }
}
