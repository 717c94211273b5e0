//! Surveys the fight over one string. Its region moves with the string's liberties.

use super::fight::{Decided, Fight, Role, Survey};
use super::grades::{ESCAPE, graded};
use super::zone::Zone;
use crate::go::rules::{Point, Position, Stone};

/// The ways in which a point is part of the fight.
#[derive(Clone, Copy)]
enum Way {
    Liberty,
    BesideLiberty,
    DiagonalToLiberty,
    TwoFromLiberty,
    /// A liberty of an attacking string that touches the target, by that string's liberties.
    OfNeighbour1,
    OfNeighbour2,
    OfNeighbour3,
    OfNeighbour4,
    /// A liberty of a weak string that shares one with the target.
    OfFriend,
    OfRival,
    /// The fight over a weak neighbour, which is in a race with the target.
    BesideNeighboursLiberty,
    TakesNeighboursNeighbour,
    OfNeighboursNeighbour,
    AtNeighboursLiberty,
    /// A liberty of a weak string that touches a friend or a rival.
    OfFriendsNeighbour,
    OfStringNearby,
}

pub fn escaped(position: &Position, fight: &Fight) -> Option<Decided> {
    (position.liberty_count(fight.target) >= ESCAPE).then(|| {
        let points = position.stones(fight.target).chain(position.liberties::<ESCAPE>(fight.target));
        Decided { winner: fight.defender, zone: Zone::default().with(points) }
    })
}

/// The strings beside `point` that have at most `liberties`.
fn weak_beside(position: &Position, point: Point, liberties: usize) -> impl Iterator<Item = Point> {
    let strings = position.grid.beside(point).into_iter().filter_map(|other| position.string_at(other));
    strings.filter(move |&string| position.liberty_count(string) <= liberties)
}

struct Lister<'a>(&'a Position, &'a mut Survey);

impl Lister<'_> {
    fn add(&mut self, points: impl IntoIterator<Item = Point>, way: Way) {
        points.into_iter().filter(|&point| self.0.is_empty(point)).for_each(|point| self.1.add(point, way as usize));
    }

    fn add_liberties(&mut self, strings: impl IntoIterator<Item = Point>, way: Way) {
        strings.into_iter().for_each(|string| self.add(self.0.liberties::<{ ESCAPE - 1 }>(string), way));
    }
}

pub fn survey(position: &Position, fight: &Fight, survey: &mut Survey) {
    let (grid, target) = (position.grid, position.string(fight.target));
    let liberties = graded::<{ ESCAPE - 1 }>(position, target);
    let neighbours = position.weak_neighbours(target, (liberties.len() + 1).min(ESCAPE - 1));
    let mut list = Lister(position, survey);
    // A ko that has just been taken may be what gives a neighbour its liberties.
    list.add(position.ko_ban(fight.defender).or(position.ko_ban(fight.attacker())), Way::OfStringNearby);
    for point in liberties.iter().map(|liberty| liberty.point) {
        list.add([point], Way::Liberty);
        list.add(grid.beside(point), Way::BesideLiberty);
        list.add(grid.diagonal(point), Way::DiagonalToLiberty);
        for string in weak_beside(position, point, ESCAPE - 1).filter(|&string| string != target) {
            let is_friend = position.at(string) == fight.defender;
            list.add_liberties([string], if is_friend { Way::OfFriend } else { Way::OfRival });
            if position.liberty_count(string) <= 3 {
                list.add_liberties(position.weak_neighbours(string, 2), Way::OfFriendsNeighbour);
            }
        }
        for near in grid.beside(point).into_iter().filter(|&near| position.is_empty(near)) {
            list.add(grid.beside(near).into_iter().filter(|&other| other != point), Way::TwoFromLiberty);
            list.add_liberties(weak_beside(position, near, 2), Way::OfStringNearby);
        }
    }
    for &string in &neighbours {
        let count = position.liberty_count(string);
        let way = [Way::OfNeighbour1, Way::OfNeighbour2, Way::OfNeighbour3, Way::OfNeighbour4][count - 1];
        list.add_liberties([string], way);
        if count <= 3 {
            for other in position.weak_neighbours(string, 3).into_iter().filter(|&other| other != target) {
                let in_atari = position.liberty_count(other) == 1;
                list.add_liberties(
                    [other],
                    if in_atari { Way::TakesNeighboursNeighbour } else { Way::OfNeighboursNeighbour },
                );
            }
            for liberty in position.liberties::<3>(string) {
                list.add(grid.beside(liberty), Way::BesideNeighboursLiberty);
                let others = weak_beside(position, liberty, 2).filter(|&other| other != string);
                list.add_liberties(others, Way::AtNeighboursLiberty);
            }
        }
    }

    survey.assign_roles(position, |point| match position.at(point) {
        Stone::Rim => Role::Rim,
        Stone::Empty => Role::Empty,
        stone => match (stone == fight.defender, position.liberty_count(point)) {
            (true, _) if position.string(point) == target => Role::Target,
            (true, ..=2) => Role::WeakFriend,
            (true, _) => Role::Friend,
            (false, ..=2) => Role::Prey,
            (false, _) => Role::Wall,
        },
    });
    liberties.iter().for_each(|liberty| survey.roles[liberty.point] = Role::Vital);
    let grade: f32 = liberties.iter().map(|liberty| liberty.grade(liberties.len())).sum();
    let mut extensions = [0; ESCAPE - 1];
    extensions.iter_mut().zip(&liberties).for_each(|(count, liberty)| *count = liberty.extended_liberties);
    extensions.sort_unstable_by(|a, b| b.cmp(a));
    let weakest = neighbours.iter().map(|&string| position.liberty_count(string)).min().unwrap_or(0);
    let unfillable = liberties.iter().filter(|liberty| liberty.filler_liberties < 2).count();
    survey.measures.extend([
        (1.5 * grade) as usize,
        extensions[0],
        extensions[1],
        weakest,
        neighbours.len(),
        unfillable,
    ]);
}
