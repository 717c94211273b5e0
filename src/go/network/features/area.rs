//! Who owns each point if the game is counted as it stands, with Benson's algorithm for the stones that are
//! dead beyond doubt.

use crate::board::Color;
use crate::go::rules::{Grid, Point, Position, sign};
use crate::record::{Rules, Tax};

/// The area of each side. Stones count as alive unless they lie in the territory of pass-alive strings, which are
/// those that cannot be captured even if their owner always passes.
pub struct Area {
    owners: Vec<Option<Color>>,
    /// Black's taxed groups less White's.
    taxed_groups: i32,
}

impl Area {
    pub(crate) fn of(position: &Position, rules: Rules) -> Area {
        let mut area = Area { owners: vec![None; position.grid.len()], taxed_groups: 0 };
        for color in [Color::Black, Color::White] {
            area.claim(position, color, rules.suicide);
        }
        for point in position.grid.points() {
            area.owners[point] = area.owners[point].or(position.at(point).color());
        }
        if rules.tax != Tax::None {
            area.tax(position, rules.tax);
        }
        area
    }

    pub(crate) fn owner(&self, point: Point) -> Option<Color> {
        self.owners[point]
    }

    /// Black's points less White's, after any tax and without komi.
    pub fn black_lead(&self) -> i32 {
        self.owners.iter().flatten().map(|&owner| sign(owner) as i32).sum::<i32>() - 2 * self.taxed_groups
    }

    /// Marks the pass-alive strings of `color`, their territory, and the empty regions that only `color` borders.
    fn claim(&mut self, position: &Position, color: Color, suicide: bool) {
        if !position.strings().any(|string| position.at(string) == color) {
            return;
        }
        let parts = Parts::find(position.grid, |point| (position.at(point) != color).then_some(()));
        let mut regions: Vec<Region> =
            parts.iter().map(|points| Region::new(position, points, color, suicide)).collect();
        let mut alive: Vec<Point> = position.strings().filter(|&string| position.at(string) == color).collect();
        let mut vital_regions = vec![0u8; position.grid.len()];
        loop {
            vital_regions.fill(0);
            for &string in
                regions.iter().filter(|region| region.is_secure).flat_map(|region| region.vital_to.iter().flatten())
            {
                vital_regions[string] = vital_regions[string].saturating_add(1);
            }
            let before = alive.len();
            for string in alive.extract_if(.., |string| vital_regions[*string] < 2) {
                let neighbours = position.stones(string).flat_map(|stone| position.grid.beside(stone));
                neighbours.filter_map(|point| parts.index_of(point)).for_each(|index| regions[index].is_secure = false);
            }
            if alive.len() == before {
                break;
            }
        }
        alive.iter().flat_map(|&string| position.stones(string)).for_each(|stone| self.owners[stone] = Some(color));
        for (region, points) in regions.iter().zip(parts.iter()) {
            // The opponent needs two points away from the border to make two eyes.
            if region.is_secure && (region.inner_points < 2 || !region.has_opponent) {
                points.iter().for_each(|&point| self.owners[point] = Some(color));
            } else if !region.has_opponent {
                points.iter().for_each(|&point| _ = self.owners[point].get_or_insert(color));
            }
        }
    }

    /// Takes the territory from groups in seki, which are those next to a neutral point or with a string in atari.
    fn tax(&mut self, position: &Position, tax: Tax) {
        let untaxed = self.owners.clone();
        let is_own_stone = |point: Point| position.at(point).color() == untaxed[point];
        let is_neutral = |point: Point| position.is_empty(point) && untaxed[point].is_none();
        let shows_seki = |&point: &Point| {
            is_own_stone(point) && position.liberty_count(point) == 1
                || position.grid.beside(point).into_iter().any(is_neutral)
        };
        for group in Parts::find(position.grid, |point| untaxed[point]).iter() {
            if group.iter().any(shows_seki) {
                group.iter().filter(|&&point| !is_own_stone(point)).for_each(|&point| self.owners[point] = None);
            } else if tax == Tax::All {
                self.taxed_groups += untaxed[group[0]].map_or(0, |owner| sign(owner) as i32);
            }
        }
    }
}

/// A connected set of points without stones of one colour.
struct Region {
    /// The strings of that colour that touch every point where the opponent could have to play.
    vital_to: [Option<Point>; 4],
    /// The points that touch no stone of that colour.
    inner_points: usize,
    has_opponent: bool,
    /// Whether all strings around it may still be pass-alive.
    is_secure: bool,
}

impl Region {
    fn new(position: &Position, points: &[Point], color: Color, suicide: bool) -> Region {
        let (mut vital_to, mut inner_points, mut has_opponent) = (None, 0, false);
        for &point in points {
            let own_string = |other| (position.at(other) == color).then(|| position.string(other));
            let strings = position.grid.beside(point).map(own_string);
            inner_points += usize::from(strings == [None; 4]);
            has_opponent |= !position.is_empty(point);
            // With suicide the opponent can empty the points that hold its stones.
            if suicide || position.is_empty(point) {
                let distinct =
                    || std::array::from_fn(|at| strings[at].filter(|_| !strings[..at].contains(&strings[at])));
                let candidates: &mut [Option<Point>; 4] = vital_to.get_or_insert_with(distinct);
                *candidates = candidates.map(|string| string.filter(|_| strings.contains(&string)));
            }
        }
        Region { vital_to: vital_to.unwrap_or([None; 4]), inner_points, has_opponent, is_secure: true }
    }
}

/// The connected parts of a board, in which neighbours are of the same kind.
struct Parts {
    /// Part after part.
    points: Vec<Point>,
    /// Where each part starts in `points`, and where the last one ends.
    bounds: Vec<usize>,
    indices: Vec<Option<u16>>,
}

impl Parts {
    /// Points without a `kind` are in no part.
    fn find<K: Copy + PartialEq>(grid: Grid, kind: impl Fn(Point) -> Option<K>) -> Parts {
        let mut unvisited = vec![None; grid.len()];
        grid.points().for_each(|point| unvisited[point] = kind(point));
        let mut parts =
            Parts { points: Vec::with_capacity(grid.len()), bounds: vec![0], indices: vec![None; grid.len()] };
        for first in grid.points() {
            let Some(kind) = unvisited[first].take() else { continue };
            let mut next = parts.points.len();
            parts.points.push(first);
            while let Some(&point) = parts.points.get(next) {
                parts.indices[point] = Some(parts.bounds.len() as u16 - 1);
                for other in grid.beside(point) {
                    if unvisited[other].take_if(|other| *other == kind).is_some() {
                        parts.points.push(other);
                    }
                }
                next += 1;
            }
            parts.bounds.push(next);
        }
        parts
    }

    fn iter(&self) -> impl Iterator<Item = &[Point]> {
        self.bounds.windows(2).map(|bounds| &self.points[bounds[0]..bounds[1]])
    }

    fn index_of(&self, point: Point) -> Option<usize> {
        self.indices[point].map(usize::from)
    }
}
