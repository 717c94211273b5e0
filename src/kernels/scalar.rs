//! The plainest loop over text, which shares nothing with the others.

use super::layout::Layout;
use crate::batch::Boards;
use crate::board::Color;
use crate::board::planes::CellBytes;

pub(super) fn scan(layout: &Layout, text: &[u8], with_planes: bool, out: &mut Boards) {
    let CellBytes { empty, black, white, star } = layout.symbols;
    let mut cells = Vec::new();
    for board in text.chunks_exact(layout.stride()) {
        cells.clear();
        for (&byte, &template) in board.iter().zip(&layout.template) {
            match template == empty {
                true if byte == black => cells.push(Some(Color::Black)),
                true if byte == white => cells.push(Some(Color::White)),
                true if byte == empty || byte == star => cells.push(None),
                false if byte == template => {}
                _ => return,
            }
        }
        out.push_cells(&cells, with_planes);
    }
}
