//! A game, finished or not.

use std::fmt;

use crate::error::{Error, Result};
use crate::ewn::rules::{Die, Move, Position, Side};

/// One move of a game, with its roll.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Turn {
    /// Who moved.
    pub side: Side,
    /// What was rolled.
    pub die: Die,
    /// What was played.
    pub played: Move,
    /// The position that it led to.
    pub after: Position,
}

/// A position and the legal moves that followed, written as `a3 b5 ... e3, 1. B 2 e2 d2 2. R 5 b4 c3`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    start: Position,
    turns: Vec<Turn>,
}

impl Record {
    /// A game with no moves yet. Either side may begin.
    pub fn new(start: Position) -> Record {
        Record { start, turns: Vec::new() }
    }

    /// The position before the first move.
    pub fn start(&self) -> Position {
        self.start
    }

    /// The moves, in order.
    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    /// The position after the last move.
    pub fn position(&self) -> Position {
        self.before(self.turns.len())
    }

    /// Adds a move, or gives an error that names the rule it breaks.
    pub fn push(&mut self, side: Side, die: Die, played: Move) -> Result<()> {
        self.position().check_unfinished()?;
        if self.turns.last().is_some_and(|last| last.side == side) {
            return Err(Error::data(format!("the sides take turns, and {side} has just moved")));
        }
        self.turns.push(Turn { side, die, played, after: self.position().play(side, die, played)? });
        Ok(())
    }

    /// Takes back all moves after the first `turns`.
    #[doc(hidden)]
    pub fn truncate(&mut self, turns: usize) {
        self.turns.truncate(turns);
    }

    /// The position before the turn with this index.
    pub(crate) fn before(&self, turn: usize) -> Position {
        turn.checked_sub(1).map_or(self.start, |last| self.turns[last].after)
    }

    /// The winner and how it won.
    pub(crate) fn outcome(&self) -> Option<(Side, &'static str)> {
        let (position, winner) = (self.position(), self.position().winner()?);
        let captured_all = position.state(winner).other.is_empty();
        Some((
            winner,
            if captured_all { "capturing all pieces" } else { ["reaching e1", "reaching a5"][winner as usize] },
        ))
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},", self.start)?;
        (1..).zip(&self.turns).try_for_each(|(number, turn)| write!(f, " {number}. {turn}"))
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.side.letter(), self.die, self.played)
    }
}
