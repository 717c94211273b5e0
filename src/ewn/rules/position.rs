//! A position that is known to be valid, and moves that are checked.

use std::fmt;
use std::str::FromStr;

use super::army::{Army, GOAL, Step, mirrored};
use super::square::{Die, Move, Side, Square, unexpected};
use super::state::State;
use crate::error::{Error, Result};
use crate::random::Random;

/// The six spots that a side starts on.
const HOME: [u8; 6] = [25, 24, 23, 20, 19, 15];

/// Where the pieces stand. It is written as the squares of Red 1 to 6, then Blue 1 to 6, with `-` for a captured piece.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position([Army; 2]);

/// How Blue's starting arrangement is derived from Red's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pairing {
    /// Rotated by 180 degrees.
    HalfTurn,
    /// Reflected in the a1-e5 diagonal.
    Reflection,
}

impl Position {
    /// The square of the piece with a number from 1 to 6, unless it is captured.
    pub fn square(&self, side: Side, number: u8) -> Option<Square> {
        let spot = self.army(side).spot(Die::new(number)?.face() as u8);
        (spot != 0).then(|| Square::at(side, spot))
    }

    /// The side and number of the piece on a square.
    pub fn piece_on(&self, square: Square) -> Option<(Side, u8)> {
        let pieces = Side::BOTH.into_iter().flat_map(|side| (1..=6).map(move |number| (side, number)));
        pieces.into_iter().find(|&(side, number)| self.square(side, number) == Some(square))
    }

    /// The side that has reached its corner or captured all opposing pieces.
    pub fn winner(&self) -> Option<Side> {
        Side::BOTH.into_iter().find(|side| self.state(side.opponent()).is_lost())
    }

    /// The legal moves for a roll. There are none once the game is over.
    pub fn moves(&self, side: Side, die: Die) -> Vec<Move> {
        let steps = self.state(side).steps_for(die.face()).filter(|_| self.winner().is_none());
        steps.map(|step| self.move_of(side, step)).collect()
    }

    /// The position after a move, or an error that names the rule it breaks.
    pub fn play(&self, side: Side, die: Die, played: Move) -> Result<Position> {
        Ok(Position::from_state(self.state(side).after(self.step_of(side, die, played)?), side.opponent()))
    }

    /// Returns a starting position in which both sides have the same random arrangement.
    pub(crate) fn start(pairing: Pairing, random: &mut Random) -> Position {
        let mut home = HOME;
        random.shuffle(&mut home);
        let army = |home: [u8; 6]| (0..).zip(home).fold(Army::default(), |army, (piece, spot)| army.with(piece, spot));
        Position([army(home), army(if pairing == Pairing::Reflection { home.map(mirrored) } else { home })])
    }

    /// Whether all twelve pieces are on their home squares.
    #[doc(hidden)]
    pub fn is_start(&self) -> bool {
        self.0.iter().all(|army| HOME.iter().all(|&spot| army.holds(spot)))
    }

    pub(crate) fn from_state(state: State, to_move: Side) -> Position {
        Position(if to_move == Side::Red { [state.own, state.other] } else { [state.other, state.own] })
    }

    pub(crate) fn state(&self, to_move: Side) -> State {
        State { own: self.army(to_move), other: self.army(to_move.opponent()) }
    }

    /// For each piece, the number of faces that can move it.
    #[doc(hidden)]
    pub fn face_counts(&self, side: Side) -> [u8; 6] {
        std::array::from_fn(|piece| self.army(side).alive().face_count(piece as u8))
    }

    pub(crate) fn move_of(&self, side: Side, step: Step) -> Move {
        Move { from: Square::at(side, self.army(side).spot(step.piece)), to: Square::at(side, step.to) }
    }

    pub(crate) fn check_unfinished(&self) -> Result<()> {
        self.winner().map_or(Ok(()), |winner| Err(Error::data(format!("the game is over: {winner} has won"))))
    }

    pub(crate) fn step_of(&self, side: Side, die: Die, played: Move) -> Result<Step> {
        self.check_unfinished()?;
        let step = self.state(side).steps_for(die.face()).find(|&step| self.move_of(side, step) == played);
        step.ok_or_else(|| Error::data(self.describe_illegal_move(side, die, played)))
    }

    fn describe_illegal_move(&self, side: Side, die: Die, Move { from, to }: Move) -> String {
        let [low, high] = self.army(side).alive().movable_by(die.face()).map(|piece| piece + 1);
        match self.piece_on(from) {
            None => format!("there is no piece on {from}"),
            Some((owner, _)) if owner != side => format!("the piece on {from} is {owner}'s, not {side}'s"),
            Some((_, number)) if number != low && number != high => {
                let named = if low == high { low.to_string() } else { format!("{low} or {high}") };
                format!("a die of {die} moves {side}'s piece {named}, not piece {number} on {from}")
            }
            Some(_) => {
                let ways = ["right, down", "left, up"][side as usize];
                format!("{side} moves one step {ways} or both, not from {from} to {to}")
            }
        }
    }

    fn army(&self, side: Side) -> Army {
        self.0[side as usize]
    }
}

/// Builds a position from its twelve words.
#[derive(Default)]
pub(crate) struct PositionBuilder {
    armies: [Army; 2],
    placed: u8,
}

impl PositionBuilder {
    /// Whether a word stands for a captured piece. Dashes count too, since word processors make them from hyphens.
    pub fn is_dash(word: &str) -> bool {
        matches!(word, "-" | "\u{2013}" | "\u{2014}" | "\u{2212}")
    }

    pub fn is_full(&self) -> bool {
        self.placed == 12
    }

    pub fn place(&mut self, word: &str) -> Result<()> {
        if self.is_full() {
            return Err(unexpected("the end of the position after 12 squares", word));
        }
        let (side, piece) = (Side::BOTH[usize::from(self.placed / 6)], self.placed % 6);
        self.placed += 1;
        if PositionBuilder::is_dash(word) {
            return Ok(());
        }
        let name = || format!("{side} {}", piece + 1);
        let square =
            word.parse().map_err(|_| unexpected(&format!("the square of {} (a1 to e5, or -)", name()), word))?;
        if let Some((owner, number)) = Position(self.armies).piece_on(square) {
            return Err(Error::data(format!("{owner} {number} and {} are both on {square}", name())));
        }
        self.armies[side as usize] = self.armies[side as usize].with(piece, square.spot(side));
        Ok(())
    }

    pub fn finish(self) -> Result<Position> {
        if !self.is_full() {
            return Err(Error::data(format!("a position has 12 squares or dashes, and this has {}", self.placed)));
        }
        if self.armies.iter().all(|army| army.is_empty()) {
            return Err(Error::data("the position has no pieces"));
        }
        if self.armies.iter().all(|army| army.holds(GOAL)) {
            return Err(Error::data("both sides are on their goals, but the first to arrive ends the game"));
        }
        Ok(Position(self.armies))
    }
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Position> {
        let mut builder = PositionBuilder::default();
        let words = text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty());
        words.into_iter().try_for_each(|word| builder.place(word))?;
        builder.finish()
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for index in 0..12 {
            f.write_str(if index > 0 { " " } else { "" })?;
            match self.square(Side::BOTH[usize::from(index / 6)], index % 6 + 1) {
                Some(square) => write!(f, "{square}")?,
                None => f.write_str("-")?,
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({self})")
    }
}
