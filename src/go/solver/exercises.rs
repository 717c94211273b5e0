//! Problems of life and death for the policy to learn from.

use super::Region;
use crate::board::{Board, Color, Size};
use crate::go::rules::{Point, Position};
use crate::random::Random;

/// The empty points that the region of a problem may have.
const REGION_SIZES: std::ops::RangeInclusive<usize> = 6..=36;
const MAX_STONES_TAKEN_OUT: usize = 5;
const SIDE: usize = 15;

pub struct Exercise {
    pub position: Position,
    pub target: Point,
    pub region: Region,
}

impl Exercise {
    fn new(position: Position, target: Point) -> Option<Exercise> {
        let region = Region::within_wall(&position, target);
        REGION_SIZES.contains(&region.empty_points(&position)).then_some(Exercise { position, target, region })
    }

    /// An enclosed group of a game. A few stones are taken out, since most such groups are settled.
    pub fn from_game(position: &Position, target: Point, random: &mut Random) -> Option<Exercise> {
        let Exercise { region, .. } =
            (position.stone_count(target) >= 3).then(|| Exercise::new(position.clone(), target))??;
        let mut stones: Vec<Point> =
            region.points().filter(|&point| !position.is_empty(point) && point != target).collect();
        random.shuffle(&mut stones);
        // Stones near the edge are those that make or spoil the eyes.
        stones.sort_by_key(|&stone| position.grid.lines(stone)[0] >= 2);
        let mut board = position.to_board();
        for &stone in stones.iter().take(random.below(MAX_STONES_TAKEN_OUT + 1)) {
            let (column, row) = position.grid.place(stone);
            board.set(column, row, None);
        }
        Exercise::new(Position::from_board(&board), target)
    }

    /// A random fence of Black's in a corner or on a side, with a wall of White's around it, and flaws in both.
    pub fn made_up(random: &mut Random) -> Option<Exercise> {
        let (start, mut height) =
            if random.below(3) == 0 { (4, 2 + random.below(2)) } else { (0, 2 + random.below(4)) };
        let (mut heights, area) = ([0; SIDE], 11 + random.below(9) + start);
        for column in start..SIDE - 3 {
            if heights.iter().sum::<usize>() < area {
                heights[column] = height;
                height = (height + usize::from(start > 0 && random.below(4) == 0))
                    .saturating_sub(usize::from(random.below(3) == 0))
                    .max(2);
            }
        }
        let is_inside = |column: usize, row: usize| row < heights[column];
        let is_within = |steps: usize, column: usize, row: usize, inside: bool| {
            let near = |at: usize| at.saturating_sub(steps)..(at + steps + 1).min(SIDE);
            near(column).any(|column| near(row).any(|row| is_inside(column, row) == inside))
        };
        let (mut board, density) = (Board::new(Size::square(SIDE)?), [74, 74, 55, 40][random.below(4)]);
        for (column, row) in (0..SIDE).flat_map(|column| (0..SIDE).map(move |row| (column, row))) {
            let on_the_edge = column == 0 || row == 0;
            // The chances of a black and of a white stone, in percent.
            let (black, white) = match is_inside(column, row) {
                true if !is_within(1, column, row, false) => (4, 4),
                true if on_the_edge => (15, 6),
                true => (density, 12),
                false if is_within(1, column, row, true) => {
                    if on_the_edge {
                        (3, 12)
                    } else {
                        (2, density + 10)
                    }
                }
                false if is_within(2, column, row, true) && !on_the_edge => (0, 70),
                false => (0, 0),
            };
            let drawn = random.below(100);
            board.set(
                column,
                row,
                (drawn < black + white).then_some(if drawn < black { Color::Black } else { Color::White }),
            );
        }
        let position = Position::from_board(&board);
        let target = position
            .strings()
            .filter(|&it| position.at(it) == Color::Black)
            .max_by_key(|&it| position.stone_count(it))?;
        Exercise::new(position, target)
    }
}
