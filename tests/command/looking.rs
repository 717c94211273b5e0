//! `show`, `info`, histograms and plots.

use serde_json::json;

use crate::Scratch;
use crate::support::{Dump, pack};

const THREE: &str =
    "3\n1####\n#####\n#####\n#####\n###00\n#####\n#####\n#####\n#####\n#####\n111##\n#####\n#####\n#####\n#####\n";

#[test]
fn show_draws_the_board() {
    let scratch = Scratch::with("<a>", THREE);
    let drawing = "Case #1: <a>, 5x5\n   A B C D E\n 5 X . . . . 5\n 4 . . . . . 4\n 3 . . . . . 3\n 2 . . . . . 2\n 1 . . . O O 1\n   A B C D E\nblack (X) 1, white (O) 2: White\n";
    assert_eq!(scratch.ok("stonecount show '<a>' --case 1"), drawing);
    let svg = scratch.ok("stonecount show '<a>' --case 3 -o b.svg; cat b.svg");
    assert!(svg.matches("fill=\"black\"").count() == 3 && svg.contains("&lt;a&gt;") && !svg.contains("<a>"));
    scratch.says("stonecount show '<a>' --case 4", 2, &["has 3 boards"]);
}

#[test]
fn show_reaches_a_packed_board_without_reading_those_before() {
    let dump = Dump::random(900, 19, 1);
    let mut bytes = pack(&dump);
    bytes[100] ^= 1;
    let scratch = Scratch::with("a", bytes);
    scratch.write("t/a", dump.text());
    assert_eq!(scratch.ok("stonecount show a --case 600"), scratch.ok("cd t; stonecount show a --case 600"));
    scratch.says("stonecount show a --case 5", 1, &["block 1", "checksum"]);
}

#[test]
fn info_says_what_a_file_holds() {
    let scratch = Scratch::with("a", pack(&Dump([Dump::random(4, 19, 2).0, Dump::random(1, 9, 2).0].concat())));
    let info = scratch.json("stonecount info a --format json");
    assert_eq!(info["format"], "packed (.stones version 1)");
    assert_eq!([&info["boards"], &info["sizes"]], [&json!(5), &json!({"19x19": 4, "9x9": 1})]);
    assert!(scratch.ok("stonecount info a").contains("sides          black and white (5)\n"));
}

#[test]
fn the_summary_has_both_distributions() {
    let scratch = Scratch::with("a", THREE);
    let summary = scratch.json("stonecount a --format json --plot p.svg");
    assert_eq!(summary["lead_histogram"], json!([[-1, 1], [0, 1], [3, 1]]));
    assert_eq!(summary["stones_histogram"], json!([[0, 1], [3, 2]]));
    assert_eq!(scratch.read("p.svg").matches("#3b6ea5").count(), 5);
    assert!(scratch.ok("stonecount a --summary").ends_with(&format!("{:>16}{:>16} {}\n", 3, 2, "█".repeat(40))));
    assert!(scratch.ok("echo 0 | stonecount --plot p.svg; cat p.svg").ends_with("</svg>\n"));
}
