//! Inputs and baselines that the benchmarks share.
#![allow(dead_code)]

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use rayon::prelude::*;
use stonecount::unstable::Mapping;
use stonecount::{Counts, Leader, Totals};

const BOARD_BYTES: usize = 380;

/// The boards of the large inputs.
pub fn boards() -> u64 {
    std::env::var("STONECOUNT_BENCH_BOARDS").map_or(5_000_000, |boards| boards.parse().expect("a number of boards"))
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Where the inputs are kept between runs.
pub fn folder() -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("bench-{}", boards()));
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

/// A shell command in [`folder`], with `stonecount` on the path.
pub fn shell(script: &str) -> Command {
    let bin = Path::new(env!("CARGO_BIN_EXE_stonecount")).parent().unwrap();
    let mut command = Command::new("sh");
    command.args(["-c", script]).current_dir(folder());
    command.env("PATH", format!("{}:{}", bin.display(), std::env::var("PATH").unwrap()));
    command
}

pub fn output_of(script: &str) -> String {
    let output = shell(script).output().unwrap();
    assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The input `name`, which `script` prints if it is not there yet.
pub fn input(name: &str, script: &str) -> PathBuf {
    // Large writes give every input the same kind of pages in the cache.
    output_of(&format!(
        "test -e {name} || (({script}) | dd of=part bs=1048576 iflag=fullblock && mv part {name} && sync)"
    ));
    folder().join(name)
}

pub fn clean_dump() -> PathBuf {
    input("clean.txt", &format!("stonecount gen {}", boards()))
}

/// The baseline without checks: mmap, rayon, and two bytecount passes a board.
pub fn bytecount_counts(path: &Path) -> Vec<Counts> {
    let file = File::open(path).unwrap();
    let map = Mapping::new(&file, 0, file.metadata().unwrap().len() as usize).unwrap();
    let boards = &map[memchr::memchr(b'\n', &map).unwrap() + 1..];
    let count = |board: &[u8], stone| bytecount::count(board, stone) as u16;
    boards
        .par_chunks_exact(BOARD_BYTES)
        .map(|board| Counts { black: count(board, b'1'), white: count(board, b'0') })
        .collect()
}

pub fn bytecount_totals(path: &Path) -> Totals {
    bytecount_counts(path).into_iter().collect()
}

/// The same baseline doing the whole job, with the cases formatted in parallel.
pub fn bytecount_cases(path: &Path, out: &mut impl Write) {
    const CHUNK: usize = 1 << 14;
    let format = |(index, counts): (usize, &[Counts])| {
        let mut text = Vec::with_capacity(24 * CHUNK);
        cases_by_itoa(counts, (index * CHUNK) as u64 + 1, &mut text);
        text
    };
    let texts: Vec<Vec<u8>> = bytecount_counts(path).par_chunks(CHUNK).enumerate().map(format).collect();
    texts.iter().for_each(|text| out.write_all(text).unwrap());
}

pub fn leader_name(counts: Counts) -> &'static str {
    match counts.leader() {
        Leader::Black => "Black",
        Leader::White => "White",
        Leader::Equal => "Equal",
    }
}

pub fn cases_by_itoa(counts: &[Counts], first: u64, text: &mut Vec<u8>) {
    let mut digits = itoa::Buffer::new();
    for (case, &counts) in (first..).zip(counts) {
        text.extend_from_slice(b"Case #");
        text.extend_from_slice(digits.format(case).as_bytes());
        text.extend_from_slice(b":\n");
        text.extend_from_slice(leader_name(counts).as_bytes());
        text.push(b'\n');
    }
}
