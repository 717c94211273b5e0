//! Tablebases and weights. The fixtures must never change.

use super::START;
use crate::Scratch;
use crate::support::fixture;

#[test]
fn tablebases_of_version_1_open_and_are_built_the_same() {
    let (scratch, table) = (Scratch::new(), fixture("ewn-v1-1v1.table"));
    assert!(scratch.ok(&format!("stonecount ewn tablebase --check {table:?}")).contains("336 entries"));
    scratch.ok(&format!("stonecount ewn tablebase --pieces 1 && cmp ewn-1v1.table {table:?}"));
    // The header's checksum pins the order of the entries of a table that is too large to keep.
    scratch.ok("stonecount ewn tablebase --pieces 3v1 --samples 5 -o table");
    scratch.ok(&format!("head -c 32 table | cmp - {:?}", fixture("ewn-v1-3v1.header")));
    let solve = "stonecount ewn solve --position 'b4 - c5 - a4 - - - e2 - - -' --to-move B --format json";
    let [with, without] =
        ["--tablebase table", ""].map(|flag| scratch.json(&format!("{solve} {flag}"))["red_wins"].as_f64().unwrap());
    assert!((with - without).abs() < 1e-8);
}

#[test]
fn damaged_and_oversized_tablebases_are_refused() {
    let (scratch, table) = (Scratch::new(), std::fs::read(fixture("ewn-v1-1v1.table")).unwrap());
    let changed = |at: usize| [&table[..at], &[table[at] ^ 2], &table[at + 1..]].concat();
    for (bytes, cause) in [
        (changed(500), "checksum"),
        (changed(8), "version 3"),
        (changed(12), "describes no table"),
        (table[..900].to_vec(), "cut short"),
        ([&table[..], b"\n"].concat(), "runs past"),
        (Vec::new(), "not a tablebase"),
    ] {
        scratch.write("bad", bytes);
        scratch.says("stonecount ewn tablebase --check bad", 1, &["bad: ", cause]);
    }
    scratch.says("stonecount ewn tablebase --pieces 3", 2, &["29 GiB"]);
    assert_eq!(scratch.ok("ls"), "bad\n");
}

#[test]
fn weights_of_version_1_open() {
    let scratch = Scratch::new();
    let ask = |player: &str, flag: &str| {
        let requests = format!("for die in {{1..6}}; do echo {START} R $die; echo {START} B $die; done");
        scratch.ok(&format!("{requests} | stonecount ewn engine --player {player} --nodes 0 {flag}"))
    };
    let answers = ask("ntuple", &format!("--weights {:?}", fixture("ewn-v1-weights")));
    assert_eq!(answers, std::fs::read_to_string(fixture("ewn-v1-weights/answers.txt")).unwrap());
    assert_ne!(answers, ask("ntuple", ""));
    scratch.says("stonecount ewn engine --weights .", 2, &["expected a folder with"]);
}

#[test]
fn training_depends_on_the_seed_alone_and_learns() {
    let scratch = Scratch::new();
    let networks = if cfg!(feature = "ewn-train") { "dense,ntuple,cnn" } else { "dense,ntuple" };
    let train = |args: &str| scratch.ok(&format!("stonecount ewn train --network {networks} {args}"));
    for args in ["-o a --threads 1", "-o b --threads 3", "-o c --seed 1"] {
        train(&format!("--games 300 {args}"));
    }
    scratch.ok("diff -r a b && for file in $(ls a); do ! cmp -s a/$file c/$file || exit 1; done");
    train("-o d --games 3000");
    for player in ["best", "ntuple", "cnn"].into_iter().take(networks.split(',').count()) {
        let games =
            format!("stonecount ewn tournament random {player} --weights d --nodes 0 --games 400 --format json");
        let pair = &scratch.json(&games)["pairs"][0];
        assert!(pair["player"] == player && pair["win_rate"].as_f64() > Some(0.65), "{pair}");
    }
}

#[test]
#[cfg(not(feature = "ewn-train"))]
fn the_cnn_names_the_feature_that_it_needs() {
    Scratch::new().says("stonecount ewn train --network cnn", 2, &["--features ewn-train"]);
}
