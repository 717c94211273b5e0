//! The eight rotations and reflections of a board.

use super::{Size, planes};

/// A word for each row of Black's plane, then for each row of White's.
type Rows = [u64; 2 * Size::MAX_SIDE];

/// Appends bytes that are the same for two boards exactly if one is a rotation or reflection of the other.
pub(crate) fn append_canonical(size: Size, board: &[u8], out: &mut Vec<u8>) {
    let (width, height) = (size.width(), size.height());
    let (mut upright, mut transposed): (Rows, Rows) = ([0; _], [0; _]);
    for (side, plane) in board.chunks_exact(size.plane_bytes()).enumerate() {
        for point in planes::stones(plane) {
            let (column, row) = (point % width, point / width);
            upright[side * height + row] |= 1 << column;
            transposed[side * width + column] |= 1 << row;
        }
    }
    let (width, height, rows) = [(width, height, upright), (height, width, transposed)]
        .into_iter()
        .map(|(width, height, rows)| (width, height, least_reflection(width, height, rows)))
        .fold((usize::MAX, 0, upright), std::cmp::min);
    out.extend([width as u8, height as u8]);
    out.extend(rows[..2 * height].iter().flat_map(|row| row.to_le_bytes()));
}

fn least_reflection(width: usize, height: usize, mut rows: Rows) -> Rows {
    let mut least = rows;
    for mirror in [false, true, false] {
        if mirror {
            rows[..2 * height].iter_mut().for_each(|row| *row = row.reverse_bits() >> (64 - width));
        } else {
            rows[..2 * height].chunks_mut(height).for_each(<[u64]>::reverse);
        }
        least = least.min(rows);
    }
    least
}
