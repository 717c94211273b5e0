//! Dumps with known answers, and the shared data.
#![allow(dead_code)]

mod needs;

use std::path::{Path, PathBuf};

#[allow(unused_imports)]
pub use needs::{katago, say_skipped, shared};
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

    /// The lines of the dump: the number of boards, and then each row.
    pub fn lines(&self) -> Vec<String> {
        std::iter::once(self.0.len().to_string()).chain(self.0.iter().flatten().cloned()).collect()
    }

    pub fn text(&self) -> String {
        text_of(&self.lines())
    }

    pub fn rows(&self) -> String {
        text_of(&self.lines()[1..])
    }

    /// The rows of each board, in the symbols of black, white and empty, with `gap` between the cells.
    pub fn spelt(&self, symbols: [&str; 3], gap: &str) -> Vec<Vec<String>> {
        let row =
            |row: &String| row.chars().map(|cell| symbols["10#".find(cell).unwrap()]).collect::<Vec<_>>().join(gap);
        self.0.iter().map(|board| board.iter().map(row).collect()).collect()
    }

    /// The same with each board as one line.
    pub fn flat(&self, symbols: [&str; 3], gap: &str) -> Vec<String> {
        self.spelt(symbols, gap).iter().map(|rows| rows.join(gap)).collect()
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

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

/// Recomputes the checksum of a block of a packed file.
pub fn reseal(block: &mut [u8]) {
    let checksum = crc32fast::hash(&block[12..]);
    block[8..12].copy_from_slice(&checksum.to_le_bytes());
}

/// A dump as a packed file, written from `docs/stones.md`.
pub fn pack(dump: &Dump) -> Vec<u8> {
    let (mut file, mut next) = (Vec::new(), 0);
    loop {
        let (first, mut block, mut sizes) = (next, vec![0; 32], Vec::<([u8; 2], u16)>::new());
        while let Some(rows) = dump.0.get(next) {
            let (size, cells) = ([rows[0].len() as u8, rows.len() as u8], rows.concat().into_bytes());
            let byte =
                |eight: &[u8], stone| eight.iter().rev().fold(0, |bits, &cell| 2 * bits + u8::from(cell == stone));
            let planes: Vec<u8> =
                [b'1', b'0'].iter().flat_map(|&stone| cells.chunks(8).map(move |eight| byte(eight, stone))).collect();
            let same = sizes.last().is_some_and(|last| last.0 == size);
            if block.len() + planes.len() + 4 * (sizes.len() + usize::from(!same)) > 16384 {
                break;
            }
            sizes.extend((!same).then_some((size, 0)));
            sizes.last_mut().unwrap().1 += 1;
            block.extend(planes);
            next += 1;
        }
        let last = next == dump.0.len();
        block.resize(if last { block.len() } else { 16384 - 4 * sizes.len() }, 0);
        block.extend(sizes.iter().flat_map(|(size, boards)| [*size, boards.to_le_bytes()].concat()));
        let counts = [next - first, sizes.len(), block.len(), 0].map(|count| (count as u16).to_le_bytes()).concat();
        block[..32].copy_from_slice(
            &[b"\x89STONES\n\0\0\0\0\x01\0", &[last.into(), 0][..], &(first as u64).to_le_bytes(), &counts].concat(),
        );
        reseal(&mut block);
        file.extend(block);
        if last {
            return file;
        }
    }
}

/// A `.npy` file. `values` are in C order, and are stored as `descr` and `fortran` say.
pub fn npy(descr: &str, fortran: bool, shape: &[usize], values: &[i16]) -> Vec<u8> {
    let sides: String = shape.iter().flat_map(|side| [side.to_string(), ",".into()]).collect();
    let header =
        format!("{{'descr':'{descr}','fortran_order':{},'shape':({sides})}}", if fortran { "True" } else { "False" });
    let mut file = [b"\x93NUMPY\x01\x00\xf6\x00", format!("{header:245}\n").as_bytes()].concat();
    for stored in 0..values.len() {
        let mut rest = stored;
        let index = shape.iter().fold(0, |index, side| {
            let at = rest % side;
            rest /= side;
            index * side + at
        });
        let value = values[if fortran { index } else { stored }];
        let mut bytes = match &descr[1..] {
            "f2" => [0xBC00u16, 0x8000, 0x3C00][(value + 1) as usize].to_le_bytes().to_vec(),
            "f4" => f32::from(value).to_le_bytes().into(),
            "f8" => f64::from(value).to_le_bytes().into(),
            integer => i64::from(value).to_le_bytes()[..integer[1..].parse().unwrap()].into(),
        };
        if descr.starts_with('>') {
            bytes.reverse();
        }
        file.extend(bytes);
    }
    file
}

impl Dump {
    /// 1 for black, -1 for white.
    pub fn values(&self) -> Vec<i16> {
        self.0.concat().concat().bytes().map(|cell| i16::from(cell == b'1') - i16::from(cell == b'0')).collect()
    }

    /// KataGo's array, with the boards at the top left of 19x19 and `1` as the mover.
    pub fn katago(&self) -> Vec<u8> {
        let mut values = vec![0; self.0.len() * 22 * 46];
        for (row, board) in values.chunks_mut(22 * 46).zip(&self.0) {
            row[3 * 46..].fill(0x55);
            for (y, x, cell) in board
                .iter()
                .enumerate()
                .flat_map(|(y, cells)| cells.bytes().enumerate().map(move |(x, cell)| (y, x, cell)))
            {
                let planes = [true, cell == b'1', cell == b'0'].into_iter().enumerate().filter(|plane| plane.1);
                planes.for_each(|(plane, _)| row[plane * 46 + (y * 19 + x) / 8] |= 0x80 >> ((y * 19 + x) % 8));
            }
        }
        npy("|u1", false, &[self.0.len(), 22, 46], &values)
    }

    /// A Leela Zero chunk in which White is to move on every second board.
    pub fn leela(&self) -> String {
        let plane = |board: &[String], stone: char| {
            let bits: Vec<u32> =
                board.iter().rev().flat_map(|row| row.chars()).map(|cell| (cell == stone).into()).collect();
            bits.chunks(4)
                .map(|four| char::from_digit(four.iter().fold(0, |digit, bit| 2 * digit + bit), 16).unwrap())
                .collect::<String>()
                + "\n"
        };
        let points = self.0[0].concat().len();
        let history = format!("{}1\n", "f".repeat(points / 4)).repeat(7);
        let position = |(index, board): (usize, &Vec<String>)| {
            let [mover, opponent] = [['1', '0'], ['0', '1']][index % 2].map(|stone| plane(board, stone));
            format!("{mover}{history}{opponent}{history}{}\n{}1\n-1\n", index % 2, "0 ".repeat(points))
        };
        self.0.iter().enumerate().map(position).collect()
    }
}
