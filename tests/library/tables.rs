//! Boards in CSV, TSV and JSON lines. The Python tests have Parquet and Arrow, as other programs write them.

use stonecount::{Cell, Column, Counter, Counts, Field, Input, OnError};

use crate::support::{Dump, text_of};
use crate::{assert_boards, assert_counts, assert_fault};

fn table(header: &str, values: &[String], row: impl Fn(usize, &str) -> String) -> String {
    header.to_owned() + &text_of(&values.iter().enumerate().map(|(id, value)| row(id, value)).collect::<Vec<_>>())
}

#[test]
fn each_kind_of_value_is_read_from_each_kind_of_table() {
    for (boards, side) in [(1, 19), (900, 19), (20, 5)] {
        let dump = Dump::random(boards, side, 1);
        let signs = ["1", "-1", "0"];
        let lists: Vec<_> = dump.flat(signs, ", ").iter().map(|cells| format!("[{cells}]")).collect();
        let nested: Vec<_> = dump.spelt(signs, ",").iter().map(|rows| format!("[[{}]]", rows.join("],["))).collect();
        let lines = [
            dump.flat(["X", "O", "."], ""),
            dump.flat(["1", "0", "#"], ""),
            dump.flat(["b", "w", "-"], " "),
            dump.flat(signs, " "),
        ];
        for values in lines.iter().chain([&lists, &nested]) {
            let tables = [
                table("id,board,note\n", values, |id, value| format!("{id},\"{value}\",\"a, \"\"b\"\"\"")),
                table("\u{feff}Export\r\n\r\nBoard\tid\r\n", values, |id, value| format!("{value}\t{id}\r")),
                table("board\n", values, |_, value| format!("\"{value}\"")),
                table("", values, |id, value| format!(r#"{{"id": {id}, "board": "{value}", "komi": null}}"#)),
            ];
            tables.iter().for_each(|text| assert_boards(&Counter::new(), text, &dump, &text[..40]));
        }
        let text = table("", &nested, |_, value| format!(r#"{{"board": 3, "position": {value}}}"#));
        assert_boards(&Counter::new().column("position"), &text, &dump, "another column");
    }
}

#[test]
fn a_title_of_a_dump_is_no_header() {
    let dump = Dump::random(3, 19, 2);
    for text in [format!("board\n{}", dump.rows()), format!("Game, board\n{}", dump.text())] {
        assert_counts(text, &dump.counts(), "a title");
    }
}

#[test]
fn the_size_the_side_to_move_and_the_komi_are_used() {
    let text = "board,width,height,to_move,komi\nXO.X..,3,2,white,7.5\nXO.X..,2.0,,B,\n.........,3,3,,-1\n";
    let (scan, mut rows) = (Counter::new().scan([Input::bytes(text.as_bytes())]), Vec::new());
    let visit = |cells: &[Cell]| {
        rows.push(format!("{cells:?}"));
        Ok(())
    };
    scan.rows(&[Column::ToMove, Column::Meta(Field::Komi)], visit).unwrap();
    let expected = [[Cell::from("White"), 7.5.into()], ["Black".into(), Cell::Null], [Cell::Null, (-1.0).into()]];
    assert_eq!(rows, expected.map(|cells| format!("{cells:?}")));
    assert_eq!([1, 2].map(|case| scan.board(case).unwrap().0.size().to_string()), ["3x2", "2x3"]);
    assert_counts("board,width\nXO.X..,3\n", &[Counts { black: 2, white: 1 }], "a width alone");
    assert_fault("board,width,height\nXO.X..,3,3\n", 0, &["dump:2:1:", "6 cells, expected a board of 3x3"]);
    assert_fault("board,width\nXO.X..,0\n", 0, &["'0' under width"]);
}

#[test]
fn a_bad_row_is_found_and_costs_one_case() {
    let values = Dump::random(1000, 19, 3).flat(["X", "O", "."], "");
    let csv = |row: &str| {
        table("id,board\n", &values, |id, value| if id == 800 { row.into() } else { format!("{id},{value}") })
    };
    let json = |row: &str| {
        table("", &values, |id, value| if id == 800 { row.into() } else { format!(r#"{{"board":"{value}"}}"#) })
    };
    let wrong = format!("XO.?{}", &values[0][4..]);
    let cases = [
        (csv(&format!("800,{wrong}")), "dump:802:8: board 801: found '?'"),
        (csv(&format!("800,{}", &values[0][1..])), "360 cells"),
        (csv("800,"), "0 cells"),
        (csv(&values[0]), "1 field, expected 2"),
        (csv(&format!("8,00,{}", values[0])), "3 fields"),
        (json(&format!(r#"{{"board":"{wrong}"}}"#)), "dump:801:14: board 801: found '?'"),
        (json(r#"{"board":"XO"#), "no JSON object"),
        (json(r#"{"id":1}"#), "nothing under board"),
        (json(r#"{"board":[1,0,2]}"#), "2 as cell 3"),
        (json(r#"{"board":[1,null]}"#), "'null'"),
        (json(r#"{"board":[[1,0],[1]]}"#), "in row 2"),
    ];
    for (text, cause) in cases {
        assert_fault(&text, 800, &["board 801", cause]);
        let scan = Counter::new().scan([Input::bytes(text.as_bytes())]).on_error(OnError::KeepGoing);
        assert_eq!(scan.summary().unwrap().totals().boards, 999);
    }
}
