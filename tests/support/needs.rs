//! Finds what tests need from outside the project. The tests inside the library include this file too.
#![allow(dead_code)]

use std::path::{Path, PathBuf};

pub fn say_skipped(reason: &str) {
    // The harness captures `eprintln!`, which would hide the skip.
    let _ = std::io::Write::write_all(&mut std::io::stderr(), format!("skipped: {reason}\n").as_bytes());
}

/// If nothing was found, the test fails under `CI=true`. Elsewhere this prints a note, and the test skips.
fn required(found: Option<PathBuf>, what: &str) -> Option<PathBuf> {
    if found.is_none() {
        assert!(std::env::var("CI").as_deref() != Ok("true"), "CI=true, but there is no {what}");
        say_skipped(&format!("no {what}"));
    }
    found
}

/// Returns a path in `../shared/data`, which is [`required`].
pub fn shared(path: &str) -> Option<PathBuf> {
    let full = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data").join(path);
    required(full.exists().then_some(full), &format!("../shared/data/{path}"))
}

/// Returns the prefix of conda-forge's KataGo package, which is [`required`].
pub fn katago() -> Option<PathBuf> {
    let prefix = std::env::var_os("STONECOUNT_TEST_KATAGO").map(PathBuf::from);
    required(prefix.filter(|prefix| prefix.join("bin/katago").exists()), "KataGo in $STONECOUNT_TEST_KATAGO")
}
