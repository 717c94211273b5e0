//! What a search is about, and what can be seen of it in one position.

use arrayvec::ArrayVec;

use super::region::Region;
use super::zone::Zone;
use crate::board::Color;
use crate::go::rules::{Point, Position};

#[derive(Clone, Copy)]
pub enum Goal<'a> {
    /// The attacker has to take the target before it has five liberties.
    Capture,
    /// The attacker has to take the target, or leave it no room for two eyes. A seki lives.
    Kill(&'a Region),
    /// The same, but a seki counts for the attacker.
    DenyEyes(&'a Region),
}

#[derive(Clone, Copy)]
pub struct Fight<'a> {
    pub target: Point,
    pub defender: Color,
    pub goal: Goal<'a>,
}

impl<'a> Fight<'a> {
    /// There is none on an empty point.
    pub fn new(position: &Position, target: Point, goal: Goal<'a>) -> Option<Fight<'a>> {
        Some(Fight { target, defender: position.at(target).color()?, goal })
    }

    pub fn region(&self) -> Option<&'a Region> {
        match self.goal {
            Goal::Capture => None,
            Goal::Kill(region) | Goal::DenyEyes(region) => Some(region),
        }
    }

    pub fn attacker(&self) -> Color {
        self.defender.opposite()
    }

    /// Who wins if both sides pass, or a position repeats.
    pub fn standoff_winner(&self) -> Color {
        if matches!(self.goal, Goal::DenyEyes(_)) { self.attacker() } else { self.defender }
    }
}

/// A position that needs no search.
pub struct Decided {
    pub winner: Color,
    pub zone: Zone,
}

/// What a point is to a fight.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Rim,
    Empty,
    /// A liberty of the string to capture, or a point where the group could have an eye.
    Vital,
    Target,
    Friend,
    /// A defending string with two liberties or one.
    WeakFriend,
    /// An attacking string that the defender can hope to take.
    Prey,
    Wall,
}

/// The survey of one position. Its memory is reused.
#[derive(Default)]
pub struct Survey {
    /// The empty points of the fight, each with a bit for every way in which it is part of it.
    pub points: Vec<(Point, u16)>,
    /// It is filled in up to two steps around those points.
    pub roles: Vec<Role>,
    /// Measures of the target's prospects, each under 16.
    pub measures: ArrayVec<usize, 8>,
    /// For each point, its place in `points` counted from 1.
    places: Vec<u16>,
}

impl Survey {
    pub fn clear(&mut self, position: &Position) {
        self.points.drain(..).for_each(|(point, _)| self.places[point] = 0);
        self.places.resize(position.grid.len(), 0);
        self.roles.resize(position.grid.len(), Role::Rim);
        self.measures.clear();
    }

    #[inline]
    pub fn add(&mut self, point: Point, way: usize) {
        if self.places[point] == 0 {
            self.points.push((point, 0));
            self.places[point] = self.points.len() as u16;
        }
        self.points[usize::from(self.places[point]) - 1].1 |= 1 << way;
    }

    /// Sets the roles of the rows that the features of the points read.
    #[inline]
    pub fn assign_roles(&mut self, position: &Position, role: impl Fn(Point) -> Role) {
        let indices = || self.points.iter().map(|(point, _)| point.index());
        let (Some(first), Some(last)) = (indices().min(), indices().max()) else { return };
        let reach = 2 * position.grid.stride + 1;
        for index in first.saturating_sub(reach)..(last + reach + 1).min(self.roles.len()) {
            self.roles[index] = role(Point::from_index(index));
        }
    }
}
