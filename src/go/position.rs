//! A position unpacked for reading: each string knows its size and its liberties.

use super::few::Few;
use super::grid::{Grid, PASS, Point};
use crate::board::{Board, Color, Size};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u8)]
pub enum Stone {
    Empty,
    Black,
    White,
    #[default]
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

#[derive(Clone, Copy, Debug, Default)]
struct Cell {
    stone: Stone,
    /// Two bits for the stone on each point around, in the order of [`Grid::around`].
    ring: u16,
    /// The stone that stands for the string, and alone holds the fields after `next`. Without a stone it is 0.
    head: u16,
    /// The stones of a string form a circle.
    next: u16,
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

/// Spreads the bits of a small number over a word.
#[inline]
pub fn scramble(number: usize) -> u64 {
    let word = (number as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let word = (word ^ word >> 31).wrapping_mul(0xD6E8_FEB8_6659_FD93);
    word ^ word >> 32
}

impl Position {
    pub fn new(size: Size) -> Position {
        let grid = Grid::new(size);
        let mut cells = vec![Cell::default(); grid.len()];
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
        let smothered: Vec<_> = position.strings().filter(|&string| position.liberty_count(string) == 0).collect();
        smothered.into_iter().for_each(|string| position.remove(string, &mut |_| {}));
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

    /// The stone that stands for the string on `point`, or 0.
    #[inline(always)]
    pub fn string(&self, point: Point) -> Point {
        self.cells[point].head.into()
    }

    /// Of the string on `point`; 0 without one.
    #[inline(always)]
    pub fn liberty_count(&self, point: Point) -> usize {
        self.cells[self.string(point)].liberties.into()
    }

    #[inline(always)]
    pub fn stone_count(&self, point: Point) -> usize {
        self.cells[self.string(point)].size.into()
    }

    /// The one liberty of a string in atari.
    #[inline(always)]
    pub fn last_liberty(&self, point: Point) -> Point {
        self.cells[self.string(point)].liberty_xor.into()
    }

    /// Of the stones alone.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// The point where `color` may not take back a ko, or [`PASS`].
    #[inline(always)]
    pub fn ko_ban(&self, color: Color) -> Point {
        self.ko.filter(|ko| ko.1 == color).map_or(PASS, |ko| ko.0)
    }

    pub fn empty_count(&self) -> usize {
        self.cells.iter().filter(|cell| cell.stone == Stone::Empty).count()
    }

    pub fn strings(&self) -> impl Iterator<Item = Point> {
        (1..self.cells.len()).filter(|&point| self.string(point) == point)
    }

    #[inline]
    pub fn stones(&self, first: Point) -> impl Iterator<Item = Point> {
        std::iter::successors(Some(first), move |&stone| {
            Some(self.cells[stone].next.into()).filter(|&next| next != first)
        })
    }

    /// Up to `N` liberties of the string on `point`.
    #[inline]
    pub fn liberties<const N: usize>(&self, point: Point) -> Few<Point, N> {
        let (count, mut rest, mut found) = (self.liberty_count(point), self.last_liberty(point), Few::new());
        for stone in self.stones(point) {
            if found.len() + 1 >= count || found.len() == N {
                break;
            }
            for other in self.grid.beside(stone) {
                if self.is_empty(other) && found.insert(other) {
                    rest ^= other;
                }
            }
        }
        if found.len() + 1 == count {
            found.push(rest);
        }
        found
    }

    /// The enemy strings beside the string on `point` that have at most `liberties`.
    #[inline]
    pub fn weak_neighbours(&self, point: Point, liberties: usize) -> Few<Point, 12> {
        let (own, mut found) = (self.string(point), Few::new());
        for stone in self.stones(point) {
            for string in self.grid.beside(stone).map(|other| self.string(other)) {
                // One rare branch is cheaper than three that cannot be predicted.
                if (string != own) & (usize::from(self.cells[string].liberties).wrapping_sub(1) < liberties) {
                    found.insert(string);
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

    /// By the simple ko rule, and without suicide.
    #[inline]
    pub fn is_legal(&self, point: Point, color: Color) -> bool {
        self.is_empty(point) && self.ko_ban(color) != point && self.can_breathe(point, color)
    }

    /// The liberties that a stone on the empty `point` would have, up to `CAP`.
    #[inline]
    pub fn liberties_after<const CAP: usize>(&self, point: Point, color: Color) -> usize {
        let beside = self.grid.beside(point);
        let (mut free, mut friend, mut is_plain) = (0, PASS, true);
        for other in beside {
            let (string, liberties) = (self.string(other), self.liberty_count(other));
            free += usize::from(self.is_empty(other));
            if self.at(other) != color {
                is_plain &= liberties != 1;
            } else if liberties > CAP {
                return CAP;
            } else if liberties > 1 {
                is_plain &= friend == PASS || friend == string;
                friend = string;
            }
        }
        match friend {
            _ if free >= CAP => CAP,
            _ if !is_plain => self.liberties_after_joining::<CAP>(point, color),
            PASS => free,
            _ => {
                let is_new = |&&other: &&Point| self.is_empty(other) && !self.touches(other, friend);
                CAP.min(self.liberty_count(friend) - 1 + beside.iter().filter(is_new).count())
            }
        }
    }

    /// The same for a move that captures, or joins several strings.
    fn liberties_after_joining<const CAP: usize>(&self, point: Point, color: Color) -> usize {
        let (mut found, mut friends, mut taken) =
            (Few::<Point, CAP>::new(), Few::<Point, 4>::new(), Few::<Point, 4>::new());
        for other in self.grid.beside(point) {
            match self.at(other) {
                Stone::Empty => found.push(other),
                stone if stone == color => _ = friends.insert(self.string(other)),
                _ if self.liberty_count(other) == 1 => {
                    found.push(other);
                    taken.insert(self.string(other));
                }
                _ => {}
            }
        }
        for &friend in friends.iter() {
            self.liberties::<CAP>(friend)
                .iter()
                .filter(|&&other| other != point)
                .for_each(|&other| _ = found.insert(other));
        }
        for stone in
            taken.iter().flat_map(|&string| self.stones(string)).take(if friends.is_empty() { 0 } else { usize::MAX })
        {
            if friends.iter().any(|&friend| self.touches(stone, friend)) {
                found.insert(stone);
            }
        }
        found.len()
    }

    #[inline(always)]
    fn touches(&self, point: Point, string: Point) -> bool {
        self.grid.beside(point).iter().fold(false, |found, &other| found | (self.string(other) == string))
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
        let mut seen = Few::<Point, 4>::new();
        let counts = |&other: &Point| {
            self.at(other) == color
                && liberties.is_none_or(|count| self.liberty_count(other) == count)
                && seen.insert(self.string(other))
        };
        self.grid.beside(point).into_iter().filter(counts).map(|other| self.stone_count(other)).sum()
    }

    /// Whether the empty `point` is an eye of `color` that the diagonals do not make false.
    #[inline]
    pub fn is_eye(&self, point: Point, color: Color) -> bool {
        let (ring, own) = (self.ring(point), Stone::from(color) as u16);
        ring & (0x55 * own) == 0x55 * own && {
            let (low, high) = (ring >> 8 & 0x55, ring >> 9 & 0x55);
            let enemies = if color == Color::Black { high & !low } else { low & !high };
            enemies.count_ones() + u32::from(low & high != 0) < 2
        }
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
        let (mut count, mut last) = (0, PASS);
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
        let (mut seen, mut largest) = (Few::<Point, 4>::new(), PASS);
        for other in self.grid.beside(point) {
            let string = self.string(other);
            if string != 0 && seen.insert(string) {
                self.cells[string].liberties -= 1;
                self.cells[string].liberty_xor ^= point as u16;
                if self.at(string) == color && self.cells[string].size > self.cells[largest].size {
                    largest = string;
                }
            }
        }
        let cell = &mut self.cells[point];
        (cell.next, cell.size, cell.liberties, cell.liberty_xor) = (point as u16, 1, 0, 0);
        if largest == PASS {
            let free = self.grid.beside(point).map(|other| if self.is_empty(other) { other as u16 } else { 0 });
            let cell = &mut self.cells[point];
            cell.head = point as u16;
            cell.liberties = free.iter().map(|&other| u16::from(other != 0)).sum();
            cell.liberty_xor = free.iter().fold(0, |xor, other| xor ^ other);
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
                    self.cells[head].liberty_xor ^= other as u16;
                }
            }
            self.cells[stone].head = head as u16;
            stone = self.cells[stone].next.into();
        }
        self.cells[head].size += self.cells[string].size;
        (self.cells[head].next, self.cells[string].next) = (self.cells[string].next, self.cells[head].next);
    }

    fn remove(&mut self, first: Point, taken: &mut impl FnMut(Point)) {
        let (own, mut stone) = (self.string(first), first);
        for _ in 0..self.stone_count(first) {
            self.change(stone, Stone::Empty);
            self.cells[stone].head = 0;
            let mut seen = Few::<Point, 4>::new();
            for other in self.grid.beside(stone) {
                let string = self.string(other);
                if string != 0 && string != own && seen.insert(string) {
                    self.cells[string].liberties += 1;
                    self.cells[string].liberty_xor ^= stone as u16;
                }
            }
            taken(stone);
            stone = self.cells[stone].next.into();
        }
    }

    #[inline]
    fn change(&mut self, point: Point, stone: Stone) {
        let flipped = self.at(point) as u16 ^ stone as u16;
        self.cells[point].stone = stone;
        self.hash ^= scramble(4 * point + usize::from(flipped));
        for (direction, other) in self.grid.around(point).into_iter().enumerate() {
            self.cells[other].ring ^= flipped << (2 * (direction ^ 2));
        }
    }
}
