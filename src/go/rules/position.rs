//! A position for search: each string knows its size and its liberties.

use arrayvec::ArrayVec;
use smallvec::SmallVec;

use super::grid::Grid;
use super::point::{PASS, Point};
use super::small_set::SmallSet;
use crate::board::{Board, Color, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Stone {
    Empty,
    Black,
    White,
    Rim,
}

impl Stone {
    #[inline(always)]
    pub fn color(self) -> Option<Color> {
        match self {
            Stone::Black => Some(Color::Black),
            Stone::White => Some(Color::White),
            Stone::Empty | Stone::Rim => None,
        }
    }
}

impl From<Color> for Stone {
    #[inline(always)]
    fn from(color: Color) -> Stone {
        if color == Color::Black { Stone::Black } else { Stone::White }
    }
}

impl PartialEq<Color> for Stone {
    #[inline(always)]
    fn eq(&self, color: &Color) -> bool {
        *self as u8 == *color as u8 + 1
    }
}

/// 1 for Black and -1 for White.
#[inline]
pub fn sign(color: Color) -> f32 {
    if color == Color::Black { 1.0 } else { -1.0 }
}

/// The head of every cell without a stone. Its own cell has no stones and no liberties, which spares a branch.
const NO_STRING: Point = Point::from_index(0);

#[derive(Clone, Copy, Debug)]
struct Cell {
    stone: Stone,
    /// Two bits for the stone on each point around, in the order of [`Grid::around`].
    ring: u16,
    /// The stone that stands for the string, and alone holds the fields after `next`.
    head: Point,
    /// The stones of a string form a circle.
    next: Point,
    size: u16,
    liberties: u16,
    /// The liberties XORed, which names the last one without a search.
    liberty_xor: u16,
}

#[derive(Debug)]
pub struct Position {
    pub grid: Grid,
    cells: Vec<Cell>,
    hash: u64,
    /// Where a side may not take a ko back at once.
    ko: Option<(Point, Color)>,
}

impl Clone for Position {
    fn clone(&self) -> Position {
        Position { cells: self.cells.clone(), ..*self }
    }

    /// Searches copy a position for each move, which is cheaper than undoing the move.
    #[inline]
    fn clone_from(&mut self, source: &Position) {
        self.cells.clear();
        self.cells.extend_from_slice(&source.cells);
        (self.grid, self.hash, self.ko) = (source.grid, source.hash, source.ko);
    }
}

/// Hashes a small number to 64 well-mixed bits.
#[inline]
pub fn scramble(number: usize) -> u64 {
    let word = (number as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let word = (word ^ word >> 31).wrapping_mul(0xD6E8_FEB8_6659_FD93);
    word ^ word >> 32
}

#[inline]
fn zobrist(point: Point, stone: Stone) -> u64 {
    scramble(4 * point.index() + stone as usize)
}

impl Position {
    pub fn new(size: Size) -> Position {
        let grid = Grid::new(size);
        let mut cells = vec![
            Cell {
                stone: Stone::Rim,
                ring: 0,
                head: NO_STRING,
                next: NO_STRING,
                size: 0,
                liberties: 0,
                liberty_xor: 0
            };
            grid.len()
        ];
        grid.points().for_each(|point| cells[point].stone = Stone::Empty);
        for point in grid.points() {
            let around = grid.around(point).map(|other| cells[other].stone as u16);
            cells[point].ring = around.iter().rev().fold(0, |ring, stone| ring << 2 | stone);
        }
        Position { grid, cells, hash: 0, ko: None }
    }

    /// Strings without liberties, which a dump may hold, are taken off.
    pub fn from_board(board: &Board) -> Position {
        let mut position = Position::new(board.size());
        for point in position.grid.points() {
            let (column, row) = position.grid.place(point);
            board.get(column, row).into_iter().for_each(|color| position.put(point, color));
        }
        let captured: Vec<_> = position.strings().filter(|&string| position.liberty_count(string) == 0).collect();
        captured.into_iter().for_each(|string| position.remove(string, &mut |_| {}));
        position
    }

    pub fn to_board(&self) -> Board {
        let mut board = Board::new(self.grid.size);
        for point in self.grid.points() {
            let (column, row) = self.grid.place(point);
            board.set(column, row, self.at(point).color());
        }
        board
    }

    #[inline(always)]
    pub fn at(&self, point: Point) -> Stone {
        self.cells[point].stone
    }

    #[inline(always)]
    pub fn is_empty(&self, point: Point) -> bool {
        self.at(point) == Stone::Empty
    }

    #[inline(always)]
    pub fn ring(&self, point: Point) -> u16 {
        self.cells[point].ring
    }

    /// The stone that stands for the string of `stone`.
    #[inline(always)]
    pub fn string(&self, stone: Point) -> Point {
        debug_assert!(self.string_at(stone).is_some());
        self.head(stone)
    }

    /// The stone that stands for the string on `point`, if there is one.
    #[inline(always)]
    pub fn string_at(&self, point: Point) -> Option<Point> {
        Some(self.head(point)).filter(|&head| head != NO_STRING)
    }

    #[inline(always)]
    fn head(&self, point: Point) -> Point {
        self.cells[point].head
    }

    /// The number of liberties of the string on `point`, or 0 without one.
    #[inline(always)]
    pub fn liberty_count(&self, point: Point) -> usize {
        self.cells[self.head(point)].liberties.into()
    }

    #[inline(always)]
    pub fn stone_count(&self, point: Point) -> usize {
        self.cells[self.head(point)].size.into()
    }

    /// The one liberty of a string in atari.
    #[inline(always)]
    pub fn last_liberty(&self, point: Point) -> Point {
        Point::from_index(self.cells[self.head(point)].liberty_xor.into())
    }

    /// The Zobrist hash of the stones, without ko or turn.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// The hash after a stone on the empty `point`, with its captures or its suicide.
    pub fn hash_after(&self, point: Point, color: Color) -> u64 {
        let (mut hash, loser) = if self.can_breathe(point, color) {
            (self.hash ^ zobrist(point, color.into()), color.opposite())
        } else {
            (self.hash, color)
        };
        let mut seen = ArrayVec::<Point, 4>::new();
        for other in self.grid.beside(point) {
            if self.at(other) == loser && self.liberty_count(other) == 1 && seen.push_new(self.head(other)) {
                self.stones(other).for_each(|stone| hash ^= zobrist(stone, loser.into()));
            }
        }
        hash
    }

    /// The point where `color` may not take back a ko.
    #[inline(always)]
    pub fn ko_ban(&self, color: Color) -> Option<Point> {
        self.ko.filter(|ko| ko.1 == color).map(|ko| ko.0)
    }

    pub fn empty_count(&self) -> usize {
        self.cells.iter().filter(|cell| cell.stone == Stone::Empty).count()
    }

    pub fn strings(&self) -> impl Iterator<Item = Point> {
        (1..self.cells.len()).map(Point::from_index).filter(|&point| self.head(point) == point)
    }

    #[inline]
    pub fn stones(&self, first: Point) -> impl Iterator<Item = Point> {
        std::iter::successors(Some(first), move |&stone| Some(self.cells[stone].next).filter(|&next| next != first))
    }

    /// Up to `N` liberties of the string on `point`.
    #[inline]
    pub fn liberties<const N: usize>(&self, point: Point) -> ArrayVec<Point, N> {
        let (count, mut rest, mut found) =
            (self.liberty_count(point), self.last_liberty(point).index(), ArrayVec::new());
        for stone in self.stones(point) {
            if found.len() + 1 >= count || found.is_full() {
                break;
            }
            for other in self.grid.beside(stone) {
                if self.is_empty(other) && !found.is_full() && found.push_new(other) {
                    rest ^= other.index();
                }
            }
        }
        if found.len() + 1 == count && !found.is_full() {
            found.push(Point::from_index(rest));
        }
        found
    }

    /// The enemy strings beside the string on `point` that have at most `liberties`.
    #[inline]
    pub fn weak_neighbours(&self, point: Point, liberties: usize) -> SmallVec<[Point; 12]> {
        let (own, mut found) = (self.head(point), SmallVec::new());
        for stone in self.stones(point) {
            for other in self.grid.beside(stone) {
                let string = self.head(other);
                // One rare branch is cheaper than three that cannot be predicted.
                if (string != own) & (usize::from(self.cells[string].liberties).wrapping_sub(1) < liberties) {
                    found.push_new(string);
                }
            }
        }
        found
    }

    /// Whether a stone on the empty `point` would have a liberty.
    #[inline]
    pub fn can_breathe(&self, point: Point, color: Color) -> bool {
        self.grid.beside(point).into_iter().any(|other| match self.at(other) {
            Stone::Empty => true,
            Stone::Rim => false,
            stone => (stone == color) == (self.liberty_count(other) > 1),
        })
    }

    /// Whether a stone may be placed on `point`, by the simple ko rule and without suicide.
    #[inline]
    pub fn is_legal(&self, point: Point, color: Color) -> bool {
        self.is_empty(point) && self.ko_ban(color) != Some(point) && self.can_breathe(point, color)
    }

    /// The liberties that a stone on the empty `point` would have, up to `CAP`.
    #[inline]
    pub fn liberties_after<const CAP: usize>(&self, point: Point, color: Color) -> usize {
        let beside = self.grid.beside(point);
        let (mut free, mut friend, mut is_plain) = (0, NO_STRING, true);
        for other in beside {
            let (string, liberties) = (self.head(other), self.liberty_count(other));
            free += usize::from(self.is_empty(other));
            if self.at(other) != color {
                is_plain &= liberties != 1;
            } else if liberties > CAP {
                return CAP;
            } else if liberties > 1 {
                is_plain &= friend == NO_STRING || friend == string;
                friend = string;
            }
        }
        match friend {
            _ if free >= CAP => CAP,
            _ if !is_plain => self.liberties_after_joining::<CAP>(point, color),
            NO_STRING => free,
            _ => {
                let is_new = |&&other: &&Point| self.is_empty(other) && !self.touches(other, friend);
                CAP.min(self.liberty_count(friend) - 1 + beside.iter().filter(is_new).count())
            }
        }
    }

    /// The same for a move that captures, or joins several strings.
    fn liberties_after_joining<const CAP: usize>(&self, point: Point, color: Color) -> usize {
        let mut found = ArrayVec::<Point, CAP>::new();
        let (mut friends, mut taken) = (ArrayVec::<Point, 4>::new(), ArrayVec::<Point, 4>::new());
        let mut count = |liberty: Point| _ = !found.is_full() && found.push_new(liberty);
        for other in self.grid.beside(point) {
            match self.at(other) {
                Stone::Empty => count(other),
                stone if stone == color => _ = friends.push_new(self.head(other)),
                _ if self.liberty_count(other) == 1 => {
                    count(other);
                    taken.push_new(self.head(other));
                }
                _ => {}
            }
        }
        for &friend in &friends {
            self.liberties::<CAP>(friend).iter().filter(|&&other| other != point).for_each(|&other| count(other));
        }
        if !friends.is_empty() {
            let freed = taken.iter().flat_map(|&string| self.stones(string));
            freed.filter(|&stone| friends.iter().any(|&friend| self.touches(stone, friend))).for_each(count);
        }
        found.len()
    }

    #[inline(always)]
    fn touches(&self, point: Point, string: Point) -> bool {
        self.grid.beside(point).iter().fold(false, |found, &other| found | (self.head(other) == string))
    }

    /// Whether a stone on the empty `point` would capture.
    #[inline]
    pub fn captures(&self, point: Point, color: Color) -> bool {
        let is_prey = |other: Point| (self.at(other) != color) & (self.liberty_count(other) == 1);
        self.grid.beside(point).into_iter().fold(false, |found, other| found | is_prey(other))
    }

    /// The stones of `color` in the strings beside `point` that have `liberties`, or any number for `None`.
    #[inline]
    pub fn stones_beside(&self, point: Point, color: Color, liberties: Option<usize>) -> usize {
        let mut seen = ArrayVec::<Point, 4>::new();
        let counts = |&other: &Point| {
            self.at(other) == color
                && liberties.is_none_or(|count| self.liberty_count(other) == count)
                && seen.push_new(self.head(other))
        };
        self.grid.beside(point).into_iter().filter(counts).map(|other| self.stone_count(other)).sum()
    }

    /// Whether the empty `point` is an eye of `color` that the diagonals do not make false.
    #[inline]
    pub fn is_eye(&self, point: Point, color: Color) -> bool {
        let own = Stone::from(color) as u16;
        self.ring(point) & (0x55 * own) == 0x55 * own && self.has_eye_corners(point, color)
    }

    /// Whether the opponent holds too few diagonal points to make an eye of `color` there false.
    #[inline]
    pub fn has_eye_corners(&self, point: Point, color: Color) -> bool {
        let ring = self.ring(point);
        let (low, high) = (ring >> 8 & 0x55, ring >> 9 & 0x55);
        let enemies = if color == Color::Black { high & !low } else { low & !high };
        enemies.count_ones() + u32::from(low & high != 0) < 2
    }

    /// Plays a pass, or a stone on an empty point whatever the ko. A suicide takes its own string off.
    #[inline]
    pub fn play(&mut self, point: Point, color: Color) {
        self.play_and_report(point, color, |_| {});
    }

    #[inline]
    pub fn play_and_report(&mut self, point: Point, color: Color, mut taken: impl FnMut(Point)) {
        self.ko = None;
        if point == PASS {
            return;
        }
        self.put(point, color);
        let (mut count, mut last) = (0, point);
        for other in self.grid.beside(point) {
            if self.at(other) == color.opposite() && self.liberty_count(other) == 0 {
                (count, last) = (count + self.stone_count(other), other);
                self.remove(other, &mut taken);
            }
        }
        match self.liberty_count(point) {
            0 => self.remove(point, &mut taken),
            1 if count == 1 && self.stone_count(point) == 1 => self.ko = Some((last, color.opposite())),
            _ => {}
        }
    }

    /// Adds a stone and captures nothing.
    #[inline]
    fn put(&mut self, point: Point, color: Color) {
        self.change(point, color.into());
        let (mut seen, mut largest) = (ArrayVec::<Point, 4>::new(), NO_STRING);
        for other in self.grid.beside(point) {
            let string = self.head(other);
            if string != NO_STRING && seen.push_new(string) {
                self.cells[string].liberties -= 1;
                self.cells[string].liberty_xor ^= point.index() as u16;
                if self.at(string) == color && self.cells[string].size > self.cells[largest].size {
                    largest = string;
                }
            }
        }
        let cell = &mut self.cells[point];
        (cell.next, cell.size, cell.liberties, cell.liberty_xor) = (point, 1, 0, 0);
        if largest == NO_STRING {
            let (mut liberties, mut xor) = (0, 0);
            for other in self.grid.beside(point) {
                let is_free = u16::from(self.is_empty(other));
                (liberties, xor) = (liberties + is_free, xor ^ (is_free * other.index() as u16));
            }
            let cell = &mut self.cells[point];
            (cell.head, cell.liberties, cell.liberty_xor) = (point, liberties, xor);
            return;
        }
        self.join(point, largest);
        for &string in seen.iter() {
            if string != largest && self.at(string) == color {
                self.join(string, largest);
            }
        }
    }

    /// Moves the stones of `string` into the string of `head`.
    #[inline]
    fn join(&mut self, string: Point, head: Point) {
        let mut stone = string;
        for _ in 0..self.cells[string].size {
            for other in self.grid.beside(stone) {
                if self.is_empty(other) && !self.touches(other, head) {
                    self.cells[head].liberties += 1;
                    self.cells[head].liberty_xor ^= other.index() as u16;
                }
            }
            self.cells[stone].head = head;
            stone = self.cells[stone].next;
        }
        self.cells[head].size += self.cells[string].size;
        (self.cells[head].next, self.cells[string].next) = (self.cells[string].next, self.cells[head].next);
    }

    fn remove(&mut self, first: Point, taken: &mut impl FnMut(Point)) {
        let (own, mut stone) = (self.head(first), first);
        for _ in 0..self.stone_count(first) {
            self.change(stone, Stone::Empty);
            self.cells[stone].head = NO_STRING;
            let mut seen = ArrayVec::<Point, 4>::new();
            for other in self.grid.beside(stone) {
                let string = self.head(other);
                if string != NO_STRING && string != own && seen.push_new(string) {
                    self.cells[string].liberties += 1;
                    self.cells[string].liberty_xor ^= stone.index() as u16;
                }
            }
            taken(stone);
            stone = self.cells[stone].next;
        }
    }

    #[inline]
    fn change(&mut self, point: Point, stone: Stone) {
        let old = std::mem::replace(&mut self.cells[point].stone, stone);
        let flipped = old as u16 ^ stone as u16;
        self.hash ^= zobrist(point, if stone == Stone::Empty { old } else { stone });
        for (direction, other) in self.grid.around(point).into_iter().enumerate() {
            self.cells[other].ring ^= flipped << (2 * (direction ^ 2));
        }
    }
}
