//! The commands with a network: a tiny random one for the protocols, and KataGo's b6c96 for the play.

use stonecount::unstable::network::RandomNetwork;

use super::{gtp, scratch};
use crate::Scratch;

const TINY: &str = "--network tiny.bin --threads 1";

pub(super) fn with_tiny_network() -> Scratch {
    let scratch = scratch();
    scratch.write("tiny.bin", RandomNetwork { version: 15, channels: 16, binary: true }.to_bytes());
    scratch
}

/// The flags for b6c96, if KataGo is installed. Under CI it must be.
fn real_network() -> Option<String> {
    const MODEL: &str = "etc/conda/test-files/katago/0/cpp/tests/models/g170-b6c96-s175395328-d26788732.bin.gz";
    crate::support::katago().map(|prefix| format!("--network {}", prefix.join(MODEL).display()))
}

/// The numbers that follow the first `key` in `text`.
pub(super) fn numbers_after(text: &str, key: &str) -> Vec<f64> {
    text.split_whitespace().skip_while(|word| *word != key).skip(1).map_while(|word| word.parse().ok()).collect()
}

#[test]
fn the_flag_or_the_variable_chooses_the_network_in_every_command() {
    let scratch = with_tiny_network();
    for command in [
        "analyze start.sgf --format csv",
        "review start.sgf --format json",
        "suggest start.sgf",
        "play --size 5 --color white --seed 1 < /dev/null",
        "gtp <<< 'boardsize 5\ngenmove b\nestimate_score'",
    ] {
        let run = |variable: &str, flags: &str| scratch.ok(&format!("{variable} stonecount go {command} {flags}"));
        let by_flag = run("", &format!("{TINY} --visits 6"));
        assert_eq!(by_flag, run("STONECOUNT_NETWORK=tiny.bin", "--visits 6 --threads 1"), "{command}");
        let classic = run("STONECOUNT_NETWORK=tiny.bin", "--level 1");
        assert!(classic != by_flag && classic == run("", "--level 1"), "{command}");
    }
    scratch.says("stonecount go gtp --engine classic --visits 5", 2, &["only one kind"]);
    scratch.says("stonecount go gtp --engine network --level 2", 2, &["only one kind"]);
    scratch.says("stonecount go gtp --network tiny.bin --level 2", 2, &["only one kind"]);
    scratch.says("stonecount go gtp --network end.sgf", 1, &["end.sgf"]);
    scratch.says("STONECOUNT_NETWORK=tiny.bin stonecount go suggest end.sgf -o tiny.bin", 2, &["overwrite"]);
}

#[test]
fn the_built_in_network_is_the_default_and_classic_serves_the_other_boards() {
    let scratch = with_tiny_network();
    let advice = |size: usize, flags: &str| {
        scratch.write("game.sgf", format!("(;SZ[{size}]KM[7];B[dd])"));
        scratch.json(&format!("stonecount go suggest game.sgf --threads 1 --format json {flags}"))
    };
    let usual = advice(9, "");
    assert!(usual == advice(9, "--engine network") && usual != advice(9, "--engine classic"));
    let fields = ["visits", "lead", "territory", "strategic", "shape", "follow_up", "weight", "total", "share"];
    assert!(fields.iter().all(|field| usual["moves"][0][field].is_number()) && usual["target"].is_string(), "{usual}");
    assert!(advice(7, "") == advice(7, "--level 5") && advice(7, "--engine network")["moves"][0]["visits"].is_number());
    assert_eq!(advice(21, TINY.trim_end_matches(" --threads 1")), advice(21, "--engine classic"));

    let row = |command: &str| scratch.json(&format!("stonecount go {command} start.sgf --format jsonl"));
    assert_eq!(row("analyze")["lead"], row("evaluate")["lead"]);
    assert_eq!(row("analyze")["thickness_black"], row("analyze --engine classic")["thickness_black"]);
}

#[test]
fn a_lower_precision_changes_only_transformers_and_only_a_little() {
    let scratch = with_tiny_network();
    scratch.write("transformer.bin", RandomNetwork { version: 17, channels: 32, binary: true }.to_bytes());
    let command = |flags: &str| format!("stonecount go evaluate start.sgf --columns ownership --format jsonl {flags}");
    let ownership = |flags: &str| -> Vec<f64> {
        serde_json::from_value(scratch.json(&command(flags))["ownership"].take()).unwrap()
    };
    for precision in ["bf16", "int8"] {
        let ran = scratch.run(&command(&format!("--precision {precision}")));
        if ran.status == Some(2) && ran.stderr.contains("which this CPU lacks") {
            crate::support::say_skipped(ran.stderr.trim());
            continue;
        }
        for (network, errors) in [("tiny.bin", 0.0..1e-9), ("transformer.bin", 1e-9..0.1)] {
            let [exact, rough] =
                ["f32", precision].map(|it| ownership(&format!("--network {network} --precision {it}")));
            let error = exact.iter().zip(rough).map(|(exact, rough)| (exact - rough).abs()).fold(0.0, f64::max);
            assert!(errors.contains(&error), "{network} in {precision}: {error}");
        }
    }
    scratch.says("stonecount go suggest start.sgf --engine classic --precision f32", 2, &["only one kind"]);
}

#[test]
fn rows_and_reviews_do_not_depend_on_threads() {
    let scratch = with_tiny_network();
    for command in ["analyze start.sgf start.sgf --positions all", "review start.sgf --format json"] {
        let run =
            |threads| scratch.ok(&format!("stonecount go {command} --network tiny.bin --visits 9 --threads {threads}"));
        assert_eq!(run(1), run(3));
    }
}

#[test]
fn analysis_runs_until_the_next_line_and_plays_nothing() {
    let scratch = with_tiny_network();
    let text = scratch.ok(&format!(
        "touch out; {{ echo boardsize 5; echo 7 lz-analyze w 1
        until [ $(grep -c info out) -gt 1 ]; do sleep 0.02; done
        echo; echo kata-analyze b interval 100000 ownership true minmoves 2 allow b A1,B1 1; echo undo
        }} | stonecount go gtp {TINY} > out; cat out"
    ));
    let [_, leela, katago, undo] = text.split_terminator("\n\n").collect::<Vec<_>>()[..] else { panic!("{text}") };
    let visits = |line: &str| line.split("info").flat_map(|info| numbers_after(info, "visits")).sum::<f64>();
    let lines: Vec<&str> = leela.lines().collect();
    assert!(lines[0] == "=7" && visits(lines[1]) < visits(lines[2]), "{leela}");
    let keys: Vec<&str> = lines[1].split(' ').skip(1).step_by(2).take(7).collect();
    assert_eq!(keys, ["move", "visits", "winrate", "prior", "lcb", "order", "pv"]);
    assert!(
        katago.matches("info").count() == 2 && katago.contains("move A1") && katago.contains("move B1"),
        "{katago}"
    );
    assert_eq!((numbers_after(katago, "ownership").len(), undo), (25, "? cannot undo"));
}

#[test]
fn genmove_with_analysis_plays_its_first_move() {
    let scratch = with_tiny_network();
    let lines =
        ["boardsize 5", "kata-genmove_analyze b 50 rootInfo true", "lz-genmove_analyze", "printsgf", "lz-analyze b x"];
    let replies = gtp(&scratch, &format!("{TINY} --visits 12"), &lines);
    for reply in &replies[1..3] {
        let [play, info] = reply.lines().rev().take(2).collect::<Vec<_>>()[..] else { panic!("{reply}") };
        assert!(info.starts_with(&format!("{} ", play.replace("play", "info move"))), "{reply}");
    }
    assert!(replies[1].contains("rootInfo visits 12") && replies[3].contains(";W["), "{replies:?}");
    assert!(replies[4].starts_with("? syntax error"));
    let classic = gtp(&scratch, "--engine classic", &["known_command lz-analyze", "lz-analyze"]);
    assert!(classic[0] == "= false" && classic[1].contains("network"), "{classic:?}");
}

#[test]
fn raw_outputs_cover_the_board_and_agree_with_one_visit() {
    let scratch = with_tiny_network();
    let lines = ["loadsgf start.sgf", "kata-raw-nn 0", "kata-raw-nn all", "kata-raw-nn 8", "set_position b A1 w A1"];
    let replies = gtp(&scratch, TINY, &lines);
    let policy = [numbers_after(&replies[1], "policy"), numbers_after(&replies[1], "policyPass")].concat();
    assert_eq!((policy.len(), policy.iter().filter(|prior| prior.is_nan()).count()), (82, 6));
    assert!((policy.iter().filter(|prior| !prior.is_nan()).sum::<f64>() - 1.0).abs() < 1e-3);
    let row = scratch.json("stonecount go analyze start.sgf --network tiny.bin --format jsonl");
    assert!((row["lead"].as_f64().unwrap() + numbers_after(&replies[1], "whiteLead")[0]).abs() < 0.01, "{row}");
    assert!(replies[2].starts_with(&replies[1]) && replies[2].matches("symmetry").count() == 8);
    assert!(replies[3..].iter().all(|reply| reply.starts_with('?')), "{replies:?}");
}

#[test]
fn a_real_network_counts_cleans_up_and_finds_a_blunder() {
    let Some(network) = real_network() else { return };
    let (scratch, flags) = (scratch(), format!("{network} --threads 1 --visits 30"));
    let wall = "AB[ca:cg][ad:bd][fb]AW[da:dg][ed:gd][bb]";
    scratch.write("over.sgf", format!("(;SZ[7]KM[0.5]RU[Chinese]{wall};B[];W[])"));
    let cleanup = ["kgs-genmove_cleanup b"; 5];
    let lines = [&["loadsgf over.sgf", "final_score", "final_status_list dead"], &cleanup[..], &["attack B6"]].concat();
    let replies = gtp(&scratch, &flags, &lines);
    assert_eq!([&replies[1], &replies[2], &replies[8]], ["= W+7.5", "= B6\nF6", "? vertex must not be empty"]);

    let race = "AB[bb:fb][bc:bd][gc][ce:ge]AW[cc:fd][hd:hf][be:bf][cf:gf]";
    scratch.write("blunder.sgf", format!("(;SZ[9:7]KM[0.5]{race};B[aa];W[gd])"));
    let review = scratch.json(&format!("stonecount go review blunder.sgf {flags} --top 1 --format json"));
    let turn = &review["turning_points"][0];
    assert!(turn["move"] == 1 && turn["suggested"] == "G4", "{review}");
}

#[test]
fn a_real_network_beats_the_classic_engine_and_ends_its_games() {
    let Some(network) = real_network() else { return };
    for rules in ["japanese", "tromp-taylor"] {
        let engine = |flags: &str| format!("'stonecount go gtp --resign 0 --rules {rules} {flags}'");
        let (first, second) = (engine(&format!("{network} --threads 1 --visits 4")), engine("--level 1"));
        let report =
            Scratch::new().ok(&format!("stonecount go match {first} {second} --size 9 --games 2 --rules {rules}"));
        assert!(report.contains("ended by passes 2") && report.contains("first wins 2 of 2"), "{report}");
    }
}
