//! Finds what a problem asks: the group, its region, and whether to kill it or to live.

use crate::board::Color;
use crate::error::{Error, Result, message, setting};
use crate::go::rules::{Grid, PASS, Point, Position, color_name};
use crate::go::solver::{Fight, Goal, Limits, Place, Region, Solver, Status};

/// A group with more empty points behind it than this is no problem.
const MAX_GROUND: usize = 40;
/// So many of the largest groups are looked at, each for this many steps, to find one that is unsettled.
const MAX_CANDIDATES: usize = 12;
const SCREENING_STEPS: u64 = 150_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    Kill,
    Live,
    /// Take one string before it has five liberties.
    Capture,
}

impl Aim {
    pub const WORDS: [(&str, Aim); 3] = [("kill", Aim::Kill), ("live", Aim::Live), ("capture", Aim::Capture)];

    pub fn word(self) -> &'static str {
        Aim::WORDS[self as usize].0
    }

    fn defender(self, mover: Color) -> Color {
        if self == Aim::Live { mover } else { mover.opposite() }
    }
}

/// What the user says of a problem. Points are names, since each problem has its own board.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    pub group: Option<String>,
    /// Rectangles, by opposite corners.
    pub region: Vec<[String; 2]>,
    pub aim: Option<Aim>,
}

/// Reads points and rectangles, as in `A1-F4,G1`.
pub fn parse_region(text: &str) -> Vec<[String; 2]> {
    let parts = text.split([',', ' ']).filter(|part| !part.is_empty());
    parts.map(|part| <[&str; 2]>::from(part.split_once(['-', ':']).unwrap_or((part, part))).map(String::from)).collect()
}

pub struct Problem {
    pub target: Point,
    pub region: Region,
    pub mover: Color,
    pub aim: Aim,
}

fn point_named(grid: Grid, name: &str, flag: &'static str) -> Result<Point> {
    let point = grid.parse(name).filter(|&point| point != PASS);
    point.ok_or_else(|| {
        Error::usage(message![setting(flag), format!(": '{name}' is no point of the {} board", grid.size)])
    })
}

impl Hints {
    fn places(&self, grid: Grid) -> Result<Option<Vec<Place>>> {
        let mut places = vec![Place::Outside; grid.len()];
        for [one, other] in &self.region {
            let (one, other) =
                (grid.place(point_named(grid, one, "region")?), grid.place(point_named(grid, other, "region")?));
            for column in one.0.min(other.0)..=one.0.max(other.0) {
                (one.1.min(other.1)..=one.1.max(other.1))
                    .for_each(|row| places[grid.point(column, row)] = Place::Inside);
            }
        }
        Ok((!self.region.is_empty()).then_some(places))
    }

    /// The groups that may be meant, the likeliest first.
    fn candidates(&self, position: &Position, defender: Option<Color>) -> Result<Vec<(Point, Region)>> {
        let (grid, places) = (position.grid, self.places(position.grid)?);
        let with_region = |stone: Point| (stone, Region::within_wall(position, stone));
        let mut groups = match (&self.group, self.aim) {
            (Some(name), _) => match point_named(grid, name, "group")? {
                stone if position.is_empty(stone) => {
                    return Err(Error::usage(message![setting("group"), format!(": there is no stone on {name}")]));
                }
                stone => vec![with_region(stone)],
            },
            (None, Some(Aim::Capture)) => {
                position.strings().filter(|&it| position.liberty_count(it) < 5).map(with_region).collect()
            }
            (None, _) => Region::of_groups(position, if places.is_some() { usize::MAX } else { MAX_GROUND }),
        };
        groups.retain(|&(stone, _)| self.group.is_some() || defender.is_none_or(|color| position.at(stone) == color));
        if let Some(places) = &places {
            groups.retain(|&(stone, _)| {
                self.group.is_some()
                    || position.stones(stone).flat_map(|it| grid.beside(it)).any(|it| places[it] == Place::Inside)
            });
        }
        groups.sort_by_cached_key(|(stone, region)| {
            let stones = region.points().filter(|&point| position.at(point) == position.at(*stone)).count();
            let is_whole_board = 2 * region.empty_points(position) > position.empty_count();
            (is_whole_board, region.is_open(position), std::cmp::Reverse((position.stone_count(*stone), stones)))
        });
        groups.truncate(MAX_CANDIDATES);
        for (stone, region) in &mut groups {
            *region = match (places.clone(), position.at(*stone).color()) {
                (Some(mut places), Some(color)) => {
                    position.stones(*stone).for_each(|stone| places[stone] = Place::Inside);
                    Region::new(position, color, places)
                }
                _ => Region::around(position, *stone),
            };
        }
        Ok(groups)
    }

    /// Returns `None` if no group is enclosed. Without a `mover`, the aim and the group name one, or else it is Black.
    pub fn find(
        &self,
        position: &Position,
        mover: Option<Color>,
        solver: &mut Solver,
        limits: Limits,
    ) -> Result<Option<Problem>> {
        let mut groups = self.candidates(position, self.aim.zip(mover).map(|(aim, mover)| aim.defender(mover)))?;
        let limits = Limits { steps: SCREENING_STEPS.min(limits.steps), ..limits };
        let (mut chosen, mut unknown) = (None, None);
        for (index, (stone, region)) in groups.iter().enumerate().filter(|_| groups.len() > 1) {
            let goal = if self.aim == Some(Aim::Capture) { Goal::Capture } else { Goal::Kill(region) };
            match Fight::new(position, *stone, goal).map(|fight| solver.status(position, fight, limits)) {
                // A few stones inside a larger fight are unsettled only because that fight is.
                Some(Status::Critical { .. })
                    if unknown.is_none()
                        || position.stone_count(*stone) > 2 && !groups[unknown.unwrap_or(0)].1.contains(*stone) =>
                {
                    chosen = Some(index);
                    break;
                }
                Some(Status::Unknown) if !region.is_open(position) || index == 0 => unknown = unknown.or(Some(index)),
                _ => {}
            }
        }
        if groups.is_empty() {
            return Ok(None);
        }
        let (target, region) = groups.swap_remove(chosen.or(unknown).unwrap_or(0));
        let Some(defender) = position.at(target).color() else { return Ok(None) };
        let implied = self.aim.map(|aim| aim.defender(defender));
        if let Some((mover, aim)) = mover.zip(self.aim).filter(|_| implied != mover) {
            let (mover, owner) = (color_name(mover), color_name(defender));
            let reason =
                format!("{mover} is to move and cannot {} with a group of {owner}'s as the target; see ", aim.word());
            return Err(Error::usage(message![reason, setting("to_move")]));
        }
        let mover = mover.or(implied).unwrap_or(Color::Black);
        let aim = self.aim.unwrap_or(if mover == defender { Aim::Live } else { Aim::Kill });
        Ok(Some(Problem { target, region, mover, aim }))
    }
}
