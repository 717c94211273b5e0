//! NumPy arrays, KataGo rows and Leela Zero chunks.

use std::ops::ControlFlow;

use stonecount::{ArrayLayout, Counter, ErrorKind, Input, Kernel, PlaneAxis, Result, Sides};

use crate::support::{Dump, npy};
use crate::{assert_counts, assert_fault};

/// The boards as rows of judge text, and their sides. Every kernel must agree.
fn boards(counter: &Counter, bytes: &[u8]) -> Result<(String, Sides)> {
    let read = |kernel| {
        let mut found = (String::new(), Sides::Colors);
        counter.clone().kernel(kernel).chunk_bytes(30_000).for_each_board([Input::bytes(bytes)], |case, board| {
            assert_eq!((case.counts(), case.size()), (board.counts(), board.size()));
            found = (std::mem::take(&mut found.0) + &board.to_string(), case.sides());
            ControlFlow::Continue(())
        })?;
        Ok(found)
    };
    let all = Kernel::available().into_iter().map(read).collect::<Result<Vec<_>>>()?;
    assert!(all.iter().all(|found| *found == all[0]));
    Ok(all[0].clone())
}

fn cropped(boards: usize, width: usize, height: usize) -> Dump {
    let crop = |board: Vec<String>| board[..height].iter().map(|row| row[..width].into()).collect();
    Dump(Dump::random(boards, width.max(height), boards as u64).0.into_iter().map(crop).collect())
}

#[test]
fn any_dtype_order_and_endianness() {
    for (count, width, height) in [(120, 19, 19), (30, 9, 5), (7, 52, 52), (70, 1, 2)] {
        let dump = cropped(count, width, height);
        for descr in ["|i1", "<i2", ">i2", "<i4", ">i8", "<f2", ">f2", "<f4", ">f4", "<f8", ">f8"] {
            for fortran in [false, true] {
                let bytes = npy(descr, fortran, &[count, height, width], &dump.values());
                assert_eq!(boards(&Counter::new(), &bytes).unwrap(), (dump.rows(), Sides::Colors), "{descr} {fortran}");
                assert_counts(bytes, &dump.counts(), descr);
            }
        }
    }
}

#[test]
fn other_plain_shapes() {
    let dump = Dump::random(3, 19, 1);
    for shape in [&[3, 361][..], &[3, 1, 19, 19], &[3, 19, 19, 1]] {
        assert_counts(npy("|i1", false, shape, &dump.values()), &dump.counts(), "flat");
    }
    assert_counts(npy("<f4", true, &[19, 19], &dump.values()[..361]), &dump.counts()[..1], "one board");
    assert_counts(npy("<f4", false, &[0, 19, 19], &[]), &[], "no boards");
}

#[test]
fn bad_arrays_are_refused() {
    let mut values = Dump::random(300, 19, 2).values();
    let good = npy("<i2", false, &[300, 19, 19], &values);
    let fails_at_once = |bytes: &[u8], message| {
        let (counts, error) = crate::outcome(&Counter::new(), Input::bytes(bytes));
        assert!(counts.is_empty() && error.unwrap().to_string().contains(message));
        assert!(stonecount::count_reader(bytes).unwrap_err().to_string().contains(message));
    };
    fails_at_once(&good[..good.len() - 1], "claims 300 boards");
    fails_at_once(&good.repeat(2), "more data after");
    assert_fault(npy("<f8", true, &[usize::MAX, 19, 19], &[]), 0, &["cut off", "claims"]);
    assert_fault(&good[..100], 0, &["header is cut off"]);
    assert_fault(npy("<c8", false, &[0, 19, 19], &[]), 0, &["type '<c8'"]);
    assert_fault(npy("|i1", false, &[0, 53, 19], &[]), 0, &["shape (0, 53, 19)"]);
    values[361 * 250 + 40] = 2;
    for (descr, fortran, shown) in [("|i1", false, "2"), (">f4", false, "2.0"), ("<i8", true, "2")] {
        assert_fault(
            npy(descr, fortran, &[300, 19, 19], &values),
            250,
            &[&format!("board 251: found {shown} in row 3, column 3")],
        );
    }
}

/// Stacks of `planes` planes. `fill` gives a plane's value from the board's index and the cell.
fn stacks(
    dump: &Dump,
    planes: usize,
    axis: PlaneAxis,
    descr: &str,
    fortran: bool,
    fill: impl Fn(usize, usize, i16) -> bool,
) -> Vec<u8> {
    let (count, side, cells) = (dump.0.len(), dump.0[0].len(), dump.values());
    let points = side * side;
    let value = |index: usize| {
        let (board, within) = (index / (planes * points), index % (planes * points));
        let (plane, point) = if axis == PlaneAxis::First {
            (within / points, within % points)
        } else {
            (within % planes, within / planes)
        };
        i16::from(fill(plane, board, cells[board * points + point]))
    };
    let shape = if axis == PlaneAxis::First { [count, planes, side, side] } else { [count, side, side, planes] };
    npy(descr, fortran, &shape, &(0..count * planes * points).map(value).collect::<Vec<_>>())
}

#[test]
fn each_named_layout_gives_the_same_boards() {
    let dump = Dump::random(21, 9, 3);
    // White is to move on odd boards. History planes are full, so that reading one shows.
    let relative = |first: i16, ones_on: usize| {
        move |plane: usize, board: usize, cell: i16| match plane {
            0 | 1 => cell == first * [1, -1][(board + plane) % 2],
            16 => board % 2 == ones_on,
            _ => true,
        }
    };
    for (descr, fortran) in [("|b1", false), ("<f4", false), ("|u1", true)] {
        let read = |layout, bytes: Vec<u8>| boards(&Counter::new().layout(layout), &bytes).unwrap();
        let openspiel = stacks(&dump, 4, PlaneAxis::First, descr, fortran, |plane, board, cell| {
            [cell == 1, cell == -1, cell == 0, board % 2 == 1][plane]
        });
        assert_eq!(read(ArrayLayout::Openspiel, openspiel), (dump.rows(), Sides::Colors));
        for axis in [PlaneAxis::First, PlaneAxis::Last] {
            assert_eq!(
                read(ArrayLayout::Minigo, stacks(&dump, 17, axis, descr, fortran, relative(1, 0))),
                (dump.rows(), Sides::Colors)
            );
        }
        assert_eq!(
            read(ArrayLayout::Pgx, stacks(&dump, 17, PlaneAxis::Last, descr, fortran, relative(1, 1))),
            (dump.rows(), Sides::Colors)
        );
        let pettingzoo =
            stacks(&dump, 17, PlaneAxis::Last, descr, fortran, |plane, _, cell| plane > 1 || cell == [-1, 1][plane]);
        assert_eq!(read(ArrayLayout::Pettingzoo, pettingzoo), (dump.rows(), Sides::Movers));
    }
}

#[test]
fn an_array_that_could_mean_two_things_asks_for_a_setting() {
    let dump = Dump::random(2, 17, 4);
    let asks = |counter: Counter, bytes: &[u8], flag| {
        let error = boards(&counter, bytes).unwrap_err();
        assert!(error.kind() == ErrorKind::Usage && error.to_string().contains(flag), "{error}");
    };
    let cube = stacks(&dump, 17, PlaneAxis::First, "|u1", false, |plane, _, cell| {
        plane == 5 && cell == 1 || plane == 2 && cell == -1
    });
    asks(Counter::new(), &cube, "`layout`");
    asks(Counter::new().layout(ArrayLayout::Minigo), &cube, "`plane_axis` first");
    asks(Counter::new().layout(ArrayLayout::Openspiel), &cube, "4 planes");
    let described = Counter::new().planes([5, 2], Sides::Movers).plane_axis(PlaneAxis::First);
    assert_eq!(boards(&described, &cube).unwrap(), (dump.rows(), Sides::Movers));
    for (descr, shape) in [("|b1", [3, 9, 9]), ("<f4", [17, 9, 9]), ("|i1", [9, 9, 17])] {
        let bytes = npy(
            descr,
            false,
            &shape,
            &(0..shape.iter().product()).map(|index: usize| (index == 3).into()).collect::<Vec<_>>(),
        );
        asks(Counter::new(), &bytes, "`layout` boards");
        assert!(boards(&Counter::new().layout(ArrayLayout::Boards), &bytes).is_ok());
    }
    let overlapping = stacks(&dump, 4, PlaneAxis::First, "|u1", false, |_, _, _| true);
    assert!(
        boards(&Counter::new().layout(ArrayLayout::Openspiel), &overlapping)
            .unwrap_err()
            .to_string()
            .contains("both planes")
    );
}

#[test]
fn katago_rows_take_their_size_from_the_mask() {
    let dump = Dump(
        [(19, 19), (9, 9), (19, 19), (13, 7), (19, 2), (2, 19)]
            .iter()
            .flat_map(|&(width, height)| cropped(20, width, height).0)
            .collect(),
    );
    let counter = Counter::new().layout(ArrayLayout::Katago);
    assert_eq!(boards(&counter, &dump.katago()).unwrap(), (dump.rows(), Sides::Movers));
    for (plane, message) in [(0, "board 26: plane 0"), (1, "board 26: a stone lies off the 9x9 board")] {
        let mut bytes = dump.katago();
        bytes[256 + 25 * 22 * 46 + plane * 46 + 40] = 1;
        assert!(boards(&counter, &bytes).unwrap_err().to_string().contains(message));
    }
}

#[test]
fn leela_chunks_have_colours_and_start_at_the_bottom() {
    let dump = Dump::random(60, 19, 5);
    let chunk = dump.leela();
    assert_eq!(boards(&Counter::new(), chunk.as_bytes()).unwrap(), (dump.rows(), Sides::Colors));
    assert_counts(format!("\u{feff}{}", chunk.replace('\n', " \r\n\r\n").trim_end()), &dump.counts(), "untidy");
    assert_fault(format!("x{}", &chunk[1..]), 0, &["dump:1:1: board 1: found 'x'"]);
    assert_fault(&chunk[..chunk.len() - 3], 59, &["board 60: cut off", "18 lines"]);
    let mut lines: Vec<_> = chunk.lines().collect();
    lines.remove(19 * 30 + 4);
    assert_fault(lines.join("\r\n"), 30, &["dump:586:1: board 31:", "expected a plane"]);
}

#[test]
fn leela_chunks_of_other_sizes_are_read() {
    for side in [5, 7, 9, 13, 25] {
        let dump = Dump::random(5, side, side as u64);
        let mut boards = Vec::new();
        let visited = stonecount::Counter::new().for_each_board(
            [stonecount::Input::bytes(dump.leela().as_bytes())],
            |_, board| {
                boards.push(board.to_string());
                std::ops::ControlFlow::Continue(())
            },
        );
        visited.unwrap();
        assert_eq!(boards.concat(), dump.rows(), "{side}");
    }
    // These rows have the length of a 9x9 plane.
    let full = format!("{}\n", "1".repeat(21)).repeat(21);
    assert_counts(full, &[stonecount::Counts { black: 441, white: 0 }], "judge text");
}

#[test]
fn leela_probabilities_must_be_numbers() {
    let dump = Dump::random(2, 9, 1);
    assert_counts(dump.leela().replace("\n0 0 0 ", "\n0.25 1e-05 -nan "), &dump.counts(), "numbers");
    assert_fault(dump.leela().replace("\n0 0 0 ", "\n0 0.x 0 "), 0, &[":18:3:", "expected a move probability"]);
}
