//! Checks the reader on clean, untidy and faulty records.

use proptest::prelude::*;

use super::*;

const START: &str = "a5 b5 c5 a4 b4 a3 e1 d1 c1 e2 d2 e3";
const MOVES: &str = "1. R 2 b5 c4 2. B 5 d2 c3 3. R 5 b4 c3";

fn read(bytes: impl AsRef<[u8]>) -> Vec<Result<String, String>> {
    let text = decode(bytes.as_ref()).unwrap();
    entries(&text)
        .map(|entry| entry.map(|entry| entry.record.to_string()).map_err(|error| error.in_file("f").to_string()))
        .collect()
}

#[test]
fn untidy_records_are_read_as_tidy_ones() {
    let tidy = format!("{START}, {MOVES}");
    let twice = format!("{tidy}\n{tidy}\n");
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let texts = [
        twice.replace('\n', "\r\n"),
        twice.replace('\n', "\r"),
        twice.replace(' ', "\t "),
        twice.replace(' ', "\n").replace("a5\nb5\nc5", "a5 b5 c5"),
        twice.replace(", ", " ,").replace(". ", "."),
        twice.replace(',', ";"),
        twice.replace(", ", "\t"),
        twice.to_lowercase(),
        twice.to_uppercase().replace(" R ", " red "),
        format!("\u{feff}# one\n\n{tidy} # a comment\n\u{feff}\"{tidy}\",,\n,,\n\x1a"),
        format!(",,\n{twice}"),
    ];
    let others = [utf16(&format!("\u{feff}{twice}")), [b"# w\xfcrfelt\n", twice.as_bytes()].concat()];
    for bytes in texts.map(String::into_bytes).into_iter().chain(others) {
        assert_eq!(read(&bytes), [Ok(tidy.clone()), Ok(tidy.clone())], "{}", bytes.escape_ascii());
    }
}

#[test]
fn a_fault_names_its_move_and_rule_and_the_next_record_is_still_read() {
    for (moves, message) in [
        ("1. R 2 c5 d4", "f:1:38: game 1, move 1: a die of 2 moves Red's piece 2, not piece 3 on c5"),
        ("1. R 2 b5 b4 2. B 1 e1 d1 3. R 5 a5 b5", "move 3: a die of 5 moves Red's piece 4 or 6, not piece 1 on a5"),
        ("1. R 2 b5 a5", "move 1: Red moves one step right, down or both, not from b5 to a5"),
        ("1. B 2 d1 b1", "move 1: Blue moves one step left, up or both"),
        ("1. R 2 c3 d3", "move 1: there is no piece on c3"),
        ("1. R 2 d1 e1", "move 1: the piece on d1 is Blue's"),
        ("1. R 2 b5 c4 2. R 2 c4 d3", "move 2: the sides take turns"),
        ("1. R 2 b5 c4 3. B 5 d2 c3", "move 2: expected the move number '2.', found '3.'"),
        ("1. R 7 b5 c4", "f:1:43: game 1, move 1: expected a die"),
        ("1. G 2 b5 c4", "move 1: expected a colour"),
        ("1. R 2 b5 f4", "move 1: expected a square"),
        ("1. R 2 b5", "move 1: the record ends before the move's second square"),
    ] {
        let found = read(format!("{START}, {moves}\n{START},"));
        assert!(matches!(&found[..], [Err(error), Ok(_)] if error.contains(message)), "{found:?}");
    }
    for (text, message) in [
        ("d2 - - - - - - - - - - c3, 1. R 1 d2 e1 2. B 1 c3 b4", "move 2: the game is over: Red has won"),
        ("d2 - - - - - - - - - c3, 1. R 1 d2 e1", "this has 11"),
        ("d2 - - - - - - - - - c3,", "this has 11"),
        ("d2 - - - - - - - - - - c3 1. R 1 d2 e1", "expected a comma"),
        ("d2 - - - - - - - - - - c3", "before the comma"),
        ("My games", "found 'My'"),
    ] {
        let found = read(format!("{text}\n{START},"));
        assert!(matches!(&found[..], [Err(error), Ok(_)] if error.contains(message)), "{found:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn whatever_is_read_from_a_damaged_record_reads_back(at in 0usize..75, cut in 0usize..4, new in "[-a-e1-6RB ,.#\né]{0,3}") {
        let mut text = format!("{START}, {MOVES}    ");
        text.replace_range(at..at + cut, &new);
        for record in read(&text).into_iter().flatten() {
            prop_assert_eq!(record.parse::<Record>().unwrap().to_string(), record);
        }
    }
}
