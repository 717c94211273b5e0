//! Looks for a pattern in the stored moves of a regular game.

use std::ops::Range;

use super::moves::{Event, MAX_CAPTURES, StoredMoves};
use crate::board::Color;
use crate::patterns::{Continuation, Counters, Fit, Hit, LANES, Search, Tracker};
use crate::record::{Coordinates, Step};

impl StoredMoves<'_> {
    /// Returns the first of the `wanted` positions that matches, or `None` if the game contradicts itself.
    #[inline(always)]
    pub fn search(&self, search: &Search, wanted: Range<u64>) -> Option<Option<Hit>> {
        let may_match = match search.counters(self.size) {
            Some(counters) => match counters.vectors {
                1 => self.may_match::<1>(counters),
                2 => self.may_match::<2>(counters),
                4 => self.may_match::<4>(counters),
                _ => self.may_match::<8>(counters),
            },
            None => true,
        };
        if !may_match || wanted.is_empty() || !search.has_room_on(self.size) {
            return Some(None);
        }
        let mut walk = Walk {
            point: self.point_reader(),
            tracker: Tracker::new(search, self.size),
            played: 0,
            to_move: Color::Black,
            wanted,
            fit: None,
        };
        let last = (walk.wanted.end - 1) as usize;
        let ended = self.for_each_event(
            last,
            #[inline(always)]
            |at, event| {
                walk.play_to(at)?;
                walk.apply(event, last)
            },
        );
        let is_sound = ended.is_some() && walk.play_to(last).is_some() && walk.test().is_some();
        match walk.fit {
            Some(fit) => Some(Some(Hit {
                played: walk.played as u64,
                fit,
                continuation: self.continuation(search, fit, walk.played),
            })),
            None => is_sound.then_some(None),
        }
    }

    /// Follows a lower bound of each counter, which needs no board: a capture of `k` stones is taken to help each
    /// placement within `k` steps by `k` points. Most games so are ruled out at a few instructions a move.
    #[inline(always)]
    fn may_match<const VECTORS: usize>(&self, counters: &Counters) -> bool {
        let (changes, distances) =
            (counters.changes.as_chunks::<VECTORS>().0, counters.distances.as_chunks::<VECTORS>().0);
        // Each is one less than its counter, so that a sign bit shows a candidate.
        let mut bounds = counters.start::<VECTORS>(counters.stones.min(100) as i8 - 1);
        let (index, mut signs) = (self.point_index_reader(), bounds[0]);
        let mut captures_left: usize =
            self.events.iter().map(|&[_, code]| if code <= MAX_CAPTURES { code.into() } else { 0 }).sum();
        let (mut played, mut side, mut events, mut at) = (0, 0, self.events.iter(), 0);
        loop {
            let event = events.next();
            at = event.map_or(self.moves, |&[distance, _]| at + usize::from(distance));
            if at > self.moves {
                return true;
            }
            while played < at {
                let change = &changes[2 * index(played) + side];
                for vector in 0..VECTORS {
                    for lane in 0..LANES {
                        bounds[vector][lane] = bounds[vector][lane].saturating_add(change[vector][lane]);
                        signs[lane] |= bounds[vector][lane];
                    }
                }
                (played, side) = (played + 1, side ^ 1);
            }
            // More stones are in the way than the rest of the game captures.
            let hopeless = (counters.stones + captures_left).min(i8::MAX as usize) as i8;
            let (mut any_sign, mut any_hope) = (0, false);
            for lane in 0..LANES {
                any_sign |= signs[lane];
                any_hope |= bounds.iter().fold(false, |any, bounds| any | (bounds[lane] < hopeless));
            }
            match event.map(|&[_, code]| Event::of_move(code)) {
                _ if any_sign < 0 => return true,
                None => return false,
                Some(None) => return true,
                _ if !any_hope && hopeless < i8::MAX => return false,
                Some(Some(Event::Captures(0))) => {}
                _ if at == self.moves => return true,
                Some(Some(Event::Captures(stones))) => {
                    captures_left -= usize::from(stones);
                    let (stones, distances) = (stones.min(i8::MAX as u8 - 1) as i8, &distances[index(at)]);
                    for vector in 0..VECTORS {
                        for lane in 0..LANES {
                            let help = if distances[vector][lane] <= stones { stones } else { 0 };
                            bounds[vector][lane] = bounds[vector][lane].saturating_sub(help);
                        }
                    }
                }
                Some(Some(Event::Pass)) => (played, side) = (played + 1, side ^ 1),
                Some(Some(_)) => side ^= 1,
            }
        }
    }

    /// The first move inside a fit, after so many have been `played`.
    fn continuation(&self, search: &Search, fit: Fit, played: usize) -> Option<Continuation> {
        let point = self.point_reader();
        (played..self.moves).filter(|&index| search.covers(fit, point(index))).find_map(|index| {
            let (mut turns, mut is_pass) = (index, false);
            self.for_each_event(index, |at, event| {
                turns += usize::from(matches!(event, Event::Switch));
                is_pass |= at == index && matches!(event, Event::Pass);
                Some(())
            })?;
            (!is_pass).then(|| Continuation {
                number: index as u64 + 1,
                color: [Color::Black, Color::White][turns % 2],
                point: point(index),
            })
        })
    }
}

/// Its steps return `None` once there is a fit, or at a contradiction.
struct Walk<'a, P> {
    point: P,
    tracker: Tracker<'a>,
    played: usize,
    to_move: Color,
    wanted: Range<u64>,
    fit: Option<Fit>,
}

impl<P: Fn(usize) -> Coordinates> Walk<'_, P> {
    /// Tests the position before the next move. A regular game has all its setup by then.
    #[inline(always)]
    fn test(&mut self) -> Option<()> {
        self.fit = self.tracker.fit(self.played as u64 >= self.wanted.start);
        self.fit.is_none().then_some(())
    }

    #[inline(always)]
    fn end_move(&mut self) {
        (self.played, self.to_move) = (self.played + 1, self.to_move.opposite());
    }

    #[inline(always)]
    fn play_to(&mut self, at: usize) -> Option<()> {
        while self.played < at {
            self.test()?;
            self.tracker.place((self.point)(self.played), self.to_move)?;
            self.end_move();
        }
        (self.played == at).then_some(())
    }

    #[inline(always)]
    fn apply(&mut self, event: Event, last: usize) -> Option<()> {
        match event {
            Event::Before(Step::Setup(stone, first, corner)) => {
                (self.played == 0).then(|| self.tracker.set_up(stone, first, corner))?
            }
            Event::Before(_) | Event::Captures(0) => {}
            _ if self.played == last => {}
            Event::Switch => self.to_move = self.to_move.opposite(),
            Event::Pass => {
                self.test()?;
                self.end_move();
            }
            Event::Captures(_) => {
                let point = (self.point)(self.played);
                self.test()?;
                self.tracker.is_empty(point).then(|| self.tracker.play(point, self.to_move))?;
                self.end_move();
            }
        }
        Some(())
    }
}
