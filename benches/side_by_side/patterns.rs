//! The search for patterns, beside the summary of all positions. It needs `../shared/data`.

use crate::race::{command, peak_memory, race};
use crate::support::output_of;
use crate::{assert_same_output, games};

const PATTERNS: [&str; 6] = ["opening", "corner", "corner-wild", "side", "anywhere-3x3", "anywhere-3x5"];

pub fn patterns() {
    let Some(_) = games::inputs() else { return };
    output_of(&format!("cp {}/../shared/data/patterns/*.txt .", env!("CARGO_MANIFEST_DIR")));
    let find = |pattern: &str, rest: &str| format!("stonecount find -q {pattern}.txt {rest}");
    for pattern in PATTERNS {
        assert_same_output(&[&find(pattern, "train.games"), &find(pattern, "train.games --kernel scalar")]);
    }
    for (input, flags) in [
        ("train.games --threads 1", ""),
        ("train.games --threads 1", " --summary"),
        ("tenfold.games --threads 1", ""),
        ("tenfold.games", ""),
    ] {
        let searches = PATTERNS.map(|pattern| find(pattern, &format!("{input}{flags}")));
        let summary = format!("stonecount -q {input} --positions all --summary");
        race(&[&summary].into_iter().chain(&searches).map(|script| command(script)).collect::<Vec<_>>());
    }
    peak_memory(&[&find("anywhere-3x3", "tenfold.games --meta")]);
}
