//! Writes a packed file in one pass. Its bytes depend on the boards alone, not on how they arrive.

use std::io::{self, Write};

use super::block::{BLOCK_BYTES, HEADER_BYTES, Header, SIZE_ENTRY_BYTES};
use super::turns::{Turn, TurnWriter};
use crate::batch::Run;
use crate::board::{Sides, Size};

const WRITE_BYTES: usize = 64 * BLOCK_BYTES;

pub(crate) struct PackedWriter<W> {
    out: W,
    /// Finished blocks, and then the open one from `block_start` on.
    buffer: Vec<u8>,
    block_start: usize,
    sizes: Vec<(Size, u16)>,
    turns: TurnWriter,
    boards_before: u64,
    sides: Sides,
}

impl<W: Write> PackedWriter<W> {
    pub fn new(out: W) -> Self {
        PackedWriter {
            out,
            buffer: vec![0; HEADER_BYTES],
            block_start: 0,
            sizes: Vec::new(),
            turns: TurnWriter::default(),
            boards_before: 0,
            sides: Sides::Colors,
        }
    }

    /// Adds boards with the sides to move and the komi that they have. All boards of a file must have the same sides.
    pub fn push(&mut self, run: &Run) -> io::Result<()> {
        let (size, komi) = (run.origin.size, run.origin.info().and_then(|info| info.komi));
        self.sides = run.origin.sides;
        for (index, &to_move) in run.to_move.iter().enumerate() {
            self.push_alike(size, Turn::new(to_move, komi), run.board(index))?;
        }
        self.push_alike(size, Turn::new(None, komi), run.slice(run.to_move.len()..run.len()).planes)
    }

    fn push_alike(&mut self, size: Size, turn: Turn, mut boards: &[u8]) -> io::Result<()> {
        while !boards.is_empty() {
            let new_entry = self.sizes.last().is_none_or(|&(last, _)| last != size);
            let table = (self.sizes.len() + usize::from(new_entry)) * SIZE_ENTRY_BYTES;
            let room = (self.block_start + BLOCK_BYTES).saturating_sub(self.buffer.len() + table);
            let fits = |&taken: &usize| taken * size.board_bytes() + self.turns.len_with(turn, taken) <= room;
            let taken = (1..=room.min(boards.len()) / size.board_bytes()).rev().find(fits).unwrap_or(0);
            if taken == 0 {
                self.start_next_block()?;
                continue;
            }
            match self.sizes.last_mut() {
                Some((_, count)) if !new_entry => *count += taken as u16,
                _ => self.sizes.push((size, taken as u16)),
            }
            self.turns.push(turn, taken);
            self.buffer.extend_from_slice(&boards[..taken * size.board_bytes()]);
            boards = &boards[taken * size.board_bytes()..];
        }
        Ok(())
    }

    /// Writes the last block, without which the file reads as cut off.
    pub fn finish(mut self) -> io::Result<W> {
        self.close_block(true);
        self.out.write_all(&self.buffer)?;
        Ok(self.out)
    }

    fn start_next_block(&mut self) -> io::Result<()> {
        self.close_block(false);
        if self.buffer.len() >= WRITE_BYTES {
            self.out.write_all(&self.buffer)?;
            self.buffer.clear();
        }
        self.block_start = self.buffer.len();
        self.buffer.resize(self.block_start + HEADER_BYTES, 0);
        Ok(())
    }

    fn close_block(&mut self, last: bool) {
        let (mut boards, size_entries, has_turns) = (0, self.sizes.len(), self.turns.drain_into(&mut self.buffer));
        if !last {
            self.buffer.resize(self.block_start + BLOCK_BYTES - size_entries * SIZE_ENTRY_BYTES, 0);
        }
        for (size, count) in self.sizes.drain(..) {
            self.buffer.extend([size.width() as u8, size.height() as u8]);
            self.buffer.extend(count.to_le_bytes());
            boards += usize::from(count);
        }
        let block = &mut self.buffer[self.block_start..];
        Header {
            has_turns,
            last,
            sides: self.sides,
            first: self.boards_before,
            boards,
            size_entries,
            len: block.len(),
        }
        .seal(block);
        self.boards_before += boards as u64;
    }
}
