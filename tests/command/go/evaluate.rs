//! `go evaluate`.

use serde_json::Value;

use super::network::with_tiny_network;
use crate::Scratch;

const EVALUATE: &str = "stonecount go evaluate --network tiny.bin";

fn rows(scratch: &Scratch, script: &str) -> Vec<Value> {
    serde_json::from_value(scratch.json(&format!("{script} --format json"))).unwrap()
}

#[test]
fn rows_agree_with_analyze_and_suggest() {
    let scratch = with_tiny_network();
    for visits in [1, 7] {
        let flags = format!("start.sgf --network tiny.bin --visits {visits} --threads 1");
        let [evaluated, analyzed] = ["evaluate", "analyze"]
            .map(|command| rows(&scratch, &format!("stonecount go {command} {flags} --positions all")));
        assert_eq!((evaluated.len(), analyzed.len()), (7, 7));
        for (evaluated, analyzed) in evaluated.iter().zip(&analyzed) {
            let mut shared = evaluated.as_object().unwrap().iter().filter(|(name, _)| *name != "best_move");
            assert!(shared.all(|(name, value)| analyzed[name] == *value), "{evaluated} {analyzed}");
        }
        let suggested = scratch.ok(&format!("stonecount go suggest {flags} --top 1 --format json"));
        assert!(suggested.contains(&format!("\"move\":{}", evaluated[6]["best_move"])), "{suggested}");
    }
}

#[test]
fn rows_do_not_depend_on_threads_storage_or_splits() {
    let scratch = with_tiny_network();
    scratch.ok("stonecount gen 700 --size 5 > a.txt; stonecount convert start.sgf end.sgf -o a.games");
    for visits in [1, 3] {
        let evaluate = format!("{EVALUATE} --visits {visits} --komi 7 --to-move white --format jsonl");
        let whole = scratch.ok(&format!("{evaluate} start.sgf end.sgf a.txt --positions all --threads 1"));
        assert_eq!(whole, scratch.ok(&format!("{evaluate} a.games a.txt --positions all --threads 3")));
        let each = format!("while IFS= read -r split; do {evaluate} --split \"$split\"; done");
        assert_eq!(whole, scratch.ok(&format!("stonecount splits a.games a.txt --positions all --bytes 8K | {each}")));
        assert!(whole.lines().count() > 706);
    }
}

#[test]
fn games_bring_their_terms_and_boards_get_a_warning() {
    let scratch = with_tiny_network();
    let game = |terms: &str| format!("(;SZ[7]PB[=Ann]{terms};B[cc])");
    scratch.write("g.sgf", ["KM[6.5]", "KM[6.5]RU[Japanese]", "KM[6.5]RU[Chinese]", "KM[0.5]"].map(game).concat());
    let found = rows(&scratch, &format!("{EVALUATE} g.sgf"));
    let leads: Vec<_> = found.iter().map(|row| (&row["lead"], &row["win_probability"])).collect();
    assert!(leads[0] == leads[1] && leads[0] != leads[2] && leads[0] != leads[3], "{leads:?}");
    let table = scratch.ok(&format!("{EVALUATE} g.sgf --meta"));
    assert!(
        table.starts_with("case,file,game,move,to_move,komi,lead,win_probability,best_move,black_player,"),
        "{table}"
    );
    assert!(
        table.contains("\n4,g.sgf,4,1,White,0.5,") && table.contains("'=Ann") && table.matches("komi").count() == 1
    );
    let bare = scratch.says(&format!("stonecount gen 1 --size 9 | {EVALUATE}"), 0, &["--to-move", "--komi"]);
    assert!(bare.contains(",,,,6.5,"), "{bare}");
}

#[test]
fn faults_keep_the_other_rows() {
    let scratch = with_tiny_network();
    scratch.write("large.sgf", "(;SZ[21];B[aa];W[bb])");
    let ran = scratch.run(&format!("{EVALUATE} large.sgf start.sgf --positions all"));
    assert!(ran.status == Some(1) && ran.stderr.matches("large.sgf: game 1").count() == 1, "{ran:?}");
    assert!(ran.stdout.contains("\n2,large.sgf,1,2,Black,6.5,,,\n") && ran.stdout.lines().count() == 10, "{ran:?}");
    let damaged = format!("stonecount gen 3 --size 5 | sed '$s/./x/' | {EVALUATE}");
    assert_eq!(scratch.says(&damaged, 1, &["board 3"]).lines().count(), 3);
    scratch.says(&format!("{EVALUATE} start.sgf -o out.svg"), 2, &["cannot write svg"]);
}
