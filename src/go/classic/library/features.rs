//! The features of a move other than its shape: captures, ataris, ladders and distances.

use arrayvec::ArrayVec;

use super::shapes::View;
use crate::board::Color;
use crate::go::classic::playout::replies::{REASONS, Replies};
use crate::go::features::FeatureFamily;
use crate::go::rules::{Point, Position, SmallSet};
use crate::go::solver::{FightResult, Limits, Solver, is_ko};

/// The distances to the last two moves.
const RECENT: FeatureFamily<2> = FeatureFamily { first: 0, ranges: [16, 14] };
/// The distance to the last move, how full the board is, and the fewest liberties among the mover's strings that it
/// touches.
const URGENCY: FeatureFamily<3> = FeatureFamily { first: RECENT.end(), ranges: [20, 4, 4] };
/// The lines from the two nearest edges, and how full the board is.
const PLACE: FeatureFamily<3> = FeatureFamily { first: URGENCY.end(), ranges: [6, 10, 4] };
/// The steps to the nearest own and enemy stone, the line, and how full the board is.
const NEAREST_STONES: FeatureFamily<4> = FeatureFamily { first: PLACE.end(), ranges: [9, 9, 4, 4] };
/// The liberties of the new string, its size, and whether a ladder takes it.
const SAFETY: FeatureFamily<3> = FeatureFamily { first: NEAREST_STONES.end(), ranges: [6, 4, 2] };
/// For a string next to the move: its owner, its liberties, its size, its [`Ladder`], and the liberties of the new
/// string.
const CONTACT: FeatureFamily<5> = FeatureFamily { first: SAFETY.end(), ranges: [2, 5, 4, 3, 4] };
/// A capture: its size, whether it saves stones and how many, and whether it takes a ko.
const CAPTURE: FeatureFamily<3> = FeatureFamily { first: CONTACT.end(), ranges: [4, 5, 2] };
/// While a ko is banned: the liberties of the weakest enemy string beside the move, and its size.
const KO_THREAT: FeatureFamily<2> = FeatureFamily { first: CAPTURE.end(), ranges: [5, 4] };
/// The own and the enemy strings that the move touches.
const ADJACENT_STRINGS: FeatureFamily<2> = FeatureFamily { first: KO_THREAT.end(), ranges: [3, 3] };
/// Each tactical reason that makes the move a reply to the last ones.
const REASON: FeatureFamily<1> = FeatureFamily { first: ADJACENT_STRINGS.end(), ranges: [REASONS] };
pub const FEATURES: usize = REASON.end();

/// The phase of the game is the number of these percentages of the board that the stones exceed.
const PHASE_PERCENTAGES: [usize; 3] = [8, 25, 45];

/// What a ladder or a capture does to a string with one or two liberties.
#[derive(Clone, Copy)]
enum Ladder {
    Escapes,
    Taken,
    /// This very move captures the string, or saves it from atari.
    DecidedByThisMove,
}

/// What is computed once for a position, to find the features of all its moves.
pub struct Context<'a> {
    position: &'a Position,
    color: Color,
    recent: [Option<Point>; 2],
    pub view: View,
    pub replies: Replies,
    steps: [Vec<u8>; 2],
    phase: usize,
    pressure: usize,
    /// For each string that has been read: whether it is taken, and the move that decides.
    ladders: Vec<(Point, bool, Point)>,
    solver: &'a mut Solver,
    after: Option<Position>,
}

fn size_class(stones: usize) -> usize {
    [0, 0, 1, 2, 2, 2, 3][stones.min(6)]
}

/// Returns the steps from each point to the nearest stone of `color`, up to 8, by paths that cross no other stone.
fn steps(position: &Position, color: Color) -> Vec<u8> {
    const FAR: u8 = 8;
    let (first, len) = (position.grid.stride, position.grid.len());
    let mut steps: Vec<u8> =
        position.grid.points_with_rim().map(|point| if position.at(point) == color { 0 } else { FAR }).collect();
    let floors: Vec<u8> =
        position.grid.points_with_rim().map(|point| if position.is_empty(point) { 0 } else { steps[point] }).collect();
    let (mut before, count) = (steps.clone(), len - 2 * first);
    // Relaxing all points at once can be vectorized, and so is faster than a breadth-first search.
    for _ in 1..FAR {
        before.copy_from_slice(&steps);
        let [up, left, down, right] =
            position.grid.beside(Point::from_index(first)).map(|offset| &before[offset.index()..][..count]);
        let (steps, floors) = (&mut steps[first..][..count], &floors[first..][..count]);
        for at in 0..count {
            steps[at] = steps[at].min(up[at].min(left[at]).min(down[at]).min(right[at]) + 1).max(floors[at]);
        }
    }
    steps
}

impl<'a> Context<'a> {
    pub fn new(
        position: &'a Position,
        color: Color,
        recent: [Option<Point>; 2],
        solver: &'a mut Solver,
    ) -> Context<'a> {
        let steps = [color, color.opposite()].map(|side| steps(position, side));
        let stones = steps.iter().flatten().filter(|&&steps| steps == 0).count();
        let touched = recent[0].into_iter().flat_map(|last| position.grid.beside(last));
        let pressed = touched.filter(|&other| position.at(other) == color).map(|other| position.liberty_count(other));
        Context {
            position,
            color,
            recent,
            view: View::new(position, color, recent[0]),
            replies: Replies::find(position, color, recent),
            steps,
            phase: PHASE_PERCENTAGES
                .iter()
                .filter(|&&percent| 100 * stones > percent * position.grid.size.points())
                .count(),
            pressure: pressed.min().map_or(0, |liberties| liberties.min(3)),
            ladders: Vec::new(),
            solver,
            after: None,
        }
    }

    fn ladder(&mut self, string: Point, point: Point) -> Ladder {
        let known = self.ladders.iter().find(|known| known.0 == string).copied();
        let (_, is_taken, deciding_move) = known.unwrap_or_else(|| {
            let attacks = self.position.liberty_count(string) == 2;
            let reading = self.solver.capture(self.position, string, attacks, Limits::LADDER);
            let read = (string, (reading.result == FightResult::Fails) != attacks, reading.point);
            self.ladders.push(read);
            read
        });
        match is_taken {
            _ if deciding_move == point => Ladder::DecidedByThisMove,
            true => Ladder::Taken,
            false => Ladder::Escapes,
        }
    }

    fn walks_into_ladder(&mut self, point: Point) -> bool {
        let after = self.after.get_or_insert_with(|| self.position.clone());
        after.clone_from(self.position);
        after.play(point, self.color);
        self.solver.capture(after, point, true, Limits::LADDER).result == FightResult::Works
    }

    /// Calls `add` with each feature of a legal move.
    pub fn features(&mut self, point: Point, mut add: impl FnMut(usize)) {
        let (position, color, grid) = (self.position, self.color, self.position.grid);
        let [last, before] = self.recent.map(|other| other.map_or(0, |other| grid.distance(point, other)));
        let [line, far_line] = grid.lines(point);
        add(RECENT.index([last, before]));
        add(URGENCY.index([last, self.phase, self.pressure]));
        add(PLACE.index([line, far_line, self.phase]));
        add(NEAREST_STONES.index([self.steps[0][point].into(), self.steps[1][point].into(), line, self.phase]));
        let reasons = self.replies.reasons(point).unwrap_or(0);
        (0..REASONS)
            .take_while(|reason| reasons >> reason != 0)
            .filter(|reason| reasons >> reason & 1 != 0)
            .for_each(|reason| add(REASON.index([reason])));
        let mut strings = ArrayVec::<Point, 4>::new();
        grid.beside(point)
            .into_iter()
            .filter_map(|other| position.string_at(other))
            .for_each(|string| _ = strings.push_new(string));
        if strings.is_empty() {
            return;
        }
        let liberties = position.liberties_after::<5>(point, color);
        let is_laddered = liberties == 2 && self.walks_into_ladder(point);
        add(SAFETY.index([liberties, size_class(1 + position.stones_beside(point, color, None)), is_laddered.into()]));
        let own = strings.iter().filter(|&&string| position.at(string) == color).count();
        add(ADJACENT_STRINGS.index([own, strings.len() - own]));
        for &string in strings.iter().filter(|&&string| position.liberty_count(string) <= 4) {
            let (is_own, count, size) = (
                position.at(string) == color,
                position.liberty_count(string),
                size_class(position.stone_count(string)),
            );
            let ladder = if count <= 2 { self.ladder(string, point) } else { Ladder::Escapes };
            add(CONTACT.index([is_own.into(), count, size, ladder as usize, if is_laddered { 0 } else { liberties }]));
            if !is_own && count == 1 {
                let saved =
                    position.weak_neighbours(string, 1).iter().map(|&friend| position.stone_count(friend)).sum();
                add(CAPTURE.index([
                    size,
                    if saved == 0 { 0 } else { 1 + size_class(saved) },
                    is_ko(position, point, color).into(),
                ]));
            } else if !is_own && position.ko_ban(color).is_some() {
                add(KO_THREAT.index([count, size]));
            }
        }
    }
}
