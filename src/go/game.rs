//! A game in progress: its position, its past and its terms.

use super::grid::{Grid, PASS, Point};
use super::position::{Position, sign};
use crate::board::{Board, Color, Size};
use crate::error::{Error, Result};

/// What counts at the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Rules {
    /// Territory and prisoners.
    #[default]
    Japanese,
    /// Territory and stones.
    Chinese,
}

impl Rules {
    pub(crate) fn name(self) -> &'static str {
        if self == Rules::Japanese { "Japanese" } else { "Chinese" }
    }
}

/// A move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// A stone at a column and a row, from 0 at the top left.
    At(usize, usize),
    /// No stone.
    Pass,
}

/// A position with what led to it, the side to move, the komi and the rules.
#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) position: Position,
    pub(crate) to_move: Color,
    pub(crate) komi: f32,
    pub(crate) rules: Rules,
    /// The stones that Black has put down less those of White. Area less this is territory and prisoners.
    pub(crate) surplus: i32,
    /// Since the last setup.
    pub(crate) moves: Vec<(Color, Point)>,
    /// The position of the last setup, and the hash before each move.
    pub(crate) start: Position,
    hashes: Vec<u64>,
}

impl Game {
    /// Komi must be finite and no further from 0 than this.
    pub(crate) const MAX_KOMI: f32 = 3000.0;

    /// An empty board, with Black to move and Japanese rules.
    pub fn new(size: Size, komi: f32) -> Game {
        Game::starting_from(Position::new(size), Color::Black, komi)
    }

    /// A board whose past is not known. The sides are taken to have played in turn, Black first.
    pub fn from_board(board: &Board, to_move: Color, komi: f32) -> Game {
        Game::starting_from(Position::from_board(board), to_move, komi)
    }

    fn starting_from(position: Position, to_move: Color, komi: f32) -> Game {
        let (start, surplus) = (position.clone(), i32::from(to_move == Color::White));
        Game { position, to_move, komi, rules: Rules::default(), surplus, moves: Vec::new(), start, hashes: Vec::new() }
    }

    /// The same game under other rules.
    pub fn with_rules(self, rules: Rules) -> Game {
        Game { rules, ..self }
    }

    /// The stones.
    pub fn board(&self) -> Board {
        self.position.to_board()
    }

    /// The side to move.
    pub fn to_move(&self) -> Color {
        self.to_move
    }

    /// Plays for the side to move. It refuses occupied points, suicide, and any return to an earlier position.
    pub fn play(&mut self, chosen: Move) -> Result<()> {
        let size = self.grid().size;
        let point = match chosen {
            Move::At(column, row) if column < size.width() && row < size.height() => self.grid().point(column, row),
            Move::At(column, row) => return Err(Error::usage(format!("({column}, {row}) is off a {size} board"))),
            Move::Pass => PASS,
        };
        match self.objection(point, self.to_move) {
            Some(reason) => return Err(Error::data(format!("{} {reason}", self.grid().name(point)))),
            None => self.force(point, self.to_move),
        }
        Ok(())
    }

    pub(crate) fn grid(&self) -> Grid {
        self.position.grid
    }

    /// Why a move is illegal, if it is.
    pub(crate) fn objection(&self, point: Point, color: Color) -> Option<&'static str> {
        if point == PASS {
            return None;
        } else if !self.position.is_empty(point) {
            return Some("is occupied");
        } else if !self.position.can_breathe(point, color) {
            return Some("is suicide");
        } else if self.position.ko_ban(color) == point {
            return Some("takes the ko back at once");
        }
        let mut after = self.position.clone();
        after.play(point, color);
        self.hashes.contains(&after.hash()).then_some("repeats an earlier position")
    }

    /// Plays a pass or on an empty point, legal or not.
    pub(crate) fn force(&mut self, point: Point, color: Color) {
        self.hashes.push(self.position.hash());
        self.moves.push((color, point));
        self.position.play(point, color);
        self.surplus += if point == PASS { 0 } else { sign(color) as i32 };
        self.to_move = color.opposite();
    }

    /// Takes back a move, if there is one since the last setup.
    pub(crate) fn undo(&mut self) -> bool {
        let Some((color, point)) = self.moves.pop() else { return false };
        self.hashes.pop();
        self.surplus -= if point == PASS { 0 } else { sign(color) as i32 };
        self.to_move = color;
        self.position = self.start.clone();
        self.moves.iter().for_each(|&(color, point)| self.position.play(point, color));
        true
    }

    /// Adds or removes stones outside of play.
    pub(crate) fn set_up(&mut self, change: impl FnOnce(&mut Board)) {
        let mut board = self.board();
        self.surplus -= board.counts().lead();
        change(&mut board);
        self.surplus += board.counts().lead();
        self.position = Position::from_board(&board);
        self.start = self.position.clone();
        self.moves.clear();
        self.hashes.clear();
    }

    /// A new game on the same terms, with Black's `stones` down and White to move.
    pub(crate) fn with_handicap(&self, stones: &[Point]) -> Game {
        let (grid, mut game) = (self.grid(), Game::new(self.grid().size, self.komi).with_rules(self.rules));
        game.set_up(|board| {
            stones
                .iter()
                .map(|&stone| grid.place(stone))
                .for_each(|(column, row)| board.set(column, row, Some(Color::Black)))
        });
        Game { to_move: Color::White, ..game }
    }

    /// The stones that Black had before White's first, whether set up or played, if they were two or more.
    pub(crate) fn handicap(&self) -> usize {
        let set_up = self.start.to_board().counts();
        let played = self
            .moves
            .iter()
            .filter(|(_, point)| *point != PASS)
            .take_while(|(color, _)| *color == Color::Black)
            .count();
        Some(usize::from(set_up.black) + played).filter(|&stones| stones > 1 && set_up.white == 0).unwrap_or(0)
    }

    /// The last move and the one before it, as far as the sides have taken turns.
    pub(crate) fn recent(&self) -> [Point; 2] {
        let mut past = self.moves.iter().rev();
        [self.to_move.opposite(), self.to_move]
            .map(|side| past.next().filter(|(color, _)| *color == side).map_or(PASS, |&(_, point)| point))
    }

    /// The passes that end the moves so far.
    pub(crate) fn passes(&self) -> usize {
        self.moves.iter().rev().take_while(|(_, point)| *point == PASS).count()
    }

    /// What Black's area must exceed White's by for a tie.
    pub(crate) fn area_to_tie(&self) -> f32 {
        self.komi + if self.rules == Rules::Japanese { self.surplus as f32 } else { 0.0 }
    }

    pub(crate) fn move_at(&self, point: Point) -> Move {
        let place = (point != PASS).then(|| self.grid().place(point));
        place.map_or(Move::Pass, |(column, row)| Move::At(column, row))
    }
}

/// Black's lead as a result: `B+3.5`, `W+2.0`, or `0`.
pub(crate) fn result_text(lead: f32) -> String {
    // A komi may end in a quarter.
    match format!("{:.*}", if (2.0 * lead).fract().abs() == 0.5 { 2 } else { 1 }, lead.abs()) {
        margin if margin == "0.0" => "0".into(),
        margin => format!("{}+{margin}", if lead > 0.0 { 'B' } else { 'W' }),
    }
}

pub(crate) fn color_name(color: Color) -> &'static str {
    if color == Color::Black { "Black" } else { "White" }
}

pub(crate) fn color_named(name: &str) -> Option<Color> {
    match &*name.to_ascii_lowercase() {
        "b" | "black" => Some(Color::Black),
        "w" | "white" => Some(Color::White),
        _ => None,
    }
}
