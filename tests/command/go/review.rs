//! `go review`.

use serde_json::Value;

use super::scratch;
use crate::Scratch;

/// Two long strings are in atari at G4.
const RACE: &str = "AB[bb:fb][bc:bd][gc][ce:ge]AW[cc:fd][hd:hf][be:bf][cf:gf]";
const GAME: &str = ";B[ee];W[aa];B[cc];W[ia];B[gg];W[ec];B[ai];W[gc];B[ii];W[cg]";

#[test]
fn review_finds_a_blunder_and_writes_a_record_that_replays() {
    let scratch = scratch();
    // Black ignores the race at move 5, and White captures.
    scratch.write("blunder.sgf", format!("(;SZ[9:7]KM[0.5]{RACE};B[];W[];B[];W[];B[aa];W[gd];B[ha];W[ib];B[];W[])"));
    let review = scratch.json("stonecount go review blunder.sgf --level 1 --format json");
    assert_eq!(review["positions"].as_array().unwrap().len(), 11);
    let turns = review["turning_points"].as_array().unwrap();
    assert!(turns.iter().any(|turn| turn["move"] == 5 && turn["suggested"] == "G4"), "{review}");
    assert!(scratch.ok("stonecount go review start.sgf --level 1 --format svg").contains("&lt;a&amp;b]&gt;"));
    assert!(scratch.ok("stonecount go review start.sgf --level 1").contains("Black's win probability"));
    scratch.ok("stonecount go review blunder.sgf --level 1 -o notes.sgf");
    let boards =
        |name| scratch.ok(&format!("stonecount convert {name} --positions all -o all.stones && cksum < all.stones"));
    assert_eq!(boards("notes.sgf"), boards("blunder.sgf"));
    assert_eq!(scratch.read("notes.sgf").matches("Black's chance").count(), 10 + 2 * turns.len());
    scratch.says("stonecount gen 1 | stonecount go review -", 1, &["not game records"]);
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn all_formats_show_one_set_of_figures_and_the_line_in_its_order() {
    let scratch = Scratch::with("game.sgf", format!("(;SZ[9]KM[7]{GAME})"));
    let command = |format: &str| format!("stonecount go review game.sgf --visits 4 --top 3 --format {format}");
    let review = scratch.json(&command("json"));
    let (positions, turns) = (review["positions"].as_array().unwrap(), review["turning_points"].as_array().unwrap());
    assert!(turns.len() == 3 && positions[0]["points_lost"].is_null(), "{review}");
    for [before, after] in positions.array_windows() {
        let fall =
            (number(&before["lead"]) - number(&after["lead"])) * if after["color"] == "Black" { 1.0 } else { -1.0 };
        assert!((number(&after["points_lost"]) - fall.max(0.0)).abs() < 0.02, "{before} {after}");
        assert_eq!(before["best_moves"].as_array().unwrap().len(), 3);
    }
    let texts = ["text", "sgf", "csv"].map(|format| scratch.ok(&command(format)));
    for turn in turns {
        let [before, after] = [1, 0].map(|back| &positions[number(&turn["move"]) as usize - back]);
        assert!(turn["lead_before"] == before["lead"] && turn["lead"] == after["lead"], "{turn}");
        assert!(turn["points_lost"] == after["points_lost"] && turn["suggested"] == before["best_moves"][0], "{turn}");
        assert!(turn["suggested"] != turn["played"] && turn["suggested"] == turn["continuation"][0], "{turn}");
        let line: Vec<String> = serde_json::from_value(turn["continuation"].clone()).unwrap();
        assert!(line.len() > 2 && texts.iter().all(|text| text.contains(&line.join(" "))), "{line:?}");
    }
    let csv = scratch.ok("stonecount go review game.sgf --visits 4 --top 3 -o r.csv && cat r.csv");
    let rows: Vec<Vec<&str>> = csv.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(rows[0][..6], ["move", "color", "played", "lead", "win_probability", "points_lost"]);
    assert_eq!((rows.len(), rows.iter().filter(|row| !row[7].is_empty()).count()), (11, 4));
    assert_eq!(rows[2][5].parse::<f64>().unwrap(), number(&positions[2]["points_lost"]));
}

#[test]
fn a_point_that_both_sides_miss_is_one_lesson_with_the_stones_at_stake() {
    let scratch = Scratch::with("game.sgf", format!("(;SZ[9]KM[7]{RACE};B[ch];W[gh];B[eh];W[hb];B[gd])"));
    let review = scratch.json("stonecount go review game.sgf --format json");
    let is_urgent = |turn: &&Value| turn["suggested"] == "G6";
    let urgent: Vec<_> = review["turning_points"].as_array().unwrap().iter().filter(is_urgent).collect();
    assert!(urgent.len() == 1 && urgent[0]["moves"] == serde_json::json!([1, 2, 3, 4]), "{review}");
    assert!(urgent[0]["stones_at_stake"].as_array().unwrap().contains(&"D7".into()), "{review}");
    assert!(scratch.ok("stonecount go review game.sgf").contains("G6 was urgent for both, moves 1 to 4"));
    assert!(
        scratch.ok("stonecount go review game.sgf --color white").contains("G6 was urgent for White, moves 2 to 4")
    );
}

#[test]
fn a_setup_is_nobodys_mistake() {
    let scratch = Scratch::with("plain.sgf", "(;SZ[9]KM[7];B[ee])");
    scratch.write("setup.sgf", "(;SZ[9]KM[7];B[ee];AW[ba:bi][da:di][fa:fi];W[hh];B[he])");
    let review = |arguments: &str| scratch.json(&format!("stonecount go review {arguments} --format json"));
    let (plain, setup) = (review("plain.sgf --visits 4"), review("setup.sgf --visits 4"));
    assert_eq!(plain["positions"][1]["points_lost"], setup["positions"][1]["points_lost"]);
    assert!(number(&setup["positions"][1]["lead"]) < number(&plain["positions"][1]["lead"]) - 10.0, "{setup}");
    let turns = review("setup.sgf --level 1")["turning_points"].take();
    assert!(turns.as_array().unwrap().iter().all(|turn| turn["move"] != 1), "{turns}");
}

#[test]
fn a_reviewed_record_keeps_its_variations_comments_and_marks() {
    let tree = "(;SZ[9]CA[Shift_JIS]GN[a\\]b]C[root]\n;B[ee]C[@\nline \\\\]CR[ee]LB[aa:x]\n\
        (;W[aa]BM[1](;B[cc];W[ia])(;B[dd]C[inner]))(;W[cc]C[other];B[gg]TR[aa][bb]))";
    let (before, after) = tree.split_once('@').unwrap();
    // The second byte of this character is a backslash.
    let scratch = Scratch::with("game.sgf", [before.as_bytes(), b"\x95\x5c", after.as_bytes()].concat());
    scratch.ok("(echo '(;B[aa])'; cat game.sgf) > two.sgf");
    let review = "stonecount go review --komi 7 --visits 4 --top 1 --format sgf";
    let sgf = scratch.ok(&format!("{review} game.sgf | tee out.sgf"));
    for kept in
        ["GN[a\\]b]C[root]", "C[表\nline \\\\\n\n", "CR[ee]LB[aa:x]", "BM[1]", "(\n;B[dd]C[inner])", "TR[aa][bb]"]
    {
        assert!(sgf.contains(kept), "{kept} is not in {sgf}");
    }
    assert!(sgf.matches("C[Suggested]").count() == 1 && !sgf.contains("Shift_JIS"), "{sgf}");
    assert_eq!(scratch.ok("stonecount out.sgf --positions all"), scratch.ok("stonecount game.sgf --positions all"));
    assert_eq!(sgf, scratch.ok(&format!("{review} - --case 2 < two.sgf")));
    assert!(scratch.ok("stonecount go review two.sgf --komi 7 --case 2 --visits 1").contains("two.sgf, game 2"));
}

#[test]
fn a_deep_tree_is_copied_and_a_huge_one_gives_way_to_its_main_line() {
    let deep = format!("(;SZ[9](;B[ee])(;B[aa]{}{}))", "(;C[a])(;C[b]".repeat(50_000), ")".repeat(50_000));
    let scratch = Scratch::with("deep.sgf", deep);
    assert_eq!(
        scratch.ok("stonecount go review deep.sgf --komi 7 --level 1 --format sgf").matches("C[b]").count(),
        50_000
    );
    scratch.write("huge.sgf", format!("(;SZ[9](;B[ee])(;B[aa]{}))", ";".repeat(2_100_000)));
    let sgf = scratch.says("stonecount go review huge.sgf --level 1 --format sgf", 0, &["only its main line"]);
    assert!(sgf.contains(";B[ee]C[") && !sgf.contains("B[aa]"), "{sgf}");
}

#[test]
fn the_page_holds_names_and_comments_only_as_data() {
    let scratch = Scratch::with("game.sgf", "(;SZ[9]PB[</script><b>];B[ee]C[<!--<script>{data}]LB[aa:x:y]TR[bb:bc])");
    let page = scratch.ok("stonecount go review $PWD/game.sgf --komi 7 --visits 2 -o r.html && cat r.html");
    assert_eq!((page.matches("<script").count(), page.matches("</script>").count()), (2, 2));
    let data = page.split_once("application/json\">").unwrap().1.split_once("</script>").unwrap().0;
    let data: Value = serde_json::from_str(data).unwrap();
    assert_eq!(data["positions"][1]["comment"], "<!--<script>{data}");
    assert_eq!(data["positions"][1]["marks"], serde_json::json!([[[0, 0], "x:y"], [[1, 1], "△"], [[1, 2], "△"]]));
    assert_eq!(data["place"], "game.sgf, game 1");
    assert!(data["title"].as_str().unwrap().starts_with("</script><b>") && !page.contains("http:"));
}

#[test]
fn analyze_takes_the_position_before_a_move() {
    let scratch = scratch();
    let row = |flags: &str| scratch.json(&format!("stonecount go analyze start.sgf --format jsonl {flags}"));
    assert_eq!(row("--move 4"), row("--positions 3"));
    scratch.says("stonecount go analyze start.sgf --move 9", 2, &["has 7 moves"]);
}
