//! `--where`.

use serde_json::Value;

use crate::Scratch;
use crate::random_games::games;

#[test]
fn conditions_keep_the_boards_that_meet_them_with_their_cases() {
    let (scratch, rows) = games(80, &[(5, 5), (9, 9)]);
    fn number(row: &Value, name: &str) -> f64 {
        row[name].as_f64().unwrap_or(f64::NAN)
    }
    fn plays(row: &Value, name: &str) -> bool {
        row["black_player"] == name || row["white_player"] == name
    }
    type Meets = fn(&Value) -> bool;
    let conditions: [(&str, Meets); 12] = [
        ("black_player='Cho Chikun'", |row| row["black_player"] == "Cho Chikun"),
        ("black_player=Cho Chikun and year>1990", |row| {
            row["black_player"] == "Cho Chikun" && number(row, "year") > 1990.0
        }),
        ("player=O'Brien", |row| plays(row, "O'Brien")),
        ("player!=\"lee (9p)\"", |row| !plays(row, "Lee (9p)")),
        ("player = 'Black and White'", |row| plays(row, "Black and White")),
        ("player~chik", |row| plays(row, "Cho Chikun")),
        ("year=1989 or winner=White and move<9", |row| {
            row["year"] == 1989 || row["winner"] == "White" && number(row, "move") < 9.0
        }),
        ("(year=1989 OR winner=White) AND move<9", |row| {
            (row["year"] == 1989 || row["winner"] == "White") && number(row, "move") < 9.0
        }),
        ("year=1989 or winner=White, move<9", |row| {
            (row["year"] == 1989 || row["winner"] == "White") && number(row, "move") < 9.0
        }),
        ("year= or lead>3", |row| row["year"].is_null() || number(row, "lead") > 3.0),
        ("year!=1990,game>40", |row| row["year"] != 1990 && !row["year"].is_null() && number(row, "game") > 40.0),
        ("next_move=c3 or next_move=,to_move=Black", |row| {
            (row["next_move"] == "C3" || row["next_move"].is_null()) && row["to_move"] == "Black"
        }),
    ];
    for (text, meets) in conditions {
        let expected: String = rows.iter().filter(|row| meets(row)).map(|row| format!("{}\n", row["case"])).collect();
        assert!((20..rows.len() - 20).contains(&expected.lines().count()), "{text}");
        scratch.write("conditions", text);
        for input in ["a.sgf", "a.games"] {
            let found = scratch
                .ok(&format!("stonecount -q {input} --positions all --where \"$(cat conditions)\" --columns case"));
            assert!(found == format!("case\n{expected}"), "{text} in {input}");
        }
    }
}

#[test]
fn every_job_takes_conditions() {
    let scratch = Scratch::with("a", "(;DT[1980];B[aa])(;DT[2000];W[aa])(;DT[2000];W[aa])");
    let run = |job: &str| scratch.ok(&format!("stonecount {job} a --where 'year>1990'"));
    assert_eq!(run("count"), "Case #2:\nWhite\nCase #3:\nWhite\n");
    assert_eq!(run("info --games --columns game,duplicate_of"), "game,duplicate_of\n2,\n3,2\n");
    assert_eq!(run("count --columns game,duplicate_of"), "game,duplicate_of\n2,\n3,2\n");
    assert!(run("count --summary --format csv").ends_with("\n2,0,2,0,0,2\n"));
    scratch.says("stonecount gen 3 | stonecount --where 'year>1990'", 2, &["from no game"]);
}

#[test]
fn text_that_does_not_parse_is_refused_with_its_position() {
    let (scratch, deep) = (Scratch::with("a", "(;B[aa])"), "(".repeat(5000));
    for (text, position, expected) in [
        ("year>1990 and", 14, "a field"),
        ("(year>1990", 11, "`)`"),
        ("year>1990)", 10, "the end"),
        ("event=\"Meijin", 14, "the closing quote"),
        ("event=Meijin (final)", 14, "quotes"),
        ("event=名人 and yaer>1", 14, "one of the fields"),
        ("year>199O", 6, "a number"),
        ("event=Meijin year>1990", 7, "between two conditions"),
        ("winner=Blue", 8, "one of Black"),
        ("lead 5", 6, "one of ="),
        (&deep, 34, "at most 32 deep"),
    ] {
        scratch.says(&format!("stonecount a --where '{text}'"), 2, &[&format!("at character {position} "), expected]);
    }
}
