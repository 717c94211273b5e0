//! Replays a regular game. Its stored captures say which moves need a search for liberties.

use std::ops::Range;

use super::moves::{Event, StoredMoves};
use crate::batch::Boards;
use crate::board::{Color, Goban, Size};
use crate::record::{Coordinates, Step};

/// Fewer moves between two captures are quicker to check one by one.
const FEWEST_FOR_A_FILL: usize = 4;

impl StoredMoves<'_> {
    /// Appends the planes and the sides to move of the `wanted` positions, as the plain replay gives them.
    ///
    /// It returns `None` for any game that is in some way unusual, which the plain replay must then judge.
    #[inline(always)]
    pub fn append_boards(&self, wanted: Range<u64>, out: &mut Boards) -> Option<()> {
        self.replay(self.moves, Some((wanted, out))).filter(|_| self.moves > 0).map(drop)
    }

    /// Returns the board after `moves` moves. It trusts that the moves without a stored capture make none.
    #[cfg(feature = "python")]
    pub fn board_after(&self, moves: usize) -> Option<Goban> {
        self.replay(moves, None)
    }

    #[inline(always)]
    fn replay(&self, moves: usize, output: Option<(Range<u64>, &mut Boards)>) -> Option<Goban> {
        let goban = Goban::new(self.size, true);
        let mut replay = Replay { point: self.point_reader(), goban, played: 0, moves, to_move: Color::Black, output };
        self.for_each_event(
            moves,
            #[inline(always)]
            |at, event| {
                replay.play_to(at)?;
                replay.apply(event)
            },
        )?;
        replay.play_to(moves)?;
        replay.emit();
        Some(replay.goban)
    }
}

struct Replay<'a, P> {
    point: P,
    goban: Goban,
    played: usize,
    moves: usize,
    to_move: Color,
    /// With an output, the replay also checks that the other moves capture nothing.
    output: Option<(Range<u64>, &'a mut Boards)>,
}

impl<P: Fn(usize) -> Coordinates> Replay<'_, P> {
    #[inline(always)]
    fn emit(&mut self) {
        let Some((_, out)) = self.output.as_mut().filter(|(wanted, _)| wanted.contains(&(self.played as u64))) else {
            return;
        };
        // A copy of a known length needs no call.
        match <&[u8; Size::STANDARD.board_bytes()]>::try_from(self.goban.planes()) {
            Ok(standard) => out.planes.extend_from_slice(standard),
            Err(_) => out.planes.extend_from_slice(self.goban.planes()),
        }
        out.to_move.push(Some(self.to_move));
    }

    /// Plays the next move. With `captures`, it finds them and checks their number.
    #[inline(always)]
    fn play(&mut self, captures: Option<u8>) -> Option<()> {
        let [column, row] = (self.point)(self.played);
        let (column, row) = (column.into(), row.into());
        self.goban.is_empty(column, row).then_some(())?;
        self.emit();
        if let Some(stones) = captures {
            let found = self.goban.play_and_count(column, row, self.to_move);
            (found.is_ordinary() && found.captured == u16::from(stones)).then_some(())?;
        } else {
            self.goban.place(column, row, self.to_move);
        }
        (self.played, self.to_move) = (self.played + 1, self.to_move.opposite());
        Some(())
    }

    /// Plays the moves before the event at move `at`.
    #[inline(always)]
    fn play_to(&mut self, at: usize) -> Option<()> {
        let (len, checks) = (at.checked_sub(self.played)?, self.output.is_some());
        if checks && (len < FEWEST_FOR_A_FILL || !self.goban.can_fill()) {
            return (0..len).try_for_each(|_| self.play(Some(0)));
        }
        for _ in 0..len {
            self.play(None)?;
        }
        // While stones are only added, a group without liberties stays so.
        (!checks || self.goban.all_have_liberties()).then_some(())
    }

    #[inline(always)]
    fn apply(&mut self, event: Event) -> Option<()> {
        match event {
            Event::Captures(0) => {}
            _ if self.played == self.moves => self.output.is_none().then_some(())?,
            // After a move, `PL` names the side to move of the position before it.
            Event::Before(Step::Turn(_)) => (self.output.is_none() || self.played == 0).then_some(())?,
            Event::Before(Step::Setup(stone, first, last)) if self.played == 0 => {
                self.goban.set_rectangle(first, last, stone)
            }
            Event::Before(_) => return None,
            Event::Captures(stones) => self.play(Some(stones))?,
            Event::Switch => self.to_move = self.to_move.opposite(),
            Event::Pass => {
                self.emit();
                (self.played, self.to_move) = (self.played + 1, self.to_move.opposite());
            }
        }
        Some(())
    }
}
