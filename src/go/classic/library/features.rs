//! What there is to say of a move besides its shape: captures, ataris, ladders and distances.

use arrayvec::ArrayVec;

use super::shapes::View;
use crate::board::Color;
use crate::go::classic::playout::replies::{REASONS, Replies};
use crate::go::classic::reading::{Effort, Reader, Verdict, is_ko};
use crate::go::rules::{Point, Position, SmallSet};

/// Features of one kind, told apart by a few small numbers.
#[derive(Clone, Copy)]
struct Family<const N: usize> {
    first: usize,
    ranges: [usize; N],
}

impl<const N: usize> Family<N> {
    const fn end(self) -> usize {
        let (mut count, mut index) = (1, 0);
        while index < N {
            count *= self.ranges[index];
            index += 1;
        }
        self.first + count
    }

    /// A number past its range counts as the last in it.
    #[inline]
    fn of(self, numbers: [usize; N]) -> usize {
        self.first
            + numbers.iter().zip(self.ranges).fold(0, |index, (&number, range)| index * range + number.min(range - 1))
    }
}

/// The distances to the last two moves.
const RECENT: Family<2> = Family { first: 0, ranges: [16, 14] };
/// The distance to the last move, how full the board is, and how short of liberties that move left anything.
const URGENCY: Family<3> = Family { first: RECENT.end(), ranges: [20, 4, 4] };
/// The lines from the two nearest edges, and how full the board is.
const PLACE: Family<3> = Family { first: URGENCY.end(), ranges: [6, 10, 4] };
/// The steps to the nearest own and enemy stone, the line, and how full the board is.
const SPHERE: Family<4> = Family { first: PLACE.end(), ranges: [9, 9, 4, 4] };
/// The liberties of the new string, its size, and whether a ladder takes it.
const SAFETY: Family<3> = Family { first: SPHERE.end(), ranges: [6, 4, 2] };
/// For a string beside the move: whose, its liberties, its size, its [`Ladder`], and the liberties of the new string.
const CONTACT: Family<5> = Family { first: SAFETY.end(), ranges: [2, 5, 4, 3, 4] };
/// A capture: its size, whether it saves stones and how many, and whether it takes a ko.
const CAPTURE: Family<3> = Family { first: CONTACT.end(), ranges: [4, 5, 2] };
/// While a ko is banned: the liberties of the weakest enemy string beside the move, and its size.
const THREAT: Family<2> = Family { first: CAPTURE.end(), ranges: [5, 4] };
/// The own and the enemy strings that the move touches.
const JUNCTION: Family<2> = Family { first: THREAT.end(), ranges: [3, 3] };
const REASON: Family<1> = Family { first: JUNCTION.end(), ranges: [REASONS] };
pub const FEATURES: usize = REASON.end();

/// What a ladder or a capture does to a string with one or two liberties.
#[derive(Clone, Copy)]
enum Ladder {
    Escapes,
    Taken,
    /// It can be taken, or saved if it is in atari, and this move does it.
    HingesHere,
}

/// All that the features of one position's moves have in common.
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
    reader: &'a mut Reader,
    after: Option<Position>,
}

fn size_class(stones: usize) -> usize {
    [0, 0, 1, 2, 2, 2, 3][stones.min(6)]
}

/// The steps from each point to the nearest stone of `color`, past no other stone, up to 8.
fn steps(position: &Position, color: Color) -> Vec<u8> {
    const FAR: u8 = 8;
    let (first, len) = (position.grid.stride, position.grid.len());
    let mut steps: Vec<u8> =
        position.grid.points_with_rim().map(|point| if position.at(point) == color { 0 } else { FAR }).collect();
    let floors: Vec<u8> =
        position.grid.points_with_rim().map(|point| if position.is_empty(point) { 0 } else { steps[point] }).collect();
    let (mut before, count) = (steps.clone(), len - 2 * first);
    // Whole rows at a time are faster than a queue.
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
        reader: &'a mut Reader,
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
            phase: [8, 25, 45].iter().filter(|&&percent| 100 * stones > percent * position.grid.size.points()).count(),
            pressure: pressed.min().map_or(0, |liberties| liberties.min(3)),
            ladders: Vec::new(),
            reader,
            after: None,
        }
    }

    fn ladder(&mut self, string: Point, point: Point) -> Ladder {
        let known = self.ladders.iter().find(|known| known.0 == string).copied();
        let (_, is_taken, hinge) = known.unwrap_or_else(|| {
            let attacks = self.position.liberty_count(string) == 2;
            let reading = self.reader.read(self.position, string, attacks, Effort::LADDER);
            let read = (string, (reading.verdict == Verdict::Fails) != attacks, reading.point);
            self.ladders.push(read);
            read
        });
        match is_taken {
            _ if hinge == point => Ladder::HingesHere,
            true => Ladder::Taken,
            false => Ladder::Escapes,
        }
    }

    fn walks_into_ladder(&mut self, point: Point) -> bool {
        let after = self.after.get_or_insert_with(|| self.position.clone());
        after.clone_from(self.position);
        after.play(point, self.color);
        self.reader.attack(after, point, Effort::LADDER).verdict == Verdict::Works
    }

    /// Tells `add` of each feature of a legal move.
    pub fn features(&mut self, point: Point, mut add: impl FnMut(usize)) {
        let (position, color, grid) = (self.position, self.color, self.position.grid);
        let [last, before] = self.recent.map(|other| other.map_or(0, |other| grid.distance(point, other)));
        let [line, far_line] = grid.lines(point);
        add(RECENT.of([last, before]));
        add(URGENCY.of([last, self.phase, self.pressure]));
        add(PLACE.of([line, far_line, self.phase]));
        add(SPHERE.of([self.steps[0][point].into(), self.steps[1][point].into(), line, self.phase]));
        let reasons = self.replies.reasons(point).unwrap_or(0);
        (0..REASONS)
            .take_while(|reason| reasons >> reason != 0)
            .filter(|reason| reasons >> reason & 1 != 0)
            .for_each(|reason| add(REASON.of([reason])));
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
        add(SAFETY.of([liberties, size_class(1 + position.stones_beside(point, color, None)), is_laddered.into()]));
        let own = strings.iter().filter(|&&string| position.at(string) == color).count();
        add(JUNCTION.of([own, strings.len() - own]));
        for &string in strings.iter().filter(|&&string| position.liberty_count(string) <= 4) {
            let (is_own, count, size) = (
                position.at(string) == color,
                position.liberty_count(string),
                size_class(position.stone_count(string)),
            );
            let ladder = if count <= 2 { self.ladder(string, point) } else { Ladder::Escapes };
            add(CONTACT.of([is_own.into(), count, size, ladder as usize, if is_laddered { 0 } else { liberties }]));
            if !is_own && count == 1 {
                let saved =
                    position.weak_neighbours(string, 1).iter().map(|&friend| position.stone_count(friend)).sum();
                add(CAPTURE.of([
                    size,
                    if saved == 0 { 0 } else { 1 + size_class(saved) },
                    is_ko(position, point, color).into(),
                ]));
            } else if !is_own && position.ko_ban(color).is_some() {
                add(THREAT.of([count, size]));
            }
        }
    }
}
