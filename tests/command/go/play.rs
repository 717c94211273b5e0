//! `go play`.

use std::collections::BTreeSet;

use super::{FINISHED, gtp};
use crate::Scratch;

#[test]
fn a_person_can_play_and_keep_the_record() {
    let scratch = Scratch::with("keys", "E5\nz99\nE5\nundo\nhint\nc3\nresign\n");
    let text = scratch.ok("stonecount go play --size 9 --level 1 -o game.sgf < keys");
    assert!(
        ["White plays", "'z99' is no point", "E5 is occupied", "Black resigns"].iter().all(|part| text.contains(part)),
        "{text}"
    );
    assert!(scratch.read("game.sgf").contains("KM[6.5]RE[W+R]RU[Japanese]\n;B[cg]\n;W["));
    assert!(
        scratch
            .ok("stonecount go play --size 5 --level 1 --color white --resign 0 < <(yes pass)")
            .contains("Result: B+")
    );
}

#[test]
fn a_saved_game_resumes_with_its_side_last_move_and_prisoners() {
    let scratch = Scratch::with("ko.sgf", "(;SZ[9]KM[6.5];B[ia];W[ha];B[ee];W[ib])");
    scratch.write("keys", "save ko.sgf\nsave My Game.sgf\nC3\nsave\nquit\n");
    let text = scratch.ok("stonecount go play --resume ko.sgf --level 1 < keys");
    for part in ["You have Black", ".(O)8", "Black has taken 0, White has taken 1", "Not saved: ko.sgf"] {
        assert!(text.contains(part), "{part} is not in {text}");
    }
    assert_eq!(text.matches("Saved as My Game.sgf").count(), 2);
    assert!(scratch.read("My Game.sgf").contains(";W[ib]\n;B[cg]\n;W["));
    scratch.ok("echo save | stonecount go play --size 9 --color white --level 1");
    assert!(scratch.ok("stonecount go play --resume game-1.sgf --level 1 < /dev/null").contains("You have White"));
}

#[test]
fn dead_stones_can_be_corrected_at_the_end() {
    let scratch = Scratch::with("over.sgf", FINISHED.replace("PL[W]", ";W[];B[]"));
    let text = scratch.ok("printf 'a1\nh7\nh7\nh7\ndone' | stonecount go play --resume over.sgf --level 1 -o end.sgf");
    let results: Vec<&str> = text.lines().filter_map(|line| line.strip_prefix("Result: ")).collect();
    assert_eq!(results, ["W+8.5", "B+8.5", "W+8.5", "B+8.5"]);
    assert!(text.contains("'a1' is no stone") && scratch.read("end.sgf").contains("RE[B+8.5]"), "{text}");
}

#[test]
fn games_vary_unless_a_seed_is_given() {
    let scratch = Scratch::new();
    let moves = |flags: &str| {
        let play = format!("printf 'pass\npass\n' | stonecount go play --color white {flags} | grep plays");
        (0..8).map(|_| scratch.ok(&play)).collect::<BTreeSet<_>>().len()
    };
    assert!(moves("--level 3") > 1 && moves("--level 3 --seed 5") == 1);
    assert!(moves("--visits 1") > 1 && moves("--visits 1 --seed 5") == 1);
}

#[test]
fn under_area_rules_dead_stones_are_captured_before_a_pass() {
    let stones = "AB[da][ab:db][bc][dc]AW[aa][ea][ga][eb:hb][ec][gc]";
    let scratch = Scratch::with("over.sgf", format!("(;SZ[8:3]KM[0.5]{stones})"));
    let reply = |rules: &str| gtp(&scratch, &format!("--rules {rules}"), &["loadsgf over.sgf", "genmove b"]).remove(1);
    assert_eq!([reply("japanese"), reply("chinese")], ["= PASS", "= B3"]);
    assert!(
        scratch.ok("stonecount go play --resume over.sgf --rules aga --color white < /dev/null").contains("plays B3")
    );
}

#[test]
fn a_game_that_cannot_start_leaves_no_file() {
    let scratch = Scratch::with("bad", "no engine's file");
    for command in ["go play --network bad", "go play --params bad", "ewn play --tablebase bad"] {
        assert_eq!(scratch.run(&format!("stonecount {command} -o game")).status, Some(1), "{command}");
        assert_eq!(scratch.ok("ls -A"), "bad\n", "{command}");
    }
}

#[test]
fn the_opponent_only_moves_unless_it_is_asked_to_explain() {
    let said = |flags: &str| {
        let play = format!("printf 'e5\\rg3\\r\\nquit\\r' | stonecount go play --size 9 --seed 1 --visits 4 {flags}");
        Scratch::new().ok(&format!("{play} | grep -o 'White plays.*'"))
    };
    let (plain, explained) = (said(""), said("--explain"));
    assert!(plain.lines().map(str::len).eq(["White plays C3".len(); 2]), "{plain}");
    assert!(explained.matches(", Black's chance ").count() == 2 && !explained.contains('-'), "{explained}");
}

#[test]
fn the_lowest_strength_ends_its_games_and_loses_to_a_middle_one() {
    let (scratch, engine) =
        (Scratch::new(), |step| format!("'stonecount go gtp --resign 0 --seed 1 --strength {step}'"));
    let report = scratch.ok(&format!("stonecount go match {} {} --size 9 --games 6", engine(1), engine(6)));
    assert!(report.contains("ended by passes 6") && report.contains("first wins 0 of 6"), "{report}");
    let first_moves =
        |seed| scratch.ok(&format!("stonecount go play --strength 1 --size 7 --seed {seed} <<< 'pass' | grep plays"));
    assert!(first_moves(1) == first_moves(1) && (2..6).any(|seed| first_moves(seed) != first_moves(1)));
    scratch.says("stonecount go play --strength 11", 2, &["from 1 to 10"]);
    scratch.says("stonecount go gtp --strength 2 --level 2", 2, &["--level"]);
}
