//! The text and the values of records, as real servers write them.

use serde_json::{Value, json};

use crate::Scratch;

const FOX: &str = "AP[GNU Go:3.8]TC[3]TT[30]";

/// Returns columns of the only game of a file. They must be the same after a way through `.games` and SGF.
#[track_caller]
fn columns(file: impl AsRef<[u8]>, names: &str) -> Value {
    let scratch = Scratch::with("a", file);
    let row = |script: &str| {
        let row = scratch.json(&format!("{script} stonecount info --games --format jsonl -q < a"));
        names.split(' ').map(|name| row[name].clone()).collect::<Value>()
    };
    let first = row("");
    assert_eq!(row("stonecount convert a -q -o b.games && stonecount convert b.games -q --to sgf > a &&"), first);
    first
}

fn sgf(properties: &str) -> String {
    format!("(;{properties};B[pd];W[dp])")
}

#[test]
fn one_damaged_name_of_fox_spoils_no_other_text() {
    for signs in [FOX, "AP[foxwq]"] {
        let record = [b"(;PW[\xe5?\xb0\xe6]", format!("PB[雨后]BR[P9段]{signs};B[aa])").as_bytes()].concat();
        assert_eq!(
            columns(record, "black_player black_rank white_player"),
            json!(["雨后", "9p", "\u{fffd}?\u{fffd}\u{fffd}"])
        );
    }
}

#[test]
fn a_wrong_label_is_only_a_hint() {
    let record =
        [b"(;CA[ISO-8859-1]PB[", &*encoding_rs::GBK.encode("聂卫平]PW[马晓春]EV[名人战决赛").0, b"])"].concat();
    assert_eq!(columns(record, "black_player"), json!(["聂卫平"]));
}

#[test]
fn names_are_kept_in_sgf_and_escaped_in_json() {
    let name = "\u{202b}a\u{9b}b\x1b$B\u{202c}";
    let record = sgf(&format!("CA[UTF-8]PB[{name}]"));
    assert_eq!(columns(&record, "black_player"), json!([name]));
    let scratch = Scratch::with("x\u{202e}.sgf", record);
    for command in ["--meta --format json", "info --format json", "info --games --format jsonl", "splits"] {
        let json = scratch.ok(&format!("stonecount {command} x*"));
        assert!(json.is_ascii() && json.contains("x\\u202e.sgf"), "{json}");
    }
}

#[test]
fn a_result_is_read_beside_its_komi() {
    for (properties, expected) in [
        ("KM[375]RE[B+2.75]", json!(["Black", 5.5, 7.5])),
        ("KM[6.25]RE[B+2.75]", json!(["Black", 2.75, 6.25])),
        ("KM[7]RE[W+0]", json!(["Draw", null, 7.0])),
        ("KM[6.5]RE[W+0]", json!(["White", null, 6.5])),
        ("RE[Draw\u{a0}(jigo)]", json!(["Draw", null, null])),
        ("RE[W]", json!(["White", null, null])),
        ("KM[0]RE[B+2.5]", json!(["Black", 2.5, null])),
        ("KM[0]RE[B+2]", json!(["Black", 2.0, 0.0])),
        ("KM[0]HA[0]RE[B+0.0]AP[foxwq]", json!(["Black", null, null])),
        ("KM[0]HA[1]RE[B+R]AP[foxwq]", json!(["Black", null, 0.0])),
    ] {
        assert_eq!(columns(sgf(properties), "winner margin komi"), expected, "{properties}");
    }
    assert_eq!(columns(sgf(&format!("KM[0]{FOX}")), "komi problems"), json!([null, ""]));
}

#[test]
fn other_properties_stand_in_for_date_event_and_handicap() {
    assert_eq!(columns(sgf("RD[2011-03-04]GN[b]TE[a]"), "date event"), json!(["2011-03-04", "a"]));
    assert_eq!(columns(sgf("RD[2011-03-04]DT[2012-01-01]GN[b]EV[]"), "date event"), json!(["2012-01-01", "b"]));
    let played = format!("(;HA[0]KM[0]{FOX};B[dd];B[pp];W[dp])");
    assert_eq!(columns(played, "handicap komi problems"), json!([2, 0.0, ""]));
}

#[test]
fn the_results_of_ngf_are_understood() {
    for (sentence, expected) in [
        ("White 19Win  >> White(83):Black(64)", json!(["White", 19.0])),
        ("Black wins by 1win >> White(58):Black(59)", json!(["Black", 1.0])),
        ("白棋12子 >> 白方(94):黑方(82)", json!(["White", 12.0])),
        ("黒5.5目勝！ >> 白(64):黒(76)", json!(["Black", 5.5])),
        ("197手完、黒中押し勝ち", json!(["Black", null])),
        ("흑 1.5집 승", json!(["Black", 1.5])),
        ("White\u{a0}loses\u{a0}on\u{a0}time!", json!(["Black", null])),
        ("Progressing!", json!([null, null])),
    ] {
        let record = format!("\n9\na 1D\nb 2D\nx\n0\n0\n6\n20200102\n5\n{sentence}\n1\nPMABBEFFE\n");
        assert_eq!(columns(record, "winner margin"), expected, "{sentence}");
    }
}

/// The setup and moves of the SGF that a file becomes.
fn moves(file: &str) -> String {
    let text = Scratch::with("a", file).ok("stonecount convert a --to sgf").replace('\n', "");
    text[text.find("AB[").or(text[2..].find(';').map(|at| at + 2)).unwrap()..text.len() - 1].into()
}

#[test]
fn ugf_counts_rows_from_the_top_unless_it_is_from_igs() {
    let record = |kind| format!("[Header]\nHdcp=0,6.5\n{kind}[Data]\nAB,B1,1,0\nZZ,W1,2,0\nYZ,MK,3,0\nCC,W1,4,0\n");
    assert_eq!(moves(&record("")), ";B[ab];W[];B[];W[cc]");
    assert_eq!(moves(&record("CoordinateType=IGS\n")), ";B[ar];W[];B[];W[cq]");
}

#[test]
fn each_notation_of_ogs_gives_its_moves() {
    let game = |fields: &str| moves(&format!(r#"{{"width": 9, "height": 9, {fields}}}"#));
    for written in [
        r#""ab..!2cdef""#,
        r#"[[0, 1], [-1, -1], [2, 3, 0, 2, {"edited": true}], [4, 5]]"#,
        r#"[{"x": 0, "y": 1}, {"x": -1, "y": -1}, {"x": 2, "y": 3, "edited": true, "color": 2}, {"y": 5, "x": 4}]"#,
    ] {
        assert_eq!(game(&format!(r#""moves": {written}"#)), ";B[ab];W[];AW[cd];B[ef]", "{written}");
    }
    assert_eq!(game(r#""handicap": 2, "rules": "nz", "moves": "aa..bbcc""#), ";B[aa];B[bb];W[cc]");
    assert_eq!(game(r#""handicap": 3, "rules": "chinese", "ogs_import": true, "moves": "aa""#), "AB[cc][gc][gg];W[aa]");
    let players =
        r#"{"width": 9, "moves": [], "players": {"black": {"rank": 1040}, "white": {"rank": 37, "pro": true}}}"#;
    assert_eq!(columns(players, "black_rank white_rank"), json!(["4p", "1p"]));
}

#[test]
#[cfg(feature = "archives")]
fn the_shared_inputs_give_their_answers() {
    let Some(folder) = crate::support::shared("faults-2") else { return };
    for row in std::fs::read_to_string(folder.join("expected.tsv")).unwrap().lines().skip(1) {
        let [file, question, answer] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        // The table lists one of its two games. The `lz4` command gives both.
        let answer = if file == "emptyblock.sgf.lz4" { "1|2" } else { answer };
        let run = |script: &str| Scratch::new().ok(&format!("cd {folder:?}; stonecount {script}"));
        let found = match question.split_once(' ') {
            Some(("games", names)) => {
                let cell = |cell: &Value| cell.as_str().map_or(cell.to_string().replace("null", "None"), Into::into);
                let row = |game: Value| names.split(' ').map(|name| cell(&game[name])).collect::<Vec<_>>().join(" ");
                let games = run(&format!("info --games {file} --format jsonl"));
                games.lines().map(|line| row(line.parse().unwrap())).collect::<Vec<_>>().join("|")
            }
            Some(("again", name)) => {
                let text = columns(std::fs::read(folder.join(file)).unwrap(), name)[0].as_str().unwrap().to_owned();
                format!("'{}'", text.chars().map(|c| format!("\\u{:04x}", u32::from(c))).collect::<String>())
            }
            _ if question == "moves" => run(&format!("convert {file} --to sgf | grep -o '^;.....' | cut -c2- | xargs")),
            _ => run(&format!("{file} --format csv | tail -n +2 | cut -d, -f2,3 | xargs")),
        };
        assert_eq!(found.trim(), answer, "{file}");
    }
}
