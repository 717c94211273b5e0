//! The players, through `ewn engine` and `ewn play`.

use std::collections::HashSet;

use stonecount::ewn::{Die, Move, Player, Position, Record, Side};

use super::START;
use crate::Scratch;

#[test]
fn every_player_answers_legally_and_repeatably() {
    let (scratch, start) = (Scratch::new(), START.parse::<Position>().unwrap());
    let rolls = || Die::ALL.into_iter().zip([Side::Red, Side::Blue].into_iter().cycle());
    scratch.write("in", rolls().map(|(die, side)| format!("{START} {side} {die}\r\n")).collect::<String>());
    for name in Player::NAMES {
        let engine = format!("stonecount ewn engine --player {name} < in");
        let repeatable = scratch.ok(&format!("{engine} --nodes 300"));
        assert_eq!(repeatable, scratch.ok(&format!("{engine} --nodes 300")));
        for answers in [repeatable, scratch.ok(&format!("{engine} --move-ms 0"))] {
            assert_eq!(answers.lines().count(), 6);
            for ((die, side), answer) in rolls().zip(answers.lines()) {
                start.play(side, die, answer.parse().unwrap()).unwrap();
            }
        }
    }
}

#[test]
fn every_player_that_thinks_captures_the_piece_about_to_win() {
    for name in &Player::NAMES[1..] {
        let ask = format!("stonecount ewn engine --player {name} --nodes 2000 <<< '- - a5 - - c2 - b4 - - b1 - R 3'");
        assert_eq!(Scratch::new().ok(&ask), "a5 b4\n", "{name}");
    }
}

#[test]
fn the_random_player_plays_every_move() {
    let answers = Scratch::new().ok(
        "for i in {1..100}; do echo 'b4 - - - - e3 - - - - - c1 R 3'; done | stonecount ewn engine --player random",
    );
    assert_eq!(answers.lines().collect::<HashSet<_>>().len(), 4);
}

#[test]
fn the_engine_answers_while_its_input_is_open() {
    let script = "coproc stonecount ewn engine; echo 'd2 - - - - - c3 - - - - - r 1' >&${COPROC[1]}; read -t 60 -u ${COPROC[0]}; echo $REPLY";
    assert_eq!(Scratch::new().ok(script), "d2 e1\n");
}

#[test]
fn a_faulty_request_is_answered_and_the_engine_goes_on() {
    let scratch = Scratch::with("in", format!("hello\n\n{START} R 7\ne1 - - - - - c3 - - - - - B 1\n{START} R 1"));
    let answers = scratch.says(
        "stonecount ewn engine < in",
        1,
        &["<stdin>:1:1: expected 14", ":3:1: expected a die", "Red has won"],
    );
    let legal: Vec<bool> = answers.lines().map(|line| line.parse::<Move>().is_ok()).collect();
    assert_eq!(legal, [false, false, false, true]);
    scratch.says("stonecount ewn engine --player nobody", 2, &["mcts-cnn"]);
}

#[test]
fn a_person_can_play_a_game_and_keep_it() {
    let scratch = Scratch::new();
    let play = "stonecount ewn play --player cnn --side blue --seed 1 -o game";
    let text = scratch.ok(&format!("(echo 'a1 a2'; echo 9; echo hint; printf '1\\n%.0s' {{1..50}}) > in; {play} < in"));
    for part in ["no piece on a1", "numbered from 1 to", "(estimated)", " wins by "] {
        assert!(text.contains(part), "{part} not in {text}");
    }
    assert!(scratch.read("game").parse::<Record>().unwrap().position().winner().is_some());
    scratch.says(&format!("{play} < /dev/null"), 2, &["exists"]);
    assert!(scratch.ok(&format!("rm game; {play} < /dev/null")).contains("unfinished"));
}

#[test]
fn a_line_that_is_too_long_gets_one_error_and_the_dialogue_goes_on() {
    let request = "d2 - - - - - c3 - - - - - R 1";
    let lines = format!("{request:4096}\r\n{request:4097}\n{}\n#{:9000}\n{request}\n", "x".repeat(100_000), "");
    let scratch = Scratch::with("in", lines);
    let error = "error: a line may have 4096 bytes at most\n";
    let answers = scratch.says("stonecount ewn engine < in", 1, &["<stdin>:2:1: a line", "<stdin>:3:1: a line"]);
    assert_eq!(answers, format!("d2 e1\n{error}{error}d2 e1\n"));
    assert!(scratch.ok("stonecount ewn play --seed 1 < in").contains("Try again: a line may have 4096 bytes"));
}

#[test]
fn a_person_can_undo_and_resign() {
    let play = |keys: &str| {
        Scratch::new().ok(&format!("printf '{keys}' | stonecount ewn play --player cnn --first R --seed 1"))
    };
    let (text, record) = (play("undo\nhelp\n1\nundo\nresign\n"), |text: &str| text.lines().last().unwrap().to_owned());
    assert!(text.contains("no move of yours") && text.contains("You resign: Blue wins"), "{text}");
    assert_eq!((text.matches("hint, undo").count(), record(&text)), (2, record(&play(""))));
    let rolls: Vec<&str> = text.lines().filter(|line| line.starts_with("You roll")).collect();
    assert_eq!((rolls.len(), rolls[0]), (3, rolls[2]));
}

#[test]
fn play_gives_the_rules_and_says_what_a_move_took_and_why_its_piece_moved() {
    // Each side has one piece, so that most rolls are of pieces that are gone.
    let play = "stonecount ewn play --position 'b4 - - - - - d2 - - - - -' --first R --seed 3";
    let text = Scratch::new().ok(&format!("printf 'help\\rb4 c3\\r' | {play}"));
    for part in ["A move captures the piece", "You play b4 c3.", "plays d2 c3, which captures R1.", "is gone, so the"] {
        assert!(text.contains(part), "{part} is not in {text}");
    }
}

#[test]
fn replay_lists_each_sides_mistakes_in_percentage_points() {
    let record = "c3 - - - - - d2 - - - - -, 1. R 1 c3 d3 2. B 1 d2 d3";
    let text = Scratch::new().says(&format!("stonecount ewn replay <<< '{record}'"), 0, &[]);
    let list = "Red's mistakes, in percentage points:\n   1. R 1 c3 d3 loses 100.00; better: c3 d2 (exact)\n";
    assert!(text.contains(&format!("{list}Blue made no mistake.\n")), "{text}");
}
