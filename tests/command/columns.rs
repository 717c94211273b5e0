//! `--columns`, and ranges of positions.

use std::collections::HashMap;

use crate::Scratch;
use crate::random_games::{COLUMNS, games};

#[test]
fn columns_agree_with_a_plain_replay() {
    let (scratch, rows) = games(80, &[(5, 5), (9, 9), (7, 4), (19, 19)]);
    assert!(rows.iter().any(|row| row["black_captures"].as_u64() > Some(20)));
    for input in ["a.sgf", "a.games", "a.games --kernel scalar --threads 1"] {
        assert!(
            scratch.rows(&format!("stonecount -q {input} --positions all --columns {COLUMNS} --format jsonl")) == rows,
            "{input}"
        );
        let in_range = rows.iter().filter(|row| (30..=50).contains(&row["move"].as_u64().unwrap()));
        let found =
            scratch.rows(&format!("stonecount -q {input} --positions 30..50 --columns board,next_move --format jsonl"));
        let values = |row: &serde_json::Value| [row["board"].clone(), row["next_move"].clone()];
        assert!(found.iter().map(values).eq(in_range.map(values)), "{input}");
    }
}

#[test]
fn a_table_has_the_columns_that_were_named() {
    let scratch = Scratch::with("a", "(;SZ[3]DT[1846-09-11]BR[4 dan];B[ab];W[aa];B[ba])");
    let table = |flags: &str| scratch.ok(&format!("stonecount a {flags}"));
    assert_eq!(
        table("--positions 0..9 --columns move,to_move,next_move,black_captures,board"),
        "move,to_move,next_move,black_captures,board\n0,Black,A2,0,.........\n1,White,A3,0,...X.....\n\
         2,Black,B3,0,O..X.....\n3,White,,1,.X.X.....\n"
    );
    assert_eq!(table("--columns date,black_rank,size,moves"), "date,black_rank,size,moves\n1846-09-11,4d,3x3,3\n");
    assert_eq!(table("--columns next_move"), "next_move\n\"\"\n");
    assert_eq!(table("--columns case,black,white,leader,file,game,move"), table("--format csv"));
    assert_eq!(scratch.ok("stonecount info --games a --columns moves,lead"), "moves,lead\n3,2\n");
    for (flags, cause) in [
        ("--columns move,mvoe", "there is no column 'mvoe'"),
        ("--columns move,move", "named twice"),
        ("--columns move --format cases", "are for a table"),
        ("--positions 9..3", "rising range"),
    ] {
        scratch.says(&format!("stonecount a {flags}"), 2, &[cause]);
    }
}

#[test]
fn the_hash_is_that_of_the_position_under_any_symmetry() {
    let (scratch, _) = games(60, &[(3, 3), (2, 3), (3, 2), (19, 19)]);
    let (mut hashes, mut positions) = (HashMap::new(), HashMap::new());
    let rows = scratch.rows("stonecount -q a.games --positions all --columns hash,board,width --format jsonl");
    for row in &rows {
        let mut board: Vec<Vec<u8>> = row["board"]
            .as_str()
            .unwrap()
            .as_bytes()
            .chunks(row["width"].as_u64().unwrap() as usize)
            .map(Vec::from)
            .collect();
        let turned = (0..8).map(|step| {
            if step % 2 == 0 {
                board.reverse();
            } else {
                board = (0..board[0].len()).map(|column| board.iter().map(|row| row[column]).collect()).collect();
            }
            board.clone()
        });
        let (position, hash) = (turned.min().unwrap(), row["hash"].as_i64().unwrap());
        assert_eq!(*hashes.entry(position.clone()).or_insert(hash), hash);
        assert_eq!(*positions.entry(hash).or_insert(position.clone()), position);
    }
    assert!(hashes.len() < rows.len() - 500);
    let hashes_of = |input: &str| scratch.ok(&format!("stonecount -q {input} --positions all --columns hash"));
    scratch.ok("stonecount convert -q a.games --positions all -o a.stones");
    assert!(hashes_of("a.stones") == hashes_of("a.sgf"));
}

#[test]
fn the_hash_never_changes() {
    let scratch = Scratch::with("a", "(;)(;B[pd])(;W[pd])(;B[pd];W[dp];B[qq])(;SZ[9];B[ee])(;SZ[7:4];B[ab])");
    let hashes: [i64; _] = [
        4374965911782004496,
        -5175126290355996040,
        -7888980349484640394,
        8070418923601304445,
        7894026084496245440,
        5587970620449760359,
    ];
    assert!(
        scratch
            .rows("stonecount a --columns hash --format jsonl")
            .iter()
            .map(|row| row["hash"].as_i64())
            .eq(hashes.map(Some))
    );
}

#[test]
#[cfg(feature = "parquet")]
fn tables_of_boards_read_back_and_do_not_depend_on_threads() {
    let (scratch, _) = games(500, &[(9, 9), (19, 19), (7, 4)]);
    let read = |input: &str| {
        scratch.ok(&format!("stonecount -q {input} --positions all --columns board,width,to_move,komi | cksum"))
    };
    for format in ["parquet", "arrow", "csv", "jsonl"] {
        let write = format!("stonecount -q --positions all --columns {COLUMNS},komi,hash");
        scratch.ok(&format!(
            "{write} a.games -o t.{format} && {write} a.sgf --threads 1 --format {format} | cmp - t.{format}"
        ));
        assert_eq!(read(&format!("t.{format}")), read("a.games"), "{format}");
        // Such a table is data, which only another one replaces.
        scratch.says(&format!("stonecount a.games -q -o t.{format}"), 2, &["holds boards"]);
        scratch.ok(&format!("stonecount a.games -q --columns board -o t.{format}"));
    }
    scratch.ok("for run in 1 2; do stonecount -q a.games --positions 1 --columns black -o stones.csv; done");
}

#[test]
#[cfg(feature = "go")]
fn evaluate_takes_conditions_and_columns() {
    let scratch = Scratch::with("a", "(;SZ[9]KM[7]RE[W+R];B[ee];W[cc];B[gc])");
    let evaluate =
        |flags: &str| scratch.rows(&format!("stonecount go evaluate a --positions all --format jsonl {flags}"));
    let (all, chosen) =
        (evaluate(""), evaluate("--where move=2 --columns case,lead,next_move,winner,ownership,policy"));
    let [row] = &chosen[..] else { panic!("{chosen:?}") };
    assert_eq!([&row["case"], &row["lead"]], [&all[1]["case"], &all[1]["lead"]]);
    assert_eq!([&row["next_move"], &row["winner"]], ["G7", "White"]);
    let numbers = |name: &str| row[name].as_array().unwrap().iter().map(|it| it.as_f64().unwrap()).collect::<Vec<_>>();
    let (ownership, policy) = (numbers("ownership"), numbers("policy"));
    assert!(ownership.len() == 81 && ownership[40] > 0.0 && ownership[20] < ownership[60]);
    assert!(policy.len() == 82 && policy[40] == 0.0 && (policy.iter().sum::<f64>() - 1.0).abs() < 1e-3);
    let analysed = scratch.rows("stonecount go analyze a --positions all --where 'move>=2' --format jsonl");
    assert!(analysed.iter().map(|row| &row["case"]).eq(&[2, 3].map(serde_json::Value::from)));
}
