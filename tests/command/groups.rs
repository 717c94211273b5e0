//! `--by` and `--heatmap`, whole and over splits.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::Scratch;
use crate::random_games::games;

#[test]
fn groups_agree_with_plain_sums_and_are_sorted() {
    let (scratch, rows) = games(320, &[(5, 5), (9, 9)]);
    for by in ["move", "year", "winner,move", "move,to_move", "next_move", "width,year,lead"] {
        let key = |row: &Value| -> Vec<_> {
            by.split(',')
                .map(|name| (row[name].is_null(), row[name].as_i64(), row[name].as_str().map(String::from)))
                .collect()
        };
        let mut expected = BTreeMap::<_, Vec<f64>>::new();
        rows.iter().for_each(|row| expected.entry(key(row)).or_default().push(row["lead"].as_f64().unwrap()));
        let script = format!("stonecount -q --positions all --summary --by {by} --format jsonl");
        let found = scratch.rows(&format!("{script} a.games"));
        assert!(found.iter().map(key).eq(expected.keys().cloned()), "{by}");
        assert!(found == scratch.rows(&format!("{script} a.sgf --threads 1 --kernel scalar")), "{by}");
        for (row, leads) in found.iter().zip(expected.values()) {
            let mean =
                |term: &dyn Fn(f64) -> f64| leads.iter().map(|&lead| term(lead)).sum::<f64>() / leads.len() as f64;
            let count = |meets: fn(&f64) -> bool| leads.iter().copied().filter(meets).count() as f64;
            let (lead, names) =
                (mean(&|lead| lead), ["boards", "black_leads", "white_leads", "equal", "mean_lead", "lead_sd"]);
            let sd = mean(&|own| (own - lead).powi(2)).sqrt();
            let values =
                [count(|_| true), count(|&it| it > 0.0), count(|&it| it < 0.0), count(|&it| it == 0.0), lead, sd];
            assert!(
                names.iter().zip(values).all(|(name, value)| (row[name].as_f64().unwrap() - value).abs() < 1e-9),
                "{by}: {row}"
            );
        }
    }
}

#[test]
fn groups_are_a_table_and_a_plot() {
    let scratch = Scratch::with("a", "(;BR[1d]PB[<b>];B[aa])(;BR[10k];W[aa])(;BR[2k];B[aa];W[bb])(;BR[2k];B[aa])(;)");
    assert_eq!(
        scratch.ok("stonecount a --summary --by black_rank"),
        "black_rank,boards,black_leads,white_leads,equal,mean_lead,lead_sd\n\
         10k,1,0,1,0,-1.0,0.0\n2k,2,1,0,1,0.5,0.5\n1d,1,1,0,0,1.0,0.0\n,1,0,0,1,0.0,0.0\n"
    );
    scratch.ok("stonecount a --by move --plot lines.svg; stonecount a --by black_player --plot bars.svg");
    assert!(scratch.read("lines.svg").contains("<polyline") && scratch.read("bars.svg").contains(">&lt;b&gt;<"));
    scratch.says("stonecount a --by board", 2, &["hash"]);
}

fn shares(scratch: &Scratch, name: &str) -> Vec<f64> {
    let bytes = std::fs::read(scratch.path(name)).unwrap();
    bytes[128..].as_chunks().0.iter().map(|&number| f64::from_le_bytes(number)).collect()
}

#[test]
fn a_heat_map_has_each_points_share_of_stones() {
    let (scratch, rows) = games(400, &[(19, 19), (19, 19), (7, 4)]);
    scratch.ok("stonecount convert -q a.games --positions all -o a.stones");
    for (width, points, choice) in [(19, 361, ""), (7, 28, "--where width=7")] {
        let boards: Vec<_> = rows
            .iter()
            .filter(|row| row["width"] == width)
            .map(|row| row["board"].as_str().unwrap().as_bytes())
            .collect();
        let share = |stone: u8, point: usize| {
            boards.iter().filter(|board| board[point] == stone).count() as f64 / boards.len() as f64
        };
        let expected: Vec<_> = (0..2 * points).map(|at| share(b"XO"[at / points], at % points)).collect();
        let of_kernels =
            stonecount::Kernel::available().into_iter().map(|kernel| format!("a.stones --kernel {kernel}"));
        for input in of_kernels.chain(["a.games".into(), "< a.stones --by black".into()]) {
            let warning = if choice.is_empty() { &["of other sizes", "size=7x4"][..] } else { &[] };
            scratch.says(&format!("stonecount {input} --positions all {choice} --heatmap h.npy"), 0, warning);
            assert!(shares(&scratch, "h.npy") == expected, "{input} {choice}");
        }
    }
    scratch.ok("stonecount -q a.stones --heatmap h.svg; stonecount gen 2 | stonecount convert -o boards.npy");
    assert!(scratch.read("h.svg").contains("white stones"));
    scratch.says("stonecount a.stones --heatmap boards.npy", 2, &["holds boards"]);
    scratch.says("stonecount a.stones --heatmap h.png", 2, &[".svg or .npy"]);
}

#[test]
fn groups_and_heat_maps_merge_over_splits() {
    let (scratch, _) = games(700, &[(9, 9)]);
    let question = "-q --where 'winner=Black or move>50' --by date,komi,move";
    scratch.ok(&format!(
        "stonecount splits a.games --positions all --bytes 16K > splits && test $(wc -l < splits) -gt 2 &&
        while read -r split; do stonecount --split \"$split\" {question} --heatmap part.npy; done < splits | tac > summaries &&
        stonecount merge summaries -o merged.csv --heatmap merged.npy --plot merged.svg &&
        stonecount a.games --positions all {question} --heatmap whole.npy --plot whole.svg | cmp - merged.csv &&
        cmp merged.npy whole.npy && cmp merged.svg whole.svg"
    ));
    let other = "(stonecount --split \"$(tail -1 splits)\" --summary -q; tail -n +2 summaries)";
    scratch.says(&format!("{other} | stonecount merge"), 1, &["differs from the earlier ones"]);
    scratch.says("sed '1s/\"groups\":\\[\\[[^]]*\\],\\[/&1/' summaries | stonecount merge", 1, &["damaged"]);
    scratch.says("stonecount --split \"$(head -1 splits)\" --columns duplicate_of", 2, &["duplicate_of"]);
}
