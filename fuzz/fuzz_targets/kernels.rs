//! Checks every kernel against a simple count, on regular dumps with at most one wrong byte.
#![no_main]

use stonecount::{Counter, Counts, Input, Kernel};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [side, style, high, low, wrong, cells @ ..] = data else { return };
    let side = 5 + usize::from(*side) % 21;
    let row_end = ["\n", "\r\n", " \n", "\n\n", "\r"][usize::from(*style) % 5];
    let cells: Vec<u8> =
        cells.iter().cycle().take(12 * side * side).map(|byte| b"#01"[usize::from(*byte) % 3]).collect();
    let mut text = format!("{}\n", cells.len() / (side * side)).into_bytes();
    cells.chunks(side).for_each(|row| text.extend([row, row_end.as_bytes()].concat()));

    let count = |board: &[u8], stone| board.iter().map(|&cell| u16::from(cell == stone)).sum();
    let expected: Vec<_> = cells
        .chunks(side * side)
        .map(|board| Counts { black: count(board, b'1'), white: count(board, b'0') })
        .collect();
    for kernel in Kernel::available() {
        assert_eq!(Counter::new().kernel(kernel).threads(1).counts([Input::bytes(&text)]).unwrap(), expected);
    }
    let at = usize::from(u16::from_be_bytes([*high, *low])) % text.len();
    text[at] = *wrong;
    stonecount_fuzz::assert_same_as_scalar(&Counter::new(), *style, &text);
});
