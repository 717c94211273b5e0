//! Dumps with known answers, and the shared data.
#![allow(dead_code)]

use std::path::{Path, PathBuf};

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use stonecount::Counts;

/// Boards as rows of `#`, `0` and `1`. It shares no code with the crate, so it serves as the oracle.
#[derive(Clone, Debug)]
pub struct Dump(pub Vec<Vec<String>>);

impl Dump {
    pub fn random(boards: usize, side: usize, seed: u64) -> Dump {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut row = || (0..side).map(|_| ['#', '0', '1'][random.next_u32() as usize % 3]).collect::<String>();
        Dump((0..boards).map(|_| (0..side).map(|_| row()).collect()).collect())
    }

    /// The header, then each row.
    pub fn lines(&self) -> Vec<String> {
        std::iter::once(self.0.len().to_string()).chain(self.0.iter().flatten().cloned()).collect()
    }

    pub fn text(&self) -> String {
        text_of(&self.lines())
    }

    pub fn rows(&self) -> String {
        text_of(&self.lines()[1..])
    }

    pub fn counts(&self) -> Vec<Counts> {
        let count = |board: &[String], stone| board.concat().matches(stone).count() as u16;
        self.0.iter().map(|board| Counts { black: count(board, '1'), white: count(board, '0') }).collect()
    }

    pub fn cases(&self) -> String {
        cases_of((1..).zip(self.counts()))
    }
}

pub fn text_of(lines: &[String]) -> String {
    lines.iter().flat_map(|line| [line, "\n"]).collect()
}

pub fn leader(counts: Counts) -> &'static str {
    ["White", "Equal", "Black"][(counts.black.cmp(&counts.white) as i8 + 1) as usize]
}

pub fn cases_of(cases: impl IntoIterator<Item = (u64, Counts)>) -> String {
    cases.into_iter().flat_map(|(case, counts)| [format!("Case #{case}:\n"), format!("{}\n", leader(counts))]).collect()
}

/// A path in `../shared/data`. Says so if the data is absent, and then the test skips.
pub fn shared(path: &str) -> Option<PathBuf> {
    let full = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data").join(path);
    if !full.exists() {
        // The harness captures `eprintln!`, which would hide the skip.
        let _ = std::io::Write::write_all(
            &mut std::io::stderr(),
            format!("skipped: no ../shared/data/{path}\n").as_bytes(),
        );
    }
    full.exists().then_some(full)
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}
