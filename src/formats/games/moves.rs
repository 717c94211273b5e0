//! The stored form of a main line: a point for each move, and an event wherever something else happens.
//!
//! Between events the sides take turns, Black first, and each move adds one stone.

use crate::board::{Color, Counts, Goban, Size};
use crate::record::{Coordinates, Step};

/// A longer game is irregular. The limit bounds the memory and time that counting one game takes.
pub(super) const MAX_REGULAR_MOVES: usize = 4096;

/// An event is two bytes: the moves since the event before it, and a code. The codes up to this one count captures.
const MAX_CAPTURES: u8 = 239;
const PASS: u8 = 240;
const SWITCH: u8 = 241;
/// These three are followed by two corners.
const ADD_BLACK: u8 = 242;
const ADD_WHITE: u8 = 243;
const CLEAR: u8 = 244;
const BLACK_TO_MOVE: u8 = 245;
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

enum Event {
    /// The move captures this many stones. Zero only fills a long distance between two events.
    Captures(u8),
    Pass,
    /// The move is by the side whose turn it is not.
    Switch,
    /// Setup, or the naming of the side to move, before the move.
    Before(Step),
}

/// The bits that a column and a row take.
fn coordinate_bits(size: Size) -> [usize; 2] {
    [size.width(), size.height()].map(|side| side.next_power_of_two().max(2).ilog2() as usize)
}

/// The bytes that the points of this many moves take.
pub(super) fn point_bytes(size: Size, moves: usize) -> usize {
    (moves * coordinate_bits(size).iter().sum::<usize>()).div_ceil(8)
}

/// A main line in stored form.
#[derive(Default)]
pub(super) struct EncodedMoves {
    pub moves: usize,
    pub points: Vec<u8>,
    pub events: Vec<u8>,
    pub is_regular: bool,
    last_event: usize,
}

impl EncodedMoves {
    pub fn new(size: Size, steps: &[Step]) -> EncodedMoves {
        let moves = steps.iter().filter(|step| step.is_move()).count();
        // Three spare bytes let each point be written as one word.
        let points = vec![0; point_bytes(size, moves) + 3];
        let mut line = EncodedMoves { points, is_regular: moves <= MAX_REGULAR_MOVES, ..EncodedMoves::default() };
        let (mut goban, mut to_move) = (Goban::new(size, false), Color::Black);
        for &step in steps {
            if step.is_move() && step.mover() != Some(to_move) {
                line.add_event(SWITCH);
                to_move = to_move.opposite();
            }
            match step {
                Step::Move(color, point) => line.add_stone(&mut goban, size, color, point),
                Step::Pass(_) => line.add_event(PASS),
                Step::Setup(stone, first, last) => {
                    line.add_event(stone.map_or(CLEAR, |color| ADD_BLACK + color as u8));
                    line.events.extend([first, last].as_flattened());
                    line.is_regular &= line.moves == 0;
                    goban.set_rectangle(first, last, stone);
                }
                Step::Turn(color) => line.add_event(BLACK_TO_MOVE + color as u8),
            }
            if step.is_move() {
                (line.moves, to_move) = (line.moves + 1, to_move.opposite());
            }
        }
        line.points.truncate(point_bytes(size, moves));
        line
    }

    fn add_event(&mut self, code: u8) {
        let mut distance = self.moves - std::mem::replace(&mut self.last_event, self.moves);
        while distance > u8::MAX.into() {
            self.events.extend([u8::MAX, 0]);
            distance -= usize::from(u8::MAX);
        }
        self.events.extend([distance as u8, code]);
    }

    fn add_stone(&mut self, goban: &mut Goban, size: Size, color: Color, [column, row]: Coordinates) {
        let [column_bits, row_bits] = coordinate_bits(size);
        let first_bit = self.moves * (column_bits + row_bits);
        let word = (u32::from(row) << column_bits | u32::from(column)) << (first_bit % 8);
        self.points[first_bit / 8..].iter_mut().zip(word.to_le_bytes()).for_each(|(byte, bits)| *byte |= bits);
        let played = goban.play_and_count(column.into(), row.into(), color);
        match u8::try_from(played.captured) {
            Ok(0) if played.is_ordinary() => {}
            Ok(captured @ ..=MAX_CAPTURES) if played.is_ordinary() => self.add_event(captured),
            _ => self.is_regular = false,
        }
    }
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
    fn for_each_event(&self, limit: usize, mut visit: impl FnMut(usize, Event) -> Option<()>) -> Option<()> {
        let (mut events, mut at) = (self.events.iter(), 0);
        while let Some(&[distance, code]) = events.next() {
            at += usize::from(distance);
            if at > limit {
                return (limit < self.moves).then_some(());
            }
            let event = match code {
                ..=MAX_CAPTURES => Event::Captures(code),
                PASS => Event::Pass,
                SWITCH => Event::Switch,
                ADD_BLACK | ADD_WHITE | CLEAR => {
                    let stone = [Some(Color::Black), Some(Color::White), None][usize::from(code - ADD_BLACK)];
                    let (first, last) = (*events.next()?, *events.next()?);
                    let is_sound = self.is_on_board(last) && first.iter().all(|&at| usize::from(at) < Size::MAX_SIDE);
                    Event::Before(is_sound.then_some(Step::Setup(stone, first, last))?)
                }
                BLACK_TO_MOVE => Event::Before(Step::Turn(Color::Black)),
                WHITE_TO_MOVE => Event::Before(Step::Turn(Color::White)),
                _ => return None,
            };
            visit(at, event)?;
        }
        Some(())
    }

    fn is_on_board(&self, [column, row]: Coordinates) -> bool {
        usize::from(column) < self.size.width() && usize::from(row) < self.size.height()
    }

    /// Returns a function that gives the point of a move. Both coordinates are below 64.
    #[inline(always)]
    fn point_reader(&self) -> impl Fn(usize) -> Coordinates {
        let [column_bits, row_bits] = coordinate_bits(self.size);
        move |index| {
            let first_bit = index * (column_bits + row_bits);
            let bytes = &self.points[first_bit / 8..];
            let word =
                bytes.first_chunk().copied().unwrap_or_else(|| std::array::from_fn(|at| *bytes.get(at).unwrap_or(&0)));
            let bits = u32::from_le_bytes(word) >> (first_bit % 8);
            [bits & ((1 << column_bits) - 1), bits >> column_bits & ((1 << row_bits) - 1)].map(|at| at as u8)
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

    /// For a regular game, sets `counts` to those before the first move and after each. `changes` is scratch space.
    pub fn count(&self, changes: &mut Vec<u32>, counts: &mut Vec<Counts>) -> Option<()> {
        changes.clear();
        changes.extend_from_slice(ALTERNATING[..MAX_REGULAR_MOVES].get(..self.moves)?);
        let (mut set_up, mut switches) = (None, 0);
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
                Event::Before(Step::Setup(stone, first, last)) => {
                    set_up
                        .get_or_insert_with(|| Box::new(Goban::new(self.size, false)))
                        .set_rectangle(first, last, stone);
                }
                Event::Before(_) => {}
            }
            Some(())
        })?;
        let start = set_up.map_or(Counts::default(), |goban| goban.counts());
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

    /// For a regular game, returns the board after `moves` moves. Only moves that capture need a search for liberties.
    pub fn board_after(&self, moves: usize) -> Option<Goban> {
        let (point, mut goban) = (self.point_reader(), Goban::new(self.size, true));
        let (mut played, mut to_move) = (0, Color::Black);
        let mut visit = |at: usize, event| {
            while played < at {
                let [column, row] = point(played).map(usize::from);
                goban.is_empty(column, row).then(|| goban.place(column, row, to_move))?;
                (played, to_move) = (played + 1, to_move.opposite());
            }
            match event {
                _ if at == moves => return Some(()),
                _ if played > at => return None,
                Event::Captures(0) | Event::Before(Step::Turn(_)) => return Some(()),
                Event::Captures(stones) => {
                    let [column, row] = point(at).map(usize::from);
                    let found = goban.is_empty(column, row).then(|| goban.play_and_count(column, row, to_move))?;
                    (found.is_ordinary() && found.captured == u16::from(stones)).then_some(())?;
                    played += 1;
                }
                Event::Pass => played += 1,
                Event::Switch => {}
                Event::Before(Step::Setup(stone, first, last)) if at == 0 => {
                    goban.set_rectangle(first, last, stone);
                    return Some(());
                }
                Event::Before(_) => return None,
            }
            to_move = to_move.opposite();
            Some(())
        };
        self.for_each_event(moves, &mut visit)?;
        visit(moves, Event::Captures(0))?;
        Some(goban)
    }
}
