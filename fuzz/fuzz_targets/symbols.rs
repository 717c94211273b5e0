//! Dumps in other symbols, as rows or one board a line, with one changed byte. All kernels must agree on them.
#![no_main]

use stonecount::{Counter, Input};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [choice, form, side, high, low, wrong, cells @ ..] = data else { return };
    let (form, side) = (usize::from(*form), 6 + usize::from(*side) % 14);
    let symbols = [["X", "O", "."], ["b", "w", "-"], ["1", "-1", "0"], ["1", "2", "0"], ["●", "○", "·"]][form % 5];
    let gap = [" ", ",", "\t", ", ", ""][form / 5 % if symbols[1] == "-1" { 4 } else { 5 }];
    let (line_end, width) = (["\n", "\r\n", " \n"][form / 25 % 3], [side, side * side][form / 75 % 2]);
    let cells: Vec<_> =
        cells.iter().cycle().take(12 * side * side).map(|byte| symbols[usize::from(*byte) % 3]).collect();
    let mut text = cells.chunks(width).map(|row| row.join(gap) + line_end).collect::<String>().into_bytes();
    if text.is_empty() {
        return;
    }
    let given = Counter::new().symbols(symbols.join(",").parse().unwrap());
    let black = cells.iter().filter(|&&cell| cell == symbols[0]).count() as u64;
    assert_eq!(given.totals([Input::bytes(&text)]).unwrap().black_stones, black);
    let at = usize::from(u16::from_be_bytes([*high, *low])) % text.len();
    text[at] = *wrong;
    stonecount_fuzz::assert_same_as_scalar(&given, *choice, &text);
    stonecount_fuzz::assert_same_as_scalar(&Counter::new(), *choice, &text);
});
