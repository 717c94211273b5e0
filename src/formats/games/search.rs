//! Looks for a pattern in the stored moves of a regular game.

use std::ops::Range;

use super::moves::{Event, PASS, StoredMoves};
use super::screen::{Finding, Screen};
use crate::board::Color;
use crate::patterns::{Continuation, Fit, Hit, Search, Tracker};
use crate::record::{Coordinates, Step};

impl StoredMoves<'_> {
    /// Returns the first of the `wanted` positions that matches, or `None` if the game contradicts itself.
    #[inline(always)]
    pub fn search(&self, search: &Search, wanted: Range<u64>) -> Option<Option<Hit>> {
        let Some(last) = wanted.clone().next_back().map(|last| last as usize) else { return Some(None) };
        let (counters, mut walk) = (search.counters(self.size), None);
        let mut screen = Screen::new(self, wanted.start as usize, last);
        let hit = |played: usize, fit| {
            Some(Some(Hit { played: played as u64, fit, continuation: self.continuation(search, fit, played) }))
        };
        // The board is played only as far as the screen cannot rule a match out. It then goes on from exact counters.
        loop {
            let exact = walk.as_ref().map(|walk: &Walk<_>| (walk.tracker.counters(), walk.to_move));
            let finding = match counters {
                Some(counters) if counters.vectors == 1 => screen.advance::<1>(counters, exact),
                Some(counters) if counters.vectors == 4 => screen.advance::<4>(counters, exact),
                Some(counters) if counters.vectors == 7 => screen.advance::<7>(counters, exact),
                Some(counters) => screen.advance::<8>(counters, exact),
                None if search.has_room_on(self.size) => Finding::DoubtUpTo(last),
                None => Finding::NoMatch,
            };
            let limit = match finding {
                Finding::NoMatch => return Some(None),
                Finding::Match(played, fit) => return hit(played, fit),
                Finding::DoubtUpTo(limit) => limit.min(last),
            };
            let walk = match &mut walk {
                Some(walk) => walk,
                None => walk.insert(Walk {
                    line: self,
                    point: self.point_reader(),
                    events: self.events.iter(),
                    last_event: 0,
                    tracker: Tracker::new(search, self.size),
                    played: 0,
                    to_move: Color::Black,
                    first_wanted: wanted.start as usize,
                    fit: None,
                }),
            };
            walk.first_wanted = walk.first_wanted.max(screen.cleared());
            let is_sound = walk.run_to(limit).is_some();
            if let Some(fit) = walk.fit {
                return hit(walk.played, fit);
            } else if !is_sound || limit == last {
                return is_sound.then_some(None);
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

/// Plays the game on a board. Its steps return `None` once there is a fit, or at a contradiction.
struct Walk<'a, P> {
    line: &'a StoredMoves<'a>,
    point: P,
    events: std::slice::Iter<'a, [u8; 2]>,
    /// The moves before the last event that was taken from those.
    last_event: usize,
    tracker: Tracker<'a>,
    played: usize,
    to_move: Color,
    first_wanted: usize,
    fit: Option<Fit>,
}

impl<P: Fn(usize) -> Coordinates> Walk<'_, P> {
    /// Tests each position up to that after `limit` moves.
    #[inline(always)]
    fn run_to(&mut self, limit: usize) -> Option<()> {
        loop {
            let next =
                self.events.as_slice().first().map(|&[distance, code]| (self.last_event + usize::from(distance), code));
            // Of the events at the limit, those of its move must wait.
            let next = next.filter(|&(at, code)| at < limit || at == limit && code > PASS);
            let at = next.map_or(limit, |(at, _)| at);
            while self.played < at {
                self.test()?;
                self.tracker.place((self.point)(self.played), self.to_move)?;
                self.end_move();
            }
            let Some((_, code)) = next else { return self.test() };
            (self.last_event, _) = (at, self.events.next());
            match self.line.read_event(code, &mut self.events).filter(|_| self.played == at)? {
                Event::Before(Step::Setup(stone, first, last)) => {
                    (at == 0).then(|| self.tracker.set_up(stone, first, last))?
                }
                Event::Before(_) | Event::Captures(0) => {}
                Event::Switch => self.to_move = self.to_move.opposite(),
                Event::Pass => {
                    self.test()?;
                    self.end_move();
                }
                Event::Captures(_) => {
                    let point = (self.point)(at);
                    self.test()?;
                    self.tracker.is_empty(point).then_some(())?;
                    self.tracker.play(point, self.to_move);
                    self.end_move();
                }
            }
        }
    }

    /// Tests the position before the next move. A regular game has all its setup by then.
    #[inline(always)]
    fn test(&mut self) -> Option<()> {
        self.fit = self.tracker.fit(self.played >= self.first_wanted);
        self.fit.is_none().then_some(())
    }

    #[inline(always)]
    fn end_move(&mut self) {
        (self.played, self.to_move) = (self.played + 1, self.to_move.opposite());
    }
}
