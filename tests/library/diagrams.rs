//! Diagrams with coordinates, and those of Sensei's Library.

use stonecount::{Counter, Counts, Input, OnError};

use crate::support::Dump;
use crate::{assert_boards, assert_counts, assert_fault};

/// As GNU Go answers `showboard`.
fn showboard(rows: &[String]) -> String {
    let letters = format!("   {}\n", &"A B C D E F G H J K L M N O P Q R S T"[..2 * rows.len() - 1]);
    let line = |(row, number): (&String, usize)| {
        let note = ["", "     BLACK (X) has captured 0 stones", "     WHITE (O) has captured 12 stones"];
        format!("{number:2} {row} {number}{}\n", note.get(number).unwrap_or(&""))
    };
    format!("= \n{letters}{}{letters}\n", rows.iter().zip((1..=rows.len()).rev()).map(line).collect::<String>())
}

fn senseis(rows: &[String]) -> String {
    let edge = format!("$$ +{}+\n", "-".repeat(rows[0].len() + 2));
    format!(
        "$$B A position\n{edge}{}{edge}\nSome words.\n",
        rows.iter().map(|row| format!("$$ | {row} |\n")).collect::<String>()
    )
}

fn drawn(dump: &Dump, draw: fn(&[String]) -> String) -> Vec<String> {
    dump.spelt(["X", "O", "."], " ").iter().map(|rows| draw(rows)).collect()
}

#[test]
fn both_kinds_give_their_boards() {
    for (side, draw) in [5, 9, 19].into_iter().flat_map(|side| [showboard, senseis].map(|draw| (side, draw))) {
        let dump = Dump::random(30, side, 1);
        let text = drawn(&dump, draw).concat();
        for text in [text.replace('\n', "\r\n"), text.replace('\n', "\n\n"), text.replace('\n', "\r"), text] {
            assert_boards(&Counter::new(), &text, &dump, &text[..200]);
        }
    }
}

#[test]
fn the_last_move_may_be_marked() {
    let text = "    A B C D E   Last move: White A5\n  5(O). . . . 5\n  4 . X1. . . 4\n  3 . . + .(X)3\n  2 . . . . O2\n  1 . . . . . 1";
    assert_counts(text, &[Counts { black: 2, white: 2 }], "marks");
}

#[test]
fn numbers_and_marks_are_stones_and_other_letters_are_not() {
    let rows = ["X B # Y Z", "O W @ . ,", "1 2 3 . .", "a x o C S", "Q 0 . T M"].map(String::from);
    let text = senseis(&rows);
    let expected = [Counts { black: 7, white: 6 }, Counts { black: 7, white: 6 }];
    assert_counts(text.clone() + &text.replace(' ', ""), &expected, "Black first");
    let rows = ["1 2 3 4 5", ". . . . .", ". . 11 . .", ". . . . .", ". . . . ."].map(String::from);
    let text = senseis(&rows).replace("$$B", "$$Wc") + &senseis(&rows).replace("$$B A position\n", "");
    assert_counts(text, &[Counts { black: 2, white: 4 }, Counts { black: 4, white: 2 }], "White first, then untitled");
}

#[test]
fn a_part_of_a_board_is_refused() {
    let corner = "$$ A corner\n$$ -------\n$$ | . . . .\n$$ | . X O .\n$$ | . . . .\n";
    assert_fault(corner, 0, &["dump:3:", "only whole boards"]);
    assert_fault("$$ The middle\n$$ . . .\n$$ . X .\n$$ . . .\n", 0, &["dump:2:", "only whole boards"]);
}

#[test]
fn damage_is_found_and_costs_one_case() {
    let dump = Dump::random(3, 9, 2);
    for draw in [showboard, senseis] {
        let boards = drawn(&dump, draw);
        let lines: Vec<_> = boards[1].lines().collect();
        let first_line = boards[0].lines().count() + 1;
        let with = |changed: &[&str]| format!("{}{}\n{}", boards[0], changed.join("\n"), boards[2]);
        let passes_over = |text: &str| {
            let scan = Counter::new().scan([Input::bytes(text.as_bytes())]).on_error(OnError::KeepGoing);
            let mut cases = Vec::new();
            scan.boards(|case, _| {
                cases.push(case.number());
                std::ops::ControlFlow::Continue(())
            })
            .unwrap();
            assert_eq!(cases, [1, 3], "{text}");
        };
        for row in 2..11 {
            let at = lines[row].find(['X', 'O', '.']).unwrap();
            let wrong = [&lines[row][..at], "?", &lines[row][at + 1..]].concat();
            let short = [&lines[row][..at], &lines[row][at + 2..]].concat();
            let [wrong, short] =
                [&wrong, &short].map(|line| with(&[&lines[..row], &[&**line], &lines[row + 1..]].concat()));
            assert_fault(&wrong, 1, &[&format!("dump:{}:{}: board 2: found '?'", first_line + row, at + 1)]);
            let lost = with(&[&lines[..row], &lines[row + 1..]].concat());
            for text in [wrong, short, lost] {
                assert_fault(&text, 1, &["board 2"]);
                passes_over(&text);
            }
            assert_fault(format!("{}{}", boards[0], lines[..row].join("\n")), 1, &["board 2", "the end of the file"]);
        }
    }
}
