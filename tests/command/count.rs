//! What `count` and `gen` print.

use crate::Scratch;
use crate::support::{Dump, cases_of, leader, shared, text_of};

#[test]
fn the_judge_data_gives_its_expected_output() {
    let Some(judge) = shared("judge") else { return };
    for name in ["sample", "final-positions"] {
        Scratch::new().ok(&format!("cd {judge:?}; stonecount {name}.txt | cmp - {name}.expected"));
    }
}

#[test]
fn several_files_are_one_run() {
    let (first, second) = (Dump::random(1500, 19, 1), Dump::random(20, 9, 2));
    let scratch = Scratch::with("a", first.text());
    scratch.write("b", second.text());
    let expected = cases_of((1..).zip([first.counts(), second.counts(), first.counts()].concat()));
    for flags in ["", "count", "--threads 1", "--threads 7 --no-mmap", "--kernel portable"] {
        assert_eq!(scratch.ok(&format!("stonecount {flags} a - a < b")), expected, "{flags}");
    }
}

#[test]
fn tables_hold_the_counts() {
    let dump = Dump::random(120, 19, 3);
    let scratch = Scratch::with("a", dump.text());
    let (csv, jsonl) = (scratch.ok("stonecount --format csv a"), scratch.ok("stonecount --format jsonl a"));
    let array = scratch.json("stonecount --format json a");
    assert!(csv.starts_with("case,black,white,leader,"));
    assert_eq!((csv.lines().count(), jsonl.lines().count()), (121, 120));
    for (index, counts) in dump.counts().into_iter().enumerate() {
        let start = format!("{},{},{},{},a", index + 1, counts.black, counts.white, leader(counts));
        assert!(csv.lines().nth(index + 1).unwrap().starts_with(&start));
        let row: serde_json::Value = serde_json::from_str(jsonl.lines().nth(index).unwrap()).unwrap();
        assert_eq!(
            format!("{},{},{},{},a", row["case"], row["black"], row["white"], row["leader"].as_str().unwrap()),
            start
        );
        assert_eq!(row, array[index]);
    }
    assert_eq!(scratch.ok("stonecount a -o out.csv; cat out.csv"), csv);
    assert_eq!(scratch.json("echo 0 | stonecount --format json"), serde_json::json!([]));
}

#[test]
fn the_summary_has_the_totals() {
    let dump = Dump::random(900, 19, 4);
    let (summary, counts) =
        (Scratch::with("a", dump.text()).json("stonecount --summary --format json a"), dump.counts());
    let led = |side| counts.iter().filter(|&&counts| leader(counts) == side).count();
    assert_eq!(summary["boards"], 900);
    assert_eq!(summary["black_leads"], led("Black"));
    assert_eq!(summary["white_leads"], led("White"));
    assert_eq!(summary["equal"], led("Equal"));
    assert_eq!(summary["black_stones"], dump.rows().matches('1').count());
    assert_eq!(summary["white_stones"], dump.rows().matches('0').count());
}

#[test]
fn file_names_stay_text() {
    let scratch = Scratch::with("=a,\"b\x1b", Dump::random(1, 5, 5).text());
    assert!(scratch.ok("stonecount --format csv =*").contains(",\"'=a,\"\"b\\u{1b}\""));
    assert_eq!(scratch.json("stonecount --format jsonl =*")["file"], "=a,\"b\x1b");
    scratch.says("stonecount --size 9 =*", 1, &["=a,\"b\\u{1b}:2:6"]);
}

#[test]
fn keep_going_keeps_the_numbers() {
    let dump = Dump::random(2000, 19, 6);
    let mut lines = dump.lines();
    lines[20].replace_range(..1, "x");
    lines[25].push('#');
    lines[19 * 1500].pop();
    let scratch = Scratch::with("a", text_of(&lines));
    assert_eq!(scratch.says("stonecount a", 1, &["a:21:1: board 2:"]), cases_of([(1, dump.counts()[0])]));
    let good = (1..).zip(dump.counts().repeat(2)).filter(|(case, _)| ![2, 1500].contains(&(case % 2000)));
    let ran = scratch.run("stonecount --keep-going a a");
    assert_eq!((ran.status, ran.stderr.lines().count()), (Some(1), 4), "{}", ran.stderr);
    assert!(ran.stderr.contains("a:28501:19: board 1500 (case 3500):"), "{}", ran.stderr);
    assert_eq!(ran.stdout, cases_of(good));
}

#[test]
fn keep_going_stops_where_boards_cannot_be_found() {
    let dump = Dump::random(4, 19, 7);
    let (mut joined, mut broken) = (dump.lines(), dump.lines());
    joined[25] = joined.remove(25) + &joined[25];
    broken[25].insert(9, '\n');
    let mut ruled = dump.lines();
    ruled.insert(25, "-".repeat(19));
    for lines in [joined, broken, ruled] {
        let scratch = Scratch::with("a", text_of(&lines));
        scratch.write("b", dump.text());
        let stdout = scratch.says("stonecount --keep-going a b", 1, &["a:26:", "not certain"]);
        assert_eq!(stdout, cases_of([(1, dump.counts()[0])].into_iter().chain((5..).zip(dump.counts()))));
    }
}

#[test]
fn gen_follows_its_seed() {
    let scratch = Scratch::new();
    let dump = scratch.ok("stonecount gen 1500 --seed 3");
    assert_eq!((dump.len(), stonecount::count_slice(dump.as_bytes()).unwrap().len()), (5 + 1500 * 380, 1500));
    assert_eq!(dump, scratch.ok("stonecount gen 1500 --seed 3 -o a; cat a"));
    assert_ne!(dump, scratch.ok("stonecount gen 1500 --seed 4"));
    assert_eq!(scratch.json("stonecount gen 10000 --size 5 | stonecount --summary --format json")["boards"], 10_000);
}

#[test]
fn bench_lists_the_kernels_and_the_floor() {
    let table = Scratch::new().ok("stonecount gen 300 -o a; stonecount bench a --runs 1");
    assert!(table.contains("read floor, pread") && table.contains(stonecount::Kernel::default().name()));
}

#[test]
fn completions_and_man_pages_know_the_flags() {
    let scratch = Scratch::new();
    for shell in ["bash", "zsh", "fish"] {
        assert!(scratch.ok(&format!("stonecount completions {shell}")).contains("seed"));
    }
    assert!(scratch.ok("stonecount man").contains("keep\\-going"));
    assert!(scratch.ok("stonecount man --dir m; cat m/stonecount-gen.1").contains("seed"));
}

#[test]
fn usage_errors_have_status_2() {
    let scratch = Scratch::with("a", "0\n");
    scratch.says("stonecount --kernel mmx a", 2, &["no kernel 'mmx'", "portable"]);
    scratch.says("stonecount --size 26 a", 2, &["5 to 25"]);
    scratch.says("stonecount --threads 0 a", 2, &["--threads"]);
    scratch.says("stonecount missing", 2, &["missing: No such file"]);
    scratch.says("stonecount a -o a.csv.gz", 2, &["compressor"]);
    scratch.says("stonecount a -o a", 2, &["overwrite"]);
}

#[test]
#[cfg(feature = "parquet")]
fn parquet_has_the_same_bytes_however_it_is_counted() {
    let scratch = Scratch::with("g.sgf", "(;PB[Ann];B[aa];W[bb])(;W[cc])");
    let sum =
        |flags| scratch.ok(&format!("stonecount a g.sgf a --positions all --meta --format parquet {flags} | cksum"));
    scratch.ok("stonecount gen 70000 --size 9 -o a");
    let sums = ["", "--threads 1", "--threads 5 --no-mmap", "--kernel portable"].map(sum);
    assert!(sums.iter().all(|sum| *sum == sums[0]), "{sums:?}");
}
