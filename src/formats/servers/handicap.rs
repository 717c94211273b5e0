//! Places handicap stones for records that give only their number.

use crate::board::Color;
use crate::formats::draft::Draft;
use crate::record::Step;

/// The order in which the corners get their stones. Servers agree on all other stones.
#[derive(Clone, Copy)]
pub(super) enum CornerOrder {
    /// As on Tygem and WBaduk.
    Tygem,
    Ogs,
    OldOgs,
}

/// Adds `stones` black setup stones on the star points, or fails the draft if the board has no such placement.
pub(super) fn place(draft: &mut Draft, stones: u32, order: CornerOrder) {
    if stones < 2 {
        return;
    }
    let (size, side) = (draft.size(), draft.size().width() as u8);
    let most = if side % 2 == 1 && side > 7 { 9 } else { 4 };
    if size.width() != size.height() || side < 7 || stones > most {
        return draft
            .fail(None, format!("found a handicap of {stones}, which has no fixed placement on a {size} board"));
    }
    let near = if side >= 13 { 3 } else { 2 };
    let (middle, far) = (side / 2, side - 1 - near);
    let [top_left, top_right, bottom_left, bottom_right] = [[near, near], [far, near], [near, far], [far, far]];
    let corners = match order {
        CornerOrder::Tygem => [bottom_left, top_right, top_left, bottom_right],
        CornerOrder::Ogs => [bottom_left, top_right, bottom_right, top_left],
        CornerOrder::OldOgs => [top_left, bottom_right, top_right, bottom_left],
    };
    let sides = [[near, middle], [far, middle], [middle, near], [middle, far]];
    let centre = (stones > 4 && stones % 2 == 1).then_some([middle, middle]);
    let points = corners.into_iter().chain(sides).take(stones as usize - usize::from(centre.is_some())).chain(centre);
    draft.steps.extend(points.map(|point| Step::Setup(Some(Color::Black), point, point)));
}
