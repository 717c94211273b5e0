//! `splits`, `--split` and `merge`.

use crate::Scratch;
use crate::support::{Dump, pack, text_of};

/// A script that counts each line of `plan` with `flags`.
fn each(flags: &str) -> String {
    format!("while IFS= read -r line; do stonecount --split \"$line\" {flags} || exit; done < plan")
}

/// Checks that the splits of `inputs` give the rows and the summary of the whole. Returns the plan.
#[track_caller]
pub fn assert_splits_match(scratch: &Scratch, inputs: &str, flags: &str) -> String {
    let quiet = |script: &str| scratch.says(script, 0, &[]);
    let plan = scratch.ok(&format!("stonecount splits {inputs} {flags} | tee plan"));
    assert!(
        quiet(&each("--format jsonl")) == quiet(&format!("stonecount {inputs} --format jsonl")),
        "{inputs} {flags}"
    );
    let merged = quiet(&format!("({}) | sort -r | stonecount merge", each("--summary")));
    assert_eq!(merged, quiet(&format!("stonecount {inputs} --summary --format json")), "{inputs} {flags}");
    plan
}

#[test]
fn regular_text_is_split_by_arithmetic() {
    let dump = Dump::random(400, 19, 1);
    let spaced: String = dump.0.iter().flat_map(|board| [text_of(board), "\n".into()]).collect();
    let text = dump.text();
    for form in [
        text.clone(),
        dump.rows(),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.trim_end().into(),
        spaced,
        format!("Title\n{text}\n\x1a"),
    ] {
        let plan = assert_splits_match(&Scratch::with("a", form), "a", "--bytes 20000");
        assert!(plan.lines().count() >= 8 && plan.lines().all(|line| line.contains("\"assumed\":true")), "{plan}");
    }
    assert_eq!(
        assert_splits_match(&Scratch::with("a", Dump::random(9, 5, 2).text()), "a", "--bytes 1").lines().count(),
        8
    );
}

#[test]
fn untidy_text_is_read_through_first() {
    let dump = Dump::random(400, 19, 3);
    let mut odd = dump.lines();
    odd[3000] += &" ".repeat(20);
    let numbered =
        dump.lines().iter().zip(1..).flat_map(|(line, number)| [format!("{number}. {line}"), "\r\n".into()]).collect();
    for form in [text_of(&odd), numbered, dump.text() + &Dump::random(700, 9, 4).text() + "0\n"] {
        let plan = assert_splits_match(&Scratch::with("a", form), "a", "--bytes 20K");
        assert!(plan.lines().count() >= 7 && !plan.contains("assumed"), "{plan}");
    }
}

#[test]
fn packed_files_and_whole_files_keep_their_case_numbers() {
    let scratch =
        Scratch::with("d/a.stones", pack(&Dump([Dump::random(900, 19, 5).0, Dump::random(900, 9, 5).0].concat())));
    scratch.write("d/b/games.sgf", "(;B[aa];W[bb])(;W[aa])");
    scratch.write("d/b/README", "words");
    scratch.write("d/b.txt", Dump::random(300, 19, 6).text());
    scratch.write("e", Dump::random(3, 19, 7).leela());
    assert!(assert_splits_match(&scratch, "e d e d/a.stones", "--bytes 40000").lines().count() > 12);
    assert_eq!(assert_splits_match(&scratch, "d e", "").lines().count(), 1);
    let script = format!(
        "stonecount splits d/b e --positions all --no-numbers --bytes 9 > plan; ({}) | stonecount merge",
        each("--summary")
    );
    assert_eq!(
        scratch.says(&script, 0, &[]),
        scratch.ok("stonecount d/b/games.sgf e --positions all --summary --format json")
    );
    scratch.says(&each(""), 2, &["no case numbers"]);
}

#[test]
fn merging_refuses_an_overlap_a_gap_or_a_changed_input() {
    let scratch = Scratch::with("a", Dump::random(300, 19, 8).text());
    let summarize =
        |bytes, to| scratch.ok(&format!("stonecount splits a --bytes {bytes} > plan; ({}) > {to}", each("--summary")));
    summarize(50_000, "other");
    summarize(30_000, "all");
    scratch.says("(cat all; head -1 all) | stonecount merge", 1, &["overlap", "split 0"]);
    scratch.says("sed 2d all | stonecount merge", 1, &["gap", "index 1"]);
    scratch.says("(sed 1d all; head -1 other) | stonecount merge", 1, &["two plans"]);
    scratch.says("sed '2s/\"start\":2/\"start\":3/' all | stonecount merge", 1, &["gap: bytes"]);
    scratch.says("sed '2s/\"equal\":/&9/' all | stonecount merge", 1, &["damaged"]);
    scratch.says("stonecount a --summary --format json | stonecount merge", 1, &["without a `split`"]);
    scratch.says("stonecount merge /dev/null", 1, &["no summaries"]);
    scratch.ok("stonecount merge all; touch -t 200001010000 a");
    scratch.says("stonecount merge all", 1, &["a: the input has changed"]);
    scratch.says(&each("--summary"), 1, &["a: the input has changed"]);
    summarize(30_000, "later");
    scratch.says("(sed 1d all; head -1 later) | stonecount merge", 1, &["a: the input changed between"]);
}

#[test]
fn the_merge_checks_the_header() {
    for header in ["299", "301"] {
        let scratch = Scratch::with("a", format!("{header}\n{}", Dump::random(300, 19, 9).rows()));
        scratch.ok(&format!("stonecount splits a --bytes 30000 > plan; ({}) > all", each("--summary")));
        scratch.says("stonecount merge all", 1, &["found 300 boards", header]);
    }
}

#[test]
fn text_that_only_seemed_regular_is_found_out() {
    let dump = Dump::random(800, 19, 10);
    // Two shifts that cancel out, between two of the places that planning looks at.
    let mut lines: Vec<_> = dump.lines().into_iter().map(|line| line + &" ".repeat(20)).collect();
    lines[19 * 120] += &" ".repeat(40);
    (19 * 180..19 * 180 + 2).for_each(|line| lines[line].truncate(19));
    let scratch = Scratch::with("a", text_of(&lines));
    assert!(scratch.ok("stonecount splits a --bytes 114000 | tee plan").contains("assumed"));
    scratch.says(&each("--summary"), 1, &["middle of a board", "--scan"]);
    assert_splits_match(&scratch, "a", "--bytes 114000 --scan");
}

#[test]
fn damage_in_a_split_has_its_place_in_the_file() {
    let mut lines = Dump::random(300, 19, 11).lines();
    lines[19 * 200 + 1].replace_range(2..3, "x");
    let scratch = Scratch::with("a", text_of(&lines));
    scratch.says(&format!("stonecount splits a --bytes 30000 > plan; {}", each("")), 1, &["a:3802:3: board 201:"]);
    scratch.write("b", "(;B[aa])(;B[zz])");
    let script = "stonecount --split \"$(stonecount splits b)\" --summary > s; stonecount merge s";
    assert!(scratch.says(script, 1, &["the splits skipped 1 bad game"]).starts_with("{\"boards\":1,"));
}
