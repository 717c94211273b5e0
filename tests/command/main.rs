//! The command, end to end.
#![cfg(feature = "cli")]
//!
//! These tests need bash. `.ci/windows` runs the main jobs on Windows.
#![cfg(unix)]

mod arrays;
mod audit;
mod columns;
mod conditions;
mod containers;
mod convert;
mod count;
mod data_sets;
#[cfg(feature = "ewn")]
mod ewn;
#[cfg(feature = "explore")]
mod explore;
mod find;
mod frames;
mod games;
mod go;
mod groups;
mod looking;
mod lost_games;
mod nothing_lost;
mod other_dumps;
mod overwriting;
mod plumbing;
mod random_games;
mod record_values;
mod servers;
mod splits;
mod stored;
mod stored_games;
#[path = "../support/mod.rs"]
mod support;
mod warnings;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

/// Whether the tools are installed. Says so if not, and then the test skips.
#[cfg(any(feature = "archives", all(feature = "compression", target_os = "linux")))]
fn have(tools: &str) -> bool {
    let found = Scratch::new().run(&format!("type {tools}")).status == Some(0);
    if !found {
        crate::support::say_skipped(&format!("needs {tools}"));
    }
    found
}

/// A folder in which shell commands run, with `stonecount` on the path.
struct Scratch(tempfile::TempDir);

#[derive(Debug)]
struct Ran {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Scratch {
    fn new() -> Scratch {
        Scratch(tempfile::tempdir().unwrap())
    }

    fn with(name: &str, content: impl AsRef<[u8]>) -> Scratch {
        let scratch = Scratch::new();
        scratch.write(name, content);
        scratch
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn run(&self, script: &str) -> Ran {
        let bin = PathBuf::from(env!("CARGO_BIN_EXE_stonecount"));
        let path = format!("{}:{}", bin.parent().unwrap().display(), std::env::var("PATH").unwrap());
        let mut bash = Command::new("bash");
        bash.env_remove("STONECOUNT_NETWORK");
        let output =
            bash.args(["-o", "pipefail", "-c", script]).env("PATH", path).current_dir(&self.0).output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Ran { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    /// The output of a script that must succeed without a message.
    #[track_caller]
    fn ok(&self, script: &str) -> String {
        let ran = self.run(script);
        // Every GTP engine greets its client so.
        assert_eq!((ran.status, &*ran.stderr.replace("stonecount: GTP ready\n", "")), (Some(0), ""), "{script}");
        ran.stdout
    }

    /// The output of a script that must end with `status` and a message that has each of `parts`.
    #[track_caller]
    fn says(&self, script: &str, status: i32, parts: &[&str]) -> String {
        let ran = self.run(script);
        assert_eq!(ran.status, Some(status), "{script}: {}", ran.stderr);
        assert!(parts.iter().all(|part| ran.stderr.contains(part)), "{script}: {parts:?} not in: {}", ran.stderr);
        ran.stdout
    }

    /// The rows that a script prints as JSON lines.
    #[track_caller]
    fn rows(&self, script: &str) -> Vec<serde_json::Value> {
        self.ok(script).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    fn json(&self, script: &str) -> serde_json::Value {
        serde_json::from_str(&self.ok(script)).unwrap()
    }
}
