//! Life and death at the end of a game, by both engines.

use std::collections::BTreeSet;

use super::gtp;
use crate::Scratch;
use crate::support::shared;

const ENGINES: [&str; 3] = ["", "--engine classic", "--engine network --visits 30"];

#[test]
fn a_seki_with_eyes_lives_and_bent_four_dies() {
    let seki = "(;SZ[9]KM[0.5]AB[hi][gh:ih][ch:ci][cg:fg][fa:ff]AW[di][fi][dh:fh][gg:ig][ga:gf];B[];W[])";
    let bent_four =
        "(;SZ[9]KM[0.5]AW[ii][hi][ih][ei:eh][eg:gg][gf][ge:ie][ae:fe]AB[fi][fh:hh][hg][hf:if][ad:id];B[];W[])";
    let scratch = Scratch::with("seki.sgf", seki);
    scratch.write("bent.sgf", bent_four);
    let (dead, in_seki) = ("final_status_list dead", "final_status_list seki");
    for flags in ENGINES {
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
    for (flags, (file, score)) in ENGINES.into_iter().flat_map(|flags| rows.iter().map(move |row| (flags, row))) {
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
    for flags in ENGINES {
        let is_wrong = |row: &&Vec<&str>| {
            let load = format!("loadsgf {}", folder.join(row[0]).display());
            let replies = gtp(&Scratch::new(), flags, &[&load, "final_status_list dead"]);
            let [found, dead, either] = [&replies[1][1..], row[1], row.get(2).unwrap_or(&"")]
                .map(|stones| stones.split_whitespace().collect::<BTreeSet<_>>());
            !(&found ^ &dead).is_subset(&either)
        };
        let wrong: Vec<&str> = rows.iter().filter(is_wrong).map(|row| row[0]).collect();
        assert!(wrong.is_empty(), "{flags}: {wrong:?}");
    }
}

/// The problems of a shared folder that do not get their listed answers.
fn unsolved(name: &str) -> Option<String> {
    let folder = shared(name)?;
    let table = std::fs::read_to_string(folder.join("problems.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    let lines: Vec<String> =
        rows.iter().map(|row| format!("loadsgf {}\n{}", folder.join(row[1]).display(), row[2])).collect();
    let replies = gtp(&Scratch::new(), "--komi 0", &lines.iter().map(String::as_str).collect::<Vec<_>>());
    assert_eq!(replies.len(), 2 * rows.len());
    // Each word of a listed answer is plain, or a choice in brackets. A listed code without a move takes any move.
    let is_listed = |row: &[&str], reply: &str| {
        let mut words = reply[2..].split(' ');
        let is_among = |listed: &str, word: &str| {
            listed.split(['(', '|', ')']).any(|it| it == word) || listed == "[123]" && word != "0"
        };
        let matches = |listed: &str| words.next().is_some_and(|word| is_among(listed, word));
        row[3].split(' ').all(matches)
    };
    let unsolved = rows.iter().zip(replies.iter().skip(1).step_by(2)).filter(|(row, reply)| !is_listed(row, reply));
    Some(unsolved.map(|(row, _)| row[0]).collect::<Vec<_>>().join(" "))
}

#[test]
fn all_but_the_known_hard_capture_problems_get_their_listed_answers() {
    const UNSOLVED: &str = "reading-38 reading-69 reading-70 reading-71 reading-82 reading-85 reading-123 reading-127 \
        reading-132 reading-156 reading-172 reading-187 reading-191 reading-201 reading-208 \
        reading-211 reading-213 reading-224 reading-226 reading-230 reading-232 capture-5";
    unsolved("capture").into_iter().for_each(|found| assert_eq!(found, UNSOLVED));
}

#[test]
fn all_but_the_known_hard_problems_of_life_get_their_listed_answers() {
    const UNSOLVED: &str = "ld_owl-40 ld_owl-52 ld_owl-56 ld_owl-61 ld_owl-62 ld_owl-65 ld_owl-70 ld_owl-194 \
        ld_owl-323 ld_owl-501 ld_owl-504 ld_owl-505 ld_owl-508 ld_owl-509";
    unsolved("life").into_iter().for_each(|found| assert_eq!(found, UNSOLVED));
}

#[test]
fn a_finished_game_gets_a_score_sheet_with_the_result_of_final_score() {
    // Black has taken a stone on A9, and each side has a dead one.
    let moves = ";W[aa];B[ba];W[];B[ab];W[];B[]";
    let scratch = Scratch::with("end.sgf", format!("(;SZ[9]KM[6.5]AB[da:di][hc]AW[ea:ei][bg]{moves})"));
    for flags in ENGINES {
        let text = scratch.ok(&format!("stonecount go analyze end.sgf {flags}"));
        let sheet =
            text.split_once("The game is over: ").unwrap().1.split_whitespace().take(22).collect::<Vec<_>>().join(" ");
        let expected = "W+16.5, by Japanese rules Black White territory 25 36 prisoners 1 0 dead stones 1 1 komi 0 6.5 total 27 43.5";
        assert_eq!(sheet, expected, "{flags}");
        assert_eq!(gtp(&scratch, flags, &["loadsgf end.sgf", "final_score"])[1], "= W+16.5");
        let rows = scratch.rows(&format!("stonecount go analyze end.sgf {flags} --format jsonl"));
        assert!(rows[0]["lead"] == -16.5 && rows[0]["win_probability"] == 0.0, "{rows:?}");
    }
    assert!(!super::scratch().ok("stonecount go analyze start.sgf").contains("is over"));
}

#[test]
fn a_group_without_eyes_is_not_printed_as_safe() {
    let scratch = Scratch::with("end.sgf", "(;SZ[9]KM[0.5]AB[ga:gi]AW[ha:hi][cd:ce];B[];W[])");
    let text = scratch.ok("stonecount go analyze end.sgf --engine classic");
    assert!(text.contains("safety: ") && !text.contains("no capture") && !text.contains("safe "), "{text}");
}
