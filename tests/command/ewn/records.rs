//! Replaying and solving.

use serde_json::{Value, json};

use super::START;
use crate::Scratch;
use crate::support::{fixture, shared};

fn games(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_olympiad_games_give_the_reference_values() {
    let Some(path) = shared("ewn/olympiad-2018.txt") else { return };
    let scratch = Scratch::new();
    let games = games(&scratch.ok(&format!("stonecount ewn replay {path:?} --format json --nodes 5000")));
    for (game, how, counts) in [
        (&games[0], "capturing all pieces", "1 18\n2 324\n3 6105\n4 115140\n"),
        (&games[1], "reaching e1", "1 18\n2 324\n3 6111\n4 115470\n"),
    ] {
        assert_eq!((&game["winner"], &game["won_by"]), (&json!("R"), &json!(how)));
        let (start, first) = (&game["start"]["position"], &game["moves"][0]["side"]);
        assert_eq!(scratch.ok(&format!("stonecount ewn perft --position {start} --to-move {first}")), counts);
    }
    let after = |game: usize, number: usize| &games[game - 1]["moves"][number - 1];
    for (game, number, red_wins) in [(1, 14, 44. / 81.), (2, 14, 43. / 216.), (2, 16, 5. / 9.), (2, 19, 1. / 3.)] {
        let (turn, side) = (after(game, number), &after(game, number + 1)["side"]);
        let solve = format!("stonecount ewn solve --position {} --to-move {side} --format json", turn["position"]);
        for found in [turn, &scratch.json(&solve)] {
            assert!(found["exact"] == true && (found["red_wins"].as_f64().unwrap() - red_wins).abs() < 1e-15);
        }
    }
    let faces = |game, number, side: &str| (after(game, number)["shares"][side][3].as_f64().unwrap() * 6.0).round();
    assert_eq!([faces(1, 7, "R"), faces(1, 8, "R"), faces(2, 16, "B"), faces(2, 17, "B")], [1.0, 3.0, 3.0, 4.0]);
}

#[test]
fn a_position_may_start_with_a_dash() {
    // Red's 2 wins on 1 to 5. On a 6 Red can only step aside, and Blue wins.
    let solved =
        Scratch::new().json("stonecount ewn solve --position '- d2 - - - c5 - - a4 - - -' --to-move r --format json");
    assert_eq!(solved["red_wins"], 5.0 / 6.0);
    assert_eq!(solved["best_moves"][4], json!({"die": 5, "from": "d2", "to": "e1", "red_wins": 1.0}));
    assert_eq!(solved["best_moves"][5]["red_wins"], 0.0);
}

#[test]
fn solve_takes_finished_games_and_refuses_what_it_cannot_solve() {
    let (scratch, solve) = (Scratch::new(), "stonecount ewn solve --to-move R --format json --position");
    let finished = scratch.json(&format!("{solve} 'c3 - - - - - a5 - - - - -'"));
    assert_eq!(
        (&finished["red_wins"], &finished["winner"], &finished["best_moves"]),
        (&json!(0.0), &json!("B"), &json!([]))
    );
    scratch.says(&format!("{solve} 'c3 - - - - - c3 - - - - -'"), 1, &["--position: Red 1 and Blue 1 are both on c3"]);
    assert_eq!(scratch.says(&format!("{solve} '{START}' --max-nodes 1000"), 2, &["too large"]), "");
}

#[test]
fn a_replay_marks_chances_and_finds_a_missed_win() {
    let record = "- d2 - - - c5 - - a4 - - -, 1. R 4 c5 c4 2. B 1 a4 a5";
    let scratch = Scratch::with("a", format!("# <a slip>\x1b[0m\n{record}\n"));
    let text = scratch.says("stonecount ewn replay a", 0, &["mid-game"]);
    for part in [
        "<a slip>\\u{1b}",
        "R2 5/6  R6 4/6",
        "Red wins 83.3% (exact)",
        "better: d2 e1, by 100.00",
        "Blue wins by reaching a5",
    ] {
        assert!(text.contains(part), "{part} not in {text}");
    }
    scratch.says("stonecount ewn replay -o a.svg < a; stonecount ewn replay a --svg b.svg", 0, &[]);
    assert!(scratch.read("a.svg").contains(">d2e1<") && scratch.read("a.svg") == scratch.read("b.svg"));
}

#[test]
fn whole_games_go_from_estimates_to_exact_values_on_any_threads() {
    let (scratch, replay) =
        (Scratch::new(), format!("stonecount ewn replay {:?} --format json --nodes 2000", fixture("ewn-games.txt")));
    let text = scratch.ok(&format!("{replay} --threads 1"));
    assert_eq!(text, scratch.ok(&format!("{replay} --threads 3")));
    assert_eq!(games(&text).len(), 2);
    for game in games(&text) {
        let (start, last) = (&game["start"], game["moves"].as_array().unwrap().last().unwrap());
        assert!(start["exact"] == false && (0.4..0.6).contains(&start["red_wins"].as_f64().unwrap()));
        assert!(last["exact"] == true && last["red_wins"] == f64::from(game["winner"] == "R"));
    }
}

#[test]
fn a_faulty_record_gives_status_1_and_leaves_the_output_as_it_was() {
    let scratch = Scratch::with("a", format!("{START}, 1. R 2 b5 c4 2. B 5 d2 e3\n{START}, 1. B 1 e1 d1\n"));
    let text =
        scratch.says("stonecount ewn replay a --no-analysis", 1, &["a:1:51: game 1, move 2: Blue moves one step"]);
    assert!(text.starts_with("Game 2 of a") && text.contains("captures B2"));
    scratch.says("echo old > out; stonecount ewn replay a --no-analysis -o out", 1, &[]);
    assert_eq!(scratch.read("out"), "old\n");
    scratch.ok("stonecount ewn replay a --no-analysis --game 2");
    scratch.says("stonecount ewn replay a --game 3", 2, &["no game 3"]);
    scratch.says("stonecount ewn replay a -o a", 2, &["would overwrite"]);
    scratch.says("stonecount ewn replay < /dev/null", 1, &["no record"]);
    scratch.says("stonecount ewn replay missing", 2, &["missing: No such file"]);
}
