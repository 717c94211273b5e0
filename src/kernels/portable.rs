//! The kernel for any CPU: bytecount counts, and the compiler vectorises the check.

use super::layout::Layout;
use crate::batch::Boards;
use crate::board::Counts;
use crate::board::planes::{self, Symbols};

pub(super) fn scan(layout: &Layout, text: &[u8], with_planes: bool, out: &mut Boards) {
    let Symbols { empty, black: black_stone, white: white_stone } = layout.symbols;
    for board in text.chunks_exact(layout.stride()) {
        let pairs = board.iter().zip(&layout.template);
        let wrong = pairs.clone().fold(0, |wrong, (&byte, &template)| {
            let stone = u8::from(template == empty) & (u8::from(byte == black_stone) | u8::from(byte == white_stone));
            wrong | (u8::from(byte != template) & !stone)
        });
        if wrong != 0 {
            return;
        }
        out.counts.push(Counts {
            black: bytecount::count(board, black_stone) as u16,
            white: bytecount::count(board, white_stone) as u16,
        });
        if with_planes {
            let start = out.planes.len();
            out.planes.resize(start + layout.size.board_bytes(), 0);
            let (black, white) = out.planes[start..].split_at_mut(layout.size.plane_bytes());
            for (point, (&cell, _)) in pairs.filter(|(_, template)| **template == empty).enumerate() {
                if cell != empty {
                    planes::set_bit(if cell == black_stone { black } else { white }, point);
                }
            }
        }
    }
}
