//! Dumps in other symbols than the judge's, and with one board a line.

use stonecount::{Counter, Input, Symbols};

use crate::support::{Dump, npy, text_of};
use crate::{assert_boards, assert_counts, assert_fault, read, read_with};

const JUDGES: [&str; 3] = ["1", "0", "#"];
const CROSSES: [&str; 3] = ["X", "O", "."];
const SIGNS: [&str; 3] = ["1", "-1", "0"];

fn given(symbols: [&str; 3]) -> Counter {
    Counter::new().symbols(symbols.join(",").parse().unwrap())
}

/// The dump as rows and as one board a line, each in several ways.
fn forms(dump: &Dump, symbols: [&str; 3], gap: &str) -> Vec<String> {
    let (boards, header) = (dump.spelt(symbols, gap), format!("{}\n", dump.0.len()));
    let rows = text_of(&boards.concat());
    let numbered = rows.lines().zip(2..).map(|(row, number)| format!("{number}. {row}")).collect::<Vec<_>>();
    let mut forms = vec![
        format!("{header}{rows}"),
        format!("My positions\n\n{}", rows.trim_end()),
        boards.iter().map(|board| text_of(board)).collect::<Vec<_>>().join("\n").replace('\n', "\r\n"),
        format!("1. {header}{}", text_of(&numbered)),
    ];
    if dump.0[0].len() > 5 {
        let flat = text_of(&dump.flat(symbols, gap));
        forms.extend([format!("{header}{flat}").replace('\n', "\r\n"), flat]);
    }
    forms
}

#[test]
fn usual_symbols_are_found_from_the_content() {
    let sets = [JUDGES, CROSSES, ["x", "o", "-"], ["B", "W", "+"], ["b", "w", "."], SIGNS, ["1.0", "-1.0", "0.0"]];
    for (boards, side) in [(1, 19), (120, 19), (12, 5), (40, 9), (3, 25)] {
        let dump = Dump::random(boards, side, 1);
        for (symbols, gap) in sets.into_iter().flat_map(|set| ["", " ", ",", "\t", "; "].map(|gap| (set, gap))) {
            for (index, text) in
                forms(&dump, symbols, gap).iter().enumerate().filter(|_| symbols[1].len() == 1 || !gap.is_empty())
            {
                assert_boards(
                    &Counter::new(),
                    text,
                    &dump,
                    &format!("{boards} of {side}, {symbols:?}, {gap:?}, form {index}"),
                );
            }
        }
    }
}

#[test]
fn given_symbols_may_be_any() {
    let dump = Dump::random(60, 13, 2);
    let characters = [["1", "2", "0"], ["0", "1", "2"], ["1", "2", "."], ["@", "0", "_"], ["●", "○", "·"]];
    let words = [["-1", "1", "0"], ["0", "1", "-1"], ["black", "white", "none"], ["10", "1", "0"]];
    let cases = characters.into_iter().flat_map(|set| [(set, ""), (set, " ")]).chain(words.map(|set| (set, ",")));
    for (symbols, gap) in cases {
        for (index, text) in forms(&dump, symbols, gap).iter().enumerate() {
            assert_boards(&given(symbols), text, &dump, &format!("{symbols:?}, {gap:?}, form {index}"));
        }
    }
    for bad in ["1,2", "1,2,0,3", "1,1,0", "1,01,0", "X,O, ", "X,O,;", "a b,c,d"] {
        assert!(bad.parse::<Symbols>().is_err(), "{bad}");
    }
}

#[test]
fn star_points_are_empty() {
    let dump = Dump::random(200, 19, 3);
    for (star, gap) in [("+", ""), ("+", " "), ("+", ","), (",", ""), (",", " ")] {
        let mut boards = dump.spelt(CROSSES, gap);
        for (board, row, column) in (0..200).flat_map(|board| [(board, 3, 3), (board, 9, 9), (board, 15, 3)]) {
            let (row, at) = (&mut boards[board][row], column * (1 + gap.len()));
            if &row[at..=at] == "." {
                row.replace_range(at..=at, star);
            }
        }
        assert_boards(&Counter::new(), &text_of(&boards.concat()), &dump, star);
        assert_boards(
            &Counter::new(),
            &text_of(&boards.iter().map(|rows| rows.join(gap)).collect::<Vec<_>>()),
            &dump,
            star,
        );
    }
}

#[test]
fn a_line_that_could_be_a_row_is_one_unless_the_size_says_otherwise() {
    let dump = Dump::random(50, 5, 4);
    let text = text_of(&dump.flat(CROSSES, ""));
    assert_eq!(read(&text).0.len(), 2);
    assert_boards(&Counter::new().size(5), &text, &dump, "5x5");
}

#[test]
fn the_names_of_columns_are_no_board() {
    let dump = Dump::random(4, 9, 5);
    for name in [
        |at: usize| at.to_string(),
        |at: usize| format!("p{at}"),
        |at: usize| char::from(b'a' + at as u8 % 9).to_string(),
    ] {
        let header = (0..81).map(name).collect::<Vec<_>>().join(",");
        assert_counts(format!("{header}\n{}", text_of(&dump.flat(SIGNS, ","))), &dump.counts(), &header);
    }
}

#[test]
fn ruled_lines_and_empty_rows_of_a_spreadsheet_are_no_boards() {
    let dump = Dump::random(1, 9, 10);
    for symbols in [SIGNS, CROSSES] {
        let rows = text_of(&dump.spelt(symbols, ",").concat());
        assert_counts(format!("Results\n-------\n{rows}{}", ",,,,,,,,\n".repeat(20)), &dump.counts(), symbols[0]);
    }
}

#[test]
fn numbers_are_never_guessed() {
    let mut dump = Dump::random(300, 19, 6);
    dump.0[0] = vec!["#".repeat(19); 19];
    for gap in ["", " ", ","] {
        assert_fault(text_of(&dump.spelt(["1", "2", "0"], gap).concat()), 0, &["dump:20:", "not guessed", "symbols"]);
        assert_fault(text_of(&dump.flat(["1", "2", "0"], gap)), 0, &["dump:2:", "not guessed", "symbols"]);
    }
    // Until the first white stone, this is judge text without empty points.
    dump.0[..200].iter_mut().flatten().for_each(|row| *row = row.replace('0', "#"));
    let late = text_of(&dump.spelt(SIGNS, " ").concat());
    assert_fault(&late, 200, &["dump:3801:", "board 201", "symbols", "1,-1,0"]);
    assert_boards(&given(SIGNS), &late, &dump, "given");
    assert_fault(text_of(&dump.spelt(["*", "%", "_"], "").concat()), 0, &["dump:1:1:", "symbols"]);
}

#[test]
fn damage_is_found_where_it_is() {
    let dump = Dump::random(400, 19, 7);
    for (symbols, gap, wrong) in
        [(CROSSES, "", "B"), (CROSSES, " ", "1"), (SIGNS, " ", "2"), (SIGNS, ",", "-"), (JUDGES, "", "X")]
    {
        for (mut lines, line) in [(dump.spelt(symbols, gap).concat(), 19 * 333 + 4), (dump.flat(symbols, gap), 333)] {
            let at = lines[line].match_indices(symbols[2]).nth(2).unwrap().0;
            lines[line].replace_range(at..=at, wrong);
            let place = format!("dump:{}:{}: board 334: found '{wrong}'", line + 1, at + 1);
            assert_fault(text_of(&lines), 333, &[&place]);
            let scan = Counter::new().scan([Input::reader(std::io::Cursor::new(text_of(&lines)))]);
            assert_eq!(scan.on_error(stonecount::OnError::KeepGoing).summary().unwrap().totals().boards, 399);
        }
    }
    assert_fault(format!("not known,{}", &text_of(&dump.flat(JUDGES, ","))[2..]), 0, &["dump:1:1: board 1:"]);
    let rows = dump.spelt(SIGNS, " ").concat();
    assert_fault(format!("399\n{}", text_of(&rows)), 399, &["dump:7583:1:", "says 399 boards"]);
    assert_fault(text_of(&rows[1..]), 399, &["cut off", "18 rows"]);
}

#[test]
fn no_change_of_a_byte_into_a_foreign_one_passes_with_other_counts() {
    let dump = Dump::random(3, 6, 8);
    for (symbols, gap) in [(CROSSES, ""), (CROSSES, " "), (SIGNS, " "), (["1.0", "-1.0", "0.0"], ",")] {
        for lines in [dump.spelt(symbols, gap).concat(), dump.flat(symbols, gap)] {
            let text = text_of(&lines).into_bytes();
            for (at, byte) in (0..text.len()).flat_map(|at| b"7z:\n".map(|byte| (at, byte))) {
                let changed = [&text[..at], &[byte], &text[at + 1..]].concat();
                // A line end in place of a minus sign at the start of a line leaves another sound dump.
                let is_sound = byte == b'\n' && text[at] == b'-';
                let passed =
                    stonecount::count_slice(&changed).ok().filter(|counts| *counts != dump.counts() && !is_sound);
                assert_eq!(passed, None, "{}", changed.escape_ascii());
            }
        }
    }
}

#[test]
fn arrays_take_given_values() {
    let dump = Dump::random(70, 9, 9);
    let values: Vec<i16> = dump.values().iter().map(|&value| [2, 0, 1][(value + 1) as usize]).collect();
    for (descr, shape) in
        ["|u1", "|i1", ">i4", "<u8", "<f4"].into_iter().flat_map(|it| [(it, &[70, 9, 9][..]), (it, &[70, 81])])
    {
        let array = npy(descr, false, shape, &values);
        assert_eq!(read_with(&given(["1", "2", "0"]), &array).0, dump.counts(), "{descr}");
        assert!(read(&array).1.unwrap().to_string().contains("symbols"), "{descr}");
    }
    let error = read_with(&given(SIGNS), &npy("|u1", false, &[70, 9, 9], &values)).1.unwrap();
    assert!(error.to_string().contains("cannot hold"), "{error}");
}
