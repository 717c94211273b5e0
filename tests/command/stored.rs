//! Files that released versions wrote. The fixtures must never change.

use crate::Scratch;
use crate::support::fixture;

#[test]
fn packed_version_1_opens_whole() {
    let scratch = Scratch::new();
    for name in ["v1-colors", "v1-movers"] {
        let (packed, expected) = (fixture(&format!("{name}.stones")), fixture(&format!("{name}.csv")));
        scratch.ok(&format!("stonecount {packed:?} --format csv | cut -d, -f1-4 | cmp - {expected:?}"));
        scratch.ok(&format!("stonecount convert {packed:?} --to stones | cmp - {packed:?}"));
    }
}

/// The table of boards with their sides to move and komi.
fn turns(input: &str) -> String {
    format!("stonecount convert {input} -q -o copy.stones --index i.csv --meta && cut -d, -f1-4,8,15 i.csv")
}

#[test]
fn packed_version_2_opens_whole() {
    let (scratch, packed) = (Scratch::new(), fixture("v2.stones"));
    scratch.ok(&format!(
        "{} | cmp - {:?} && cmp copy.stones {packed:?}",
        turns(&format!("{packed:?}")),
        fixture("v2-turns.csv")
    ));
}

#[test]
fn turns_cost_under_a_byte_a_board_and_nothing_where_none_is_known() {
    let game = |number: usize| format!("(;KM[{}.5];B[aa]{})", number * 7 % 11, [";W[bb]", ""][number % 3 % 2]);
    let scratch = Scratch::with("a", (0..20_000).map(game).collect::<String>());
    scratch.ok("stonecount gen 300 > bare; stonecount convert bare a bare -o a.stones");
    assert_eq!(scratch.ok(&turns("a.stones")), scratch.ok(&turns("bare a bare")));
    scratch.ok("stonecount convert a.stones --to npy | stonecount convert -o plain.stones");
    let [with, without] = ["a.stones", "plain.stones"].map(|name| std::fs::read(scratch.path(name)).unwrap());
    assert!(with.len() <= without.len() + 20_000 && without.chunks(16 << 10).all(|block| block[12] == 1));
}

#[test]
fn split_summaries_of_version_1_merge() {
    let merged = Scratch::new().json(&format!("stonecount merge {:?}", fixture("v1-summaries.jsonl")));
    let expected = std::fs::read_to_string(fixture("v1-merged.json")).unwrap();
    let expected: serde_json::Map<_, _> = serde_json::from_str(&expected).unwrap();
    expected.iter().for_each(|(field, value)| assert_eq!(merged[field], *value, "{field}"));
}

#[test]
fn split_summaries_of_questions_and_searches_merge() {
    let (scratch, games) = (Scratch::with("pattern", "X .\n. ."), fixture("v1.games"));
    let count = format!("stonecount {games:?} --positions all --where 'move>1' --summary --by move --heatmap a.npy");
    let merge = format!("stonecount merge {:?} --heatmap b.npy", fixture("v1-groups.jsonl"));
    assert_eq!(scratch.ok(&format!("{merge} -q --format csv")), scratch.ok(&format!("{count} -q --format csv")));
    scratch.ok("cmp a.npy b.npy");
    let found = scratch.json(&format!("stonecount merge {:?}", fixture("v1-continuations.jsonl")));
    assert_eq!(found, scratch.json(&format!("stonecount find -q pattern {games:?} --summary --format json")));
    assert!(found["games"].as_u64() > Some(1));
}

#[test]
fn games_version_1_opens_whole() {
    let (scratch, games) = (Scratch::new(), fixture("v1.games"));
    for (command, expected) in [("--positions all --format csv", "v1-positions.csv"), ("info --games", "v1-games.csv")]
    {
        scratch.says(&format!("stonecount {command} {games:?} | cmp - {:?}", fixture(expected)), 0, &[]);
    }
    scratch.says(&format!("stonecount convert {games:?} --to games | cmp - {games:?}"), 0, &[]);
}
