//! Life and death at the end of a game, by both engines.

use std::collections::BTreeSet;

use super::gtp;
use crate::Scratch;
use crate::support::shared;

/// The flags of each engine, and the hard final positions that it is known to get wrong. Without `--engine`, classic
/// finds the dead stones. One thread makes a search repeat.
const ENGINES: [(&str, &[&str]); 2] = [
    ("--engine classic", &["game_seki_64848549.sgf"]),
    ("--engine network --threads 1", &["corner_test_1.sgf", "game_dev_51749995.sgf", "game_seki_64848549.sgf"]),
];

#[test]
fn a_seki_with_eyes_lives_and_bent_four_dies() {
    let seki = "(;SZ[9]KM[0.5]AB[hi][gh:ih][ch:ci][cg:fg][fa:ff]AW[di][fi][dh:fh][gg:ig][ga:gf];B[];W[])";
    let bent_four =
        "(;SZ[9]KM[0.5]AW[ii][hi][ih][ei:eh][eg:gg][gf][ge:ie][ae:fe]AB[fi][fh:hh][hg][hf:if][ad:id];B[];W[])";
    let scratch = Scratch::with("seki.sgf", seki);
    scratch.write("bent.sgf", bent_four);
    let (dead, in_seki) = ("final_status_list dead", "final_status_list seki");
    for (flags, _) in ENGINES {
        let replies = gtp(&scratch, flags, &["loadsgf seki.sgf", dead, in_seki, "loadsgf bent.sgf", dead, in_seki]);
        let stones = [1, 2, 4, 5].map(|index| replies[index].split_whitespace().count() - 1);
        assert!(stones == [0, 9, 7, 0] && replies[4].contains("F1"), "{flags}: {replies:?}");
    }
}

#[test]
fn the_shared_faults_get_their_scores() {
    let Some(folder) = shared("faults") else { return };
    let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let rows: Vec<_> = table.lines().filter_map(|line| line.split_once("\tfinal_score\t")).collect();
    assert!(rows.len() >= 5);
    for (flags, (file, score)) in ENGINES.into_iter().flat_map(|(flags, _)| rows.iter().map(move |row| (flags, row))) {
        let replies =
            gtp(&Scratch::new(), flags, &[&format!("loadsgf {}", folder.join(file).display()), "final_score"]);
        assert_eq!(replies[1], format!("= {score}"), "{file} {flags}");
    }
}

#[test]
fn the_dead_stones_of_hard_final_positions_are_found() {
    let Some(folder) = shared("scoring") else { return };
    let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    assert_eq!(rows.len(), 16);
    for (flags, known_failures) in ENGINES {
        let is_wrong = |row: &&Vec<&str>| {
            let load = format!("loadsgf {}", folder.join(row[0]).display());
            let replies = gtp(&Scratch::new(), flags, &[&load, "final_status_list dead"]);
            let [found, dead, either] = [&replies[1][1..], row[1], row.get(2).unwrap_or(&"")]
                .map(|stones| stones.split_whitespace().collect::<BTreeSet<_>>());
            !(&found ^ &dead).is_subset(&either)
        };
        let wrong: Vec<&str> = rows.iter().filter(is_wrong).map(|row| row[0]).collect();
        assert_eq!(wrong, known_failures, "{flags}");
    }
}

#[test]
fn by_default_classic_finds_the_dead_stones() {
    let Some(record) = shared("scoring/corner_test_1.sgf") else { return };
    let dead =
        |flags| gtp(&Scratch::new(), flags, &[&format!("loadsgf {}", record.display()), "final_status_list dead"]);
    let [classic, network] = ENGINES.map(|(flags, _)| dead(flags));
    assert!(dead("") == classic && classic != network);
}

#[test]
fn a_group_without_eyes_is_not_printed_as_safe() {
    let scratch = Scratch::with("end.sgf", "(;SZ[9]KM[0.5]AB[ga:gi]AW[ha:hi][cd:ce];B[];W[])");
    let text = scratch.ok("stonecount go analyze end.sgf --engine classic");
    assert!(text.contains("safety: ") && !text.contains("no capture") && !text.contains("safe "), "{text}");
}
