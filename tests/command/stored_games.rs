//! `.games` files and SGF collections, which must read exactly as their sources do.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::Scratch;
use crate::support::Dump;

/// Games of many sizes. Moves go to random points, so that small boards see captures, suicides and occupied points.
fn random_games(games: usize, seed: u64) -> String {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut below = |bound: usize| random.next_u32() as usize % bound;
    let letter = |at: usize| ('a'..='z').chain('A'..='Z').nth(at).unwrap();
    let mut text = String::new();
    for game in 0..games {
        let (width, height) = [(19, 19), (5, 5), (1, 1), (9, 4), (52, 33), (16, 16)][below(6)];
        text +=
            &format!("(;SZ[{width}:{height}]PB[b{}]PW[白\\]{game}]KM[{}.5]DT[2001-02-03]RE[W+R]", below(9), below(8));
        // Most games use each point once, as real games nearly do.
        let (is_wild, mut unused, mut color) = (game % 4 == 0, (0..width * height).collect::<Vec<_>>(), below(2));
        for node in 0..below(300) {
            let point = if is_wild || unused.is_empty() {
                below(width * height)
            } else {
                unused.swap_remove(below(unused.len()))
            };
            let point = format!("{}{}", letter(point % width), letter(point / width));
            color ^= usize::from(below(30) > 0);
            let name = ["B", "W"][color];
            text += &match below(40) {
                _ if node < game % 3 => format!(";A{name}[{point}]"),
                0 => format!(";{name}[]"),
                1 => format!(";PL[{name}]"),
                2 if is_wild => format!(";{}[aa:{point}]", ["AB", "AW", "AE"][below(3)]),
                _ if unused.is_empty() && !is_wild => break,
                _ => format!(";{name}[{point}]"),
            };
        }
        text += ")\n";
    }
    text
}

/// A folder with `a.sgf`, and with `a.games` of several blocks.
fn stored() -> Scratch {
    let scratch = Scratch::with("a.sgf", random_games(600, 1));
    scratch.says("stonecount convert a.sgf -o a.games", 0, &[]);
    assert!(scratch.path("a.games").metadata().unwrap().len() > 3 << 15);
    scratch
}

#[test]
fn every_command_reads_it_as_its_source() {
    let scratch = stored();
    for positions in ["final", "all", "0", "37"] {
        for command in ["--meta", "--summary", "--format csv --kernel scalar", "convert --to stones --index i.csv"] {
            let [source, games] = ["a.sgf", "a.games"].map(|file| {
                scratch.ok(&format!(
                    "stonecount {command} {file} --positions {positions} 2> log | cksum; touch i.csv; cksum log i.csv"
                ))
            });
            assert_eq!(games, source, "{command} --positions {positions}");
        }
    }
    for command in ["info --games", "show --case 7", "--meta --threads 1 --no-mmap"] {
        let [source, games] =
            ["a.sgf", "a.games"].map(|file| scratch.says(&format!("stonecount {command} {file}"), 0, &[]));
        assert_eq!(games, source, "{command}");
    }
    scratch.says("cat a.games | stonecount --meta | cmp - <(stonecount a.sgf --meta)", 0, &[]);
}

#[test]
fn an_sgf_collection_holds_the_same_games() {
    let scratch = stored();
    scratch.says("stonecount convert a.games -o b.sgf", 0, &[]);
    let [source, copy] = ["a", "b"].map(|name| {
        let boards =
            format!("stonecount convert {name}.sgf --positions all --to stones --index {name}.csv --meta | cksum");
        scratch.says(&format!("{boards}; cut -d, -f1-4,6- {name}.csv | cksum; stonecount {name}.sgf --summary"), 0, &[])
    });
    assert_eq!(copy, source);
    scratch.says("stonecount convert b.sgf -o b.sgf", 2, &["b.sgf", "comments and variations"]);
}

#[test]
fn files_are_joined_without_loss() {
    let scratch = stored();
    scratch.write("d/b.sgf", "(;B[aa])(;PB[lost]B[zz])(;HA[2];W[cc])");
    scratch.says("stonecount convert d -o b.games", 1, &["d/b.sgf: game 2", "skipped"]);
    scratch.says("stonecount convert a.sgf d -o direct.games", 1, &["skipped"]);
    scratch.says("stonecount convert a.games b.games -o a.games && cmp a.games direct.games", 0, &["HA[2]"]);
    let listed = scratch.says("stonecount info --games b.games | cut -d, -f1,2,5,10,19", 0, &[]);
    assert_eq!(
        listed,
        "file,game,moves,black_player,problems\nd/b.sgf,1,1,,\nd/b.sgf,2,,lost,skipped\nd/b.sgf,3,1,,doubtful record\n"
    );
    assert_eq!(scratch.says("stonecount b.games --format csv | cut -d, -f1,6", 0, &[]), "case,game\n1,1\n2,3\n");
    scratch.says("cat b.games b.games | stonecount", 1, &["after the last block", "not `cat`"]);
}

#[test]
fn a_game_longer_than_a_block_is_stored() {
    let long = format!("(;SZ[5]{})", ";B[aa];W[];B[];W[ab];W[ba]".repeat(8000));
    let scratch = Scratch::with("a.sgf", [random_games(3, 2), long, random_games(120, 3)].concat());
    scratch.says("stonecount convert a.sgf -o a.games", 0, &[]);
    let expected = scratch.says("stonecount a.sgf --positions all --format csv", 0, &[]);
    assert_eq!(scratch.says("stonecount a.games --positions all --format csv", 0, &[]), expected);
    let by_splits = "stonecount splits a.games --positions all --bytes 1 | while read -r split; do \
        stonecount --split \"$split\" --format csv | tail -n +2; done";
    assert_eq!(scratch.says(by_splits, 0, &[]), expected.split_once('\n').unwrap().1);
}

#[test]
fn splits_count_and_merge() {
    let scratch = stored();
    for positions in ["final", "all", "37"] {
        scratch.says(&format!("stonecount splits a.games --bytes 32K --positions {positions} -o plan"), 0, &[]);
        assert!(scratch.read("plan").lines().count() > 3);
        let each = |flags| format!("while read -r split; do stonecount --split \"$split\" {flags}; done < plan");
        let whole = |flags| scratch.says(&format!("stonecount a.sgf --positions {positions} {flags}"), 0, &[]);
        assert_eq!(scratch.says(&each(""), 0, &[]), whole(""));
        assert_eq!(
            scratch.says(&(each("--summary") + " | stonecount merge"), 0, &[]),
            whole("--summary --format json")
        );
    }
}

#[test]
fn any_flipped_bit_or_cut_is_noticed() {
    let scratch = stored();
    let small = std::fs::read(crate::support::fixture("v1.games")).unwrap();
    let large = std::fs::read(scratch.path("a.games")).unwrap();
    let is_refused =
        |bytes: &[u8]| stonecount::count_slice(bytes).is_err_and(|error| error.kind() == stonecount::ErrorKind::Data);
    for (file, places) in [(&small, (0..small.len()).collect()), (&large, vec![0, 32767, 32768, 32808, 65536, 70000])] {
        for at in places {
            let mut damaged = file.clone();
            damaged[at] ^= 1 << (at % 8);
            assert!(is_refused(&damaged) && is_refused(&file[..at]), "byte {at}");
        }
    }
    assert!(is_refused(&[&large[..32768], &large[65536..]].concat()), "a lost block");
    assert!(is_refused(&[&large[..65536], &large[32768..]].concat()), "a repeated block");
}

#[test]
fn a_stored_text_that_is_not_utf8_is_refused() {
    let scratch = Scratch::with("source.sgf", "(;PB[Shusaku];B[aa])");
    scratch.ok("stonecount convert source.sgf -o a.games");
    for text in ["source.sgf", "Shusaku"] {
        let mut bytes = std::fs::read(scratch.path("a.games")).unwrap();
        let at = bytes.windows(text.len()).position(|part| part == text.as_bytes()).unwrap();
        bytes[at] = 0xFF;
        crate::support::reseal(&mut bytes);
        scratch.write("b.games", bytes);
        scratch.says("stonecount b.games --meta --format csv", 1, &["texts contradict"]);
    }
}

#[test]
fn keep_going_loses_only_the_damaged_block() {
    let scratch = stored();
    let mut bytes = std::fs::read(scratch.path("a.games")).unwrap();
    let games_before = |block: usize| usize::from(u16::from_le_bytes([24, 25].map(|at| bytes[(block << 15) + at])));
    let lost = games_before(1)..games_before(2);
    bytes[40_000] ^= 4;
    scratch.write("b.games", bytes);
    let whole = scratch.says("stonecount a.games --format jsonl", 0, &[]);
    let message = format!("b.games: block at byte 32768 (games {} to {}): found checksum", lost.start + 1, lost.end);
    let rest = scratch.says("stonecount b.games --format jsonl --keep-going", 1, &[&message]);
    let expected = whole.lines().enumerate().filter(|(index, _)| !lost.contains(index)).map(|(_, row)| row);
    assert!(rest.lines().eq(expected));
    assert_eq!(scratch.says("stonecount b.games --format jsonl", 1, &["byte 32768"]).lines().count(), lost.start);
}

#[test]
fn bare_boards_and_single_positions_are_refused() {
    let scratch = Scratch::with("dump.txt", Dump::random(2, 9, 1).text());
    scratch.write("a.sgf", "(;B[aa];W[bb])");
    for command in ["convert a.sgf dump.txt -o x.games", "convert dump.txt -o x.sgf", "info --games dump.txt -o x.csv"]
    {
        scratch.says(&format!("stonecount {command}"), 2, &["dump.txt", "without their moves"]);
    }
    for flags in ["--positions 1", "--positions all --where 'move>1'"] {
        scratch.says(&format!("stonecount convert a.sgf {flags} -o x.games"), 2, &["whole games"]);
    }
    assert_eq!(scratch.ok("ls"), "a.sgf\ndump.txt\n");
}

#[test]
#[cfg(feature = "archives")]
fn real_games_take_under_two_and_a_half_bytes_a_position() {
    let (Some(valid), scratch) = (crate::support::shared("games/valid.tar.zst"), Scratch::new()) else { return };
    scratch.says(&format!("stonecount convert {valid:?} -o a.games"), 0, &[]);
    let summary = scratch.says("stonecount a.games --positions all --summary --format json", 0, &[]);
    assert_eq!(summary, scratch.says(&format!("stonecount {valid:?} --positions all --summary --format json"), 0, &[]));
    let positions = serde_json::from_str::<serde_json::Value>(&summary).unwrap()["boards"].as_f64().unwrap();
    assert!(scratch.path("a.games").metadata().unwrap().len() as f64 <= 2.5 * positions);
}
