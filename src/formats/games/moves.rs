//! The stored form of a main line: a point for each move, and an event wherever something else happens.
//!
//! Between events the sides take turns, Black first, and each move adds one stone.

use crate::batch::Alternation;
use crate::board::{Color, Counts, Goban, Size};
use crate::record::{Coordinates, Step};

/// A longer game is irregular. The limit bounds the memory and time that counting one game takes.
pub(super) const MAX_REGULAR_MOVES: usize = 4096;

/// An event is two bytes: the moves since the event before it, and a code. The codes up to this one count captures.
pub(super) const MAX_CAPTURES: u8 = 239;
pub(super) const PASS: u8 = 240;
pub(super) const SWITCH: u8 = 241;
/// These three are followed by two corners.
pub(super) const ADD_BLACK: u8 = 242;
const ADD_WHITE: u8 = 243;
pub(super) const CLEAR: u8 = 244;
pub(super) const BLACK_TO_MOVE: u8 = 245;
const WHITE_TO_MOVE: u8 = 246;

/// What alternating moves add to Black's count in the low half and to White's in the high half.
static ALTERNATING: [u32; MAX_REGULAR_MOVES + 1] = {
    let (mut changes, mut index) = ([1; MAX_REGULAR_MOVES + 1], 1);
    while index < changes.len() {
        changes[index] = 1 << 16;
        index += 2;
    }
    changes
};

pub(super) enum Event {
    /// The move captures this many stones. Zero only fills a long distance between two events.
    Captures(u8),
    Pass,
    /// The move is by the side whose turn it is not.
    Switch,
    /// Setup, or the naming of the side to move, before the move.
    Before(Step),
}

/// The bits that a column and a row take.
pub(super) fn coordinate_bits(size: Size) -> [usize; 2] {
    [size.width(), size.height()].map(|side| side.next_power_of_two().max(2).ilog2() as usize)
}

/// The bytes that the points of this many moves take.
pub(super) fn point_bytes(size: Size, moves: usize) -> usize {
    (moves * coordinate_bits(size).iter().sum::<usize>()).div_ceil(8)
}

#[cold]
fn last_word(bytes: &[u8], start: usize) -> u32 {
    bytes.iter().skip(start).rev().fold(0, |word, &byte| word << 8 | u32::from(byte))
}

/// A stored main line. Its methods return `None` where it contradicts itself.
#[derive(Clone, Copy)]
pub(super) struct StoredMoves<'a> {
    pub size: Size,
    pub moves: usize,
    /// It starts with the points, and may go on past them.
    pub points: &'a [u8],
    pub events: &'a [[u8; 2]],
}

impl StoredMoves<'_> {
    /// Calls `visit` with each event and the number of moves before it, up to move `limit`.
    #[inline(always)]
    pub fn for_each_event(&self, limit: usize, mut visit: impl FnMut(usize, Event) -> Option<()>) -> Option<()> {
        let (mut events, mut at) = (self.events.iter(), 0);
        while let Some(&[distance, code]) = events.next() {
            at += usize::from(distance);
            if at > limit {
                return (limit < self.moves).then_some(());
            }
            visit(at, self.read_event(code, &mut events)?)?;
        }
        Some(())
    }

    /// Returns the event of a code. It takes the corners of setup from the `later` events.
    #[inline(always)]
    pub fn read_event(&self, code: u8, later: &mut std::slice::Iter<[u8; 2]>) -> Option<Event> {
        Some(match code {
            ..=MAX_CAPTURES => Event::Captures(code),
            PASS => Event::Pass,
            SWITCH => Event::Switch,
            ADD_BLACK | ADD_WHITE | CLEAR => {
                let stone = [Some(Color::Black), Some(Color::White), None][usize::from(code - ADD_BLACK)];
                let (first, last) = (*later.next()?, *later.next()?);
                let is_sound = self.is_on_board(last) && first.iter().all(|&at| usize::from(at) < Size::MAX_SIDE);
                Event::Before(is_sound.then_some(Step::Setup(stone, first, last))?)
            }
            BLACK_TO_MOVE => Event::Before(Step::Turn(Color::Black)),
            WHITE_TO_MOVE => Event::Before(Step::Turn(Color::White)),
            _ => return None,
        })
    }

    fn is_on_board(&self, [column, row]: Coordinates) -> bool {
        usize::from(column) < self.size.width() && usize::from(row) < self.size.height()
    }

    /// Returns a function that gives the bits of a move's point: those of its row above those of its column.
    #[inline(always)]
    pub fn point_index_reader(&self) -> impl Fn(usize) -> usize {
        let [column_bits, row_bits] = coordinate_bits(self.size);
        let (points, bits) = (self.points, column_bits + row_bits);
        #[inline(always)]
        move |index| {
            let (start, shift) = (index * bits / 8, index * bits % 8);
            let word = match points.get(start..start + 4) {
                Some(&[first, second, third, fourth]) => u32::from_le_bytes([first, second, third, fourth]),
                _ => last_word(points, start),
            };
            (word >> shift) as usize & ((1 << bits) - 1)
        }
    }

    /// Returns a function that gives the point of a move. Both coordinates are below 64.
    #[inline(always)]
    pub fn point_reader(&self) -> impl Fn(usize) -> Coordinates {
        let ([column_bits, _], index_of) = (coordinate_bits(self.size), self.point_index_reader());
        #[inline(always)]
        move |index| {
            let bits = index_of(index);
            [(bits & ((1 << column_bits) - 1)) as u8, (bits >> column_bits) as u8]
        }
    }

    /// Appends the steps of the main line.
    pub fn decode(&self, steps: &mut Vec<Step>) -> Option<()> {
        let (point, mut played, mut to_move) = (self.point_reader(), 0, Color::Black);
        let mut visit = |at: usize, event| {
            while played < at {
                let point = Some(point(played)).filter(|&point| self.is_on_board(point))?;
                steps.push(Step::Move(to_move, point));
                (played, to_move) = (played + 1, to_move.opposite());
            }
            match event {
                _ if played > at => return None,
                Event::Captures(_) => {}
                Event::Pass if at == self.moves => return None,
                Event::Pass => {
                    steps.push(Step::Pass(to_move));
                    (played, to_move) = (played + 1, to_move.opposite());
                }
                Event::Switch => to_move = to_move.opposite(),
                Event::Before(step) => steps.push(step),
            }
            Some(())
        };
        self.for_each_event(self.moves, &mut visit)?;
        visit(self.moves, Event::Captures(0))
    }

    /// For a regular game, appends the positions after all its moves. The time depends on its events alone.
    pub fn alternations(&self, out: &mut Vec<Alternation>) -> Option<()> {
        let start = self.counts_after_setup()?;
        let (mut stones, points) = ([start.black, start.white].map(i32::from), self.size.points() as i32);
        // The moves before `played` have been appended. Each later one adds a stone, after any correction for its event.
        let (mut played, mut to_move) = (0, Color::Black);
        let mut visit = |at: usize, event| {
            if at > played {
                let (len, mover) = ((at - played) as i32, to_move as usize);
                stones[mover] += 1;
                let first = Counts { black: stones[0].try_into().ok()?, white: stones[1].try_into().ok()? };
                (stones[0] + stones[1] + len - 1 <= points).then_some(())?;
                out.push(Alternation {
                    first,
                    first_move: played as u16 + 1,
                    next_mover: to_move.opposite(),
                    len: len as u16,
                });
                stones[mover] += (len - 1) / 2;
                stones[1 - mover] += len / 2;
                (played, to_move) = (at, [to_move, to_move.opposite()][len as usize % 2]);
            }
            match event {
                Event::Captures(captured) => {
                    stones[1 - to_move as usize] = stones[1 - to_move as usize].checked_sub(captured.into())?
                }
                Event::Pass => stones[to_move as usize] -= 1,
                Event::Switch => to_move = to_move.opposite(),
                Event::Before(Step::Setup(..)) if at > 0 => return None,
                Event::Before(_) => {}
            }
            Some(())
        };
        (self.moves <= MAX_REGULAR_MOVES).then_some(())?;
        self.for_each_event(self.moves, &mut visit)?;
        visit(self.moves, Event::Captures(0))
    }

    /// Returns the counts before the first move.
    #[inline]
    fn counts_after_setup(&self) -> Option<Counts> {
        let mut goban = None;
        self.for_each_event(0, |_, event| {
            if let Event::Before(Step::Setup(stone, first, last)) = event {
                goban.get_or_insert_with(|| Box::new(Goban::new(self.size, false))).set_rectangle(first, last, stone);
            }
            Some(())
        })?;
        Some(goban.map_or(Counts::default(), |goban| goban.counts()))
    }

    /// For a regular game, sets `counts` to those before the first move and after each. `changes` is scratch space.
    pub fn count(&self, changes: &mut Vec<u32>, counts: &mut Vec<Counts>) -> Option<()> {
        changes.clear();
        changes.extend_from_slice(ALTERNATING[..MAX_REGULAR_MOVES].get(..self.moves)?);
        let mut switches = 0;
        self.for_each_event(self.moves, |at, event| {
            match event {
                Event::Captures(stones) => {
                    let change = changes.get_mut(at)?;
                    *change = change.wrapping_sub(change.rotate_left(16).wrapping_mul(stones.into()));
                }
                Event::Pass => *changes.get_mut(at)? = 0,
                Event::Switch => {
                    switches += 1;
                    changes[at..].copy_from_slice(&ALTERNATING[(at + switches) % 2..][..self.moves - at]);
                }
                Event::Before(Step::Setup(..)) if at > 0 => return None,
                Event::Before(_) => {}
            }
            Some(())
        })?;
        let start = self.counts_after_setup()?;
        let mut both = u32::from(start.black) | u32::from(start.white) << 16;
        counts.clear();
        counts.push(start);
        counts.extend(changes.iter().map(|&change| {
            both = both.wrapping_add(change);
            Counts { black: both as u16, white: (both >> 16) as u16 }
        }));
        let points = self.size.points() as u32;
        counts.iter().fold(true, |fits, counts| fits & (counts.stones() <= points)).then_some(())
    }
}
