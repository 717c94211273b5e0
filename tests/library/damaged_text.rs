//! Damage is reported where it is, and leniency hides none.

use stonecount::{Counter, Input, Kernel};

use crate::support::{Dump, text_of};
use crate::{assert_fault, outcome};

fn changed(dump: &Dump, change: impl FnOnce(&mut Vec<String>)) -> String {
    let mut lines = dump.lines();
    change(&mut lines);
    text_of(&lines)
}

#[test]
fn a_wrong_byte_at_each_position_is_found_by_each_kernel() {
    let dump = Dump::random(8, 19, 1);
    for kernel in Kernel::available() {
        for (board, wrong) in [(0, b'x'), (0, b'2'), (5, b'x'), (5, b'2'), (5, b'.'), (5, 0), (5, 0xB1), (7, b'"')] {
            for at in 0..380 {
                let mut bytes = dump.text().into_bytes();
                bytes[2 + 380 * board + at] = wrong;
                let (counts, error) = outcome(&Counter::new().kernel(kernel), Input::bytes(&bytes));
                let error = error.unwrap();
                let expected = [2 + 19 * board + at / 20, 1 + at % 20, board + 1].map(|number| Some(number as u64));
                assert_eq!([error.line(), error.column(), error.board()], expected, "{kernel}: {error}");
                assert_eq!(counts, dump.counts()[..board]);
            }
        }
    }
}

#[test]
fn no_change_of_one_byte_passes_with_other_counts() {
    for (side, header) in [(5, true), (5, false), (9, true), (9, false)] {
        let mut dump = Dump::random(3, side, 2);
        dump.0[0][0] = "101010101"[..side].into();
        dump.0[2][0] = "000000000"[..side].into();
        let text = if header { dump.text() } else { dump.rows() }.into_bytes();
        let passes = |bytes: &[u8]| stonecount::count_slice(bytes).ok().filter(|counts| *counts != dump.counts());
        for at in 0..text.len() {
            let (before, after) = text.split_at(at);
            assert_eq!(passes(&[before, &after[1..]].concat()), None, "byte {at} lost");
            for byte in *b" \t\n\r,.:2x\"\x1a" {
                assert_eq!(passes(&[before, &[byte], &after[1..]].concat()), None, "{byte} over byte {at}");
                assert_eq!(passes(&[before, &[byte], after].concat()), None, "{byte} before byte {at}");
            }
            // Only a cut between boards, with no header to show it, leaves a dump.
            let whole = !header && [0, side * (side + 1) - 1].contains(&(at % (side * (side + 1))));
            assert!(whole || passes(before).is_none(), "cut at {at}");
        }
    }
}

#[test]
fn short_and_long_rows() {
    let dump = Dump::random(300, 19, 3);
    assert_fault(
        changed(&dump, |lines| _ = lines[4000].pop()),
        210,
        &["dump:4001:19: board 211:", "short row of 18", "expected 19"],
    );
    assert_fault(changed(&dump, |lines| lines[4000].push('1')), 210, &["dump:4001:20: board 211:", "long row of 20"]);
    // The first row does not get to set the size alone.
    assert_fault(changed(&dump, |lines| _ = lines[1].pop()), 0, &["dump:2:19: board 1:", "short row"]);
    assert_fault(changed(&dump, |lines| lines[5700].push('1')), 299, &["dump:5701:20:", "long row"]);
    assert_fault(changed(&dump, |lines| lines[5700].push('0')) + &dump.text(), 299, &["dump:5701:20:", "long row"]);
    assert_fault("1\n#,#,,#,#,#\n#,#,#,#,#\n#,#,#,#,#\n", 0, &["dump:2:5:", "found ','"]);
    assert_fault("1\n####\n####\n####\n####\n", 0, &["dump:2:1:", "4 cells", "5 to 25"]);
}

#[test]
fn the_first_of_several_faults_is_reported() {
    let dump = Dump::random(2000, 19, 4);
    let text =
        changed(&dump, |lines| (9001..38_000).step_by(1500).for_each(|line| lines[line].replace_range(4..5, "é")));
    assert_fault(text, 473, &["dump:9002:5: board 474: found 'é' (U+00E9), expected '#', '0' or '1'"]);
}

#[test]
fn a_header_that_disagrees() {
    let dump = Dump::random(300, 19, 5);
    let with = |header: &str| changed(&dump, |lines| lines[0] = header.into());
    assert_fault(with("301"), 300, &["dump:5702:1: board 301:", "after 300 boards, expected 301"]);
    assert_fault(with("299"), 299, &["dump:5683:1: board 300:", "says 299 boards"]);
    assert_fault(with("0"), 0, &["dump:2:1:", "says 0 boards"]);
    assert_fault(with("301") + &dump.text(), 300, &["dump:5702:1:", "another dump", "expected 301"]);
    assert_fault(with("18446744073709551615"), 300, &["expected 18446744073709551615"]);
    assert_fault(with("100000000000000000"), 300, &["expected 100000000000000000"]);
    assert_fault(with(&"9".repeat(30)), 0, &["dump:1:1:", "below 2^64"]);
    for damaged in ["300.", "-300", "300.0", "3O0", "300 19"] {
        assert_fault(with(damaged), 0, &["dump:1:", "expected the number of boards"]);
    }
}

#[test]
fn a_lost_or_extra_row_puts_earlier_cases_in_doubt() {
    let dump = Dump::random(5, 19, 6);
    assert_fault(changed(&dump, |lines| _ = lines.remove(20)), 4, &["board 5: cut off", "18 rows", "in doubt"]);
    assert_fault(changed(&dump, |lines| lines.insert(20, "#".repeat(19))), 5, &["dump:97:1:", "in doubt"]);
    assert_fault(changed(&dump, |lines| _ = lines.remove(20)) + &dump.text(), 4, &["dump:96:1: board 5: cut off"]);
}

#[test]
fn only_a_header_starts_another_dump() {
    let dump = Dump::random(2, 19, 7);
    assert_fault(dump.text() + &dump.rows(), 2, &["dump:40:1:", "another row"]);
    assert_fault(dump.text() + "Part two\n" + &dump.rows(), 2, &["dump:40:1:", "'Part two'"]);
    assert_fault(dump.text() + "The end\n", 2, &["dump:40:1:", "'The end'"]);
    assert_fault(dump.rows() + "Part two\n" + &dump.rows(), 2, &["dump:39:1:"]);
    assert_fault(changed(&dump, |lines| lines.insert(20, "\x1a".into())), 1, &["dump:21:1:", "0x1A"]);
}

#[test]
fn a_damaged_row_is_not_a_title() {
    let dump = Dump::random(2, 19, 8);
    for row in ["###10###x##########", "...................", "101010101010101010", "1010101210101010101", "######"] {
        assert_fault(format!("{row}\n{}", dump.rows()), 0, &["dump:1:"]);
    }
    assert_fault(dump.text() + &dump.rows().replace('#', ".") + &dump.text(), 2, &["dump:40:"]);
    assert_fault(dump.rows().replace('#', ".") + &dump.text(), 0, &["dump:1:"]);
    assert_fault(format!("###10###x##########\n{}", dump.text()), 0, &["dump:1:9:"]);
    assert_fault(format!("{}{}", "....X..O...........\n".repeat(19), dump.rows()), 0, &["dump:1:1:"]);
}

#[test]
fn no_boards_is_an_error() {
    for text in ["", "\n \n", "\u{feff}", "\x1a"] {
        assert_fault(text, 0, &["dump:1:1:", "empty file"]);
    }
    assert_fault("Just a title\n", 0, &["dump:1:1:", "no boards"]);
    assert_fault("3\n", 0, &["dump:2:1:", "after 0 boards, expected 3"]);
}

#[test]
fn endless_input_is_refused_quickly() {
    for byte in [0, b'#', b' '] {
        let error = stonecount::count_reader(std::io::repeat(byte)).unwrap_err();
        assert!(error.to_string().contains("a line of over"), "{error}");
    }
    assert_fault("words\n".repeat(5000), 0, &["dump:1:1:", "over 1000 more lines"]);
}
