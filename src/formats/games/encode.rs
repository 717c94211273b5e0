//! Turns the steps of a main line into points and events.

use super::moves::{
    ADD_BLACK, BLACK_TO_MOVE, CLEAR, MAX_CAPTURES, MAX_REGULAR_MOVES, PASS, SWITCH, coordinate_bits, point_bytes,
};
use crate::board::{Color, Goban, Size};
use crate::record::{Coordinates, Step};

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
