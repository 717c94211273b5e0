//! Recognises games that have the same setup and moves under some rotation or reflection.

use xxhash_rust::xxh3::xxh3_128;

use super::{Coordinates, GameRecord, Step};
use crate::board::{Color, Goban, Size, planes};

/// The first byte of a token, which is followed by a point. White's tokens are one higher.
const MOVE: u8 = 0;
const PASS: u8 = 2;
/// Setup is taken as the stones that it adds or removes, so that its order and notation do not matter.
const SET_UP: u8 = 4;

/// Returns a hash that duplicates share. A game without moves has none.
pub(super) fn fingerprint(record: &GameRecord) -> Option<u128> {
    record.steps.iter().find(|step| step.is_move())?;
    let (tokens, mut turned) = (tokens(record), Vec::new());
    let [width, height] = [record.size.width(), record.size.height()].map(|side| side as u8);
    let hashes = (0..8).map(|symmetry: u8| {
        let flip = |at: u8, side: u8, bit: u8| if symmetry & bit == 0 { at } else { side - 1 - at };
        let order = |[first, second]: Coordinates| if symmetry & 4 == 0 { [first, second] } else { [second, first] };
        let token = |kind: u8, [column, row]: Coordinates| [kind, column, row];
        turned.clear();
        turned.push(token(u8::MAX, order([width, height])));
        turned.extend(tokens.iter().map(|&(kind, point)| {
            token(kind, point.map_or([0; 2], |[column, row]| order([flip(column, width, 1), flip(row, height, 2)])))
        }));
        turned[1..].split_mut(|token| token[0] < SET_UP).for_each(<[_]>::sort_unstable);
        xxh3_128(turned.as_flattened())
    });
    hashes.min()
}

fn tokens(record: &GameRecord) -> Vec<(u8, Option<Coordinates>)> {
    // The board is needed only as far as the last setup.
    let last_setup = record.steps.iter().rposition(|step| matches!(step, Step::Setup(..)));
    let (with_board, rest) = record.steps.split_at(last_setup.map_or(0, |last| last + 1));
    let (mut tokens, mut goban) = (Vec::with_capacity(record.steps.len()), Goban::new(record.size, true));
    for group in with_board.chunk_by(|step, next| !step.is_move() && !next.is_move()) {
        if group[0].is_move() {
            tokens.extend(move_token(&group[0]));
            if let Step::Move(color, [column, row]) = group[0] {
                goban.play(column.into(), row.into(), color);
            }
            continue;
        }
        let mut changed = goban.planes().to_vec();
        for step in group {
            if let Step::Setup(stone, first, last) = *step {
                goban.set_rectangle(first, last, stone);
            }
        }
        changed.iter_mut().zip(goban.planes()).for_each(|(before, after)| *before ^= after);
        for (color, plane) in [Color::Black, Color::White].into_iter().zip(changed.chunks(record.size.plane_bytes())) {
            tokens.extend(
                planes::stones(plane).map(|point| (SET_UP + color as u8, Some(coordinates(record.size, point)))),
            );
        }
    }
    tokens.extend(rest.iter().filter_map(move_token));
    tokens
}

fn move_token(step: &Step) -> Option<(u8, Option<Coordinates>)> {
    match *step {
        Step::Move(color, point) => Some((MOVE + color as u8, Some(point))),
        Step::Pass(color) => Some((PASS + color as u8, None)),
        Step::Setup(..) | Step::Turn(_) => None,
    }
}

fn coordinates(size: Size, point: usize) -> Coordinates {
    [point % size.width(), point / size.width()].map(|at| at as u8)
}
