//! `.games` beside the same positions as `.stones`. It needs `../shared/data`.

use std::path::{Path, PathBuf};

use crate::assert_same_output;
use crate::race::{command, peak_memory, race};
use crate::support::{input, output_of};

/// Makes `train.games`, `train.stones` and `tenfold.games`, and returns the first two.
pub fn inputs() -> Option<[PathBuf; 2]> {
    let archive = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/games/train.tar.zst");
    let archive = archive.canonicalize().inspect_err(|_| println!("skipped: no {}", archive.display())).ok()?;
    output_of(&format!("ln -sf {archive:?} train.tar.zst"));
    let games = input("train.games", "stonecount convert train.tar.zst --to games");
    let stones = input("train.stones", "stonecount convert train.tar.zst --positions all --to stones");
    input("tenfold.games", &format!("stonecount convert {} --to games", ["train.games"; 10].join(" ")));
    Some([games, stones])
}

pub fn games() {
    let Some([games, stones]) = inputs() else { return };
    let summaries = ["train.games", "train.stones", "train.tar.zst"]
        .map(|file| format!("stonecount {file} --positions all --summary"));
    assert_same_output(&summaries.each_ref().map(String::as_str));
    assert_same_output(&["cat train.stones", "stonecount convert train.games --positions all --to stones"]);
    let positions: f64 = output_of(&format!("{} | awk 'NR == 1 {{ print $2 }}'", summaries[0])).trim().parse().unwrap();
    println!("\n| file | bytes a position |\n|---|---|");
    for file in [games, stones] {
        let bytes = file.metadata().unwrap().len() as f64;
        println!("| {} | {:.2} |", file.file_name().unwrap().display(), bytes / positions);
    }
    race(&summaries.each_ref().map(|script| command(script)));
    peak_memory(&[
        "stonecount tenfold.games --positions all --summary",
        "stonecount tenfold.games --positions all --meta --format parquet",
        "stonecount convert tenfold.games --positions all --to stones",
        "stonecount convert tenfold.games --to games",
        "stonecount info --games tenfold.games",
    ]);
}
