//! Problems of life and death: `go solve`, and what `analyze`, `suggest` and GTP say of them.

use serde_json::{Value, json};

use super::gtp;
use crate::Scratch;

// Each is White's group in the top left of a 19x19 board.
const THREE: &str = "...OX OOOOX XXXXX";
const FLOWER: &str = "..OOX ...OX O.OOX OOOXX XXXX.";
const SEVEN: &str = "........... .XOOOOOOOX. .XXXXXXXXX.";
const FOUR: &str = "....OX OOOOOX XXXXXX";
const SQUARE: &str = "..OX ..OX OOOX XXXX";
const SEKI: &str = ".XX..OX OOOOOOX XXXXXXX";
const BENT: &str = "...OX .OOOX OOXXX XXX..";
const L_GROUP: &str = "..... ..OX. ..OX. .OOX. .XXX. ..... .X...";
const CARPENTER: &str = "....... ...OX.. ...OX.. .OOOX.. .XXX... .....X. .X.....";
/// The group and the eleven stones around it have four liberties each, of which they share one.
const RACE: &str = "..O.X.O ..OXX.O OOOXX.O XXXXXXO OOOOOOO";

fn setup(rows: &str, mover: &str) -> String {
    let letter = |index: usize| (b'a' + index as u8) as char;
    let stones = |mark: char| -> String {
        let row = |(y, row): (usize, &str)| {
            row.match_indices(mark).map(|(x, _)| format!("[{}{}]", letter(x), letter(y))).collect::<String>()
        };
        rows.split(' ').enumerate().map(row).collect()
    };
    format!("AB{}AW{}{mover}", stones('X'), stones('O'))
}

fn problem(rows: &str, rest: &str) -> Scratch {
    Scratch::with("p.sgf", format!("(;SZ[19]KM[0]{})", setup(rows, rest)))
}

/// The goal, the result and the sorted first moves.
fn gist(solution: &Value) -> String {
    let mut moves: Vec<&str> = solution["moves"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
    moves.sort_unstable();
    let words = ["to_move", "goal", "result"].map(|field| solution[field].as_str().unwrap());
    [&words[..], &moves].concat().join(" ")
}

fn solved(rows: &str, rest: &str, flags: &str) -> Value {
    problem(rows, rest).json(&format!("stonecount go solve p.sgf --time 600 --format json {flags}"))[0].take()
}

#[test]
fn a_book_gets_the_goal_the_result_and_every_first_move_of_each_problem() {
    let cases = [
        (THREE, "B", "Black kill unconditional B19"),
        (THREE, "W", "White live unconditional B19"),
        (FLOWER, "B", "Black kill unconditional B18"),
        (SEVEN, "B", "Black kill unconditional C19 J19"),
        (SQUARE, "W", "White live fails"),
        (FOUR, "B", "Black kill fails"),
        (FOUR, "W", "White live unconditional B19 C19"),
        (SEKI, "B", "Black kill seki D19"),
        (BENT, "B", "Black kill ko B19"),
    ];
    let book: String =
        cases.iter().map(|(rows, mover, _)| format!("(;{})", setup(rows, &format!("PL[{mover}]")))).collect();
    let scratch = Scratch::with("book.sgf", format!("(;SZ[19]{book})"));
    let rows = scratch.rows("stonecount go solve book.sgf --time 600 --format jsonl");
    assert_eq!(rows.iter().map(gist).collect::<Vec<_>>(), cases.map(|case| case.2));
    assert_eq!(rows.iter().filter(|row| row["settled"] == true).map(|row| &row["case"]).collect::<Vec<_>>(), [7]);
    let table = scratch.ok("stonecount go solve book.sgf --time 600 --threads 1");
    assert_eq!(table.lines().nth(1), Some("1,book.sgf,1,Black,kill,D19,unconditional,B19,B19,,no"));
    let text = scratch.ok("stonecount go solve book.sgf --case 2");
    assert!(
        text.contains("19 . 1 . O X") && text.contains("White to live with the group at D19: unconditional"),
        "{text}"
    );
    scratch.says("stonecount go solve book.sgf --case 10", 2, &["no case 10"]);
}

#[test]
fn the_moves_of_a_problem_are_an_answer_and_no_part_of_it() {
    assert_eq!(gist(&solved(THREE, ";W[aa];B[ba]", "")), "White live unconditional B19");
    assert_eq!(gist(&solved(THREE, ";W[aa];B[ba]", "--move 3")), "White live fails");
}

#[test]
fn flags_override_the_group_the_region_and_the_goal() {
    assert_eq!(gist(&solved(THREE, "", "--goal live")), "White live unconditional B19");
    assert_eq!(gist(&solved(THREE, "PL[B]", "--goal live --group A18")), "White live unconditional B19");
    assert_eq!(gist(&solved(THREE, "", "--goal capture")), "Black capture unconditional B19");
    assert_eq!(solved(SEVEN, "PL[W]", "")["result"], "unconditional");
    assert_eq!(gist(&solved(SEVEN, "PL[W]", "--region C19-F19")), "White live fails");
    let scratch = problem(THREE, "PL[B]");
    scratch.says("stonecount go solve p.sgf --group K10", 2, &["p.sgf", "--group", "no stone on K10"]);
    scratch.says("stonecount go solve p.sgf --region A1-Z9", 2, &["--region", "'Z9'"]);
    scratch.says("stonecount go solve p.sgf --group A18 --goal live --to-move black", 2, &["--to-move"]);
}

#[test]
fn what_is_not_proved_is_unknown() {
    assert_eq!(solved("O", "AB[pp]", "").get("result"), Some(&json!("unknown")));
    let scratch = problem("........ ........ ..O..X.. ....X... ..XX....", "PL[B]");
    let rows = scratch.rows("stonecount go solve p.sgf --group C17 --time 0.001 --format jsonl");
    assert!(
        rows[0]["result"] == "unknown" && rows[0]["moves"] == json!([]) && rows[0]["unread"][0].is_string(),
        "{rows:?}"
    );
}

#[test]
fn an_sgf_gains_the_solution_and_the_refutations() {
    let scratch = problem(THREE, "PL[B]C[Black to play]");
    scratch.ok("stonecount go solve p.sgf -o out.sgf");
    let sgf = scratch.read("out.sgf").replace('\n', "");
    for part in [
        "C[Black to play",
        "(;B[ba]C[Right: unconditional])",
        "(;B[aa]C[Wrong: fails];W[ba])",
        "(;B[ca]C[Wrong: fails];W[ba])",
    ] {
        assert!(sgf.contains(part), "{part}: {sgf}");
    }
    assert_eq!(gist(&scratch.json("stonecount go solve out.sgf --format json")[0]), "Black kill unconditional B19");
}

#[test]
fn the_other_commands_know_a_group_that_one_move_kills() {
    for (rows, stone, moves) in [(THREE, "A18", "B19"), (FLOWER, "C19", "B18"), (SEVEN, "C18", "C19 J19")] {
        let scratch = problem(rows, "PL[B]");
        let is_right = |name: &str| moves.split(' ').any(|it| it == name);
        for flags in ["", "--engine classic"] {
            let advice = scratch.json(&format!("stonecount go suggest p.sgf --format json {flags}"));
            assert!(is_right(advice["best"].as_str().unwrap()), "{advice}");
            let text = scratch.ok(&format!("stonecount go analyze p.sgf {flags}"));
            assert!(text.lines().any(|line| line.contains(" 3% ") && line.contains(" kills, ")), "{text}");
        }
        let replies =
            gtp(&scratch, "", &["loadsgf p.sgf", &format!("owl_attack {stone}"), &format!("owl_defend {stone}")]);
        assert!(replies[1].strip_prefix("= 1 ").is_some_and(is_right) && replies[2].starts_with("= 1 "), "{replies:?}");
    }
    let asked = |rows| {
        gtp(&problem(rows, ""), "", &["loadsgf p.sgf", "owl_attack C18", "owl_defend C18", "owl_attack K10"]).join(" ")
    };
    assert_eq!(asked(FOUR), "= black = 0 = 1 PASS ? vertex must not be empty");
    assert!(asked(SQUARE).ends_with(" = 0 ? vertex must not be empty"));
}

#[test]
fn a_group_without_eyes_lives_by_winning_a_race_with_a_large_wall() {
    let replies = gtp(&problem(RACE, ""), "", &["loadsgf p.sgf", "owl_defend C19"]);
    assert!(replies[1].starts_with("= 1 "), "{replies:?}");
}

#[test]
fn the_map_the_groups_and_the_rows_name_the_same_dead_stones() {
    for (rows, mover, dead) in [(L_GROUP, "PL[W]", 4), (FLOWER, "PL[B]", 9), (FLOWER, "PL[W]", 0), (FOUR, "PL[B]", 0)] {
        let scratch = problem(rows, mover);
        let text = scratch.ok("stonecount go analyze p.sgf");
        let (map, table) = text.split_once("X Black, O White").unwrap();
        let doomed = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
            [_, _, stones, _, safety, ..] if safety.strip_suffix('%')?.parse::<u8>().ok()? < 50 => stones.parse().ok(),
            _ => None::<usize>,
        };
        assert_eq!([map.matches(" o").count(), table.lines().filter_map(doomed).sum()], [dead; 2], "{text}");
        assert_eq!(scratch.rows("stonecount go analyze p.sgf --format jsonl")[0]["dead_white"], dead);
    }
}

#[test]
fn a_problem_that_is_too_hard_to_prove_still_gets_a_move_in_its_corner() {
    let advice = problem(CARPENTER, "PL[B]").json("stonecount go suggest p.sgf --format json");
    let (column, row) = advice["best"].as_str().unwrap().split_at(1);
    assert!(column <= "E" && row.parse::<u8>().unwrap() >= 15, "{advice}");
}

#[test]
fn the_weights_of_the_solver_depend_on_the_seed_alone() {
    let scratch = Scratch::new();
    scratch.ok("stonecount go match 'stonecount go gtp --level 1 --resign 0' 'stonecount go gtp --level 2 --resign 0' --size 13 --games 2 -o games");
    for (name, flags) in [("a", "--threads 1"), ("b", "--threads 3"), ("c", "--seed 2")] {
        scratch.ok(&format!("stonecount go learn-solver games --rounds 2 -o {name} {flags}"));
    }
    scratch.ok("cmp a b && ! cmp -s a c");
}
