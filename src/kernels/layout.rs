//! The byte pattern that every board of a regular stretch of text follows.

use crate::board::Size;
use crate::board::planes::CellBytes;

/// The bytes that a kernel classifies in one step.
pub(super) const BLOCK: usize = 64;

#[repr(C, align(64))]
#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    /// The text of an empty board.
    pub template: [u8; BLOCK],
    /// 0xFF for each byte that is a cell, and for each that lies within the board.
    #[cfg(target_arch = "x86_64")]
    pub cell_bytes: [u8; BLOCK],
    #[cfg(target_arch = "x86_64")]
    pub board_bytes: [u8; BLOCK],
    /// A bit for each byte that is a cell.
    pub cells: u64,
    /// A bit for each byte past the end of the board.
    pub beyond: u64,
    /// The point of the block's first cell.
    pub first_point: usize,
}

/// Where the cells of a board's text are, and what stands between them.
///
/// Line ends, blank lines and separators are all just bytes that must match, so one kernel serves
/// every way of saving a dump that treats all boards alike.
#[derive(Debug)]
pub(crate) struct Layout {
    pub(super) size: Size,
    pub(super) symbols: CellBytes,
    pub(super) template: Vec<u8>,
    pub(super) blocks: Vec<Block>,
}

impl Layout {
    /// Returns the layout of `text`, one board whose cells are the bytes that are among `symbols`.
    pub fn of(text: &[u8], size: Size, symbols: CellBytes) -> Option<Layout> {
        let CellBytes { empty, black, white, star } = symbols;
        let template: Vec<u8> =
            text.iter().map(|&byte| if [black, white, star].contains(&byte) { empty } else { byte }).collect();
        (bytecount::count(&template, empty) == size.points()).then(|| Layout::new(template, size, symbols))
    }

    /// Returns the layout of boards with one byte for each point and no other bytes.
    pub fn of_cells(size: Size, symbols: CellBytes) -> Layout {
        Layout::new(vec![symbols.empty; size.points()], size, symbols)
    }

    fn new(template: Vec<u8>, size: Size, symbols: CellBytes) -> Layout {
        let mut points = 0;
        let blocks = template.chunks(BLOCK).map(|bytes| {
            let cells = bytes.iter().rev().fold(0, |cells, &byte| cells << 1 | u64::from(byte == symbols.empty));
            let beyond = u64::MAX.checked_shl(bytes.len() as u32).unwrap_or(0);
            let first_point = points;
            points += cells.count_ones() as usize;
            Block {
                template: std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(0)),
                #[cfg(target_arch = "x86_64")]
                cell_bytes: bits_to_bytes(cells),
                #[cfg(target_arch = "x86_64")]
                board_bytes: bits_to_bytes(!beyond),
                cells,
                beyond,
                first_point,
            }
        });
        let blocks = blocks.collect();
        Layout { size, symbols, template, blocks }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// The text of an empty board.
    pub fn template(&self) -> &[u8] {
        &self.template
    }

    /// The bytes from one board to the next.
    pub fn stride(&self) -> usize {
        self.template.len()
    }
}

#[cfg(target_arch = "x86_64")]
fn bits_to_bytes(bits: u64) -> [u8; BLOCK] {
    std::array::from_fn(|index| 0xFF * (bits >> index & 1) as u8)
}
