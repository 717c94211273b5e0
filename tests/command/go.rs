//! `stonecount go`.
#![cfg(feature = "go")]

mod evaluate;
mod guesses;
mod life;
mod network;
mod nothing_lost;
mod play;
mod review;
mod review_many;
mod serve;
mod solve;
mod stand_in;
mod training;

use super::Scratch;
use super::support::{fixture, shared};

/// A finished 9x9 game with a dead stone on each side, which White wins by 8.5.
const FINISHED: &str = "(;SZ[9]KM[0.5]AB[da:di][ae:ce][hc]AW[ea:ei][fe:ie][bb]PL[W])";
const OPENING: &str = "(;SZ[9]KM[5.5]PB[<a&b\\]>];B[ee];W[cc];B[cg];W[gg];B[gc];W[];B[dc])";

fn scratch() -> Scratch {
    let scratch = Scratch::with("end.sgf", FINISHED);
    scratch.write("start.sgf", OPENING);
    scratch
}

/// The reply to each line.
fn gtp(scratch: &Scratch, flags: &str, lines: &[&str]) -> Vec<String> {
    scratch.write("commands", lines.join("\n"));
    scratch
        .ok(&format!("stonecount go gtp {flags} < commands"))
        .split_terminator("\n\n")
        .map(|reply| reply.trim().into())
        .collect()
}

#[track_caller]
fn converse(scratch: &Scratch, pairs: &[(&str, &str)]) {
    let (lines, replies): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
    assert_eq!(gtp(scratch, "--level 1", &lines), replies);
}

#[test]
fn gtp_keeps_to_the_protocol() {
    converse(
        &scratch(),
        &[
            ("\u{feff}protocol_version\r", "= 2"),
            ("# a comment\n\n 7\tname # more", "=7 stonecount"),
            ("known_command genmove", "= true"),
            ("known_command fly", "= false"),
            ("8 fly", "?8 unknown command"),
            (&"x".repeat(100_000), "? expected a command, in a line of under 64 KiB"),
            ("boardsize 26", "? unacceptable size"),
            ("quit\nname", "="),
        ],
    );
}

#[test]
fn gtp_loads_counts_and_reads() {
    converse(
        &scratch(),
        &[
            ("loadsgf end.sgf", "= white"),
            ("final_score", "= W+8.5"),
            ("final_status_list dead", "= B8\nH7"),
            ("final_status_list seki", "="),
            ("attack D1", "= 0"),
            ("defend D1", "= 1 PASS"),
            ("attack A1", "? vertex must not be empty"),
            ("loadsgf start.sgf 2", "= white"),
            ("get_komi", "= 5.5"),
            ("play w C7", "="),
            ("play b E5", "? illegal move"),
            ("undo", "="),
            ("undo", "="),
            ("undo", "? cannot undo"),
        ],
    );
}

#[test]
fn gtp_counts_and_checks_moves_by_the_rule_set() {
    let scratch = scratch();
    let wall = ";W[da];B[ea];W[db];B[eb];W[dc];B[ec];W[dd];B[ed];W[de];B[ee];W[df];B[ef];W[dg];B[eg];W[];B[]";
    let katago = "koPOSITIONALscoreAREAtaxNONEsui1";
    // Black has 21 points of area and White 28.
    for (rules, score) in [
        ("Chinese", "W+10.5"),
        ("AGA", "W+9.5"),
        ("NewZealand", "W+7.5"),
        ("TrompTaylor", "W+7.5"),
        (katago, "W+7.5"),
        ("Japanese", "W+10.5"),
    ] {
        scratch.write("game.sgf", format!("(;SZ[7]RU[{rules}]KM[0.5]HA[3]AB[fb][fd][ff]{wall})"));
        assert_eq!(gtp(&scratch, "", &["loadsgf game.sgf", "final_score"])[1], format!("= {score}"), "{rules}");
    }
    let suicide = ["boardsize 5", "play b A1", "play w A2", "play w B2", "play w C1", "play b B1", "attack A1"];
    assert_eq!(gtp(&scratch, "--rules chinese", &suicide)[5], "? illegal move");
    assert_eq!(gtp(&scratch, "--rules new-zealand", &suicide)[5..], ["=", "? vertex must not be empty"]);
    scratch.says("stonecount go gtp --rules chess", 2, &["tromp-taylor"]);
}

#[test]
fn gtp_sets_the_rules_and_prints_the_game() {
    let scratch = scratch();
    let lines = [
        "kata-set-rules aga",
        "clear_board",
        "kata-get-rules",
        "kgs-rules chinese",
        "kata-set-rule suicide true",
        "kata-set-rules chess",
        "kata-get-rules",
    ];
    let replies = gtp(&scratch, "", &lines);
    let rules = |reply: &str| {
        let rules: serde_json::Value = serde_json::from_str(&reply[2..]).unwrap();
        format!("{} {} {}", rules["ko"], rules["whiteHandicapBonus"], rules["suicide"]).replace('"', "")
    };
    assert_eq!([rules(&replies[2]), rules(&replies[6])], ["SITUATIONAL N-1 false", "POSITIONAL N true"]);
    assert_eq!(replies[5], "? unknown rules 'chess'");

    let look = ["showboard", "get_komi", "final_score", "printsgf"];
    let lines =
        [&["loadsgf end.sgf", "play w A1"], &look[..], &["printsgf saved.sgf", "loadsgf saved.sgf"], &look].concat();
    let replies = gtp(&scratch, "", &lines);
    assert!(replies[5].starts_with("= (;") && replies[5].ends_with(";W[ai])"), "{replies:?}");
    assert_eq!(replies[2..6], replies[8..]);
    assert!(gtp(&scratch, "", &["loadsgf end.sgf", "printsgf end.sgf"])[1].contains("overwrite an input"));
}

#[test]
fn gtp_cleanup_captures_the_dead_stones_before_it_passes() {
    let scratch = Scratch::with("over.sgf", "(;SZ[8:3]KM[0.5]AB[da][ab:db][bc][dc]AW[aa][ea][ga][eb:hb][ec][gc])");
    let cleanup = "kgs-genmove_cleanup b";
    let replies =
        gtp(&scratch, "", &["loadsgf over.sgf", "final_status_list dead", cleanup, cleanup, "final_status_list dead"]);
    assert_eq!(replies[1..], ["= A3", "= B3", "= PASS", "="]);
}

#[test]
fn every_command_shows_the_warnings_of_the_reader() {
    let scratch = Scratch::with("odd.sgf", "(;SZ[5]KM[six]RU[chess];B[cc])");
    for command in [
        "analyze odd.sgf",
        "analyze odd.sgf --case 1",
        "suggest odd.sgf",
        "review odd.sgf",
        "gtp <<< 'loadsgf odd.sgf'",
    ] {
        let ran = scratch.run(&format!("stonecount go {command}"));
        assert_eq!(
            (ran.status, ["'six'", "'chess'"].map(|text| ran.stderr.matches(text).count())),
            (Some(0), [1, 1]),
            "{command}"
        );
    }
}

#[test]
fn a_bad_gtp_command_changes_nothing() {
    let scratch = scratch();
    scratch.write("bad.sgf", "(;SZ[9]KM[99];B[zz])");
    let bad = [
        "loadsgf bad.sgf",
        "loadsgf none.sgf",
        "loadsgf end.sgf 0",
        "loadsgf end.sgf x",
        "loadsgf",
        "loadsgf .",
        "loadsgf -",
        "komi nan",
        "komi",
        "boardsize 1",
        "boardsize x",
        "play b",
        "play x A1",
        "play b K1",
        "play b E5",
        "genmove",
        "genmove x",
        "fixed_handicap 2",
        "set_free_handicap A1 A2",
        "final_status_list gone",
        "attack pass",
        "time_left b x 0",
        "time_settings 1 2",
        "clear_board now",
    ];
    let look = ["showboard", "estimate_score", "get_komi", "reg_genmove w"];
    let replies = gtp(&scratch, "--level 1", &[&["loadsgf start.sgf"], &look[..], &bad, &look].concat());
    assert!(replies[5..][..bad.len()].iter().all(|reply| reply.starts_with("? ")), "{replies:?}");
    assert_eq!(replies[1..5], replies[5 + bad.len()..]);
}

#[test]
fn gtp_takes_handicaps_and_time() {
    converse(
        &scratch(),
        &[
            ("boardsize 9", "="),
            ("fixed_handicap 10", "? invalid number of stones"),
            ("fixed_handicap 5", "= C7 G7 E5 C3 G3"),
            ("place_free_handicap 2", "? board not empty"),
            ("undo", "? cannot undo"),
            ("clear_board", "="),
            ("set_free_handicap A1 A1", "? bad vertex list"),
            ("set_free_handicap A1 B2", "="),
            ("time_settings 60 10 5", "="),
            ("kgs-time_settings byoyomi 0 5 3", "="),
            ("time_left w -1 0", "="),
        ],
    );
    let replies = gtp(
        &scratch(),
        "--level 9",
        &["boardsize 9", "time_left b 0 0", "genmove b", "showboard", "undo", "showboard"],
    );
    assert!(replies[3].contains(" X") && !replies[5].contains(" X"), "{replies:?}");
}

#[test]
fn analyze_gives_the_same_rows_on_any_threads_and_in_any_format() {
    let scratch = scratch();
    scratch.ok("stonecount gen 150 --size 5 -o dump.txt");
    let rows = scratch.ok("stonecount go analyze end.sgf start.sgf dump.txt --komi 7 --to-move b --threads 1");
    assert_eq!(
        rows,
        scratch.ok("stonecount go analyze end.sgf start.sgf dump.txt --komi 7 --to-move b --threads 3 --format csv")
    );
    assert!(rows.starts_with("case,file,game,move,to_move,komi,lead,win_probability,dead_black,dead_white,thickness_black,thickness_white,dead_stones\n1,end.sgf,1,0,White,0.5,-"));
    assert!(
        (1..).zip(rows.lines().skip(1)).all(|(case, row)| row.starts_with(&format!("{case},")))
            && rows.lines().count() == 153
    );
    let row = scratch.json("stonecount go analyze end.sgf --format jsonl");
    assert_eq!((&row["dead_stones"], &row["dead_white"]), (&"B8 H7".into(), &1.into()));
    assert_eq!(
        scratch.json("stonecount go analyze start.sgf --positions all --format json").as_array().unwrap().len(),
        7
    );
}

#[test]
#[cfg(feature = "parquet")]
fn analyze_writes_the_same_values_to_parquet_as_to_json() {
    use parquet::record::Field;

    let scratch = scratch();
    scratch.ok("stonecount gen 2 --size 5 -o dump.txt");
    let analyze = "stonecount go analyze end.sgf dump.txt --komi 7 --to-move white";
    scratch.ok(&format!("{analyze} -o a.parquet"));
    let value = |field: &Field| match field {
        Field::Null => serde_json::Value::Null,
        Field::Long(number) => (*number).into(),
        Field::Double(number) => (*number).into(),
        Field::Str(text) => text.as_str().into(),
        other => panic!("unexpected type: {other:?}"),
    };
    let file = parquet::file::reader::SerializedFileReader::try_from(&*scratch.path("a.parquet")).unwrap();
    let rows = file
        .into_iter()
        .map(|row| row.unwrap().get_column_iter().map(|(name, field)| (name.clone(), value(field))).collect());
    let rows: Vec<serde_json::Value> = rows.collect();
    assert_eq!(rows.len(), 3);
    assert_eq!(serde_json::Value::from(rows), scratch.json(&format!("{analyze} --format json")));
}

#[test]
fn flags_fill_in_only_what_the_input_leaves_out() {
    let scratch = scratch();
    scratch.ok("stonecount convert end.sgf -o end.txt");
    let row = |arguments: &str| scratch.json(&format!("stonecount go analyze --format jsonl {arguments}"));
    let (usual, other) = (row("end.txt 2> warning"), row("end.txt --komi -3.5 2> warning"));
    assert_eq!((&usual["to_move"], &usual["komi"]), (&().into(), &6.5.into()));
    assert!((other["lead"].as_f64().unwrap() - usual["lead"].as_f64().unwrap() - 10.0).abs() < 0.02);
    assert_eq!(row("end.txt --to-move white --komi 0")["to_move"], "White");
    assert_eq!(row("end.sgf --komi 30 --to-move black"), row("end.sgf"));
}

#[test]
fn one_board_is_drawn_with_its_groups() {
    let scratch = scratch();
    let text = scratch.ok("stonecount go analyze end.sgf");
    assert!(text.contains(" 8 # o # X O") && text.contains("group  colour") && !text.contains('\x1b'), "{text}");
    assert!(scratch.ok("stonecount go analyze start.sgf end.sgf --case 2 --format svg").contains("Case #2: end.sgf"));
    scratch.says("stonecount go analyze start.sgf end.sgf -o map.svg", 2, &["--case"]);
    scratch.says("stonecount go analyze end.sgf --case 2", 2, &["no case 2"]);
    scratch.says("stonecount go analyze end.sgf -o end.sgf", 2, &["overwrite an input"]);
    scratch.says("echo 1 | stonecount go analyze --params start.sgf", 1, &["start.sgf: not a parameter file"]);
    assert!(!scratch.path("map.svg").exists());
    scratch.ok(&format!("cp {} mine.json", fixture("v1-go-params.json").display()));
    for command in ["analyze", "review", "suggest", "learn"] {
        scratch.says(
            &format!("stonecount go {command} end.sgf --params mine.json -o mine.json"),
            2,
            &["overwrite an input"],
        );
    }
    scratch.says("stonecount go play -o end.sgf", 2, &["exists"]);
}

#[test]
fn suggest_gives_the_four_values_and_agrees_with_gtp() {
    let scratch = scratch();
    let advice = scratch.json("stonecount go suggest start.sgf --move 4 --top 3 --format json --seed 1");
    let moves = advice["moves"].as_array().unwrap();
    assert_eq!((&advice["to_move"], moves.len()), (&"White".into(), 3));
    assert!(["territory", "strategic", "shape", "follow_up", "weight"].iter().all(|field| moves[0][field].is_number()));
    assert_eq!(
        gtp(&scratch, "--seed 1", &["loadsgf start.sgf 4", "reg_genmove w"])[1],
        format!("= {}", moves[0]["move"].as_str().unwrap())
    );
    assert!(scratch.ok("stonecount go suggest start.sgf --level 1 -o a.svg && cat a.svg").contains("follow-up"));
    scratch.says("stonecount go suggest start.sgf --move 9", 2, &["has 7 moves"]);
}

#[test]
fn a_seed_repeats_the_moves_with_any_network() {
    let scratch = scratch();
    for network in ["", "--engine network", "--visits 300"] {
        let advice = |flags: &str| {
            scratch.ok(&format!("stonecount go suggest start.sgf --move 4 --format json {network} {flags}"))
        };
        assert_eq!(advice("--seed 1"), advice("--threads 1"), "{network}");
    }
}

/// A program that accepts everything, and does `genmove` as it is told.
fn mock(genmove: &str) -> String {
    format!("'while read c r; do if [ $c = genmove ]; then {genmove}; else echo =; fi; echo; done'")
}

#[test]
fn a_match_alternates_colours_and_a_fault_loses_one_game() {
    let (scratch, engine) = (Scratch::new(), "'stonecount go gtp --level 1'");
    let report = scratch.ok(&format!("stonecount go match {engine} {} --size 7 --games 4", mock("echo = pass")));
    assert!(
        report.contains("game 2: first wins as White") && report.contains("first wins 4 of 4: 100.0% (51.0 to 100.0)"),
        "{report}"
    );
    assert_eq!(scratch.ok("stonecount match-1 --format csv | wc -l").trim(), "5");
    let opening =
        |game: usize| scratch.read(&format!("match-1/game-00{game}.sgf")).lines().skip(1).take(4).collect::<String>();
    assert!(opening(1) == opening(2) && opening(1) != opening(3));
    for (genmove, reason) in [
        ("exit", "ended without"),
        ("sleep 9", "in time"),
        ("echo = Z9", "no move"),
        ("echo = A1", "is occupied"),
        ("echo = resign", "+R"),
    ] {
        let report = scratch.ok(&format!(
            "stonecount go match {} {} --size 5 --games 2 --timeout 1",
            mock("echo = pass"),
            mock(genmove)
        ));
        assert!(report.contains(reason) && report.contains("first wins 2 of 2"), "{report}");
    }
    scratch.says(&format!("stonecount go match {engine} {engine} -o match-1"), 2, &["overwrite"]);
    scratch.says(&format!("stonecount go match {engine} true"), 2, &["true: boardsize 19"]);
}

#[test]
fn fit_and_learn_give_the_same_files_on_any_threads() {
    let scratch = scratch();
    scratch.ok("stonecount go match 'stonecount go gtp --level 1 --resign 0'{,} --size 7 --games 12 -o games");
    for command in ["fit games --generations 2", "fit games --level 2", "learn games"] {
        let made = |name: &str, flags: &str| {
            scratch.says(&format!("stonecount go {command} -o {name} {flags}"), 0, &[]);
            std::fs::read(scratch.path(name)).unwrap()
        };
        let first = made("a", "--threads 1");
        assert!(first == made("b", "--threads 3") && first != made("c", "--seed 2"), "{command}");
        let flag = if command.starts_with("fit") { "--params" } else { "--library" };
        let advice =
            |flags: &str| scratch.json(&format!("stonecount go suggest start.sgf --level 2 --format json {flags}"));
        assert_ne!(advice(&format!("{flag} a")), advice(""));
    }
    assert!(
        scratch
            .ok("stonecount go assess games --plot plot.svg && cat plot.svg")
            .contains("Reliability over 48 positions")
    );
    scratch.says("stonecount go learn games --shapes a -o b && cmp a b", 0, &[]);
    let lost = scratch.ok("stonecount go assess games --only points-lost");
    assert!(lost.contains("points lost a move") && lost.contains("more without follow-up"), "{lost}");
    scratch.says("stonecount go fit games --network none.bin.gz -o a", 2, &["none.bin.gz"]);
    scratch.says("stonecount go fit start.sgf -o a", 1, &["a fit needs 10"]);
}

#[test]
fn files_of_version_1_keep_their_meaning() {
    let (params, library) = (fixture("v1-go-params.json"), fixture("v1-go.patterns"));
    let flags = format!("--params {} --library {}", params.display(), library.display());
    let advice = scratch().json(&format!("stonecount go suggest start.sgf --level 3 --format json {flags}"));
    assert_eq!(format!("{} {} {}", advice["best"], advice["moves"][0]["shape"], advice["lead"]), "\"D6\" -0.69 2.16");
}

#[test]
fn games_kept_apart_are_counted_and_foreseen() {
    let Some(games) = shared("games/valid.tar.zst").filter(|_| cfg!(feature = "archives")) else { return };
    let report =
        Scratch::new().says(&format!("stonecount go assess {} --games 100 --level 1", games.display()), 0, &[]);
    let figure = |row: &str, index: usize| -> f64 {
        let line = report.lines().find_map(|line| line.strip_prefix(row)).unwrap();
        line.split_whitespace().nth(index).unwrap().trim_end_matches('%').parse().unwrap()
    };
    assert!(figure("estimate", 2) > 80.0 && figure("estimate", 3) < figure("always zero", 3), "{report}");
    assert!(figure("the library's first", 0) > 30.0 && figure("among its first 20", 0) > 80.0, "{report}");
}
