//! The records of Go servers, each beside the same game as SGF.

use serde_json::json;

use crate::Scratch;
use crate::support::fixture;

/// The boards after each move, with the side to move, and the row of `info --games` without its file.
fn content(scratch: &Scratch, file: &str) -> String {
    let boards =
        format!("stonecount convert {file} --positions all --to stones --index i.csv | cksum; cut -d, -f6- i.csv");
    scratch.ok(&format!("{boards}; stonecount info --games {file} | cut -d, -f2-"))
}

fn servers() -> Scratch {
    let scratch = Scratch::new();
    scratch.ok(&format!("cp {:?}/* .", fixture("servers")));
    scratch
}

const FILES: [&str; 6] = ["tygem.gib", "wbaduk.ngf", "older.ngf", "pandanet.ugf", "ogs.json", "lines.txt"];

#[test]
fn each_format_gives_the_game_that_its_sgf_gives() {
    let scratch = servers();
    for file in FILES {
        let expected = content(&scratch, &format!("{file}.sgf"));
        assert_eq!(content(&scratch, file), expected, "{file}");
        let text = std::fs::read(scratch.path(file)).unwrap();
        let with_ends = |end: &[u8]| text.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(end);
        let mut saved = vec![
            with_ends(b"\r\n"),
            with_ends(b"\r"),
            text.trim_ascii_end().to_vec(),
            [b"\n\n", &text[..], b"\n\n"].concat(),
        ];
        if let Ok(text) = str::from_utf8(&text) {
            let marked = format!("\u{feff}{text}");
            saved.extend([marked.encode_utf16().flat_map(u16::to_le_bytes).collect(), marked.into_bytes()]);
        }
        for (index, variant) in saved.iter().enumerate() {
            scratch.write("folder/unnamed", variant);
            assert_eq!(content(&scratch, "folder"), expected, "{file}, variant {index}");
        }
        scratch.ok(&format!("cat {file} {file} > joined; cat {file}.sgf {file}.sgf > joined.sgf"));
        assert_eq!(content(&scratch, "joined"), content(&scratch, "joined.sgf"), "{file}");
    }
}

#[test]
fn large_files_read_the_same_in_any_chunks() {
    use stonecount::{Counter, Input};
    for file in FILES {
        let text = std::fs::read(fixture(&format!("servers/{file}"))).unwrap();
        let expected = stonecount::count_slice(&text).unwrap().repeat(40);
        for chunk in [7, 300, 2000] {
            let counts = Counter::new().threads(3).chunk_bytes(chunk).counts([Input::bytes(&text.repeat(40))]);
            assert_eq!(counts.unwrap(), expected, "{file}");
        }
    }
}

#[test]
fn a_damaged_record_is_reported_and_not_dropped() {
    let cases = [
        ("tygem.gib", "s/STO 0 3 1 3 2/STO 0 3 1 3 x/", "move 2: line 13"),
        ("tygem.gib", "/GE$/d", "cut off"),
        ("tygem.gib", "s/INI 0 1 3/INI 0 1 12/", "handicap of 12"),
        ("wbaduk.ngf", "$d", "cut off"),
        ("wbaduk.ngf", "s/PMACW/PMAC?/", "move 2: line 14"),
        ("wbaduk.ngf", "2s/13/big/", "line 2"),
        ("pandanet.ugf", "s/^GG,W1/GZ,W1/", "move 1: line 16"),
        ("ogs.json", "1s/\\[4, 4, 10\\]/[4, 9, 10]/", "off the 9x9 board"),
        ("ogs.json", "1s/}$//", "game 1: the game's JSON is damaged"),
        ("lines.txt", "1s/B\\[pd\\]/B[pd/", "game 1"),
        ("lines.txt", "1s/;.*/no moves/", "expected an id, a tab and SGF nodes"),
        ("lines.txt", "1s/.*/kgs-17\\tno moves/", "expected an id, a tab and SGF nodes"),
    ];
    let scratch = servers();
    for (file, edit, message) in cases {
        let script = format!("rm -rf d; mkdir d; cp lines.txt.sgf d; sed '{edit}' {file} > d/{file}; stonecount d");
        scratch.says(&script, 1, &[&format!("d/{file}"), message, "skipped"]);
    }
    // The games after a broken one are still read.
    assert_eq!(scratch.says("sed '1s/}$//' ogs.json | stonecount | grep -c Case", 1, &[]), "2\n");
}

#[test]
fn other_json_and_settings_are_not_games() {
    let scratch = servers();
    scratch.write("d/query.json", r#"{"width": 19, "moves": [["B", "Q4"]]}"#);
    scratch.write("d/settings.ini", "[Header]\nSize=19\n");
    let script = "cp ogs.json d; stonecount info --games ogs.json -o d/games.jsonl; stonecount d | grep -c Case";
    assert_eq!(scratch.says(script, 0, &["skipped 3 files"]), "3\n");
    scratch.ok("(echo [; sed '$!s/$/,/' ogs.json; echo ]) > array.json");
    assert_eq!(content(&scratch, "array.json"), content(&scratch, "ogs.json"));
}

#[test]
fn a_first_move_with_many_points_is_setup() {
    let scratch = Scratch::with("plain.sgf", "(;AB[cc][dd][ee]AW[pp][qq];W[jj];B[kk])");
    for ogs in ["(;B[cc][dd][ee]AW[pp][qq];W[jj];B[kk])", "(;SZ[19];B[cc]\n[dd] [ee];W[pp][qq];W[jj];B[kk])"] {
        scratch.write("ogs.sgf", ogs);
        assert_eq!(content(&scratch, "ogs.sgf"), content(&scratch, "plain.sgf"));
    }
    scratch.says("echo '(;B[aa];W[bb] [cc])' | stonecount", 1, &["move 2: found a second value"]);
}

#[test]
fn komi_is_read_in_the_unit_of_its_writer() {
    let komi = |properties: &str, warning: &[&str]| {
        let scratch = Scratch::with("a", format!("(;{properties};B[aa])"));
        let ran = scratch.run("stonecount a --meta --format jsonl");
        assert_eq!((ran.status, ran.stderr.lines().count()), (Some(0), warning.len()), "{properties}");
        assert!(warning.iter().all(|part| ran.stderr.contains(part)), "{}", ran.stderr);
        serde_json::from_str::<serde_json::Value>(&ran.stdout).unwrap()["komi"].clone()
    };
    for (properties, points) in [
        ("KM[650]AP[other]", 6.5),
        ("KM[50]AP[foxwq]", 0.5),
        ("KM[50]HA[1]", 0.5),
        ("KO[5.5]", 5.5),
        ("KM[2.75]", 5.5),
        ("KM[0]KO[6.5]", 0.0),
    ] {
        assert_eq!(komi(properties, &[]), json!(points), "{properties}");
    }
    assert_eq!(komi("KO[]", &[]), json!(null));
    assert_eq!(komi("KM[50]", &["Fox"]), json!(50.0));
    assert_eq!(komi("KM[9999]", &["warning: a: game 1: the komi '9999'"]), json!(null));
    Scratch::with("a", "(;RU[house];B[aa])").says(
        "stonecount info --games a",
        0,
        &["warning: a: game 1: the rules 'house'"],
    );
}

#[test]
#[cfg(feature = "archives")]
fn the_shared_faults_and_server_records_give_their_answers() {
    for folder in ["faults", "server-records"].into_iter().filter_map(crate::support::shared) {
        for row in std::fs::read_to_string(folder.join("expected.tsv")).unwrap().lines().skip(1) {
            let [file, question, answer] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
            let (flags, fields) = match question.strip_prefix("stones") {
                Some(flags) => (flags, "2,3"),
                None if question == "komi" => ("--meta", "13"),
                None => continue,
            };
            let script =
                format!("stonecount {:?} {flags} --format csv | tail -n +2 | cut -d, -f{fields}", folder.join(file));
            assert_eq!(Scratch::new().ok(&script).trim().replace('\n', " "), answer, "{file}");
        }
    }
}
