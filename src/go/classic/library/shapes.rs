//! Zobrist hashes of the shapes of several sizes around a point. A shape's key is the same under the eight symmetries
//! and for either colour.

use std::sync::LazyLock;

use crate::board::Color;
use crate::go::rules::{Point, Position, round_distance, scramble};

/// The radius of each size, as a [`round_distance`]. The largest takes in a whole corner.
const RADII: [usize; SIZES] = [3, 4, 5, 6, 7, 8, 9, 11, 14];
pub const SIZES: usize = 9;
const MARGIN: usize = 7;

const EMPTY: usize = 0;
const RIM: usize = 1;
/// A point is empty, off the board, or holds an own or an enemy stone with one, two or more liberties.
const STATES: usize = 8;

/// A hash for each symmetry.
type Hashes = [u32; 8];

struct Offset {
    across: isize,
    down: isize,
    states: [Hashes; STATES],
    /// The hashes that mark the last move at this offset.
    mark: Hashes,
}

fn hashes(across: isize, down: isize, state: usize) -> Hashes {
    std::array::from_fn(|symmetry| {
        let (across, down) = if symmetry & 4 == 0 { (across, down) } else { (down, across) };
        let [across, down] =
            [(across, 1), (down, 2)].map(|(at, bit)| (if symmetry & bit == 0 { at } else { -at } + 8) as usize);
        scramble(scramble((across * 16 + down) * 16 + state) as u32 as usize) as u32
    })
}

/// The points that each size adds to the one before.
static RINGS: LazyLock<[Vec<Offset>; SIZES]> = LazyLock::new(|| {
    let mut rings: [Vec<Offset>; SIZES] = Default::default();
    let span = || -(MARGIN as isize)..=MARGIN as isize;
    for (across, down) in span().flat_map(|down| span().map(move |across| (across, down))) {
        let distance = round_distance(across.unsigned_abs(), down.unsigned_abs());
        let states = std::array::from_fn(|state| {
            // Liberties distinguish stones only near the centre of the shape.
            let plain = match (state, distance) {
                (EMPTY, _) => return [0; 8],
                (RIM, _) | (_, 2) | (2 | 5, 3) => state,
                (2..=4, _) => 4,
                _ => 7,
            };
            hashes(across, down, plain)
        });
        if let Some(size) = RADII.iter().position(|&radius| distance <= radius).filter(|_| distance > 0) {
            rings[size].push(Offset { across, down, states, mark: hashes(across, down, STATES) });
        }
    }
    rings
});

/// The keys of one size.
#[derive(Clone, Copy)]
pub struct Keys {
    pub plain: u32,
    /// The key of the shape with the last move marked, if that move lies within it.
    pub reply: Option<u32>,
}

/// A position as its mover sees it, with a margin for the largest shape.
pub struct View {
    grid: crate::go::rules::Grid,
    stride: usize,
    states: Vec<u8>,
    last: Option<(usize, usize)>,
}

impl View {
    pub fn new(position: &Position, color: Color, last: Option<Point>) -> View {
        let (grid, size) = (position.grid, position.grid.size);
        let stride = size.width() + MARGIN;
        let mut states = vec![RIM as u8; (size.height() + 2 * MARGIN + 1) * stride + MARGIN];
        let bases = if color == Color::Black { [0, 1, 4, 0] } else { [0, 4, 1, 0] };
        for row in 0..size.height() {
            let line = &mut states[(row + MARGIN) * stride + MARGIN..][..size.width()];
            for (state, point) in line.iter_mut().zip((0..).map(|column| grid.point(column, row))) {
                *state = bases[position.at(point) as usize] + position.liberty_count(point).min(3) as u8;
            }
        }
        View { grid, stride, states, last: last.map(|last| grid.place(last)) }
    }

    /// Returns the keys of each size, from the smallest up. Each is computed only when it is asked for.
    #[inline]
    pub fn keys(&self, point: Point) -> impl Iterator<Item = Keys> {
        let (column, row) = self.grid.place(point);
        let centre = ((row + MARGIN) * self.stride + column + MARGIN) as isize;
        let last = self.last.map(|last| (last.0 as isize - column as isize, last.1 as isize - row as isize));
        let distance =
            last.map_or(usize::MAX, |(across, down)| round_distance(across.unsigned_abs(), down.unsigned_abs()));
        let (mut all, mut mark): (Hashes, Option<Hashes>) = ([0; 8], None);
        RINGS.iter().enumerate().map(move |(size, ring)| {
            for offset in ring {
                let state = self.states[(centre + offset.down * self.stride as isize + offset.across) as usize];
                all = xor(all, &offset.states[usize::from(state) % STATES]);
            }
            if mark.is_none() && distance <= RADII[size] {
                mark = ring.iter().find(|offset| Some((offset.across, offset.down)) == last).map(|offset| offset.mark);
            }
            // A sum does not depend on the order of the symmetries.
            let key = |hashes: Hashes| {
                (scramble(hashes.iter().map(|&hash| hash as usize).sum::<usize>() * SIZES + size) >> 32) as u32
            };
            Keys { plain: key(all), reply: mark.map(|mark| key(xor(all, &mark))) }
        })
    }

    /// Calls `is_known` for ever larger shapes, without and with the last move marked, until it returns false.
    #[inline]
    pub fn look_up(&self, point: Point, mut is_known: impl FnMut(u32) -> bool) {
        let mut replies_known = true;
        for keys in self.keys(point) {
            if !is_known(keys.plain) {
                return;
            }
            replies_known = replies_known && keys.reply.is_none_or(&mut is_known);
        }
    }
}

#[inline(always)]
fn xor(a: Hashes, b: &Hashes) -> Hashes {
    std::array::from_fn(|index| a[index] ^ b[index])
}
