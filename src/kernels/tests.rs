//! Every kernel against a plain oracle.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::{Kernel, Layout, SignedLayout};
use crate::batch::Boards;
use crate::board::planes::CellBytes;
use crate::board::{Counts, Size};

/// What stands between cells, after each row and after each board.
const STYLES: [[&str; 3]; 5] =
    [["", "\n", ""], ["", "\r\n", ""], ["", "\n", "\n"], [",", "\r\n", "\r\n"], [" ", " \r", ""]];

fn dump(
    side: usize,
    boards: usize,
    [gap, row_end, board_end]: [&str; 3],
    mut cell: impl FnMut() -> &'static str,
) -> Vec<u8> {
    let mut row = || (0..side).map(|_| cell()).collect::<Vec<_>>().join(gap) + row_end;
    (0..boards).map(|_| (0..side).map(|_| row()).collect::<String>() + board_end).collect::<String>().into()
}

fn random_cells(seed: u64) -> impl FnMut() -> &'static str {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    move || ["#", "0", "1"][random.next_u32() as usize % 3]
}

fn oracle(text: &[u8], size: Size) -> Boards {
    let cells: Vec<u8> = text.iter().copied().filter(|byte| b"#01".contains(byte)).collect();
    let mut boards = Boards::default();
    for board in cells.chunks(size.points()) {
        let count = |stone| board.iter().filter(|&&cell| cell == stone).count() as u16;
        boards.counts.push(Counts { black: count(b'1'), white: count(b'0') });
        for stone in [b'1', b'0'] {
            let byte = |eight: &[u8]| eight.iter().rev().fold(0, |bits, &cell| 2 * bits + u8::from(cell == stone));
            boards.planes.extend(board.chunks(8).map(byte));
        }
    }
    boards
}

fn scan(kernel: Kernel, layout: &Layout, text: &[u8], planes: bool) -> Boards {
    let mut boards = Boards::default();
    kernel.scan_text(layout, text, planes, &mut boards);
    boards
}

#[test]
fn the_expected_kernels_are_available() {
    let names: Vec<_> = Kernel::available().iter().map(|kernel| kernel.name()).collect();
    println!("kernels tested on this CPU: {names:?}");
    assert!(names.ends_with(&["portable", "scalar"]));
    // CI sets this where it emulates a CPU.
    if let Ok(best) = std::env::var("STONECOUNT_TEST_BEST_KERNEL") {
        assert_eq!(names[0], best);
    }
}

#[test]
fn text_matches_the_oracle_for_each_size_style_and_alignment() {
    for side in 5..=25 {
        for style in STYLES {
            let (size, boards) = (Size::square(side).unwrap(), 67);
            let text = dump(side, boards, style, random_cells(side as u64));
            let (layout, expected) =
                (Layout::of(&text[..text.len() / boards], size, CellBytes::JUDGE).unwrap(), oracle(&text, size));
            let shifted = [&vec![b'1'; 3 * side][..], &text, b"11"].concat();
            for kernel in Kernel::available() {
                assert_eq!(scan(kernel, &layout, &shifted[3 * side..], true), expected, "{kernel} {side} {style:?}");
                assert_eq!(scan(kernel, &layout, &text, false).counts, expected.counts, "{kernel} {side} {style:?}");
            }
        }
    }
}

#[test]
fn full_boards_do_not_overflow() {
    let text = dump(25, 300, STYLES[0], || "1");
    let layout = Layout::of(&text[..650], Size::square(25).unwrap(), CellBytes::JUDGE).unwrap();
    for kernel in Kernel::available() {
        assert_eq!(scan(kernel, &layout, &text, false).counts, [Counts { black: 625, white: 0 }; 300], "{kernel}");
    }
}

#[test]
fn every_wrong_byte_at_every_position_stops_each_kernel() {
    for (side, style) in [(19, STYLES[0]), (19, STYLES[1]), (5, STYLES[0]), (9, STYLES[3])] {
        let mut text = dump(side, 3, style, random_cells(1));
        let stride = text.len() / 3;
        let layout = Layout::of(&text[..stride], Size::square(side).unwrap(), CellBytes::JUDGE).unwrap();
        let kernels = Kernel::available();
        // The last board takes the padded path.
        for at in stride..3 * stride {
            let right = text[at];
            for byte in 0..=255 {
                text[at] = byte;
                let harmless = byte == right || b"#01".contains(&byte) && b"#01".contains(&right);
                let expected = if harmless { 3 } else { at / stride };
                for &kernel in &kernels {
                    assert_eq!(scan(kernel, &layout, &text, false).counts.len(), expected, "{kernel}: {byte} at {at}");
                }
            }
            text[at] = right;
        }
    }
}

#[test]
fn a_wrong_byte_on_any_board_of_a_group_stops_each_kernel_there() {
    // The second set has a star point, and the third cannot be told apart by its low nibbles.
    let sets = [CellBytes::JUDGE, CellBytes { star: b'+', ..CellBytes::new(*b"XO.") }, CellBytes::new(*b"AQa")];
    for (symbols, side, style) in
        sets.into_iter().flat_map(|set| [(set, 9, 0), (set, 13, 1), (set, 19, 0), (set, 19, 3)])
    {
        let (size, judges) = (Size::square(side).unwrap(), dump(side, 140, STYLES[style], random_cells(3)));
        let translate = |(at, &byte): (usize, &u8)| match byte {
            b'1' => symbols.black,
            b'0' => symbols.white,
            b'#' => [symbols.empty, symbols.star][at % 7 / 6],
            other => other,
        };
        let (mut text, expected): (Vec<u8>, _) =
            (judges.iter().enumerate().map(translate).collect(), oracle(&judges, size));
        let stride = text.len() / 140;
        let layout = Layout::of(&text[..stride], size, symbols).unwrap();
        for kernel in Kernel::available() {
            assert_eq!(scan(kernel, &layout, &text, true), expected, "{kernel} {symbols:?}");
            for board in 0..140 {
                let at = board * stride + board * 37 % stride;
                text[at] ^= 0x90;
                assert_eq!(
                    scan(kernel, &layout, &text, false).counts,
                    expected.counts[..board],
                    "{kernel} {symbols:?}"
                );
                text[at] ^= 0x90;
            }
        }
    }
}

/// Returns the cells of `text` if each of its lines is blank or has `width` of `1`, `-1` and `0`.
fn signed_oracle(text: &[u8], width: usize) -> Option<Vec<i8>> {
    let mut cells = Vec::new();
    for line in str::from_utf8(text).ok()?.lines() {
        let row: Vec<_> = line.split([' ', ',', '\t']).filter(|word| !word.is_empty()).collect();
        let is_sound = (row.is_empty() || row.len() == width) && row.iter().all(|word| ["1", "-1", "0"].contains(word));
        cells.extend(is_sound.then_some(row)?.iter().map(|word| word.parse::<i8>().unwrap()));
    }
    Some(cells)
}

#[test]
fn signed_rows_match_the_oracle_whatever_byte_is_changed() {
    let check = |text: &[u8], layout: SignedLayout| {
        let lens = Kernel::available().into_iter().map(|kernel| {
            let rows = kernel.scan_signed(layout, text);
            let bit = |side: usize, at| i8::from(crate::board::planes::bit(&rows.bits[side], at));
            let cells: Vec<_> = (0..rows.cells).map(|at| bit(0, at) - bit(1, at)).collect();
            assert_eq!(Some(cells), signed_oracle(&text[..rows.len], layout.width), "{kernel}");
            assert_eq!(rows.lines as usize, bytecount::count(&text[..rows.len], b'\n'));
            rows.len
        });
        lens.min().unwrap()
    };
    for (side, style) in
        [5, 19, 64, 81].into_iter().flat_map(|side| [" ", ",", "\t", ", ", "  "].map(|gap| (side, gap)))
    {
        for ends in [["\n", ""], ["\r\n", "\r\n"]] {
            let mut cell = random_cells(4);
            let signed = || ["0", "-1", "1"][["#", "0", "1"].binary_search(&cell()).unwrap()];
            let mut text = dump(side, 20_000 / side / side, [style, ends[0], ends[1]], signed);
            let layout = SignedLayout::of(&text, side);
            assert_eq!(check(&text, layout), text.len(), "{side} {style:?}");
            text.truncate(if side < 64 { 200 } else { 0 });
            for (at, byte) in (0..text.len()).flat_map(|at| b"-012 ,\n\r".map(|byte| (at, byte))) {
                check(&[&text[..at], &[byte], &text[at + 1..]].concat(), layout);
            }
        }
    }
}

#[test]
fn xor_reads_every_byte() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    let bytes: Vec<u8> = (0..60_001).map(|_| random.next_u32() as u8).collect();
    for kernel in Kernel::available() {
        assert_eq!(kernel.xor(&bytes, true), bytes.iter().fold(0, |sum, byte| sum ^ byte), "{kernel}");
    }
}

#[test]
fn packed_boards_match_the_oracle_and_flaws_are_found() {
    let shapes = (1..=52).flat_map(|side| [(side, side), (side, 53 - side)]);
    for size in shapes.map(|(width, height)| Size::new(width, height).unwrap()) {
        let mut cell = random_cells(size.points() as u64);
        let cells: String = (0..size.points() * 3).map(|_| cell()).collect();
        let text = cells + &"1".repeat(size.points()) + &"0".repeat(size.points()) + &"#".repeat(size.points());
        let expected = oracle(text.as_bytes(), size);
        for kernel in Kernel::available() {
            let mut counts = Vec::new();
            assert!(kernel.count_planes(size, &expected.planes, &mut counts));
            assert_eq!(counts, expected.counts, "{kernel} {size}");
            // Board 4 is all black: any white bit is on a stone or off the board.
            for bit in (0..8 * size.plane_bytes()).filter(|bit| size.points() <= 400 || bit % 8 == 7) {
                let mut planes = expected.planes.clone();
                planes[7 * size.plane_bytes() + bit / 8] |= 1 << (bit % 8);
                assert!(!kernel.count_planes(size, &planes, &mut counts), "{kernel} {size}: bit {bit}");
            }
        }
    }
}

#[test]
fn the_loop_with_a_checksum_agrees_with_the_library_and_the_scalar_kernel() {
    let (size, scalar): (_, Kernel) = (Size::STANDARD, "scalar".parse().unwrap());
    let mut data: Vec<u8> = (0..2000u32).map(|index| (index.wrapping_mul(0x9E37_79B9) >> 13) as u8).collect();
    for board in data[20..].chunks_exact_mut(size.board_bytes()) {
        let (black, white) = board.split_at_mut(size.plane_bytes());
        black[45] &= 1;
        white[45] &= 1;
        white.iter_mut().zip(black).for_each(|(white, black)| *white &= !*black);
    }
    let check = |data: &[u8], boards: usize| {
        let (planes, mut expected) = (&data[20..][..boards * size.board_bytes()], Vec::new());
        let is_valid = scalar.count_planes(size, planes, &mut expected);
        for kernel in Kernel::available() {
            let mut counts = Vec::new();
            if let Some(found) = kernel.checksum_and_count(data, planes, &mut counts) {
                assert_eq!(found, (crc32fast::hash(data), is_valid), "{kernel}, {} bytes", data.len());
                assert!(!is_valid || counts == expected, "{kernel}");
            }
        }
    };
    (20..data.len()).for_each(|len| check(&data[..len], (len - 20) / size.board_bytes()));
    for bit in 0..8 * 400 {
        let mut flipped = data[..400].to_vec();
        flipped[bit / 8] ^= 1 << (bit % 8);
        check(&flipped, 4);
    }
}
