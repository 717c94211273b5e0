//! Reads ladders as KataGo defines them, since its networks were trained on that definition.
//!
//! The attacker gives atari with every move, and the defender extends or captures an adjacent string. Three
//! liberties are an escape, and so is a ladder that needs a ko.

use crate::board::Color;
use crate::go::rules::{PASS, Point, Position};

/// A ladder that takes more moves than this to read counts as an escape.
const NODE_BUDGET: usize = 25_000;

#[derive(Default)]
pub struct LadderReader {
    /// Positions to copy into, kept for their memory.
    spare: Vec<Position>,
    /// The defender's untried moves, for all levels of the search.
    moves: Vec<Point>,
    nodes: usize,
}

/// The string under attack.
#[derive(Clone, Copy)]
struct Target {
    /// The first of its stones from the top left.
    stone: Point,
    defender: Color,
}

impl LadderReader {
    /// `None` if the string is safe from ladders. A string in atari moves first. For one with two liberties the
    /// attacker does, and the result has the ataris that work. None may start on the point of the `ko`.
    pub fn capture(&mut self, position: &Position, stone: Point, ko: Option<Point>) -> Option<[Option<Point>; 2]> {
        let liberties = Some(position.liberty_count(stone)).filter(|&liberties| liberties <= 2)?;
        let target = Target { stone: position.stones(stone).min()?, defender: position.at(stone).color()? };
        match liberties {
            1 => self.read(position, target, PASS).then_some([None; 2]),
            _ => {
                let is_open = |point| ko != Some(point) && position.can_breathe(point, target.defender.opposite());
                let [first, second] = two_liberties(position, stone);
                let starts = [(first, second), (second, first)].map(|(atari, escape)| {
                    let may_work = is_open(atari) && !is_sure_escape(position, escape, atari);
                    (may_work && self.read(position, target, atari)).then_some(atari)
                });
                (starts != [None; 2]).then_some(starts)
            }
        }
    }

    /// Whether the target is captured after the attacker's `first` move, which may be a pass.
    fn read(&mut self, position: &Position, target: Target, first: Point) -> bool {
        self.nodes = 0;
        let max_depth = position.grid.size.points() * 3 / 2;
        let captured = self.after(position, first, target.defender.opposite(), |reader, position| {
            // A ko at the start is taken to favour the defender, so its ban is lifted.
            position.play(PASS, target.defender);
            reader.defence_fails(position, target, max_depth)
        });
        captured && self.nodes <= NODE_BUDGET
    }

    /// Runs `read` on a copy of `position` with a move played.
    fn after(
        &mut self,
        position: &Position,
        point: Point,
        color: Color,
        read: impl FnOnce(&mut Self, &mut Position) -> bool,
    ) -> bool {
        let mut copy = match self.spare.pop() {
            Some(mut spare) => {
                spare.clone_from(position);
                spare
            }
            None => position.clone(),
        };
        copy.play(point, color);
        let result = read(self, &mut copy);
        self.spare.push(copy);
        result
    }

    /// Plays a move and reads on. The `last` move of a node is played in place, which saves a copy.
    fn try_move(
        &mut self,
        position: &mut Position,
        target: Target,
        (point, color): (Point, Color),
        last: bool,
        depth: usize,
    ) -> bool {
        self.nodes += 1;
        if self.nodes > NODE_BUDGET {
            return false;
        }
        let read = |reader: &mut Self, position: &mut Position| match depth - 1 {
            0 => true,
            depth if color == target.defender => reader.attack_works(position, target, depth),
            depth => reader.defence_fails(position, target, depth),
        };
        if !last {
            return self.after(position, point, color, read);
        }
        position.play(point, color);
        read(self, position)
    }

    fn defence_fails(&mut self, position: &mut Position, target: Target, depth: usize) -> bool {
        let Target { stone, defender } = target;
        if position.liberty_count(stone) > 1 || position.ko_ban(defender).is_some() {
            return false;
        }
        let (extension, first) = (position.last_liberty(stone), self.moves.len());
        let liberties = position.liberties_after::<3>(extension, defender);
        if liberties == 3 {
            return false;
        }
        for capture in captures(position, target) {
            if !self.moves[first..].contains(&capture) {
                self.moves.push(capture);
            }
        }
        // KataGo means to check the extension for a quick escape. If that move is among the captures, it checks the
        // last capture instead, even one that does not touch the target.
        let extension_captures = self.moves[first..].contains(&extension);
        let escapes = extension_captures && fewest_liberties(position, self.moves[self.moves.len() - 1], defender) >= 3;
        if liberties == 2 && !extension_captures {
            self.moves.push(extension);
        }
        let last = self.moves.len().saturating_sub(1);
        let fails = !escapes
            && (first..self.moves.len())
                .all(|index| self.try_move(position, target, (self.moves[index], defender), index == last, depth));
        self.moves.truncate(first);
        fails
    }

    fn attack_works(&mut self, position: &mut Position, target: Target, depth: usize) -> bool {
        let liberties = position.liberty_count(target.stone);
        if liberties != 2 {
            return liberties < 2;
        }
        let (attacker, [mut first, mut second]) = (target.defender.opposite(), two_liberties(position, target.stone));
        if is_dead_in_double_ko(position, target, [first, second]) {
            return true;
        }
        // Blocking the more open side is the likelier to work.
        if empty_neighbours(position, second) > empty_neighbours(position, first) {
            (first, second) = (second, first);
        }
        let is_worth_trying =
            |atari, escape| position.is_legal(atari, attacker) && !is_sure_escape(position, escape, atari);
        let (tries_first, tries_second) = (is_worth_trying(first, second), is_worth_trying(second, first));
        tries_first && self.try_move(position, target, (first, attacker), !tries_second, depth)
            || tries_second && self.try_move(position, target, (second, attacker), true, depth)
    }
}

fn two_liberties(position: &Position, stone: Point) -> [Point; 2] {
    let liberties = position.liberties::<2>(stone);
    [liberties[0], liberties[1]]
}

fn empty_neighbours(position: &Position, point: Point) -> usize {
    position.grid.beside(point).into_iter().filter(|&other| position.is_empty(other)).count()
}

/// Whether an extension to `escape` has three empty neighbours even after `atari`.
fn is_sure_escape(position: &Position, escape: Point, atari: Point) -> bool {
    position.grid.beside(escape).into_iter().filter(|&other| other != atari && position.is_empty(other)).count() >= 3
}

/// A lower bound on the liberties of a stone of `color` on `point`.
fn fewest_liberties(position: &Position, point: Point, color: Color) -> usize {
    let beside = position.grid.beside(point);
    let friends = beside.into_iter().filter(|&other| position.at(other) == color);
    let shared = friends.map(|friend| position.liberty_count(friend) - 1).max().unwrap_or(0);
    let captured = beside.into_iter().filter(|&other| is_in_atari(position, other, color.opposite())).count();
    captured + shared.max(empty_neighbours(position, point))
}

fn is_in_atari(position: &Position, point: Point, color: Color) -> bool {
    position.at(point) == color && position.liberty_count(point) == 1
}

/// The moves that capture a string next to the target, with repeats. The order is KataGo's, except perhaps for a
/// target that was joined from several strings.
fn captures(position: &Position, target: Target) -> impl Iterator<Item = Point> {
    let neighbours = position.stones(target.stone).flat_map(|stone| {
        let [up, left, down, right] = position.grid.beside(stone);
        [up, left, right, down]
    });
    let prey = neighbours.filter(move |&other| is_in_atari(position, other, target.defender.opposite()));
    prey.map(|prey| position.last_liberty(prey))
}

/// Whether both liberties are kos that the attacker can take, and the defender gains nothing by filling either.
fn is_dead_in_double_ko(position: &Position, target: Target, liberties: [Point; 2]) -> bool {
    let is_ko = |point: Point| {
        let beside = position.grid.beside(point);
        let mut in_atari = beside.into_iter().filter(|&other| position.liberty_count(other) == 1);
        beside.into_iter().all(|other| !position.is_empty(other) && position.at(other) != target.defender.opposite())
            && in_atari.next().is_some_and(|prey| position.stone_count(prey) == 1)
            && in_atari.next().is_none()
    };
    liberties.into_iter().all(|point| is_ko(point) && position.liberties_after::<3>(point, target.defender) <= 2)
        && captures(position, target).next().is_none()
}
