//! Finds the groups of a position, their eyes, and the nearest group to each point. No fitted parameter is involved.

use super::tactics::Tactics;
use crate::board::Color;
use crate::go::classic::playout::eyes_of_shape;
use crate::go::rules::{Grid, Point, Position, Stone};
use crate::go::solver::Status;
use crate::go::solver::grades::total_grade;

pub const NO_GROUP: u16 = u16::MAX;
/// The distance to a point that cannot be reached.
const FAR: u8 = u8::MAX;
/// A point of eye space is at most this many steps from its group.
const MAX_EYE_STEPS: u8 = 3;
/// The opponent's stones are at least this many steps further from it.
const EYE_STEPS_MARGIN: u8 = 2;
/// How much a point counts as eye space, by the opponent's steps to it.
const EYE_POINT_WEIGHT: [f32; 7] = [0.0, 0.0, 0.0, 0.3, 0.55, 0.8, 1.0];
/// An eye space that is still open, or large, is worth one eye, and this much more for each of its third to sixth points.
const EYES_PER_EXTRA_POINT: f32 = 0.25;

/// Strings that are hard to cut apart. A string that the capture search finds dead or critical is a group of its own.
#[derive(Clone)]
pub struct Group {
    pub color: Color,
    pub status: Status,
    /// Whether that status is about its life, and not only about its liberties.
    pub is_proved: bool,
    pub stones: Vec<Point>,
    /// The highest total grade among its strings.
    pub grade: f32,
    /// The number of eyes, up to 2. A space that one move would split into two counts as one and a half.
    pub eyes: f32,
}

#[derive(Clone)]
pub struct GroupMap {
    pub grid: Grid,
    pub to_move: Color,
    /// The board with the dead stones removed.
    pub living: Vec<Stone>,
    pub groups: Vec<Group>,
    /// For each colour and point, the nearest living group, by paths that cross no living stone.
    pub nearest: [Vec<u16>; 2],
    /// For each colour and point, the length of that path.
    pub steps: [Vec<u8>; 2],
    /// For each colour, the empty points where it would be in atari at once.
    pub guarded: [Vec<Point>; 2],
    /// Pairs of living groups that face each other, Black's first.
    pub fronts: Vec<[u16; 2]>,
    /// The share of the points that hold a stone.
    pub filled: f32,
}

/// A union-find structure that joins strings into groups.
struct UnionFind(Vec<Point>);

impl UnionFind {
    fn root(&mut self, mut point: Point) -> Point {
        while self.0[point] != point {
            self.0[point] = self.0[self.0[point]];
            point = self.0[point];
        }
        point
    }

    fn join(&mut self, first: Point, second: Point) {
        let (first, second) = (self.root(first), self.root(second));
        self.0[first.max(second)] = first.min(second);
    }
}

impl GroupMap {
    pub fn new(position: &Position, tactics: &Tactics, to_move: Color) -> GroupMap {
        let grid = position.grid;
        let is_dead = |point| position.string_at(point).is_some() && tactics.of(point) == Status::Dead;
        let living = grid
            .points_with_rim()
            .map(|point| if is_dead(point) { Stone::Empty } else { position.at(point) })
            .collect();
        let mut group_map = GroupMap {
            grid,
            to_move,
            living,
            groups: Vec::new(),
            nearest: [0, 1].map(|_| vec![NO_GROUP; grid.len()]),
            steps: [0, 1].map(|_| vec![FAR; grid.len()]),
            guarded: Default::default(),
            fronts: Vec::new(),
            filled: 0.0,
        };
        let mut sets = group_map.link_strings(position, tactics);
        group_map.form_groups(position, tactics, &mut sets);
        [Color::Black, Color::White].into_iter().for_each(|color| group_map.measure_distances(color));
        [Color::Black, Color::White].into_iter().for_each(|color| group_map.count_eyes(position, color));
        group_map.find_fronts();
        group_map
    }

    fn link_strings(&mut self, position: &Position, tactics: &Tactics) -> UnionFind {
        let grid = self.grid;
        let mut sets = UnionFind(grid.points_with_rim().collect());
        // For each colour and point, a string beside it, if the opponent cannot easily cut there.
        let mut anchors = [0, 1].map(|_| vec![None; grid.len()]);
        for point in
            grid.points().filter(|&point| self.living[point] == Stone::Empty && position.ring(point) & 0xFF != 0)
        {
            for color in [Color::Black, Color::White] {
                let (beside, enemy) = (grid.beside(point), color.opposite());
                let is_firm = |other: &Point| {
                    self.living[*other] == color && !matches!(tactics.of(*other), Status::Critical { .. })
                };
                let Some(first) = beside.into_iter().find(is_firm) else { continue };
                let is_guarded = position.is_empty(point) && position.liberties_after::<2>(point, enemy) < 2;
                if is_guarded {
                    self.guarded[enemy as usize].push(point);
                }
                let is_clear = beside.iter().all(|&other| self.living[other] != enemy);
                if is_clear || is_guarded || !position.is_empty(point) {
                    beside
                        .into_iter()
                        .filter(is_firm)
                        .for_each(|other| sets.join(position.string(first), position.string(other)));
                }
                for side in 0..4 {
                    // Two diagonal stones, or a bamboo joint, have two ways to connect.
                    let (here, next, corner) = (beside[side], beside[(side + 1) % 4], grid.diagonal(point)[side]);
                    let (across, far_corner) = (beside[(side + 2) % 4], grid.diagonal(point)[(side + 1) % 4]);
                    let is_bamboo = self.living[next] == Stone::Empty && is_firm(&corner) && is_firm(&far_corner);
                    if is_firm(&here) && is_firm(&next) && self.living[corner] == Stone::Empty {
                        sets.join(position.string(here), position.string(next));
                    } else if is_firm(&here) && is_firm(&across) && is_bamboo {
                        sets.join(position.string(here), position.string(across));
                    }
                }
                if is_clear {
                    let anchors = &mut anchors[color as usize];
                    anchors[point] = Some(position.string(first));
                    beside
                        .iter()
                        .filter_map(|&other| anchors[other])
                        .for_each(|anchor| sets.join(anchor, position.string(first)));
                }
            }
        }
        sets
    }

    fn form_groups(&mut self, position: &Position, tactics: &Tactics, sets: &mut UnionFind) {
        let mut group_of_root = vec![NO_GROUP; self.grid.len()];
        for string in position.strings() {
            let Some(color) = position.at(string).color() else { continue };
            let (index, status) = (&mut group_of_root[sets.root(string)], tactics.of(string));
            if *index == NO_GROUP {
                *index = self.groups.len() as u16;
                self.groups.push(Group { color, status, is_proved: false, stones: Vec::new(), grade: 0.0, eyes: 0.0 });
            }
            let group = &mut self.groups[usize::from(*index)];
            group.stones.extend(position.stones(string));
            group.grade = group.grade.max(total_grade(position, string));
            if tactics.of_group(string).is_some() {
                (group.status, group.is_proved) = (status, true);
            }
        }
        let stones: usize = self.groups.iter().map(|group| group.stones.len()).sum();
        self.filled = stones as f32 / self.grid.size.points() as f32;
    }

    fn measure_distances(&mut self, color: Color) {
        let (nearest, steps) = (&mut self.nearest[color as usize], &mut self.steps[color as usize]);
        let mut queue: Vec<Point> = Vec::with_capacity(self.grid.len());
        for (index, group) in
            (0..).zip(&self.groups).filter(|(_, group)| group.color == color && group.status != Status::Dead)
        {
            for stone in group.stones.iter().copied() {
                (nearest[stone], steps[stone]) = (index, 0);
                queue.push(stone);
            }
        }
        let mut done = 0;
        while let Some(&point) = queue.get(done) {
            for other in self.grid.beside(point) {
                if steps[other] == FAR && self.living[other] == Stone::Empty {
                    (nearest[other], steps[other]) = (nearest[point], steps[point].saturating_add(1).min(FAR - 1));
                    queue.push(other);
                }
            }
            done += 1;
        }
    }

    fn count_eyes(&mut self, position: &Position, color: Color) {
        let (grid, own, enemy) = (self.grid, &self.steps[color as usize], &self.steps[color.opposite() as usize]);
        let mut in_eye = vec![false; grid.len()];
        for point in grid.points().filter(|&point| {
            own[point] > 0 && own[point] <= MAX_EYE_STEPS && enemy[point] >= own[point] + EYE_STEPS_MARGIN
        }) {
            let corners = grid.diagonal(point).map(|corner| self.living[corner]);
            let false_eye_corners = corners.iter().filter(|&&stone| stone == color.opposite()).count()
                + usize::from(corners.contains(&Stone::Rim));
            in_eye[point] = false_eye_corners < 2;
        }
        let mut space = Vec::new();
        for start in grid.points() {
            if !std::mem::take(&mut in_eye[start]) {
                continue;
            }
            space.clear();
            space.push(start);
            let mut done = 0;
            while let Some(&point) = space.get(done) {
                space.extend(grid.beside(point).into_iter().filter(|&other| std::mem::take(&mut in_eye[other])));
                done += 1;
            }
            // A point that the opponent can still walk up to counts for less.
            let firmness = |&point: &Point| EYE_POINT_WEIGHT[usize::from(enemy[point].min(6))];
            let size: f32 = space.iter().map(firmness).sum();
            let is_border = |other: Point| self.living[other] != Stone::Empty || space.contains(&other);
            let is_enclosed = || space.iter().flat_map(|&point| grid.beside(point)).all(is_border);
            let by_size = size.min(1.0) + EYES_PER_EXTRA_POINT * (size - 2.0).clamp(0.0, 4.0);
            let eyes = eyes_of_shape(position, &space).filter(|_| is_enclosed()).unwrap_or(by_size);
            let group = &mut self.groups[usize::from(self.nearest[color as usize][start])];
            group.eyes = (group.eyes + eyes).min(2.0);
        }
    }

    fn find_fronts(&mut self) {
        let [black, white] = &self.nearest;
        for point in self.grid.points() {
            if self.living[point] == Stone::Black {
                let touching = self.grid.beside(point).into_iter().filter(|&other| self.living[other] == Stone::White);
                self.fronts.extend(touching.map(|other| [black[point], white[other]]));
            } else if self.steps[0][point].saturating_add(self.steps[1][point]) <= 2 {
                self.fronts.push([black[point], white[point]]);
            }
        }
        self.fronts.sort_unstable();
        self.fronts.dedup();
    }
}
