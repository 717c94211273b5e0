//! Round robins, outside programs, and accuracy.

use serde_json::Value;
use stonecount::ewn::{Record, Side};

use crate::Scratch;

const TOURNAMENT: &str = "rm -f games; stonecount ewn tournament --format json -o games";

fn records(scratch: &Scratch) -> Vec<Record> {
    scratch.read("games").lines().filter(|line| !line.starts_with('#')).map(|line| line.parse().unwrap()).collect()
}

#[test]
fn each_start_is_played_twice_and_the_table_adds_up() {
    let scratch = Scratch::new();
    for (flag, reflected) in [("", false), ("--reflect", true)] {
        let result = scratch.json(&format!("{TOURNAMENT} random mcts,cnn --nodes 100 {flag}"));
        let (records, games) = (records(&scratch), result["games"].as_array().unwrap());
        assert_eq!((records.len(), games.len()), (24, 24));
        for (twice, games) in records.chunks(2).zip(games.chunks(2)) {
            assert!(twice[0].start() == twice[1].start() && games[0]["red"] == games[1]["red"]);
            assert_ne!(twice[0].turns()[0].side, twice[1].turns()[0].side);
            for number in 1..=6 {
                let [red, blue] = [Side::Red, Side::Blue].map(|side| twice[0].start().square(side, number).unwrap());
                let image = if reflected { (red.rank(), red.file()) } else { (4 - red.file(), 4 - red.rank()) };
                assert_eq!((blue.file(), blue.rank()), image);
            }
        }
        let winner = |(record, game): (&Record, &Value)| {
            game[record.position().winner().unwrap().to_string().to_lowercase()].clone()
        };
        let (winners, players): (Vec<_>, _) =
            (records.iter().zip(games).map(winner).collect(), result["players"].as_array().unwrap());
        for player in players {
            assert_eq!(player["wins"], winners.iter().filter(|name| **name == player["name"]).count());
            assert_eq!(
                player["rank"],
                1 + players.iter().filter(|other| other["wins"].as_u64() > player["wins"].as_u64()).count()
            );
        }
    }
}

#[test]
fn threads_do_not_change_a_tournament_and_records_are_never_overwritten() {
    let scratch = Scratch::new();
    let run = |threads| scratch.ok(&format!("stonecount ewn tournament --games 2 --nodes 50 --threads {threads}"));
    assert_eq!(run(1).replace("tournament-1", "tournament-2"), run(3));
    scratch
        .ok("cmp ewn-tournament-1.txt ewn-tournament-2.txt; stonecount ewn replay --no-analysis ewn-tournament-2.txt");
}

#[test]
fn every_player_that_thinks_beats_the_random_one() {
    for name in &stonecount::ewn::Player::NAMES[1..] {
        let result = Scratch::new().json(&format!("{TOURNAMENT} random {name} --games 80 --nodes 60"));
        assert!(
            result["pairs"][0]["player"] == *name && result["pairs"][0]["interval"][0].as_f64() > Some(0.6),
            "{name}"
        );
    }
}

#[test]
fn an_outside_engine_plays_as_it_does_inside() {
    let scratch = Scratch::new();
    let play = |player: &str| {
        scratch.ok(&format!("{TOURNAMENT} random {player} --games 4 --timeout-ms 60000"));
        records(&scratch)
    };
    let (inside, outside) = (play("cnn"), "'own=stonecount ewn engine --player cnn'");
    assert_eq!([play(outside), play(&format!("{outside} --keep-running"))], [inside.clone(), inside]);
}

#[test]
fn a_fault_loses_that_game_and_no_more() {
    for (fault, cause, limits) in [
        ("exit 3", "crash", "--timeout-ms 60000"),
        ("sleep 600", "timeout", "--timeout-ms 2000 --startup-ms 0"),
        ("echo a1 a1; cat > /dev/null", "illegal move: there is no piece on a1", "--timeout-ms 60000"),
        ("yes nonsense", "found 'nonsense'", "--timeout-ms 60000 --keep-running"),
    ] {
        let script =
            format!("if mkdir once 2> /dev/null; then {fault}; else exec stonecount ewn engine --player random; fi");
        let scratch = Scratch::with("flaky", script);
        let result = scratch.says(&format!("{TOURNAMENT} random 'flaky=sh flaky' --games 4 {limits}"), 0, &[cause]);
        let result: Value = serde_json::from_str(&result).unwrap();
        let forfeited: Vec<_> =
            result["games"].as_array().unwrap().iter().filter(|game| game["forfeit"].is_string()).collect();
        assert!(
            matches!(forfeited[..], [game] if game[if game["winner"] == "R" { "red" } else { "blue" }] == "random")
        );
        assert_eq!(records(&scratch).iter().filter(|record| record.position().winner().is_some()).count(), 3);
    }
}

#[test]
fn impossible_tournaments_are_refused() {
    for (args, cause) in [("--games 3", "even"), ("best", "two players"), ("best bset", "'bset' is not one of")] {
        Scratch::new().says(&format!("stonecount ewn tournament {args}"), 2, &[cause]);
    }
}

#[test]
fn accuracy_sets_a_searcher_far_above_chance() {
    let result = Scratch::new().json("stonecount ewn accuracy random best --positions 12 --nodes 20000 --format json");
    let loss = |player: usize| result["players"][player]["mean_loss"].as_f64().unwrap();
    assert!(loss(0) > 0.03 && loss(1) < 0.005, "{result}");
}

#[test]
fn too_many_threads_are_clamped_with_a_warning() {
    let (scratch, command) = (Scratch::new(), format!("{TOURNAMENT} random cnn --games 2"));
    assert_eq!(scratch.says(&format!("{command} --threads 2000"), 0, &["using 256 threads"]), scratch.ok(&command));
}

#[test]
fn the_columns_of_the_table_line_up_under_wide_characters() {
    let table = Scratch::new().says("stonecount ewn tournament cnn '囲碁=exit' --games 2", 0, &["forfeit"]);
    let expected = "\
        rank  player  cnn  囲碁  score  forfeits  win rate (95% interval)\n\
        1     cnn       -   2:0      2         0   100.0% (34.2 to 100.0)\n\
        2     囲碁    0:2     -      0         2       0.0% (0.0 to 65.8)\n";
    assert!(table.starts_with(expected), "{table}");
}
