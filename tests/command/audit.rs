//! `info --games`, and choosing by its columns.

use serde_json::{Value, json};

use crate::Scratch;
use crate::support::Dump;

/// One column for some games.
fn column(games: &[&str], name: &str) -> Value {
    let table = Scratch::with("a.sgf", games.concat()).run("stonecount info --games a.sgf --format json").stdout;
    serde_json::from_str::<Vec<Value>>(&table).unwrap().iter().map(|row| row[name].clone()).collect()
}

#[test]
fn a_row_has_typed_values_and_nulls() {
    let known = "(;SZ[9:7]HA[2]AB[cc][ee]KM[375]RU[jp]EV[Cup]PB[Ann]PW[Bo]BR[3 dan]WR[9p, Meijin]DT[1996-5-6,7]RE[W+2.5];W[aa];B[])";
    let scratch = Scratch::with("a.sgf", format!("{known}(;DT[1850]RE[Void]BR[Meijin])"));
    let rows = scratch.json("stonecount info --games a.sgf --format json");
    let expected = json!({
        "file": "a.sgf", "game": 1, "width": 9, "height": 7, "moves": 2, "handicap": 2, "komi": 7.5, "rules": "Japanese",
        "event": "Cup", "black_player": "Ann", "white_player": "Bo", "black_rank": "3d", "white_rank": "9p",
        "date": "1996-05-06", "year": 1996, "winner": "White", "won_by": "points", "margin": 2.5, "problems": "",
        "duplicate_of": null,
    });
    assert_eq!(rows[0].to_string(), expected.to_string());
    let known: serde_json::Map<_, _> =
        rows[1].as_object().unwrap().clone().into_iter().filter(|(_, value)| !value.is_null()).collect();
    let expected = json!({"file": "a.sgf", "game": 2, "width": 19, "height": 19, "moves": 0, "handicap": 0, "year": 1850, "problems": ""});
    assert_eq!(Value::from(known), expected);
    assert_eq!(
        scratch.ok("stonecount a.sgf --meta | sed -n 2p | cut -d, -f10-"),
        "3 dan,\"9p, Meijin\",\"1996-5-6,7\",7.5,W+2.5\n"
    );
    assert_eq!(column(&["(;AB[aa][bb][cc];W[dd])", "(;AB[aa]AW[bb];W[dd])"], "handicap"), json!([3, 0]));
}

#[test]
fn problems_are_named() {
    let ko = "(;SZ[5]AB[ba][ab][bc]AW[ca][db][cc][bb];B[cb]";
    let cases = [
        ("(;B[aa];W[aa])", "occupied point"),
        (&format!("{ko};W[bb])"), "ko"),
        (&format!("{ko};W[ee];B[ae];W[bb])"), ""),
        // One stone takes one, and the reply takes more: a snapback, which is no ko.
        ("(;SZ[5]AB[ca][ab]AW[aa][bb][cb][da];B[ba];W[aa])", ""),
        ("(;AB[ba][ab];W[aa])", "suicide"),
        ("(;AB[ca][ab][bb]AW[ba];W[aa])", "suicide"),
        ("(;RU[NZ]AB[ca][ab][bb]AW[ba];W[aa])", ""),
        ("(;B[aa];W[bb];W[cc])", "two moves in a row"),
        ("(;HA[2];B[aa];B[bb];W[cc])", ""),
        ("(;HA[2];B[aa];B[bb];B[cc])", "two moves in a row"),
        ("(;KM[999]RU[house rules];B[aa];B[aa])", "two moves in a row, occupied point, unreadable komi, unknown rules"),
        ("(;SZ[5];B[zz])", "skipped"),
    ];
    assert_eq!(column(&cases.map(|(game, _)| game), "problems"), json!(cases.map(|(_, problems)| problems)));
}

#[test]
fn duplicates_are_found_under_every_symmetry() {
    let turned = |symmetry: u8| {
        let point = |column: u8, row: u8| {
            let [column, row] =
                [(column, 8, 1), (row, 6, 2)].map(|(at, last, bit)| if symmetry & bit == 0 { at } else { last - at });
            let letters = if symmetry & 4 == 0 { [column, row] } else { [row, column] };
            letters.map(|at| char::from(b'a' + at)).iter().collect::<String>()
        };
        let size = if symmetry & 4 == 0 { "9:7" } else { "7:9" };
        format!("(;SZ[{size}]PB[{symmetry}]AB[{}][{}];W[{}];B[])", point(0, 1), point(2, 2), point(3, 1))
    };
    let copies: Vec<String> = (0..8).map(turned).collect();
    let others = [
        "(;SZ[9:7]AB[cc][ab];W[db];B[])",
        "(;SZ[9]AB[cc][ab];W[db];B[])",
        "(;SZ[9:7]AB[cc][ab];W[db])",
        "(;AB[aa])",
        "(;AB[aa])",
    ];
    let games: Vec<&str> = ["(;B[zz])"].into_iter().chain(copies.iter().map(String::as_str)).chain(others).collect();
    assert_eq!(column(&games, "duplicate_of"), json!([null, null, 2, 2, 2, 2, 2, 2, 2, 2, null, null, null, null]));
}

const ARCHIVE: &str = "(;DT[1989-12-31]BR[9p]KM[5.5]RE[B+R]EV[Cup, final];B[aa];W[bb])\
    (;DT[1990-01-01]BR[5d]KM[6.5]RE[W+0.5]RU[TrompTaylor];B[ss];W[rr])\
    (;DT[2001]BR[4d]HA[2]AB[dd][pp];W[cc];W[ee])(;BR[1k])(;BR[1k])";

#[test]
fn games_are_chosen_by_their_columns() {
    let scratch = Scratch::with("a.sgf", ARCHIVE);
    let kept = |flags: &str| {
        let script =
            format!("stonecount convert a.sgf {flags} --to games | stonecount --format csv | tail -n +2 | cut -d, -f6");
        scratch.says(&script, 0, &["of 5 games"]).replace('\n', "")
    };
    let cases = [
        ("year>=1990,handicap=0,black_rank>=5d", "2"),
        ("black_rank>=5d", "12"),
        ("black_rank<1d", "45"),
        ("date<1990-01-01", "1"),
        ("komi!=5.5", "2"),
        ("komi=", "345"),
        ("winner=white,won_by=points,margin<1", "2"),
        ("rules=tromp-taylor", "2"),
        ("event=\"cup, final\"", "1"),
        ("problems=", "1245"),
        ("problems=two moves in a row", "3"),
        ("duplicate_of=1", "2"),
        ("moves>0,stones>2", "3"),
    ];
    for (conditions, games) in cases {
        assert_eq!(kept(&format!("--where '{conditions}'")), games, "{conditions}");
    }
    assert_eq!(kept("--unique"), "1345");
    assert_eq!(kept("--unique --where 'year>=1990'"), "23");
    assert_eq!(kept("--sample 3 --seed 4").len(), 3);
    for (conditions, expected) in [("black_rank>=strong", "a rank"), ("date>1990", "a day"), ("problems=kou", "one of")]
    {
        scratch.says(&format!("stonecount convert a.sgf --where '{conditions}' -o x.games"), 2, &[expected]);
    }
    let script = "stonecount convert a.sgf --positions all --where 'year>=1990,move>1' -o x.stones --index x.csv; cut -d, -f6,7 x.csv";
    assert_eq!(scratch.says(script, 0, &["kept 2 of 6 boards"]), "game,move\n2,2\n3,2\n");
}

#[test]
fn a_field_that_the_boards_lack_loses_nothing() {
    let scratch = Scratch::with("g.sgf", ARCHIVE);
    scratch.write("dump.txt", Dump::random(3, 9, 1).text());
    scratch.ok("stonecount convert g.sgf --positions all -o a.stones --index a.csv; cksum a.* > sums");
    for condition in ["move>=1", "game=1", "year>1900"] {
        for (files, cause) in [
            ("a.stones -o a.stones", "overwrite an input"),
            ("a.stones -o new.stones", "from no game"),
            ("a.stones g.sgf -o a.stones", "overwrite an input"),
        ] {
            scratch.says(&format!("stonecount convert {files} --where '{condition}'"), 2, &["a.stones", cause]);
        }
        scratch.says(
            &format!("stonecount convert g.sgf dump.txt -o b.stones --where '{condition}'"),
            0,
            &["warning: dump.txt"],
        );
    }
    scratch.says("stonecount convert a.stones g.sgf -o a.stones --index a.csv", 2, &["a.csv", "would be lost"]);
    scratch.ok("cksum a.* | cmp - sums && ! test -e new.stones");
    scratch.ok("tar cf a.tar g.sgf dump.txt");
    scratch.says("stonecount convert a.tar/g.sgf --to games -o a.tar", 2, &["would overwrite an input"]);
}
