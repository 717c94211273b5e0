//! Packed dumps.

use crate::assert_same_output;
use crate::race::{command, peak_memory, race};
use crate::support::{clean_dump, input};

pub fn packed() {
    clean_dump();
    input("clean.stones", "stonecount convert clean.txt --to stones");
    let mut scripts = vec!["stonecount --summary clean.stones".to_owned(), "stonecount --summary clean.txt".into()];
    let others = stonecount::Kernel::available().into_iter().skip(1).filter(|kernel| kernel.name() != "scalar");
    scripts.extend(others.map(|kernel| format!("stonecount --summary clean.stones --kernel {kernel}")));
    let scripts: Vec<_> = scripts.iter().map(String::as_str).collect();
    assert_same_output(&scripts);
    race(&scripts.into_iter().map(command).collect::<Vec<_>>());
    // Starting the process is a tenth of the shorter run above.
    race(
        &["stones", "txt"]
            .map(|ending| command(&format!("stonecount --summary{}", format!(" clean.{ending}").repeat(4)))),
    );
}

pub fn writing() {
    clean_dump();
    let fresh = |script| command(script).after("rm -f out out.*; sync");
    race(&[fresh("cp clean.txt out"), fresh("stonecount convert clean.txt -o out.stones")]);
    assert_same_output(&["cat clean.txt", "stonecount convert out.stones --to text"]);
    peak_memory(&[
        "stonecount convert clean.txt --to stones",
        "stonecount convert clean.txt --to npy",
        "stonecount clean.txt --format parquet",
    ]);
}
