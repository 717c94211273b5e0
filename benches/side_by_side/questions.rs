//! Conditions, groups, heat maps, hashes and data sets, beside the plain summary. It needs `../shared/data`.

use crate::race::{command, race};
use crate::{assert_same_output, games};

pub fn questions() {
    let Some(_) = games::inputs() else { return };
    let of = |input: &str, flags: &str| format!("stonecount -q {input} --positions all {flags}");
    let totals = "awk -F, 'NR > 1 { boards += $2; black += $3 } END { print boards \",\" black }'";
    assert_same_output(&[
        &of("train.games", "--summary --format csv | tail -1 | cut -d, -f1,2"),
        &of("train.games", &format!("--by move | {totals}")),
        &of("train.games", &format!("--by year | {totals}")),
    ]);
    for flags in [
        "--where size=19 --heatmap h.npy > /dev/null; cat h.npy",
        "--heatmap h.npy > /dev/null; cat h.npy",
        "--columns hash",
    ] {
        assert_same_output(&[&of("train.stones", flags), &of("train.tar.zst", &format!("--kernel scalar {flags}"))]);
    }
    for threads in ["--threads 1", ""] {
        let race_of = |input: &str, flags: &[&str]| {
            race(
                &flags
                    .iter()
                    .map(|flags| command(of(input, &format!("{flags} {threads}")).trim_end()))
                    .collect::<Vec<_>>(),
            )
        };
        let hashes = if cfg!(feature = "parquet") { "--columns hash --format arrow" } else { "--columns hash" };
        race_of(
            "train.games",
            &["--summary", "--summary --by move", "--summary --by year", "--summary --where 'player~Chikun'", hashes],
        );
        race_of("train.stones", &["--summary", "--heatmap h.npy", hashes]);
    }
}

#[cfg(feature = "parquet")]
pub fn data_set() {
    let Some(_) = games::inputs() else { return };
    let convert = |input: &str, flags: &str| {
        format!(
            "stonecount convert -q {input} --positions all {flags} --valid-share 0.02 --shard-rows 1000000 \
             --columns board,to_move,next_move,winner -o 'set/{{part}}-{{shard}}.parquet'"
        )
    };
    let fresh = |flags| command(&convert("train.games", flags)).after("rm -rf set");
    race(&[fresh(""), fresh("--unique --shuffle"), fresh("--shuffle")]);
    assert_same_output(&["stonecount set --summary", "stonecount train.games --positions all --summary"]);
    crate::support::output_of("rm -r set");
    crate::race::peak_memory(&[&convert("tenfold.games", "--shuffle")]);
    crate::support::output_of("rm -r set");
}
