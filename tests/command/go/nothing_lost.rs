//! Signals, crashes, shortages and unlucky names must lose no game and falsify no result.

use super::{mock, scratch};
use crate::Scratch;

/// A shell function that waits for a condition, for a minute at most.
const WAIT_FOR: &str = "wait_for() { for i in {1..3000}; do eval \"$1\" && return; sleep 0.02; done; exit 99; }";

/// A program that passes, and that runs `action` when it gets `command`.
fn mock_at(command: &str, action: &str) -> String {
    format!("'while read c r; do [ $c = {command} ] && {action}; echo = pass; echo; done'")
}

#[test]
fn matches_that_run_at_once_keep_all_their_games() {
    // No game ends before both matches have begun one.
    let player = |own: &str| mock(&format!("touch {own}; until [ -e a -a -e b ]; do sleep 0.02; done; echo = pass"));
    for (output, folders) in [("", "match-1 match-2"), ("-o games", "games")] {
        let scratch = Scratch::new();
        let run = |own| format!("stonecount go match {0} {0} --size 5 --games 2 {output} > /dev/null", player(own));
        scratch.ok(&format!("{} & {} && wait $!", run("a"), run("b")));
        assert_eq!(
            scratch.ok(&format!("grep -rl 'touch a' {folders} | wc -l; grep -rl 'touch b' {folders} | wc -l")),
            "2\n2\n"
        );
    }
}

#[test]
fn a_game_claims_its_file_and_is_saved_on_ctrl_c() {
    let scratch = Scratch::with("screen", "");
    let play = "stonecount go play --size 9 --level 1 -o game.sgf";
    let ran = scratch.run(&format!(
        "{WAIT_FOR}; mkfifo keys; exec 3<> keys; echo E5 >&3
        {play} < keys > screen &
        wait_for '[ $(grep -c \"Black>\" screen) = 2 ]'
        echo resign | {play}; echo $?
        kill -INT $!; wait $!"
    ));
    assert!(ran.status == Some(130) && ran.stdout == "2\n" && ran.stderr.contains("exists"), "{ran:?}");
    assert!(scratch.read("game.sgf").contains(";B[ee]\n;W["));
}

#[test]
fn games_are_saved_unscored_when_the_scorer_dies() {
    let (scratch, passer) = (Scratch::new(), mock("echo = pass"));
    for (folder, command) in [("a", "final_score"), ("b", "boardsize")] {
        let scorer = mock_at(command, "exit");
        let script = format!("stonecount go match {passer} {passer} --size 5 --games 3 --scorer {scorer} -o {folder}");
        let report = scratch.says(&script, 1, &["game 3: the scorer failed at", command, "saved unscored"]);
        assert!(report.contains("left out of the tally: 3 games") && report.contains("first wins 0 of 0"), "{report}");
        assert!((1..=3).all(|game| scratch.read(&format!("{folder}/game-00{game}.sgf")).contains("RE[?]")));
    }
}

#[test]
fn an_opponent_that_dies_at_boardsize_loses() {
    let (scratch, passer) = (Scratch::new(), mock("echo = pass"));
    let report =
        scratch.ok(&format!("stonecount go match {passer} {} --size 5 --games 2", mock_at("boardsize", "exit")));
    assert!(report.contains("W+F, 4 moves: boardsize 5") && report.contains("first wins 2 of 2"), "{report}");
    let refuser = "'while read c; do echo ? unacceptable size; echo; done'";
    scratch.says(&format!("stonecount go match {passer} {refuser}"), 2, &["unacceptable size"]);
}

#[test]
fn our_own_lack_of_file_descriptors_is_no_forfeit() {
    let (scratch, passer) = (Scratch::new(), mock("echo = pass"));
    let status = |limit: usize| {
        let games = format!("stonecount go match {passer} {passer} --size 5 --games 2 --threads 2");
        let ran = scratch.run(&format!("ulimit -n {limit}; exec {games}"));
        assert!(!ran.stdout.contains("+F"), "{ran:?}");
        assert!(ran.status == Some(0) || ran.status == Some(2) && ran.stderr.contains("open files"), "{ran:?}");
        ran.status
    };
    let statuses: Vec<_> = (8..24).step_by(2).chain([256]).map(status).collect();
    assert_eq!([statuses.first(), statuses.last()], [Some(&Some(2)), Some(&Some(0))]);
}

#[test]
fn a_name_that_promises_another_format_is_refused() {
    let scratch = scratch();
    for (command, name) in [("review", "r.png"), ("review", "r.TSV"), ("suggest", "r.sgf"), ("analyze", "r.png")] {
        scratch.says(&format!("stonecount go {command} end.sgf -o {name}"), 2, &[name, "cannot write"]);
        assert!(!scratch.path(name).exists());
    }
    assert!(scratch.ok("stonecount go review end.sgf -o r.txt && cat r.txt").contains("Black's lead"));
}

#[test]
fn analyze_warns_once_of_what_it_assumes() {
    let scratch = scratch();
    scratch.ok("stonecount convert start.sgf --positions all -o all.txt");
    let warning = |flags: &str| scratch.run(&format!("stonecount go analyze all.txt all.txt {flags}")).stderr;
    let both = warning("");
    assert!(both.lines().count() == 1 && both.contains("no side to move") && both.contains("komi, here 6.5"), "{both}");
    assert!(!warning("--komi 7").contains("komi") && !warning("--to-move white").contains("to move"));
    assert_eq!(warning("--komi 7 --to-move white"), "");
}
