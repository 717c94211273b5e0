//! Rules out that a pattern with few placements occurs in a regular game, at a few instructions a move.
//!
//! It follows a lower bound of each placement's counter, which needs no board: a capture of `k` stones can take at most
//! `k + 1 - d` out of a placement that is `d` steps away.

use super::moves::{MAX_CAPTURES, PASS, StoredMoves, coordinate_bits};
use crate::board::Color;
use crate::patterns::{Counters, Fit, Lanes, any_lane, each_lane};

/// Moves are screened in rounds without a branch. The captures of a round are taken off at its start.
const ROUND_MOVES: usize = 16;
/// The bytes that a round may load.
const ROUND_BYTES: usize = 32;
/// Larger numbers would not fit a lane.
const MAX_STEP: usize = 100;

pub(super) enum Finding {
    NoMatch,
    /// The first match, after so many moves.
    Match(usize, Fit),
    /// The game must be played on a board as far as this, and can then be screened further.
    DoubtUpTo(usize),
}

pub(super) struct Screen<'a> {
    line: &'a StoredMoves<'a>,
    first_wanted: usize,
    last_wanted: usize,
    /// The moves that have been screened, the events that are left, and the moves before the last one that is not.
    played: usize,
    events: std::slice::Iter<'a, [u8; 2]>,
    last_event: usize,
}

impl<'a> Screen<'a> {
    #[inline(always)]
    pub fn new(line: &'a StoredMoves<'a>, first_wanted: usize, last_wanted: usize) -> Self {
        Screen { line, first_wanted, last_wanted, played: 0, events: line.events.iter(), last_event: 0 }
    }

    /// No wanted position before so many moves matches.
    pub fn cleared(&self) -> usize {
        self.played.saturating_sub(ROUND_MOVES)
    }

    /// Screens the further moves. After a doubt it goes on from the `exact` counters and side to move.
    #[inline(always)]
    pub fn advance<const VECTORS: usize>(&mut self, counters: &Counters, exact: Option<(&[Lanes], Color)>) -> Finding {
        let (line, index) = (self.line, self.line.point_index_reader());
        let (changes, distances) =
            (counters.changes.as_chunks::<VECTORS>().0, counters.distances.as_chunks::<VECTORS>().0);
        let starts_with_setup = line.events.first().is_some_and(|&[distance, code]| distance == 0 && code > PASS);
        if exact.is_none() && (counters.on_empty_board == 0 || starts_with_setup) || changes.is_empty() {
            return Finding::DoubtUpTo(0);
        }
        // Each bound is one less than its counter, so that a sign shows a doubt.
        let mut bounds = counters.start::<VECTORS>(counters.on_empty_board.min(MAX_STEP) as i8 - 1);
        for (bounds, &exact) in bounds.iter_mut().zip(exact.map_or(&[][..], |(counters, _)| counters)) {
            *bounds = each_lane(exact, exact, |counter, _| (counter as u8).min(i8::MAX as u8) as i8 - 1);
        }
        // Beyond this, more stones are in the way than the whole game captures.
        let captures: usize =
            line.events.iter().map(|&[_, code]| usize::from(if code < PASS { code } else { 1 })).sum();
        let hopeless = (counters.on_empty_board + captures).min(i8::MAX as usize) as i8;
        let (bits, side) =
            (coordinate_bits(line.size).iter().sum::<usize>(), exact.map_or(0, |(_, to_move)| to_move as usize));
        // A bound is exact until a capture comes near its placement.
        let mut loosened = [Lanes::all(i8::from(exact.is_some() || counters.on_empty_board > MAX_STEP)); VECTORS];
        while self.played < self.last_wanted {
            let (first, end) = (self.played, self.played + ROUND_MOVES);
            while let Some(&[distance, code]) = self.events.as_slice().first()
                && self.last_event + usize::from(distance) < end.min(line.moves)
            {
                (self.last_event, _) = (self.last_event + usize::from(distance), self.events.next());
                // The point of a pass is taken for a stone, which this makes up for.
                let stones = match code {
                    ..=MAX_CAPTURES if usize::from(code) <= MAX_STEP => code as i8,
                    PASS => 1,
                    _ if self.last_event == 0
                        && starts_with_setup
                        && line.read_event(code, &mut self.events).is_some()
                        && code > PASS =>
                    {
                        continue;
                    }
                    _ => return Finding::DoubtUpTo(usize::MAX),
                };
                let distances = &distances[index(self.last_event)];
                for vector in 0..VECTORS {
                    let help = each_lane(Lanes::all(stones + 1), distances[vector], |reach, distance| {
                        (reach as u8).saturating_sub(distance as u8) as i8
                    });
                    bounds[vector] = each_lane(bounds[vector], help, i8::saturating_sub);
                    loosened[vector] = each_lane(loosened[vector], help, |loosened, help| loosened | help);
                }
            }
            // What follows the last move counts as further moves, which can only add a doubt.
            let (rest, mut padded) = (line.points.get(first * bits / 8..).unwrap_or_default(), [0; ROUND_BYTES]);
            let bytes = rest.first_chunk().unwrap_or_else(|| {
                padded[..rest.len()].copy_from_slice(rest);
                &padded
            });
            let (at_start, mut signs) = (bounds, Lanes::all(0));
            for four in 0..ROUND_MOVES / 4 {
                let word = bytes[(four * bits / 2).min(ROUND_BYTES - 8)..]
                    .first_chunk()
                    .map_or(0, |&word| u64::from_le_bytes(word));
                for one in 0..4 {
                    let index = ((word >> (one * bits)) as usize) << 1 | (side ^ one & 1);
                    let change = &changes[index & (changes.len() - 1)];
                    for vector in 0..VECTORS {
                        bounds[vector] = each_lane(bounds[vector], change[vector], i8::saturating_add);
                        signs = each_lane(signs, bounds[vector], |signs, bound| signs | bound);
                    }
                }
            }
            self.played = end;
            if any_lane(signs, |signs| signs < 0) {
                return self.look_closer(counters, at_start, &loosened, side);
            } else if VECTORS == 1 && hopeless < i8::MAX && !any_lane(bounds[0], |bound| bound < hopeless) {
                break;
            }
        }
        Finding::NoMatch
    }

    /// Goes through the last round again, up to its first doubt. That is a match if the bounds that show it are exact.
    #[inline(always)]
    fn look_closer<const VECTORS: usize>(
        &self,
        counters: &Counters,
        mut bounds: [Lanes; VECTORS],
        loosened: &[Lanes; VECTORS],
        side: usize,
    ) -> Finding {
        let (changes, index) = (counters.changes.as_chunks::<VECTORS>().0, self.line.point_index_reader());
        for played in self.played - ROUND_MOVES..self.played.min(self.last_wanted) {
            let (change, mut signs, mut loose_signs) =
                (&changes[2 * index(played) + (side ^ played & 1)], Lanes::all(0), Lanes::all(0));
            for vector in 0..VECTORS {
                bounds[vector] = each_lane(bounds[vector], change[vector], i8::saturating_add);
                signs = each_lane(signs, bounds[vector], |signs, bound| signs | bound);
                let loose = each_lane(
                    bounds[vector],
                    loosened[vector],
                    |bound, loosened| if loosened == 0 { 0 } else { bound },
                );
                loose_signs = each_lane(loose_signs, loose, |signs, bound| signs | bound);
            }
            if any_lane(signs, |signs| signs < 0) {
                let is_match = played + 1 >= self.first_wanted && !any_lane(loose_signs, |signs| signs < 0);
                let fit = is_match
                    .then_some(bounds)
                    .and_then(|bounds| counters.placements_where(&bounds, |bound| bound < 0).next());
                return fit.map_or(Finding::DoubtUpTo(self.played), |fit| Finding::Match(played + 1, fit));
            }
        }
        Finding::NoMatch
    }
}
