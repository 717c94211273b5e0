//! The nodes that each part of the capture search saves against plain alpha-beta, on the capture problems.

use std::path::Path;

use stonecount::unstable::go::{Method, read};

const DEPTH: u8 = 6;
/// A problem counts only if every method finishes it within this.
const NODES: u64 = 2_000_000;

fn main() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/capture");
    let Ok(table) = std::fs::read_to_string(folder.join("problems.tsv")) else {
        return eprintln!("skipped: no ../shared/data/capture");
    };
    let plain = Method { graded: false, killers: false, table: false, mtdf: false };
    let methods = [
        ("plain alpha-beta", plain),
        ("graded ordering", Method { graded: true, ..plain }),
        ("a table", Method { table: true, ..plain }),
        ("MTD(f), with a table", Method { table: true, mtdf: true, ..plain }),
        ("all but graded ordering", Method { graded: false, ..Method::FULL }),
        ("all but MTD(f)", Method { mtdf: false, ..Method::FULL }),
        ("all but killers and history", Method { killers: false, ..Method::FULL }),
        ("all", Method::FULL),
    ];
    let (mut totals, mut finished) = (methods.map(|_| 0), 0);
    for line in table.lines().skip(1) {
        let [id, file, question, _] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("bad row: {line}") };
        let solve = |(_, method): &(&str, Method)| read(&folder.join(file), question, *method, DEPTH, NODES).unwrap();
        let Some(results) = methods.iter().map(solve).collect::<Option<Vec<_>>>() else { continue };
        assert!(results.iter().all(|result| result.0 == results[0].0), "{id}: the answers differ: {results:?}");
        totals.iter_mut().zip(results).for_each(|(total, (_, nodes))| *total += nodes);
        finished += 1;
    }
    println!("{finished} of {} problems at depth {DEPTH}, with equal answers", table.lines().count() - 1);
    for ((name, _), total) in methods.iter().zip(totals) {
        println!("{name:28}{total:10} nodes{:8.1} times fewer", totals[0] as f64 / total as f64);
    }
}
