//! The memory of planning splits for many files.

use crate::race::peak_memory;
use crate::support::output_of;

const FILES: usize = 300_000;

pub fn splits() {
    output_of(&format!(
        "[ -d many ] || (mkdir many && yes '(;B[aa])' | head -{FILES} | split -l 1 -a 6 - many/game- || true)"
    ));
    let planned = output_of(r#"stonecount splits many | grep -o '"file":' | wc -l"#);
    assert_eq!(planned.trim(), FILES.to_string());
    peak_memory(&["stonecount splits many", "stonecount splits many --no-numbers --bytes 1"]);
}
