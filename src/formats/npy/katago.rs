//! KataGo's training rows: bit planes of the board's outline, the mover and the opponent.

use crate::batch::Boards;
use crate::board::Size;
use crate::board::planes::{self, MAX_PLANE_WORDS, PlaneBuilder};
use crate::settings::ReadSettings;

/// The member of a `.npz` that holds the stones.
pub(crate) const ARRAY_NAME: &str = "binaryInputNCHWPacked";

/// Appends the boards of `rows` up to the first bad one, and their sizes. Each lies at the top left of `frame`.
pub(super) fn read(
    frame: Size,
    row_bytes: usize,
    settings: &ReadSettings,
    rows: &[u8],
    out: &mut Boards,
    mut sized: impl FnMut(Size),
) -> Result<(), String> {
    let plane = frame.plane_bytes();
    // The first three planes with the first point in the lowest bit, and room for a word past the end.
    let mut bits = vec![0; 3 * plane + 8];
    let mut known: Option<(&[u8], Size)> = None;
    for row in rows.chunks_exact(row_bytes) {
        bits.iter_mut().zip(&row[..3 * plane]).for_each(|(bits, byte)| *bits = byte.reverse_bits());
        let (outline, stones) = (&bits[..plane], &bits[plane..3 * plane]);
        let size = match known {
            Some((same, size)) if *same == row[..plane] => size,
            _ => size_of(frame, &bits).ok_or("plane 0 should mark the board and is no rectangle at the top left")?,
        };
        known = Some((&row[..plane], size));
        let outside =
            |side: &[u8]| side.iter().zip(outline).fold(0, |outside, (stones, board)| outside | stones & !board) != 0;
        if stones.chunks(plane).any(outside) {
            return Err(format!("a stone lies off the {size} board"));
        }
        if !settings.kernel.count_planes(frame, stones, &mut out.counts) {
            out.counts.pop();
            return Err(planes::flaw(frame, stones).unwrap_or_default());
        }
        sized(size);
        if settings.needs.planes && size == frame {
            out.planes.extend_from_slice(stones);
        } else if settings.needs.planes {
            for side in [&bits[plane..], &bits[2 * plane..]] {
                let mut cropped = PlaneBuilder::<MAX_PLANE_WORDS>::EMPTY;
                (0..size.height())
                    .for_each(|row| cropped.put(row * size.width(), planes::row(side, frame.width(), row)));
                cropped.append_to(size, &mut out.planes);
            }
        }
    }
    Ok(())
}

fn size_of(frame: Size, outline: &[u8]) -> Option<Size> {
    let row = |row| planes::row(outline, frame.width(), row);
    let height = (0..frame.height()).take_while(|&at| row(at) == row(0)).count();
    let size = Size::new(row(0).trailing_ones() as usize, height)?;
    let marked: u32 = outline[..frame.plane_bytes()].iter().map(|byte| byte.count_ones()).sum();
    (marked as usize == size.points()).then_some(size)
}
