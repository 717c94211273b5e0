//! A pattern under one symmetry and one choice of colours, and where it fits on a board.

use std::ops::Range;

use super::pattern::{Allowed, Edges, Pattern};
use crate::board::{Color, Size};

/// A word for each row of Black's stones, and one for each row of White's.
pub(super) type Stones<'a> = [&'a [u64]; 2];

/// A way to turn a diagram: bit 0 mirrors its columns, bit 1 its rows, and then bit 2 exchanges the two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Turn {
    symmetry: u8,
    pub swaps_colors: bool,
}

impl Turn {
    pub fn symmetry_name(self) -> &'static str {
        ["none", "mirror", "flip", "rotate180", "transpose", "rotate270", "rotate90", "antitranspose"]
            [usize::from(self.symmetry)]
    }

    fn exchange<T>(self, [first, second]: [T; 2]) -> [T; 2] {
        if self.symmetry & 4 == 0 { [first, second] } else { [second, first] }
    }

    /// The point of a diagram of this size that comes to lie at a column and a row of the turned one.
    pub fn source(self, size: Size, point: [usize; 2]) -> [usize; 2] {
        let [column, row] = self.exchange(point);
        let mirror = |at: usize, side: usize, bit: u8| if self.symmetry & bit == 0 { at } else { side - 1 - at };
        [mirror(column, size.width(), 1), mirror(row, size.height(), 2)]
    }

    pub fn color(self, color: Color) -> Color {
        if self.swaps_colors { color.opposite() } else { color }
    }
}

#[derive(Debug)]
pub(super) struct Variant {
    pub turn: Turn,
    /// The width and the height.
    pub sides: [usize; 2],
    edges: Edges,
    points: Vec<Allowed>,
    /// For each row, the columns that forbid Black, White and an empty point.
    forbidden: Vec<[u64; 3]>,
}

impl Variant {
    /// The 16 variants, or 8 with fixed colours. The pattern as it was drawn comes first, and some may be equal.
    pub fn all(pattern: &Pattern) -> impl Iterator<Item = Variant> {
        let turns = (0..if pattern.has_fixed_colors { 8 } else { 16 })
            .map(|index| Turn { symmetry: index % 8, swaps_colors: index >= 8 });
        turns.map(|turn| Variant::new(pattern, turn))
    }

    fn new(pattern: &Pattern, turn: Turn) -> Variant {
        let sides @ [width, height] = turn.exchange([pattern.size.width(), pattern.size.height()]);
        let mirror = |[first, second]: [bool; 2], bit: u8| {
            if turn.symmetry & bit == 0 { [first, second] } else { [second, first] }
        };
        let at = |point: usize| {
            let [column, row] = turn.source(pattern.size, [point % width, point / width]);
            if turn.swaps_colors { pattern.at(column, row).swapped() } else { pattern.at(column, row) }
        };
        let points: Vec<_> = (0..width * height).map(at).collect();
        let forbids = |row: &[Allowed], stone| {
            row.iter().rev().fold(0, |bits, allowed| bits << 1 | u64::from(!allowed.has(stone)))
        };
        let forbidden = points
            .chunks(width)
            .map(|row| [Some(Color::Black), Some(Color::White), None].map(|stone| forbids(row, stone)))
            .collect();
        Variant {
            turn,
            sides,
            edges: turn.exchange([mirror(pattern.edges[0], 1), mirror(pattern.edges[1], 2)]),
            points,
            forbidden,
        }
    }

    pub fn looks_like(&self, other: &Variant) -> bool {
        (self.sides, self.edges, &self.points) == (other.sides, other.edges, &other.points)
    }

    /// Each column and row, with what it allows.
    pub fn points(&self) -> impl Iterator<Item = ([usize; 2], Allowed)> {
        self.points
            .iter()
            .enumerate()
            .map(|(point, &allowed)| ([point % self.sides[0], point / self.sides[0]], allowed))
    }

    /// What it allows at a column and a row, if they are inside it.
    pub fn at(&self, [column, row]: [usize; 2]) -> Option<Allowed> {
        (column < self.sides[0] && row < self.sides[1]).then(|| self.points[row * self.sides[0] + column])
    }

    /// The columns and the rows at which its top left point may lie on a board.
    #[inline]
    pub fn places(&self, size: Size) -> [Range<usize>; 2] {
        let along = |axis: usize, side: usize| match (side.checked_sub(self.sides[axis]), self.edges[axis]) {
            (Some(room), [first, last]) => (if last { room } else { 0 })..(if first { 1 } else { room + 1 }),
            (None, _) => 0..0,
        };
        [along(0, size.width()), along(1, size.height())]
    }

    /// Whether it fits with its top left point at one of its [`places`](Self::places).
    #[inline]
    pub fn fits(&self, [black, white]: Stones, [column, row]: [usize; 2]) -> bool {
        self.forbidden.iter().zip(black[row..].iter().zip(&white[row..])).all(
            |(&[no_black, no_white, no_empty], (black, white))| {
                let (black, white) = (black >> column, white >> column);
                black & no_black | white & no_white | !(black | white) & no_empty == 0
            },
        )
    }

    /// The first place where it fits, in reading order. All columns of a row are tested at once.
    pub fn first_place(&self, size: Size, stones @ [black, white]: Stones) -> Option<[usize; 2]> {
        let [columns, mut rows] = self.places(size);
        if columns.len() <= 1 {
            return columns
                .flat_map(|column| rows.clone().map(move |row| [column, row]))
                .find(|&place| self.fits(stones, place));
        }
        rows.find_map(|top| {
            let mut open = (1u64 << columns.end) - 1;
            for (&[no_black, no_white, no_empty], row) in self.forbidden.iter().zip(top..) {
                for (mut forbidding, held) in
                    [(no_empty, !(black[row] | white[row])), (no_black, black[row]), (no_white, white[row])]
                {
                    while forbidding != 0 {
                        open &= !(held >> forbidding.trailing_zeros());
                        forbidding &= forbidding - 1;
                    }
                }
                if open == 0 {
                    return None;
                }
            }
            Some([open.trailing_zeros() as usize, top])
        })
    }
}
