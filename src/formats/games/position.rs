//! Replays one game of a block as far as one position.

use super::block::{Block, CONTRADICTION, StoredGame};
use super::entry::Kind;
use crate::batch::Boards;
use crate::board::Size;
use crate::formats::draft::{Draft, Replay};
#[cfg(feature = "go")]
use crate::record::GameRecord;
use crate::settings::{Needs, Positions, ReadSettings};

impl<'a> Block<'a> {
    /// Returns the game of move `index`, counted from 0 over the block, and that move's number in it, from 1.
    fn find_move(&self, index: usize) -> Result<(StoredGame<'a>, usize), String> {
        let game_index = self.move_ends.partition_point(|&end| u32::from_le_bytes(end) as usize <= index);
        let game = self.game(game_index).ok_or(CONTRADICTION)?;
        let moves = (index + 1).checked_sub(self.moves_before(game_index)).filter(|&moves| moves <= game.line.moves);
        Ok((game, moves.ok_or(CONTRADICTION)?))
    }

    /// Returns the record that move `index` of the block belongs to, and the moves that it has before that one.
    #[cfg(feature = "go")]
    pub fn record(&self, index: usize) -> Result<(GameRecord, usize), String> {
        let ((game, moves), mut draft) = (self.find_move(index)?, Draft::default());
        game.fill(&mut draft, true, Some(crate::record::Fields::ALL)).ok_or(CONTRADICTION)?;
        Ok((draft.to_record(), moves - 1))
    }

    /// Hands `take` the board after move `index` of the block.
    pub fn with_position<T>(&self, index: usize, take: impl FnOnce(Size, &[u8]) -> T) -> Result<T, String> {
        let (game, moves) = self.find_move(index)?;
        let size = game.line.size;
        if game.entry.kind == Kind::Regular {
            return Ok(take(size, game.line.board_after(moves).ok_or(CONTRADICTION)?.planes()));
        }
        let (mut draft, mut boards) = (Draft::default(), Boards::default());
        game.fill(&mut draft, true, None).ok_or(CONTRADICTION)?;
        let (positions, needs) = (Positions::After(moves as u64), Needs { planes: true, ..Needs::default() });
        let settings = ReadSettings { positions, needs, ..ReadSettings::default() };
        Replay::new(&draft, &settings).advance(&mut draft, 1, &mut boards);
        Ok(take(size, &boards.planes))
    }
}
