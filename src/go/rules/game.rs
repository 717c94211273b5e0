//! A game in progress: its position, history, komi and rules.

use std::fmt;
use std::sync::Arc;

use super::grid::Grid;
use super::point::{PASS, Point};
use super::position::{Position, sign};
use crate::board::{Board, Color, Size};
use crate::error::{Error, Result};
use crate::record::{KoRule, Rules, Scoring};

/// A move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// A stone at a column and a row, from 0 at the top left.
    At(usize, usize),
    /// No stone.
    Pass,
}

/// Why a move may not be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Illegal {
    Occupied,
    Suicide,
    Ko,
    Superko,
}

impl fmt::Display for Illegal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Illegal::Occupied => "is occupied",
            Illegal::Suicide => "is suicide",
            Illegal::Ko => "takes the ko back at once",
            Illegal::Superko => "repeats an earlier position",
        })
    }
}

/// A position with what led to it, the side to move, the komi and the rules.
#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) position: Position,
    pub(crate) to_move: Color,
    pub(crate) komi: f32,
    pub(crate) rules: Rules,
    /// The stones that Black has placed minus those of White. The area score minus this is the territory score.
    pub(crate) surplus: i32,
    /// The moves since the last setup.
    pub(crate) moves: Vec<(Color, Point)>,
    /// The position of the last setup.
    pub(crate) start: Arc<Position>,
    /// The handicap that a record states. Without it, the handicap is inferred from the stones.
    pub(crate) stated_handicap: Option<usize>,
    /// The number of black stones in `start`, unless it has white ones too.
    black_only_setup: Option<usize>,
    /// The Zobrist hash before each move.
    hashes: Vec<u64>,
    /// The positions one and two moves ago. Until so many moves are played, they equal `start`.
    previous: [Position; 2],
}

impl Game {
    /// Komi must be finite and no further from 0 than this.
    pub(crate) const MAX_KOMI: f32 = 3000.0;

    /// An empty board, with Black to move and Japanese rules.
    pub fn new(size: Size, komi: f32) -> Game {
        Game::from_board(&Board::new(size), Color::Black, komi)
    }

    /// A board whose past is not known. The sides are taken to have played in turn, Black first.
    pub fn from_board(board: &Board, to_move: Color, komi: f32) -> Game {
        let (position, stones) = (Position::from_board(board), board.counts());
        Game {
            to_move,
            komi,
            rules: Rules::Japanese,
            surplus: i32::from(to_move == Color::White),
            moves: Vec::new(),
            start: Arc::new(position.clone()),
            stated_handicap: None,
            black_only_setup: (stones.white == 0).then_some(stones.black.into()),
            hashes: Vec::new(),
            previous: [position.clone(), position.clone()],
            position,
        }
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
        let point = self.point(chosen)?;
        match self.objection(point, self.to_move) {
            Some(reason) => return Err(Error::data(format!("{} {reason}", self.grid().name(point)))),
            None => self.force(point, self.to_move),
        }
        Ok(())
    }

    pub(crate) fn grid(&self) -> Grid {
        self.position.grid
    }

    /// Checks a move by the game's own rule set.
    pub(crate) fn check(&self, point: Point, color: Color) -> Result<(), Illegal> {
        self.check_by(point, color, self.rules.ko, self.rules.suicide)
    }

    /// Checks another program's move. Programs differ on longer cycles, so only the simple ko rule is enforced.
    pub(crate) fn check_leniently(&self, point: Point, color: Color) -> Result<(), Illegal> {
        self.check_by(point, color, KoRule::Simple, self.rules.suicide)
    }

    /// Checks a move as KataGo checks those of its clients, who may show any record: ko and suicide pass.
    pub(crate) fn check_tolerantly(&self, point: Point, color: Color) -> Result<(), Illegal> {
        match self.check_by(point, color, KoRule::Simple, true) {
            Err(Illegal::Ko) => Ok(()),
            verdict => verdict,
        }
    }

    /// Returns why the strictest rules forbid a move. A move without objection is legal under every rule set.
    pub(crate) fn objection(&self, point: Point, color: Color) -> Option<Illegal> {
        self.check_by(point, color, KoRule::Positional, false).err()
    }

    fn check_by(&self, point: Point, color: Color, ko: KoRule, allows_suicide: bool) -> Result<(), Illegal> {
        let position = &self.position;
        // No rule set allows the suicide of a single stone, which would change nothing.
        let joins_string = || position.grid.beside(point).iter().any(|&other| position.at(other) == color);
        if point == PASS {
            Ok(())
        } else if !position.is_empty(point) {
            Err(Illegal::Occupied)
        } else if !(position.can_breathe(point, color) || allows_suicide && joins_string()) {
            Err(Illegal::Suicide)
        } else if position.ko_ban(color) == Some(point) {
            Err(Illegal::Ko)
        } else if self.repeats(point, color, ko) {
            Err(Illegal::Superko)
        } else {
            Ok(())
        }
    }

    /// Whether a stone on the empty `point` would break the superko rule `ko`.
    pub(crate) fn repeats(&self, point: Point, color: Color, ko: KoRule) -> bool {
        ko != KoRule::Simple && {
            let hash = self.position.hash_after(point, color);
            self.hashes.contains(&hash)
                && (ko == KoRule::Positional || self.situations().any(|seen| seen == (hash, color.opposite())))
        }
    }

    /// The Zobrist hash before each move, with the side that then moved.
    pub(crate) fn situations(&self) -> impl DoubleEndedIterator<Item = (u64, Color)> {
        self.hashes.iter().zip(&self.moves).map(|(&hash, &(color, _))| (hash, color))
    }

    /// The position 0, 1 or 2 moves ago. History ends at the last setup.
    pub(crate) fn earlier_position(&self, moves_ago: usize) -> &Position {
        moves_ago.checked_sub(1).map_or(&self.position, |index| &self.previous[index])
    }

    /// Plays a pass or on an empty point, legal or not.
    pub(crate) fn force(&mut self, point: Point, color: Color) {
        self.hashes.push(self.position.hash());
        self.moves.push((color, point));
        self.advance_position(point, color);
        self.surplus += if point == PASS { 0 } else { sign(color) as i32 };
        self.to_move = color.opposite();
    }

    fn advance_position(&mut self, point: Point, color: Color) {
        self.previous.swap(0, 1);
        self.previous[0].clone_from(&self.position);
        self.position.play(point, color);
    }

    /// Takes back a move, if there is one since the last setup.
    pub(crate) fn undo(&mut self) -> bool {
        let Some((color, point)) = self.moves.pop() else { return false };
        self.hashes.pop();
        self.surplus -= if point == PASS { 0 } else { sign(color) as i32 };
        self.to_move = color;
        self.previous.iter_mut().chain([&mut self.position]).for_each(|position| position.clone_from(&self.start));
        self.moves.clone().into_iter().for_each(|(color, point)| self.advance_position(point, color));
        true
    }

    /// Adds or removes stones outside of play.
    pub(crate) fn set_up(&mut self, change: impl FnOnce(&mut Board)) {
        let mut board = self.board();
        let lead_before = board.counts().lead();
        change(&mut board);
        *self = Game {
            rules: self.rules,
            surplus: self.surplus + board.counts().lead() - lead_before,
            // Once play has begun, a setup does not change the handicap.
            stated_handicap: if self.moves.is_empty() { self.stated_handicap } else { Some(self.handicap()) },
            ..Game::from_board(&board, self.to_move, self.komi)
        };
    }

    /// Returns a new game with the same komi and rules, with Black's `stones` placed and White to move.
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

    /// The number of handicap stones, whether stated, set up, or played in a row before White's first turn.
    pub(crate) fn handicap(&self) -> usize {
        self.count_handicap(false)
    }

    /// The handicap as KataGo counts it, which also takes Black's first moves with White's passes between them.
    pub(crate) fn handicap_across_passes(&self) -> usize {
        self.count_handicap(true)
    }

    fn count_handicap(&self, skips_passes: bool) -> usize {
        let mut played = 0;
        for (index, &(color, point)) in self.moves.iter().enumerate() {
            if color == Color::Black {
                played += usize::from(point != PASS);
            } else if self.moves.get(index + 1).is_some_and(|next| next.0 == Color::White) {
                // Runs of moves by both sides set up a position, and are no handicap.
                played = 0;
                break;
            } else if !(skips_passes && point == PASS) {
                break;
            }
        }
        let inferred = self.black_only_setup.map(|stones| stones + played);
        self.stated_handicap.or(inferred).filter(|&stones| stones > 1).unwrap_or(0)
    }

    /// The stones of the last move and the one before it, as far as the sides have taken turns.
    pub(crate) fn recent(&self) -> [Option<Point>; 2] {
        let mut past = self.moves.iter().rev();
        [self.to_move.opposite(), self.to_move]
            .map(|side| past.next().filter(|(color, _)| *color == side).and_then(|&(_, point)| point.placed()))
    }

    /// The stones of `color` that have been captured since the last setup.
    pub(crate) fn stones_lost(&self, color: Color) -> usize {
        let stones = |position: &Position| self.grid().points().filter(|&point| position.at(point) == color).count();
        let played = self.moves.iter().filter(|&&(mover, point)| mover == color && point != PASS).count();
        stones(&self.start) + played - stones(&self.position)
    }

    /// The number of passes that end the moves so far.
    pub(crate) fn passes(&self) -> usize {
        self.moves.iter().rev().take_while(|(_, point)| *point == PASS).count()
    }

    /// The side that passed first, if the rules give it the button's half point.
    pub(crate) fn button_holder(&self) -> Option<Color> {
        let first_pass = || self.moves.iter().find(|(_, point)| *point == PASS).map(|&(color, _)| color);
        self.rules.button.then(first_pass).flatten()
    }

    /// By how much Black's area must exceed White's for a tie.
    pub(crate) fn area_to_tie(&self) -> f32 {
        let stones = if self.rules.scoring == Scoring::Territory { self.surplus as f32 } else { 0.0 };
        let button = self.button_holder().map_or(0.0, |holder| 0.5 * sign(holder));
        self.komi + stones + self.rules.handicap_bonus.points(self.handicap()) as f32 - button
    }

    /// The point that engines use for a move on this board.
    pub fn point(&self, chosen: Move) -> Result<Point> {
        let size = self.grid().size;
        match chosen {
            Move::At(column, row) if column < size.width() && row < size.height() => Ok(self.grid().point(column, row)),
            Move::At(column, row) => Err(Error::usage(format!("({column}, {row}) is off a {size} board"))),
            Move::Pass => Ok(PASS),
        }
    }

    /// The name of a point, such as `Q16` or `PASS`.
    pub fn name(&self, point: Point) -> String {
        self.grid().name(point)
    }

    /// The move that a point of this board stands for.
    pub fn move_at(&self, point: Point) -> Move {
        point.placed().map(|point| self.grid().place(point)).map_or(Move::Pass, |(column, row)| Move::At(column, row))
    }
}
