//! Turns records of cells or planes into int8 boards, which the text kernels then check and count.

use super::dtype::{Dtype, MINUS_ONE, OTHER};
use super::plan::{Content, Plan, Stack};
use crate::batch::Boards;
use crate::board::planes::CellBytes;
use crate::board::{Color, Size};
use crate::error::{Message, message};
use crate::formats::text::symbols_advice;
use crate::kernels::Layout;
use crate::settings::{PlaneAxis, ReadSettings};

/// Converted boards are counted while they are still in the L1 cache.
const BOARDS_A_STEP: usize = 64;

pub(super) fn layout(size: Size) -> Layout {
    Layout::of_cells(size, CellBytes::INT8)
}

/// Appends the boards of `records` up to the first bad one. The error says what is wrong with that one.
pub(super) fn read(
    plan: &Plan,
    layout: &Layout,
    settings: &ReadSettings,
    records: &[u8],
    out: &mut Boards,
) -> Result<(), Message> {
    let (points, record_bytes) = (plan.size.points(), plan.record_bytes());
    let as_stored = matches!(plan.content, Content::Cells) && plan.dtype == Dtype::INT8;
    let (mut codes, mut movers) = (Vec::new(), Vec::new());
    for records in records.chunks(if as_stored { usize::MAX } else { BOARDS_A_STEP * record_bytes }) {
        let (boards, before) = (records.len() / record_bytes, out.counts.len());
        codes.resize(if as_stored { 0 } else { boards * points }, 0);
        movers.clear();
        match &plan.content {
            Content::Planes(stack) => movers.extend(
                records
                    .chunks(record_bytes)
                    .zip(codes.chunks_mut(points))
                    .map(|(record, codes)| merge(plan, stack, record, codes)),
            ),
            _ => settings.kernel.vectorize(
                #[inline(always)]
                || plan.dtype.read(records, 1, &mut codes),
            ),
        }
        settings.kernel.scan_text(layout, if as_stored { records } else { &codes }, settings.needs.planes, out);
        let good = out.counts.len() - before;
        if settings.needs.planes {
            out.to_move.extend(movers.iter().take(good));
        }
        if good < boards {
            return Err(diagnose(plan, &records[good * record_bytes..][..record_bytes]));
        }
    }
    Ok(())
}

impl Stack {
    /// The index of a plane's first element, and the step to the next.
    fn locate(&self, plane: usize, points: usize) -> (usize, usize) {
        if self.axis == PlaneAxis::First { (plane * points, 1) } else { (plane, self.planes) }
    }
}

fn read_plane(plan: &Plan, stack: &Stack, record: &[u8], plane: usize, codes: &mut [u8]) {
    let (first, step) = stack.locate(plane, codes.len());
    plan.dtype.read(&record[first * plan.dtype.size..], step, codes);
}

/// Joins a stack's two planes of stones into `codes`. Returns the side to move, if the stack has it.
fn merge(plan: &Plan, stack: &Stack, record: &[u8], codes: &mut [u8]) -> Option<Color> {
    let mut other = [0; Size::MAX_POINTS];
    let other = &mut other[..codes.len()];
    let mut color = None;
    if let Some((plane, ones)) = stack.color_plane {
        read_plane(plan, stack, record, plane, other);
        if other[0] > 1 || other.iter().fold(0, |differs, &code| differs | code ^ other[0]) != 0 {
            codes.fill(OTHER);
            return None;
        }
        color = Some(if other[0] == 1 { ones } else { ones.opposite() });
    }
    let [first, second] = stack.stones;
    let (black, white) =
        if stack.colors_stones && color == Some(Color::White) { (second, first) } else { (first, second) };
    read_plane(plan, stack, record, black, codes);
    read_plane(plan, stack, record, white, other);
    for (code, &white) in codes.iter_mut().zip(&*other) {
        *code = if *code | white > 1 || *code & white != 0 { OTHER } else { *code | (white * MINUS_ONE) };
    }
    color.filter(|_| stack.colors_mover)
}

/// Returns what is wrong with a record that a kernel has refused.
fn diagnose(plan: &Plan, record: &[u8]) -> Message {
    let (points, width) = (plan.size.points(), plan.size.width());
    let place = |point: usize| format!("in row {}, column {}", point / width + 1, point % width + 1);
    let mut codes = vec![0; points];
    let Content::Planes(stack) = &plan.content else {
        plan.dtype.read(record, 1, &mut codes);
        let point = codes.iter().position(|&code| code == OTHER).unwrap_or(0);
        let ([black, white, empty], found) = (plan.dtype.symbols, plan.dtype.show(record, point));
        return message![
            format!("found {found} {}, expected {black}, {white} or {empty}", place(point)),
            symbols_advice()
        ];
    };
    let mut stones = vec![0; points];
    for plane in stack.stones.into_iter().chain(stack.color_plane.map(|(plane, _)| plane)) {
        read_plane(plan, stack, record, plane, &mut codes);
        if let Some(point) = codes.iter().position(|&code| code > 1) {
            let (first, step) = stack.locate(plane, points);
            return format!(
                "found {} {} of plane {plane}, expected 0 or 1",
                plan.dtype.show(record, first + point * step),
                place(point)
            )
            .into();
        }
        if stack.stones.contains(&plane) {
            stones.iter_mut().zip(&codes).for_each(|(sum, code)| *sum += code);
        }
    }
    match (stones.iter().position(|&sum| sum > 1), stack.color_plane) {
        (None, Some((plane, _))) => {
            format!("plane {plane} should give the colour and is not all ones or all zeros; is the layout right?")
        }
        (point, _) => {
            format!("the point {} holds a stone in both planes; is the layout right?", place(point.unwrap_or(0)))
        }
    }
    .into()
}
