//! Consecutive counted boards, owned and borrowed.

use std::ops::Range;

use super::origin::Origin;
use crate::board::{Color, Counts, Size};
use crate::record::Step;

/// The counts of consecutive boards, and their planes if the run asked for them.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Boards {
    pub counts: Vec<Counts>,
    pub planes: Vec<u8>,
    /// The side to move, for as many of the first boards as it is recorded for.
    pub to_move: Vec<Option<Color>>,
}

impl Boards {
    pub fn with_capacity(boards: usize, size: Size, planes: bool) -> Boards {
        // Kernels write a little past the last plane.
        let plane_bytes = if planes { boards * size.board_bytes() + 512 } else { 0 };
        Boards { counts: Vec::with_capacity(boards), planes: Vec::with_capacity(plane_bytes), to_move: Vec::new() }
    }

    /// Appends a board, given as the stone on each of its points.
    pub fn push_cells(&mut self, cells: &[Option<Color>], with_planes: bool) {
        let count = |color| cells.iter().map(|&cell| u16::from(cell == Some(color))).sum();
        self.counts.push(Counts { black: count(Color::Black), white: count(Color::White) });
        for color in [Color::Black, Color::White].into_iter().filter(|_| with_planes) {
            let pack =
                |eight: &[_]| eight.iter().rev().fold(0, |bits, &cell| bits << 1 | u8::from(cell == Some(color)));
            self.planes.extend(cells.chunks(8).map(pack));
        }
    }

    pub fn clear(&mut self) {
        self.counts.clear();
        self.planes.clear();
        self.to_move.clear();
    }

    pub fn heap_bytes(&self) -> usize {
        self.counts.capacity() * size_of::<Counts>() + self.planes.capacity() + self.to_move.capacity()
    }
}

/// Boards of one origin with consecutive case numbers and, in a game, consecutive moves.
#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    pub origin: &'a Origin,
    pub first_case: u64,
    /// The moves played before the first board.
    pub first_move: u64,
    pub counts: &'a [Counts],
    /// Empty unless the run asked for planes.
    pub planes: &'a [u8],
    /// It is shorter than `counts` where the side to move of the last boards is not known.
    pub to_move: &'a [Option<Color>],
}

impl<'a> Run<'a> {
    /// Returns a run of boards that have no case numbers yet.
    pub fn new(origin: &'a Origin, boards: &'a Boards) -> Self {
        Run {
            origin,
            first_case: 0,
            first_move: 0,
            counts: &boards.counts,
            planes: &boards.planes,
            to_move: &boards.to_move,
        }
    }

    pub fn len(&self) -> usize {
        self.counts.len()
    }

    /// The planes of one board.
    pub fn board(&self, index: usize) -> &'a [u8] {
        self.slice(index..index + 1).planes
    }

    /// The moves played before a board, if it is from a game.
    pub fn move_number(&self, index: usize) -> Option<u64> {
        self.origin.game.as_ref().map(|_| self.first_move + index as u64)
    }

    pub fn side_to_move(&self, index: usize) -> Option<Color> {
        self.to_move.get(index).copied().flatten()
    }

    /// Takes off the first `len` boards, which are of `size`.
    pub fn split_off_front(&mut self, len: usize, size: Size) -> Run<'a> {
        Run {
            counts: self.counts.split_off(..len).unwrap_or_default(),
            planes: self.planes.split_off(..len * size.board_bytes()).unwrap_or_default(),
            to_move: self.to_move.split_off(..len.min(self.to_move.len())).unwrap_or_default(),
            ..*self
        }
    }

    /// For the final board of a game that has a hit, returns the position of the hit instead, which `spare` then holds.
    /// Without the game's record, only its move is right. It keeps the game's case number.
    pub fn at_hit<'s>(&self, spare: &'s mut Boards) -> Run<'s>
    where
        'a: 's,
    {
        let Some(hit) = self.origin.hit().filter(|_| self.len() > 0) else { return *self };
        let Some(record) = self.origin.record().filter(|_| hit.played != self.first_move) else {
            return Run { first_move: hit.played, ..*self };
        };
        let board = record.board_after(hit.played);
        *spare = Boards {
            counts: vec![board.counts()],
            planes: board.planes().into(),
            to_move: vec![record.move_after(hit.played).and_then(Step::mover)],
        };
        Run { first_case: self.first_case, first_move: hit.played, ..Run::new(self.origin, spare) }
    }

    /// The board of that case number alone, if it is among these.
    pub fn only(&self, case: u64) -> Option<Run<'a>> {
        let index = case.checked_sub(self.first_case).filter(|&index| index < self.len() as u64)? as usize;
        Some(self.slice(index..index + 1))
    }

    pub fn slice(&self, Range { start, end }: Range<usize>) -> Run<'a> {
        let board_bytes = self.origin.size.board_bytes();
        Run {
            origin: self.origin,
            first_case: self.first_case + start as u64,
            first_move: self.first_move + start as u64,
            counts: &self.counts[start..end],
            planes: self.planes.get(start * board_bytes..end * board_bytes).unwrap_or_default(),
            to_move: self.to_move.get(start..end.min(self.to_move.len())).unwrap_or_default(),
        }
    }
}
