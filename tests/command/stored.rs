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

#[test]
fn split_summaries_of_version_1_merge() {
    let merged = Scratch::new().json(&format!("stonecount merge {:?}", fixture("v1-summaries.jsonl")));
    let expected = std::fs::read_to_string(fixture("v1-merged.json")).unwrap();
    let expected: serde_json::Map<_, _> = serde_json::from_str(&expected).unwrap();
    expected.iter().for_each(|(field, value)| assert_eq!(merged[field], *value, "{field}"));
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
