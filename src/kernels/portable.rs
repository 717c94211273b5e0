//! The kernel for any CPU: bytecount counts, and the compiler vectorises the check.

use super::layout::Layout;
use crate::batch::Boards;
use crate::board::{Counts, planes};

pub(super) fn scan(layout: &Layout, text: &[u8], with_planes: bool, out: &mut Boards) {
    for board in text.chunks_exact(layout.stride()) {
        let pairs = board.iter().zip(&layout.template);
        let wrong = pairs.clone().fold(0, |wrong, (&byte, &empty)| {
            let stone = u8::from(empty == b'#') & u8::from(byte & !1 == b'0');
            wrong | (u8::from(byte != empty) & !stone)
        });
        if wrong != 0 {
            return;
        }
        out.counts
            .push(Counts { black: bytecount::count(board, b'1') as u16, white: bytecount::count(board, b'0') as u16 });
        if with_planes {
            let start = out.planes.len();
            out.planes.resize(start + layout.size.board_bytes(), 0);
            let (black, white) = out.planes[start..].split_at_mut(layout.size.plane_bytes());
            for (point, (&cell, _)) in pairs.filter(|(_, empty)| **empty == b'#').enumerate() {
                match cell {
                    b'1' => planes::set_bit(black, point),
                    b'0' => planes::set_bit(white, point),
                    _ => {}
                }
            }
        }
    }
}
