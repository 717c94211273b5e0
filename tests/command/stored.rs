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
