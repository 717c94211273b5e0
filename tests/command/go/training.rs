//! `go label` and `go selfplay`. The Python tests look at the targets of their rows.
#![cfg(feature = "archives")]

use super::network::with_tiny_network;

const SELF_PLAY: &str = "stonecount go selfplay --network tiny.bin --size 5 --games 3 --visits 6";
const LABEL: &str = "stonecount go label start.sgf --network tiny.bin --rows 150";

#[test]
fn rows_depend_on_the_seed_and_not_on_threads() {
    let scratch = with_tiny_network();
    for command in [SELF_PLAY, LABEL] {
        scratch.ok(&format!("{command} -o a.npz --threads 1; {command} -o b.npz --threads 3; cmp a.npz b.npz"));
        scratch.ok(&format!("{command} -o c.npz --seed 2; ! cmp -s a.npz c.npz"));
    }
    assert_eq!(scratch.json("stonecount a.npz --summary --format json")["boards"], 150);
}

#[test]
fn self_play_has_a_row_for_each_move_of_its_records() {
    let scratch = with_tiny_network();
    for rules in ["japanese", "chinese", "tromp-taylor"] {
        let said = scratch.ok(&format!("rm -f games.sgf; {SELF_PLAY} --rules {rules} -o rows.npz --records games.sgf"));
        let [rows, moves] = ["rows.npz", "games.sgf --positions all"]
            .map(|input| scratch.json(&format!("stonecount {input} --summary --format json"))["boards"].clone());
        assert!(rows == moves && said.starts_with(&format!("3 games, {rows} rows")), "{said} {rows} {moves}");
        assert_eq!(
            scratch.ok("stonecount info --games games.sgf --format jsonl").matches("\"duplicate_of\":null").count(),
            3
        );
    }
}

#[test]
fn wrong_requests_are_refused_before_any_work() {
    let scratch = with_tiny_network();
    scratch.says(&format!("{SELF_PLAY} -o rows.sgf"), 2, &[".npz"]);
    scratch.says("stonecount go selfplay --network tiny.bin --size 21 -o rows.npz", 2, &["2 to 19"]);
    scratch.says(&format!("{SELF_PLAY} -o rows.npz --records rows.npz"), 2, &["rows.npz"]);
    scratch.says(&format!("{SELF_PLAY} -o rows.npz --records tiny.bin"), 2, &["tiny.bin"]);
    scratch.says("stonecount go label end.sgf --network tiny.bin -o rows.npz", 1, &["no game with a move"]);
    assert!(!scratch.path("rows.npz").exists());
}
