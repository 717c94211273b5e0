//! Describes a move to the policy. A feature is the same under the eight symmetries.

use arrayvec::ArrayVec;

use super::fight::{Fight, Role, Survey};
use crate::board::Color;
use crate::go::features::FeatureFamily;
use crate::go::rules::{PASS, Point, Position, SmallSet};

impl<const N: usize> FeatureFamily<N> {
    #[inline(always)]
    fn of(self, numbers: [usize; N]) -> u16 {
        self.index(numbers) as u16
    }
}

const ROLES: usize = 8;
/// A pass, and that no move wins.
const NO_STONE: FeatureFamily<1> = FeatureFamily { first: 0, ranges: [2] };
const MEASURE: FeatureFamily<2> = FeatureFamily { first: NO_STONE.end(), ranges: [6, 16] };
/// The target's liberties and stones.
const TARGET: FeatureFamily<2> = FeatureFamily { first: MEASURE.end(), ranges: [8, 3] };
const KO_BAN: FeatureFamily<1> = FeatureFamily { first: TARGET.end(), ranges: [2] };
const WAY: FeatureFamily<1> = FeatureFamily { first: KO_BAN.end(), ranges: [16] };
/// The liberties that the mover and the opponent would have on the point, which are what grades a liberty.
const GRADE: FeatureFamily<3> = FeatureFamily { first: WAY.end(), ranges: [7, 7, 2] };
const PLACE: FeatureFamily<2> = FeatureFamily { first: GRADE.end(), ranges: [4, 5] };
const FROM_LAST_MOVE: FeatureFamily<2> = FeatureFamily { first: PLACE.end(), ranges: [4, 5] };
/// A string beside the point: its role, liberties and stones, and the mover's liberties.
const STRING: FeatureFamily<4> = FeatureFamily { first: FROM_LAST_MOVE.end(), ranges: [5, 5, 4, 3] };
/// A diagonal point, and the two that touch both it and the move.
const CORNER: FeatureFamily<2> = FeatureFamily { first: STRING.end(), ranges: [ROLES, pairs(ROLES)] };
/// The two points in one direction, and those at a knight's move on each side.
const ARM: FeatureFamily<3> = FeatureFamily { first: CORNER.end(), ranges: [ROLES, FAR_ROLES, pairs(FAR_ROLES)] };
const OPPOSITES: FeatureFamily<1> = FeatureFamily { first: ARM.end(), ranges: [pairs(ROLES)] };
pub const FEATURES: usize = OPPOSITES.end();

/// Further away, fewer roles are told apart.
const FAR_ROLES: usize = 5;
const FAR_ROLE: [usize; ROLES] = [0, 1, 2, 3, 3, 3, 4, 4];

const fn pairs(kinds: usize) -> usize {
    kinds * (kinds + 1) / 2
}

#[inline(always)]
fn unordered(one: usize, other: usize) -> usize {
    pairs(one.max(other)) + one.min(other)
}

pub type Features = ArrayVec<u16, 40>;

/// A surveyed position, with the side to move.
pub struct Scene<'a> {
    pub position: &'a Position,
    pub fight: &'a Fight<'a>,
    pub survey: &'a Survey,
    pub mover: Color,
    pub last: Point,
}

impl Scene<'_> {
    /// Each goal and side has its own weights.
    pub fn task(&self) -> usize {
        2 * usize::from(self.fight.region().is_some()) + usize::from(self.mover == self.fight.defender)
    }

    /// The features that all moves share.
    pub fn common(&self) -> Features {
        let (position, target) = (self.position, self.fight.target);
        let measures = self.survey.measures.iter().enumerate().map(|(index, &value)| MEASURE.of([index, value]));
        let stones = position.stone_count(target).min(4).ilog2() as usize;
        let ko_ban = KO_BAN.of([position.ko_ban(self.mover).is_some().into()]);
        measures.chain([TARGET.of([position.liberty_count(target) - 1, stones]), ko_ban]).collect()
    }

    /// Calls `visit` with each move and its features, and last with `None` for the case that no move wins.
    #[inline]
    pub fn for_each_move(&self, mut visit: impl FnMut(Option<Point>, &[u16])) {
        let region = self.fight.region().filter(|_| self.mover == self.fight.defender);
        for &(point, ways) in &self.survey.points {
            if region.is_none_or(|region| region.contains(point)) && self.position.can_breathe(point, self.mover) {
                visit(Some(point), &self.of_move(point, ways));
            }
        }
        visit(Some(PASS), &[NO_STONE.of([0])]);
        visit(None, &[NO_STONE.of([1])]);
    }

    #[inline]
    fn of_move(&self, point: Point, mut ways: u16) -> Features {
        let (position, grid, mut features) = (self.position, self.position.grid, Features::new());
        let role = |point: Point| self.survey.roles[point] as usize;
        while ways != 0 {
            features.push(WAY.of([ways.trailing_zeros() as usize]));
            ways &= ways - 1;
        }
        let own = position.liberties_after::<6>(point, self.mover);
        let other = position.liberties_after::<6>(point, self.mover.opposite());
        features.push(GRADE.of([own, other, (role(point) == Role::Vital as usize).into()]));
        features.push(PLACE.of(grid.lines(point)));
        if let Some(last) = self.last.placed() {
            let (from, to) = (grid.place(last), grid.place(point));
            let (across, down) = (from.0.abs_diff(to.0), from.1.abs_diff(to.1));
            features.push(FROM_LAST_MOVE.of([across.min(down), across.max(down)]));
        }
        let (beside, diagonal, mut strings) = (grid.beside(point), grid.diagonal(point), ArrayVec::<Point, 4>::new());
        let near = beside.map(role);
        for side in 0..4 {
            features.push(CORNER.of([role(diagonal[side]), unordered(near[side], near[(side + 1) % 4])]));
            let (mut far, mut knights) = (0, 0);
            if near[side] != Role::Rim as usize {
                let beyond = grid.beside(beside[side])[side];
                far = FAR_ROLE[role(beyond)];
                if far != 0 {
                    let around = grid.beside(beyond);
                    knights = unordered(FAR_ROLE[role(around[(side + 1) % 4])], FAR_ROLE[role(around[(side + 3) % 4])]);
                }
            }
            features.push(ARM.of([near[side], far, knights]));
            if let Some(string) = position.string_at(beside[side]).filter(|&string| strings.push_new(string)) {
                let size = [0, 0, 1, 2, 2, 2, 3][position.stone_count(string).min(6)];
                features.push(STRING.of([
                    near[side] - Role::Target as usize,
                    position.liberty_count(string) - 1,
                    size,
                    own - 1,
                ]));
            }
        }
        features.extend([OPPOSITES.of([unordered(near[0], near[2])]), OPPOSITES.of([unordered(near[1], near[3])])]);
        features
    }
}
