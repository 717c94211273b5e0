//! The work that zones save the solver, on the problems of capture and of life and death.

use std::path::Path;

use stonecount::unstable::go::read;

/// A problem counts only if it is proved within this both ways.
const STEPS: u64 = 2_000_000;

fn main() {
    for name in ["capture", "life"] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data").join(name);
        let Ok(table) = std::fs::read_to_string(folder.join("problems.tsv")) else {
            return eprintln!("skipped: no ../shared/data/{name}");
        };
        let (mut proved, mut log_ratios) = ([0; 2], Vec::new());
        for line in table.lines().skip(1) {
            let [id, file, question, _] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("bad row: {line}") };
            let results =
                [true, false].map(|with_zones| read(&folder.join(file), question, with_zones, STEPS).unwrap());
            proved.iter_mut().zip(results).for_each(|(count, result)| *count += usize::from(result.is_some()));
            if let [Some(with), Some(without)] = results {
                assert_eq!(with.0, without.0, "{id}: the answers differ");
                log_ratios.push(((without.1 + 1) as f64 / (with.1 + 1) as f64).ln());
            }
        }
        let ratio = (log_ratios.iter().sum::<f64>() / log_ratios.len() as f64).exp();
        println!(
            "{name}: {} proved with zones and {} without, which takes {ratio:.1} times the steps",
            proved[0], proved[1]
        );
    }
}
