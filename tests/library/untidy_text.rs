//! Dumps as people save them give the counts of the clean dump.

use stonecount::{Counter, Input};

use crate::assert_counts;
use crate::support::{Dump, text_of};

fn each_line(dump: &Dump, change: impl Fn(usize, &str) -> String) -> String {
    dump.lines().iter().zip(1..).map(|(line, number)| change(number, line)).collect()
}

fn cells_apart(dump: &Dump, gap: &str, quote: &str) -> String {
    let spread = |row: &str| row.chars().map(|cell| format!("{quote}{cell}{quote}")).collect::<Vec<_>>().join(gap);
    each_line(dump, |number, line| if number == 1 { format!("{quote}{line}{quote}\n") } else { spread(line) + "\n" })
}

fn forms(dump: &Dump) -> Vec<(&'static str, Vec<u8>)> {
    let (text, side) = (dump.text(), dump.0[0].len());
    let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    let texts = [
        ("clean", text.clone()),
        ("crlf", text.replace('\n', "\r\n")),
        ("cr", text.replace('\n', "\r")),
        ("mixed line ends", each_line(dump, |n, line| line.to_owned() + ["\n", "\r\n", "\r"][n * n % 7 % 3])),
        ("bom", format!("\u{feff}{text}")),
        ("trailing blanks", each_line(dump, |n, line| format!("{line}{}\n", " \t\u{a0}".repeat(n % 3)))),
        ("leading blanks", each_line(dump, |_, line| format!("  {line}\n"))),
        (
            "blank between boards",
            each_line(dump, |n, line| format!("{line}\n{}", "\n".repeat(usize::from(n % side == 1)))),
        ),
        ("blank lines anywhere", each_line(dump, |n, line| format!("{}{line}\n", " \n".repeat(n % 11 / 9)))),
        ("no final newline", text.trim_end().into()),
        ("ctrl-z", format!("{text}\x1a")),
        ("ctrl-z on the last row", format!("{}\x1a", text.trim_end())),
        ("spaces", cells_apart(dump, " ", "")),
        ("tabs", cells_apart(dump, "\t", "")),
        ("commas", cells_apart(dump, ", ", "")),
        ("commas and no final newline", cells_apart(dump, ",", "").trim_end().into()),
        (
            "cat -n over tabs",
            cells_apart(dump, "\t", "")
                .lines()
                .zip(1..)
                .flat_map(|(line, n)| [format!("{n:6}\t{line}"), "\n".into()])
                .collect(),
        ),
        ("quoted fields", cells_apart(dump, ";", "\"")),
        ("spreadsheet", cells_apart(dump, ",", "").replacen('\n', ",,,,\n,,,,\n", 1)),
        ("line numbers", each_line(dump, |n, line| format!("{n}. {line}\n"))),
        ("numbered blank lines", each_line(dump, |n, line| format!("{}. {line}\n{}.\n", 2 * n - 1, 2 * n))),
        ("cat -n", each_line(dump, |n, line| format!("{:6}\t{line}\n{:6}\t\n", 2 * n - 1, 2 * n))),
        ("grep -n", each_line(dump, |n, line| if n == 1 { format!("{line}\n") } else { format!("{n}:{line}\n") })),
        ("title", format!("Games of 2010\n=============\n# round 1\n2010-01-01\n\n{text}")),
        ("title of hashes", format!("######## Go ########\n{text}")),
        ("no header", dump.rows()),
        ("title and no header", format!("Final positions\n{}", dump.rows())),
    ];
    let mut forms: Vec<_> = texts.into_iter().map(|(name, text)| (name, text.into_bytes())).collect();
    forms.push(("utf-16le", utf16(&format!("\u{feff}{text}").replace('\n', "\r\n"), u16::to_le_bytes)));
    forms.push(("utf-16be", utf16(&format!("\u{feff}{text}"), u16::to_be_bytes)));
    forms
}

#[test]
fn each_form_gives_the_clean_counts() {
    for (boards, side) in [(1, 19), (220, 19), (10, 5), (30, 25), (101, 9)] {
        let dump = Dump::random(boards, side, 7);
        for (name, bytes) in forms(&dump) {
            assert_counts(bytes, &dump.counts(), &format!("{name}, {boards} of {side}"));
        }
    }
}

#[test]
fn dumps_of_any_form_and_size_may_be_joined() {
    let (first, second) = (Dump::random(3, 19, 8), Dump::random(11, 9, 9));
    let expected = [first.counts(), second.counts()].concat();
    for (name, bytes) in forms(&first).into_iter().filter(|(name, _)| !name.starts_with("utf-16")) {
        for next in [second.text(), format!("\u{feff}{}", second.text()), format!("\nMore games\n{}", second.text())] {
            assert_counts(
                [&bytes[..], next.as_bytes()].concat(),
                &expected,
                &format!("{name}, then {:?}", &next[..12]),
            );
        }
    }
    assert_counts(format!("0\n{}0\n0\n{}", first.text(), second.text()), &expected, "empty dumps");
}

#[test]
fn a_count_of_ones_and_zeros_is_a_header() {
    let dump = Dump::random(10_000, 6, 10);
    assert_counts(dump.text().repeat(2), &dump.counts().repeat(2), "10000 over rows of 6");
}

#[test]
fn a_first_row_of_stones_is_a_row() {
    for row in ["10000", "00000", "1111111111111111111", "1000000000000000000"] {
        let mut dump = Dump::random(2, row.len(), 11);
        dump.0[0][0] = row.into();
        dump.0[1] = vec![row.into(); row.len()];
        assert_counts(dump.rows(), &dump.counts(), row);
        assert_counts(dump.text().repeat(2), &dump.counts().repeat(2), row);
    }
}

#[test]
fn a_count_of_zero_needs_no_boards() {
    assert_counts("0\n", &[], "0");
    assert_counts("0", &[], "0 without a newline");
}

#[test]
fn one_odd_board_changes_nothing() {
    let dump = Dump::random(900, 19, 12);
    let mut lines = dump.lines();
    lines[19 * 400 + 3] += &" ".repeat(20);
    assert_counts(text_of(&lines), &dump.counts(), "a shift of one row's length");
}

#[test]
fn a_forced_size_is_enforced() {
    let text = Dump::random(2, 9, 13).text();
    assert_eq!(Counter::new().size(9).counts([Input::bytes(text.as_bytes())]).unwrap().len(), 2);
    let error = Counter::new().size(19).counts([Input::bytes(text.as_bytes())]).unwrap_err();
    assert!(error.to_string().contains(":2:10: board 1: found a short row of 9 cells, expected 19"), "{error}");
}

#[test]
fn utf_16_without_a_mark_is_refused_with_its_cause() {
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = Dump::random(2, 9, 1).text().encode_utf16().flat_map(order).collect();
        assert!(stonecount::count_slice(&bytes).unwrap_err().to_string().contains("UTF-16 needs a byte order mark"));
    }
}
