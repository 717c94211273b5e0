//! Signals, shortages and unlucky output names must lose no file and falsify no result.

#![cfg(target_os = "linux")]

use serde_json::Value;
use stonecount::ewn::Record;

use crate::Scratch;
use crate::support::fixture;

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
            "rm -f games; ulimit -n {limit}; exec stonecount ewn tournament random 'bot=sh bot' \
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

#[test]
fn no_output_replaces_the_records_the_weights_or_the_tablebase() {
    let scratch = Scratch::new();
    let [games, weights, table] = ["ewn-games.txt", "ewn-v1-weights", "ewn-v1-1v1.table"].map(fixture);
    scratch.ok(&format!("cp {games:?} g.txt; cp -r {weights:?} w; cp {table:?} t; ln -s w/ntuple.weights link"));
    let before = scratch.ok("cksum g.txt t w/*");
    for command in [
        "replay -o g.txt < g.txt",
        "replay - --svg g.txt < g.txt",
        "replay g.txt >> g.txt",
        "replay g.txt --weights w -o w/ntuple.weights",
        "replay g.txt --weights w --svg link",
        "replay g.txt --tablebase t -o t",
        "tournament --weights w -o w/ntuple.weights",
        "tournament --tablebase t -o t",
        "accuracy --tablebase t >> t",
        "engine < g.txt >> g.txt",
        "tablebase --check t >> t",
    ] {
        scratch.says(&format!("stonecount ewn {command}"), 2, &["would overwrite an input"]);
    }
    scratch.says("stonecount ewn play --weights w -o w/ntuple.weights", 2, &["exists"]);
    assert_eq!(scratch.ok("cksum g.txt t w/*"), before);
}

#[test]
fn tournaments_that_run_at_once_each_claim_their_own_name() {
    // Each opponent waits for the other to start, so the two tournaments overlap.
    let bot = "touch started-$1; until [ -e started-1 -a -e started-2 ]; do sleep 0.02; done
        exec stonecount ewn engine --player random";
    let scratch = Scratch::with("bot", bot);
    scratch.ok("for n in 1 2; do
        stonecount ewn tournament random \"bot$n=sh bot $n\" --games 2 --timeout-ms 60000 --format json > result-$n &
    done; wait");
    for number in 1..=2 {
        let result = scratch.json(&format!("cat result-{number}"));
        assert!(scratch.read(result["records"].as_str().unwrap()).contains(&format!("bot{number} (")));
    }
}

#[test]
fn a_game_in_progress_holds_the_name_of_its_record() {
    let scratch = Scratch::with("screen", "");
    let script = format!(
        "{WAIT_FOR}; mkfifo keys; exec 3<> keys
        stonecount ewn play --first R --seed 1 -o game < keys > screen &
        wait_for 'grep -q You.roll screen'
        stonecount ewn play --seed 2 -o game < /dev/null; echo $?; echo quit >&3; wait $!"
    );
    assert_eq!(scratch.says(&script, 0, &["game: the file exists"]), "2\n");
    assert!(scratch.read("screen").ends_with(&scratch.read("game")) && !scratch.read("game").is_empty());
}
