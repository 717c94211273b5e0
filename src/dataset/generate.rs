//! Generates random dumps, which are the same for the same seed on every machine.

use std::io::Write;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::board::Size;
use crate::board::planes::{PlaneBuilder, TEXT_PLANE_WORDS};
use crate::error::Result;
use crate::formats::text::writer;
use crate::settings::Symbols;

/// Writes a dump of `boards` boards. A quarter, half or three quarters of a board's
/// points hold a stone, of either colour alike; the positions need not be legal.
pub fn generate(boards: u64, size: Size, seed: u64, symbols: &Symbols, out: &mut dyn Write) -> Result<()> {
    const BOARDS_A_WRITE: u64 = 1024;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let (mut planes, mut text) = (Vec::new(), Vec::new());
    out.write_all(writer::header(boards, size, symbols).as_bytes())?;
    for done in (0..boards).step_by(BOARDS_A_WRITE as usize) {
        planes.clear();
        text.clear();
        for _ in 0..BOARDS_A_WRITE.min(boards - done) {
            append_random_board(&mut random, size, &mut planes);
        }
        writer::append_boards(size, &planes, symbols, &mut text);
        out.write_all(&text)?;
    }
    Ok(())
}

fn append_random_board(random: &mut Xoshiro256PlusPlus, size: Size, planes: &mut Vec<u8>) {
    let density = random.next_u64() % 3;
    let [mut black, mut white] = [PlaneBuilder::<TEXT_PLANE_WORDS>::EMPTY; 2];
    for point in (0..size.points()).step_by(64) {
        let (first, second, colors) = (random.next_u64(), random.next_u64(), random.next_u64());
        let on_board = u64::MAX >> 64usize.saturating_sub(size.points() - point);
        let stones = [first & second, first, first | second][density as usize] & on_board;
        black.put(point, stones & colors);
        white.put(point, stones & !colors);
    }
    black.append_to(size, planes);
    white.append_to(size, planes);
}
