//! `convert`, and packed files as the command reads them.

use std::collections::HashSet;
use std::fs;

use crate::Scratch;
use crate::support::{Dump, cases_of, pack};

#[test]
fn text_to_packed_to_text_is_the_clean_dump() {
    for (boards, side) in [(0, 19), (1, 19), (3000, 19), (700, 25), (10_000, 5)] {
        let dump = Dump::random(boards, side, 1);
        let text = if side == 5 { format!("0{}", dump.text()) } else { dump.text() };
        let scratch = Scratch::with("a", text.replace('\n', "\r\n"));
        for flags in ["", "--threads 1 --kernel sse2 --no-mmap", "--kernel portable"]
            .iter()
            .filter(|flags| cfg!(target_arch = "x86_64") || !flags.contains("sse2"))
        {
            scratch.ok(&format!("stonecount convert a -o a.stones {flags}"));
            assert!(fs::read(scratch.path("a.stones")).unwrap() == pack(&dump), "{boards} of {side} {flags}");
        }
        assert_eq!(scratch.ok("stonecount convert a.stones -o b.txt; cat b.txt"), text);
        assert_eq!(scratch.ok("cat a | stonecount convert --to stones | stonecount convert - -o - --to text"), text);
        assert_eq!(scratch.ok("stonecount a.stones"), dump.cases());
    }
    assert!(pack(&Dump::random(3000, 19, 1)).len() < 93 * 3000);
}

#[test]
#[cfg(feature = "compression")]
fn outputs_are_compressed_by_their_ending() {
    let dump = Dump::random(900, 19, 2);
    let scratch = Scratch::with("a", dump.text());
    assert_eq!(scratch.ok("stonecount convert a -o b.txt.gz; gzip -dc b.txt.gz"), dump.text());
    assert_eq!(scratch.ok("stonecount convert a -o b.stones.zst; stonecount b.stones.zst"), dump.cases());
    assert!(scratch.ok("stonecount convert a --to stones.zst | stonecount info").contains(" in zstd"));
}

#[test]
fn npy_is_int8() {
    let dump = Dump::random(50, 9, 3);
    let scratch = Scratch::with("a", dump.text());
    scratch.ok("stonecount convert a -o a.npy");
    let bytes = fs::read(scratch.path("a.npy")).unwrap();
    assert!(
        bytes.starts_with(b"\x93NUMPY\x01\x00\x76\x00{'descr': '|i1', 'fortran_order': False, 'shape': (50, 9, 9), }")
    );
    let cells = dump.0.concat().concat().bytes().map(|cell| [255, 1, 0, 0][usize::from(cell % 4)]).collect::<Vec<u8>>();
    assert_eq!(bytes[128..], cells);
}

#[test]
fn an_output_that_cannot_hold_its_input_is_refused() {
    let scratch = Scratch::with("a", Dump::random(2, 19, 4).text() + &Dump::random(2, 9, 4).text());
    scratch.says("stonecount convert a -o b.npy", 2, &["case 3 is 9x9", "--where size=19x19"]);
    scratch.says("stonecount convert a -o b.txt", 2, &["case 3 is 9x9", ".stones"]);
    scratch.says("stonecount convert a -o b.dat", 2, &["--to"]);
    assert_eq!(scratch.ok("ls -A"), "a\n");
}

#[test]
fn a_failed_conversion_loses_nothing() {
    let dump = Dump::random(2000, 19, 5);
    let scratch = Scratch::with("a.txt", dump.text().replace('\n', "\r\n"));
    scratch.write("bad.txt", dump.text() + "x");
    scratch.says("echo old > b.stones; stonecount convert bad.txt -o b.stones", 1, &["bad.txt:38002:1"]);
    scratch.says("stonecount convert bad.txt -o c.npy", 1, &[]);
    scratch.says("ulimit -f 50; stonecount convert a.txt -o b.stones", 2, &["File too large"]);
    scratch.says("stonecount convert bad.txt --keep-going -o bad.txt", 1, &["not replaced"]);
    assert_eq!(scratch.ok("cat b.stones; ls -A; tail -c1 bad.txt"), "old\na.txt\nb.stones\nbad.txt\nx");
    assert_eq!(scratch.ok("stonecount convert a.txt -o a.txt; cat a.txt"), dump.text());
}

#[test]
#[cfg(target_os = "linux")]
fn a_kill_leaves_the_earlier_output_and_nothing_else() {
    let scratch = Scratch::new();
    // Once `gen` is done, `convert` has read most of it and waits for more.
    scratch.run("echo old > out.stones; mkfifo f; stonecount convert f -o out.stones & exec 3>f; stonecount gen 50000 >&3; kill -9 $!; wait");
    assert_eq!(scratch.ok("cat out.stones; ls -A"), "old\nf\nout.stones\n");
}

#[test]
fn keep_going_saves_the_other_blocks() {
    let dump = Dump::random(3000, 19, 6);
    let mut bytes = pack(&dump);
    [0, 5 * 16384 + 900, 6 * 16384 + 17, 10 * 16384 + 13].into_iter().for_each(|at| bytes[at] ^= 4);
    let scratch = Scratch::with("a", bytes);
    let good = || (1..).zip(dump.counts()).filter(|(case, _)| ![0, 5, 6, 10].contains(&((case - 1) / 177)));
    let parts = ["block 1 at byte 0 (boards 1 to 177)", "blocks 6 to 7 at byte 81920 (boards 886 to 1239)", "block 11"];
    assert_eq!(scratch.says("stonecount --keep-going a", 1, &parts), cases_of(good()));
    scratch.says("stonecount convert --keep-going a -o b.stones", 1, &parts);
    assert_eq!(scratch.ok("stonecount b.stones"), cases_of((1..).zip(good().map(|(_, counts)| counts))));
}

fn kept(scratch: &Scratch, flags: &str) -> Vec<usize> {
    scratch.says(&format!("stonecount convert a -o out.stones --index index.csv {flags}"), 0, &["kept"]);
    let (index, counted) = (scratch.read("index.csv"), scratch.ok("stonecount out.stones --format csv"));
    let counts = |table: &str| table.lines().map(|row| row.split(',').take(4).collect()).collect::<Vec<String>>();
    assert_eq!(counts(&index), counts(&counted));
    index.lines().skip(1).map(|row| row.rsplit(',').next().unwrap().parse().unwrap()).collect()
}

#[test]
fn where_keeps_the_boards_that_meet_all_conditions() {
    let (large, small) = (Dump::random(2000, 19, 7), Dump::random(300, 9, 8));
    let scratch = Scratch::with("a", large.text() + &small.text());
    let counts = [large.counts(), small.counts()].concat();
    let cases = |wanted: &dyn Fn(usize, i32, i32) -> bool| {
        (1..=2300)
            .filter(|&case| wanted(case, counts[case - 1].black.into(), counts[case - 1].white.into()))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        kept(&scratch, "--where 'lead>=5,stones<240,size=19'"),
        cases(&|case, b, w| b - w >= 5 && b + w < 240 && case <= 2000)
    );
    assert_eq!(
        kept(&scratch, "--where 'size != 19x19, lead<-2' --where 'white>30'"),
        cases(&|case, b, w| case > 2000 && b - w < -2 && w > 30)
    );
    assert_eq!(kept(&scratch, "--where leader=equal,case\\<=900"), cases(&|case, b, w| b == w && case <= 900));
    for (wrong, message) in [
        ("laed>1", "one of the fields"),
        ("lead", "one of ="),
        ("lead>x", "whole number"),
        ("mover>1", "black and white"),
    ] {
        scratch.says(&format!("stonecount convert a -o out.stones --where '{wrong}'"), 2, &[message]);
    }
}

#[test]
fn a_sample_follows_its_seed_and_is_even() {
    let scratch = Scratch::with("a", Dump::random(4000, 9, 9).text());
    let sample = kept(&scratch, "--sample 1000 --seed 1");
    assert!(sample.len() == 1000 && sample.is_sorted() && sample.iter().collect::<HashSet<_>>().len() == 1000);
    for quarter in 0..4 {
        assert!((200..300).contains(&sample.iter().filter(|&case| (case - 1) / 1000 == quarter).count()));
    }
    assert_eq!(sample, kept(&scratch, "--sample 1000 --seed 1 --threads 1"));
    assert_ne!(sample, kept(&scratch, "--sample 1000 --seed 2"));
    assert_eq!(kept(&scratch, "--sample 5000").len(), 4000);
}

#[test]
fn unique_drops_repeats_and_on_request_their_symmetries() {
    let turn = |rows: &Vec<String>| {
        (0..rows[0].len()).map(|x| rows.iter().rev().map(|row| &row[x..=x]).collect()).collect::<Vec<String>>()
    };
    let mut boards = Vec::new();
    for (side, height) in [(19, 19), (52, 52), (9, 5)] {
        let mut board = Dump::random(1, side, 10).0.remove(0)[..height].to_vec();
        for _ in 0..4 {
            boards.extend([board.clone(), board.iter().rev().cloned().collect()]);
            board = turn(&board);
        }
    }
    // Empty boards whose planes are the same bytes, and one with the colours swapped.
    boards.extend([
        vec!["##".into(); 2],
        vec!["####".into()],
        boards[0].iter().map(|row| row.replace('0', "x").replace('1', "0").replace('x', "1")).collect(),
    ]);
    let scratch = Scratch::with("a", pack(&Dump([boards.clone(), boards].concat())));
    assert_eq!(kept(&scratch, "--unique"), (1..=27).collect::<Vec<_>>());
    assert_eq!(kept(&scratch, "--unique --symmetries"), [1, 9, 17, 25, 26, 27]);
}
