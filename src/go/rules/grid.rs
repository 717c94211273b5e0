//! The points of a board, numbered so that each has eight neighbours, on the board or on its rim.

use super::point::{PASS, Point};
use crate::board::Size;
use crate::board::column_label;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub size: Size,
    /// One column of rim serves both sides.
    pub stride: usize,
}

impl Grid {
    pub fn new(size: Size) -> Grid {
        Grid { size, stride: size.width() + 1 }
    }

    /// The length of an array with a place for each point and the rim.
    pub fn len(self) -> usize {
        (self.size.height() + 2) * self.stride + 1
    }

    #[inline]
    pub fn point(self, column: usize, row: usize) -> Point {
        Point::from_index((row + 1) * self.stride + column + 1)
    }

    /// Returns the column and the row of a point on the board.
    #[inline]
    pub fn place(self, point: Point) -> (usize, usize) {
        let (index, stride) = (point.index() as u32 - 1, self.stride as u32);
        ((index % stride) as usize, (index / stride) as usize - 1)
    }

    /// The points of the board, row by row from the top left.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (0..self.size.height()).flat_map(move |row| (0..self.size.width()).map(move |column| self.point(column, row)))
    }

    /// The points of the board and the rim, in the order of an array of [`len`](Self::len) entries.
    pub fn points_with_rim(self) -> impl Iterator<Item = Point> {
        (0..self.len()).map(Point::from_index)
    }

    /// The four adjacent points: up, left, down and right.
    #[inline(always)]
    pub fn beside(self, point: Point) -> [Point; 4] {
        // `array::map` is not always inlined, and then slows playouts by half.
        let (at, stride, point) = (point.index(), self.stride, Point::from_index);
        [point(at - stride), point(at - 1), point(at + stride), point(at + 1)]
    }

    /// The four diagonal points. Each lies between the same entry of [`beside`](Self::beside) and the next.
    #[inline(always)]
    pub fn diagonal(self, point: Point) -> [Point; 4] {
        let (at, stride, point) = (point.index(), self.stride, Point::from_index);
        [point(at - stride - 1), point(at + stride - 1), point(at + stride + 1), point(at - stride + 1)]
    }

    #[inline(always)]
    pub fn around(self, point: Point) -> [Point; 8] {
        let ([a, b, c, d], [e, f, g, h]) = (self.beside(point), self.diagonal(point));
        [a, b, c, d, e, f, g, h]
    }

    /// The distances to the nearest edge and to the nearest across it, from 0.
    #[inline]
    pub fn lines(self, point: Point) -> [usize; 2] {
        let (column, row) = self.place(point);
        let (across, down) = (column.min(self.size.width() - 1 - column), row.min(self.size.height() - 1 - row));
        [across.min(down), across.max(down)]
    }

    /// A distance whose circles are nearly round: 2 beside, 3 on the diagonal, 4 at a jump, 5 at a knight's move.
    pub fn distance(self, from: Point, to: Point) -> usize {
        let (from, to) = (self.place(from), self.place(to));
        round_distance(from.0.abs_diff(to.0), from.1.abs_diff(to.1))
    }

    /// Names a move as GTP does: `D4`, or `PASS`.
    pub fn name(self, point: Point) -> String {
        if point == PASS {
            return "PASS".into();
        }
        let (column, row) = self.place(point);
        format!("{}{}", column_label(column), self.size.height() - row)
    }

    /// Names points row by row from the top left, with spaces between.
    pub fn names(self, points: impl IntoIterator<Item = Point>) -> String {
        let mut points: Vec<_> = points.into_iter().collect();
        points.sort_unstable();
        self.sequence(points)
    }

    /// Names moves in their own order, with spaces between.
    pub fn sequence(self, points: impl IntoIterator<Item = Point>) -> String {
        points.into_iter().map(|point| self.name(point)).collect::<Vec<_>>().join(" ")
    }

    pub fn parse(self, name: &str) -> Option<Point> {
        if name.eq_ignore_ascii_case("pass") {
            return Some(PASS);
        }
        let (letter, digits) = name.split_at_checked(1).filter(|(_, rest)| rest.bytes().all(|c| c.is_ascii_digit()))?;
        let named = |letter: char| (0..self.size.width()).find(|&column| column_label(column) == letter);
        let column = letter.chars().find_map(|letter| named(letter).or(named(letter.to_ascii_uppercase())))?;
        let number = digits.parse().ok().filter(|number| (1..=self.size.height()).contains(number))?;
        Some(self.point(column, self.size.height() - number))
    }
}

#[inline]
pub const fn round_distance(across: usize, down: usize) -> usize {
    across + down + if across > down { across } else { down }
}
