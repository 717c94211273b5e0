//! The count of a finished game.

use super::Judgment;
use super::survey::Survey;
use crate::board::Color;
use crate::go::classic::reading::{Effort, Reader, Verdict, is_ko};
use crate::go::rules::{Game, PASS, Point, Position, owners, sign, taxed_area};
use crate::record::Scoring;

/// The stones that are more likely to die than to live.
fn dead_stones(survey: &Survey, judgment: &Judgment) -> Vec<Point> {
    let dead = survey.groups.iter().zip(&judgment.safety).filter(|(_, safety)| **safety < 0.5);
    let mut stones: Vec<Point> = dead.flat_map(|(group, _)| group.stones.iter().copied()).collect();
    stones.sort_unstable();
    stones
}

pub struct Count {
    pub dead: Vec<Point>,
    /// The stones that live without two eyes.
    pub seki: Vec<Point>,
    /// For each point, 1 if it is Black's, -1 if White's, and 0 if it is neutral.
    pub owners: Vec<f32>,
    /// Black's, komi included.
    pub lead: f32,
    /// Whether both sides have living stones, and only neutral points lay between them.
    pub was_closed: bool,
}

/// Players stop before the neutral points are filled. This fills them in turn, and mends what that weakens.
struct Closing<'a> {
    position: Position,
    /// For each point.
    dead: Vec<bool>,
    control: &'a [f32],
    reader: &'a mut Reader,
    /// Black's new stones less White's.
    surplus: f32,
}

impl Closing<'_> {
    fn lives(&self, point: Point, color: Color) -> bool {
        self.position.at(point) == color && !self.dead[point]
    }

    fn play(&mut self, point: Point, color: Color) {
        self.dead[point] = false;
        self.position.play(point, color);
        self.surplus += sign(color);
    }

    /// Saves the living strings around `point` that can now be taken.
    fn mend(&mut self, point: Point, color: Color) {
        const EFFORT: Effort = Effort { depth: 2, max_depth: 2, nodes: 60 };
        for string in self.position.grid.beside(point) {
            if self.lives(string, color)
                && self.position.liberty_count(string) <= 2
                && self.reader.attack(&self.position, string, EFFORT).verdict != Verdict::Fails
            {
                let defence = self.reader.defend(&self.position, string, EFFORT).point;
                if defence != PASS {
                    self.play(defence, color);
                }
            }
        }
    }

    /// The first of the `open` points that `color` can add to its living stones.
    fn next_fill(&self, open: &[Point], color: Color) -> Option<Point> {
        let position = &self.position;
        let is_safe = |&point: &Point| {
            sign(color) * self.control[point] > -0.5
                && position.is_empty(point)
                && position.grid.beside(point).iter().any(|&other| self.lives(other, color))
                && position
                    .grid
                    .beside(point)
                    .iter()
                    .any(|&other| self.lives(other, color.opposite()) || sign(color) * self.control[point] < 0.5)
                && position.liberties_after::<2>(point, color) == 2
                && !position
                    .grid
                    .beside(point)
                    .iter()
                    .any(|&other| self.lives(other, color.opposite()) && position.liberty_count(other) == 1)
        };
        open.iter().copied().find(is_safe)
    }

    /// Says whether the borders were closed already.
    fn close(&mut self, mut color: Color) -> bool {
        let grid = self.position.grid;
        for string in self.position.strings().collect::<Vec<_>>() {
            // A last ko or atari goes to the side that is judged to keep the stones.
            if let Some(owner) = self.position.at(string).color().filter(|&owner| self.lives(string, owner))
                && self.position.liberty_count(string) == 1
            {
                let liberty = self.position.last_liberty(string);
                if self.position.can_breathe(liberty, owner) && is_ko(&self.position, liberty, owner.opposite()) {
                    self.play(liberty, owner);
                } else {
                    self.mend(liberty, owner);
                }
            }
        }
        let owners = owners(&self.position, &self.dead);
        let mut open: Vec<Point> = grid.points().filter(|&point| owners[point] == 0.0).collect();
        open.sort_by(|&a, &b| self.control[b].abs().total_cmp(&self.control[a].abs()));
        let for_both = |holds: &dyn Fn(Color) -> bool| holds(Color::Black) && holds(Color::White);
        let is_neutral =
            |&point: &Point| for_both(&|side| grid.beside(point).iter().any(|&other| self.lives(other, side)));
        let was_closed =
            open.iter().all(is_neutral) && for_both(&|side| grid.points().any(|point| self.lives(point, side)));
        let mut passes = 0;
        for _ in 0..2 * open.len() + 2 {
            match self.next_fill(&open, color) {
                Some(point) => {
                    self.play(point, color);
                    self.mend(point, color.opposite());
                    self.mend(point, color);
                    passes = 0;
                }
                None if passes == 1 => break,
                None => passes += 1,
            }
            color = color.opposite();
        }
        was_closed
    }
}

impl Count {
    pub fn new(game: &Game, survey: &Survey, judgment: &Judgment, reader: &mut Reader) -> Count {
        let (grid, dead) = (game.grid(), dead_stones(survey, judgment));
        let mut is_dead = vec![false; grid.len()];
        dead.iter().for_each(|&stone| is_dead[stone] = true);
        let mut closing = Closing {
            position: game.position.clone(),
            dead: is_dead,
            control: &judgment.control,
            reader,
            surplus: 0.0,
        };
        let was_closed = closing.close(game.to_move);
        let position = &closing.position;
        let mut owners = owners(position, &closing.dead);
        let is_shared =
            |point: Point| position.is_empty(point) && owners[point] == 0.0 && judgment.control[point].abs() < 0.5;
        let shares = |stone: Point| grid.beside(stone).into_iter().any(is_shared);
        let in_seki = |&string: &Point| {
            !closing.dead[string] && position.liberty_count(string) <= 3 && position.stones(string).any(shares)
        };
        let seki: Vec<Point> = position.strings().filter(in_seki).flat_map(|string| position.stones(string)).collect();
        for point in grid.points() {
            if owners[point] == 0.0 && judgment.control[point].abs() >= 0.5 {
                // A border that is still open.
                owners[point] = judgment.control[point].signum();
            }
        }
        let mut tie = game.area_to_tie();
        if game.rules.scoring == Scoring::Territory {
            tie += closing.surplus;
        }
        let lead = taxed_area(position, &mut owners, &seki, game.rules.tax) - tie;
        for point in grid.points().filter(|&point| game.position.is_empty(point) && !position.is_empty(point)) {
            owners[point] = 0.0;
        }
        Count { dead, seki, owners, lead, was_closed }
    }
}
