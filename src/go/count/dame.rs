//! Fills the neutral points (dame) that players leave when they stop.

use crate::board::Color;
use crate::go::rules::{PASS, Point, Position, owners, sign};
use crate::go::solver::{FightResult, Limits, Solver, is_ko};

/// From this much control on, a point counts as one side's even if its border is still open.
pub(super) const FIRM_CONTROL: f32 = 0.5;

/// Which open points a side fills, by their control. Each source of control has its own scale.
#[derive(Clone, Copy)]
pub struct Filling {
    /// It keeps off those that the opponent controls by this much.
    intrusion: f32,
    /// It takes those that it controls by this much for territory, unless they touch the opponent.
    security: f32,
}

impl Filling {
    pub const BY_INFLUENCE: Filling = Filling { intrusion: FIRM_CONTROL, security: FIRM_CONTROL };
    pub const BY_OWNERSHIP: Filling = Filling { intrusion: 0.2, security: 0.9 };
}

/// Lets both sides fill the neutral points in turn, and defend the strings that this puts in danger.
pub(super) struct DameFiller<'a> {
    pub position: Position,
    /// Whether each point holds a dead stone.
    pub dead: Vec<bool>,
    pub control: &'a [f32],
    pub filling: Filling,
    pub solver: &'a mut Solver,
    /// The stones that Black has added minus those that White has added.
    pub surplus: f32,
}

impl DameFiller<'_> {
    fn lives(&self, point: Point, color: Color) -> bool {
        self.position.at(point) == color && !self.dead[point]
    }

    fn play(&mut self, point: Point, color: Color) {
        self.dead[point] = false;
        self.position.play(point, color);
        self.surplus += sign(color);
    }

    /// Defends the living strings next to `point` that can now be captured.
    fn defend_around(&mut self, point: Point, color: Color) {
        for string in self.position.grid.beside(point) {
            if self.lives(string, color)
                && self.position.liberty_count(string) <= 2
                && self.solver.capture(&self.position, string, true, Limits::QUICK).result != FightResult::Fails
            {
                let defence = self.solver.capture(&self.position, string, false, Limits::QUICK).point;
                if defence != PASS {
                    self.play(defence, color);
                }
            }
        }
    }

    /// Returns the first of the `open` points where `color` can safely extend its living stones.
    fn next_fill(&self, open: &[Point], color: Color) -> Option<Point> {
        let position = &self.position;
        let is_safe = |&point: &Point| {
            sign(color) * self.control[point] > -self.filling.intrusion
                && position.is_empty(point)
                && position.grid.beside(point).iter().any(|&other| self.lives(other, color))
                && position.grid.beside(point).iter().any(|&other| {
                    self.lives(other, color.opposite()) || sign(color) * self.control[point] < self.filling.security
                })
                && position.liberties_after::<2>(point, color) == 2
                && !position
                    .grid
                    .beside(point)
                    .iter()
                    .any(|&other| self.lives(other, color.opposite()) && position.liberty_count(other) == 1)
        };
        open.iter().copied().find(is_safe)
    }

    /// Fills the neutral points, starting with `color`. Returns whether all borders were closed beforehand.
    pub fn fill(&mut self, mut color: Color) -> bool {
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
                    self.defend_around(liberty, owner);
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
                    self.defend_around(point, color.opposite());
                    self.defend_around(point, color);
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
