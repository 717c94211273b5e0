//! Game records and training sets, as the command reports them.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::Scratch;
use crate::support::{Dump, shared};

fn rows(jsonl: &str) -> Vec<Value> {
    jsonl.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The named columns of a table, as a line for each row. Files go by their last part.
fn columns(table: &str, separator: char, names: &[&str]) -> BTreeSet<String> {
    let mut lines = table.lines().map(|line| line.split(separator).collect::<Vec<_>>());
    let header = lines.next().unwrap();
    let places: Vec<_> =
        names.iter().map(|name| header.iter().position(|found| name.starts_with(found)).unwrap()).collect();
    lines
        .map(|row| places.iter().map(|&place| row[place].rsplit('/').next().unwrap()).collect::<Vec<_>>().join(" "))
        .collect()
}

fn assert_matches_shared(input: &str, expected: &str, names: &[&str]) {
    let (Some(input), Some(expected)) = (shared(input), shared(expected)) else { return };
    let found = columns(&Scratch::new().says(&format!("stonecount {input:?} --format csv"), 0, &[]), ',', names);
    let expected = columns(&std::fs::read_to_string(expected).unwrap(), '\t', names);
    assert_eq!(found.symmetric_difference(&expected).take(10).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn real_and_quirky_records_give_their_expected_counts() {
    for folder in ["sgf-apps", "sgf-quirks"] {
        assert_matches_shared(folder, &format!("{folder}/expected.tsv"), &["file", "game", "moves", "black", "white"]);
    }
}

#[test]
#[cfg(feature = "archives")]
fn all_professional_games_match_sgfmill() {
    for part in ["train", "valid"] {
        assert_matches_shared(
            &format!("games/{part}.tar.zst"),
            &format!("games/{part}.tsv"),
            &["file", "moves", "black", "white"],
        );
    }
}

/// Each game, its first move on an occupied point, and its final stones.
const ODD: [(&str, u32, [u16; 2]); 6] = [
    // 45 of the last 64 moves land on stones, so the record is corrupt, but each move has one meaning.
    ("Honinbo59Q04.sgf", 153, [77, 69]),
    // Two moves land on stones of their own colour, which changes nothing.
    ("Mlily03T05.sgf", 140, [121, 121]),
    // The last seven moves land on stones; the first of them turns a white stone black.
    ("Mlily03T13.sgf", 267, [131, 123]),
    // This really happened, as the record's comment tells: White played where a white stone had stood.
    ("Tengen1619.sgf", 242, [112, 115]),
    ("unusualboth_lost_2.sgf", 242, [112, 115]),
    // The record breaks down at its last move, which repeats a black stone.
    ("YsCup0118.sgf", 153, [75, 75]),
];

/// sgfmill refuses these six for a move on an occupied point. The specification gives such a move one
/// meaning, that it replaces the stone, so each is counted, with a warning. The counts are those of
/// sgfmill's board with the point cleared first.
#[test]
fn the_odd_games_are_counted_with_a_warning() {
    let Some(folder) = shared("games/odd") else { return };
    for (name, occupied_at, counts) in ODD {
        let stdout = Scratch::new().says(
            &format!("stonecount {:?} --format jsonl", folder.join(name)),
            0,
            &["warning", &format!("move {occupied_at}:"), "occupied"],
        );
        assert_eq!(json!([rows(&stdout)[0]["black"], rows(&stdout)[0]["white"]]), json!(counts), "{name}");
    }
}

#[test]
fn a_bad_game_is_skipped_and_the_others_are_counted() {
    let scratch = Scratch::with(
        "a.sgfs",
        "(;GM[1];B[aa])\n(;GM[1];B[aa];W[zz])\n\n(;GM[1];B[aa];W[b\n(;GM[1];W[aa])\n(;GM[1];B[aa]\n(;GM[1];B[aa];W[bb])\n",
    );
    let messages = [
        "a.sgfs: game 2, move 2: W[zz] is off the 19x19 board",
        "game 3, move 1: the record is cut off",
        "game 5, move 1",
    ];
    let table = "case,black,white,leader,file,game,move\n1,1,0,Black,a.sgfs,1,1\n2,0,1,White,a.sgfs,4,1\n3,1,1,Equal,a.sgfs,6,2\n";
    assert_eq!(scratch.says("stonecount a.sgfs --format csv", 1, &messages), table);
    scratch.says("stonecount convert a.sgfs -o a.stones", 1, &messages);
    assert_eq!(scratch.json("stonecount a.stones --summary --format json")["boards"], 3);
}

#[test]
fn doubts_are_warnings() {
    let warns = |sgf: &str, warning| Scratch::with("a", sgf).says("stonecount a", 0, &["warning: a: ", warning]);
    assert_eq!(warns("(;HA[2];W[aa];B[bb])", "HA[2] has no AB"), "Case #1:\nEqual\n");
    assert_eq!(warns("(;B[aa];W[aa])", "move 2: W[aa] is on an occupied point"), "Case #1:\nWhite\n");
    warns("(;B[aa]);W[bb];B[cc])", "moves stand outside any record");
    warns("(;KM[6.5\nAB[dd][pp];W[bb])", "not closed before 'AB[dd'");
    warns("(;PB[a\\]SZ[9];B[ii])", "not closed before 'SZ[9'");
    warns("(;B[aa](;W[bb]);B[cc])", "moves follow a variation");
    warns("(;black[aa])", "'black' is not B or W");
    warns("(;C[a\\];B[aa];W[bb])", "not closed before 'B[aa'");
    Scratch::with("a", "(;HA[2];B[aa];B[cc];W[bb])(;HA[2]AB[aa][cc];W[bb])").ok("stonecount a");
}

#[test]
fn meta_is_decoded_by_charset_or_by_detection() {
    let names: [(&[u8], &str); 9] = [
        (b"PB[\xb9\xc5\xc1\xa6]CA[GB2312]", "古力"),
        (b"CA[Shift_JIS]PB[\x90\x5c\xe1\xc1\x83\x5c]", "申眞ソ"),
        (b"CA[Shift_JIS]PB[\x95\\\x5d\x94\x5c\\]", "評能"),
        (
            b"PB[\x88\xe4\x8e\x52\x97\x54\x91\xbe]C[\x82\xb1\x82\xea\x82\xcd\x88\xcd\x8c\xe9\x82\xc5\x82\xb7]",
            "井山裕太",
        ),
        (b"CA[EUC-KR]PB[\xc0\xcc\xbc\xbc\xb5\xb9]", "이세돌"),
        ("CA[GB2312]PB[柯洁]".as_bytes(), "柯洁"),
        (b"CA[UTF-8]PB[Jos\xe9 Mu\xf1oz]", "José Muñoz"),
        ("PB[José]".as_bytes(), "José"),
        (b"PB[ a\\]b\\\\ c\\\nd\r\ne ]", "a]b\\ cd e"),
    ];
    for (properties, name) in names {
        assert_eq!(
            Scratch::with("a", [b"(;", properties, b";B[aa])"].concat()).json("stonecount a --meta --format jsonl")["black_player"],
            name
        );
    }
    let scratch = Scratch::with(
        "a",
        "(;PB[=cmd|x]PW[a,\"b\"\x1b]BR[9p]WR[-1]DT[2020-01-02]KM[375]AP[foxwq]RE[B+R])(;KM[-6,5])(;KM[375]PB[])(;KM[x])",
    );
    let table =
        scratch.says("stonecount a --meta | cut -d, -f8-", 0, &["warning: a: game 4: the komi 'x' is not a number"]);
    let expected = [
        "black_player,white_player,black_rank,white_rank,date,komi,result",
        "'=cmd|x,\"a,\"\"b\"\"\\u{1b}\",9p,'-1,2020-01-02,7.5,B+R",
        ",,,,,-6.5,",
        ",,,,,7.5,",
        ",,,,,,",
    ];
    assert_eq!(table.lines().collect::<Vec<_>>(), expected);
}

#[test]
fn the_index_traces_each_packed_board() {
    let scratch = Scratch::with("a", "(;SZ[9];B[aa];B[bb];W[])(;SZ[5:7]PB[x];W[aa];PL[W])");
    scratch.write("b", Dump::random(2, 19, 1).leela());
    scratch.says(
        "stonecount convert a b --positions all --where 'stones!=2' -o c.stones --index i.csv",
        0,
        &["kept 4 of 6"],
    );
    let index =
        "case,file,game,move,to_move,input_case\n1,a,1,1,Black,1\n2,a,2,1,White,4\n3,b,,,Black,5\n4,b,,,White,6\n";
    assert_eq!(scratch.ok("cut -d, -f1,5- i.csv"), index);
    scratch.ok("stonecount convert a --positions all -o c.stones --index i.jsonl --meta");
    let found: Vec<_> = rows(&scratch.read("i.jsonl"))
        .iter()
        .map(|row| json!([row["move"], row["to_move"], row["black_player"]]))
        .collect();
    assert_eq!(json!(found), json!([[1, "Black", null], [2, "White", null], [3, "Black", null], [1, "White", "x"]]));
    assert!(scratch.ok("stonecount show a --positions all --case 4").starts_with("Case #4: a, game 2, move 1, 5x7\n"));
    scratch.says("stonecount convert a -o c.stones --index ./c.stones", 2, &["one file"]);
}

#[test]
fn movers_are_never_taken_for_colours() {
    let dump = Dump([Dump::random(5, 19, 2).0, Dump::random(3, 9, 2).0].concat());
    let scratch = Scratch::with("binaryInputNCHWPacked", dump.katago());
    scratch.write("text", dump.text().replacen('8', "5", 1).lines().take(96).collect::<Vec<_>>().join("\n"));
    scratch.ok("stonecount convert binary* -o a.stones");
    scratch.says("stonecount convert a.stones --where size=19 -o a.npy", 0, &["kept 5"]);
    let counts = dump.counts()[0];
    for input in ["binary*", "a.stones", "a.npy"] {
        let table = scratch.ok(&format!("stonecount {input} --format csv"));
        assert!(
            table.starts_with(&format!(
                "case,mover,opponent,leader,file,game,move\n1,{},{},",
                counts.black, counts.white
            ))
        );
        assert_eq!(
            scratch.ok(&format!("stonecount {input} | head -10")),
            scratch.ok("stonecount text").replace("Black", "Mover").replace("White", "Opponent")
        );
        let summary = scratch.json(&format!("stonecount {input} --summary --format json"));
        assert!(
            summary["mover_stones"].is_u64() && summary["opponent_leads"].is_u64() && summary["black_stones"].is_null()
        );
        scratch.says(&format!("stonecount text {input} --summary"), 2, &["do not mix"]);
        scratch.says(&format!("stonecount convert {input} -o b.txt"), 2, &["needs colours", ".stones"]);
    }
}

#[test]
#[cfg(feature = "archives")]
fn real_katago_rows_give_their_expected_counts() {
    let Some(folder) = shared("katago") else { return };
    let scratch = Scratch::new();
    let expected = scratch.ok(&format!("cut -f4,5 {folder:?}/expected.tsv | tr '\t' ,"));
    scratch.ok(&format!("tar czf k.tgz -C {folder:?} ."));
    for input in [format!("{folder:?}/*.npz"), "k.tgz".into()] {
        assert_eq!(scratch.says(&format!("stonecount {input} --format csv | cut -d, -f2,3"), 0, &[]), expected);
    }
    assert_eq!(scratch.json(&format!("stonecount info {folder:?}/*.npz --format json"))["sizes"]["19x19"], 709);
}
