//! Signals, shortages and unlucky output names must lose no file and falsify no result.

#![cfg(target_os = "linux")]

use serde_json::Value;
use stonecount::ewn::Record;

use crate::Scratch;

/// A shell function that waits for a condition, for a minute at most.
const WAIT_FOR: &str = "wait_for() { for i in {1..3000}; do eval \"$1\" && return; sleep 0.02; done; exit 99; }";

#[test]
fn a_signal_saves_the_game_while_the_person_or_the_engine_thinks() {
    // From this position the first move of either side cannot end the game.
    let play = format!("stonecount ewn play --position '{}' --first R --seed 1 -o game", super::START);
    for (signal, status, opponent, cue, moves) in [
        ("INT", 130, "--player random", "[ $(grep -c You.roll screen) = 2 ]", 2),
        ("TERM", 143, "--player random", "[ $(grep -c You.roll screen) = 2 ]", 2),
        // The engine prints nothing while it thinks, so we wait until it has used 30 ticks of CPU time.
        ("INT", 130, "--player mcts --move-ms 86400000", "[ $(cut -d \" \" -f 14 /proc/$!/stat) -gt 30 ]", 1),
    ] {
        let scratch = Scratch::with("screen", "");
        let ran = scratch.run(&format!(
            "{WAIT_FOR}; mkfifo keys; exec 3<> keys; echo 1 >&3
            {play} {opponent} < keys > screen &
            wait_for '{cue}'; kill -{signal} $!; wait $!"
        ));
        assert_eq!(ran.status, Some(status), "{ran:?}");
        assert_eq!(scratch.read("game").parse::<Record>().unwrap().turns().len(), moves);
    }
}

#[test]
fn a_hung_opponent_does_not_outlive_a_signal() {
    for (command, signal, status) in [
        ("tournament -o games random", "INT", 130),
        ("tournament random", "HUP", 129),
        ("accuracy --positions 1", "TERM", 143),
    ] {
        let scratch = Scratch::with("hang", "trap '' INT TERM HUP; sleep 300 & touch started; wait");
        // Every descendant inherits descriptor 3, so `cat` ends only when all of them have.
        let ran = scratch.run(&format!(
            "{WAIT_FOR}; mkfifo alive; timeout 60 cat alive & reader=$!
            env --default-signal stonecount ewn {command} 'hung=sh hang' --timeout-ms 600000 3> alive &
            wait_for '[ -e started ]'; kill -{signal} $!; wait $!; echo $?; wait $reader; echo $?; ls"
        ));
        assert_eq!(ran.stdout, format!("{status}\n0\nalive\nhang\nstarted\n"), "{command}");
        assert!(!ran.stderr.contains("forfeit"), "{}", ran.stderr);
    }
}

#[test]
fn running_out_of_file_descriptors_is_never_the_opponents_loss() {
    let scratch = Scratch::with("bot", "stonecount ewn engine --player random");
    let mut statuses = Vec::new();
    for limit in (6..24).chain([256]) {
        let ran = scratch.run(&format!(
            "ulimit -n {limit}; exec stonecount ewn tournament random 'bot=sh bot' \
            --games 4 --threads 2 --timeout-ms 60000 --format json -o games"
        ));
        if ran.status == Some(0) {
            let result: Value = serde_json::from_str(&ran.stdout).unwrap();
            assert!(result["games"].as_array().unwrap().iter().all(|game| game["forfeit"].is_null()), "{ran:?}");
        } else {
            assert!(ran.status == Some(2) && ran.stdout.is_empty() && ran.stderr.contains("open files"), "{ran:?}");
        }
        statuses.push(ran.status);
    }
    assert_eq!([statuses.first(), statuses.last()], [Some(&Some(2)), Some(&Some(0))]);
}

#[test]
fn a_shortage_that_only_the_shell_sees_is_an_io_error() {
    for command in ["tournament random", "accuracy --positions 1"] {
        let script = format!("stonecount ewn {command} 'bot=ulimit -n 3; echo | cat' --timeout-ms 60000");
        assert_eq!(Scratch::new().says(&script, 2, &["cannot run 'ulimit -n 3"]), "");
    }
}
