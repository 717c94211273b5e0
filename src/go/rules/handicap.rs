//! Where handicap stones go.

use super::grid::Grid;
use super::point::Point;

/// The fixed placement of GTP, if the board has one for so many stones.
pub fn fixed(grid: Grid, stones: usize) -> Option<Vec<Point>> {
    let side = grid.size.width();
    let most = match side {
        _ if side != grid.size.height() || side < 7 => 0,
        _ if side == 7 || side.is_multiple_of(2) => 4,
        _ => 9,
    };
    if !(2..=most).contains(&stones) {
        return None;
    }
    let near = if side >= 12 { 3 } else { 2 };
    let (middle, far) = (side / 2, side - 1 - near);
    let places = [
        (near, far),
        (far, near),
        (near, near),
        (far, far),
        (near, middle),
        (far, middle),
        (middle, far),
        (middle, near),
    ];
    let has_centre = stones > 4 && stones % 2 == 1;
    let chosen =
        places[..stones - usize::from(has_centre)].iter().copied().chain(has_centre.then_some((middle, middle)));
    Some(chosen.map(|(column, row)| grid.point(column, row)).collect())
}

/// The fixed placement as far as it goes, and then each stone as far from the others and the edge as can be.
pub fn free(grid: Grid, stones: usize) -> Vec<Point> {
    let mut placed = (2..=stones.min(9)).rev().find_map(|count| fixed(grid, count)).unwrap_or_default();
    while placed.len() < stones {
        let room = |&point: &Point| {
            placed.iter().map(|&other| grid.distance(point, other)).fold(3 * grid.lines(point)[0] + 1, usize::min)
        };
        let Some(roomiest) = grid.points().max_by_key(room) else { break };
        placed.push(roomiest);
    }
    placed
}
