//! Follows a game stone by stone, and notices when a pattern comes to fit.

use super::counters::{Counters, Lanes, MAX_VECTORS, any_lane, each_lane};
use super::hit::Fit;
use super::search::Search;
use super::variant::Stones;
use super::windows::{Coded, Windows};
use crate::board::{Color, Goban, Size, bits};
use crate::record::Coordinates;

/// How the placements are found that a change can have completed.
#[expect(clippy::large_enum_variant, reason = "there is one at a time, on the stack")]
enum Method<'a> {
    /// They wrap, so a 0 is only a candidate.
    Counters(&'a Counters, [Lanes; MAX_VECTORS]),
    /// For added stones, and for removed ones.
    Windows(&'a [Windows; 2], Coded),
    /// All placements are tested at each position.
    Plain,
}

pub(crate) struct Tracker<'a> {
    search: &'a Search,
    size: Size,
    goban: Goban,
    method: Method<'a>,
    /// Whether the position before the last move was tested, and setup has changed nothing since.
    follows_test: bool,
    /// The least fit that the last move has completed.
    completed: Option<Fit>,
    /// The stones that the last move has removed.
    removed: Vec<([usize; 2], Color)>,
}

fn stones(goban: &Goban) -> Stones<'_> {
    [goban.rows(Color::Black), goban.rows(Color::White)]
}

impl<'a> Tracker<'a> {
    #[inline(always)]
    pub fn new(search: &'a Search, size: Size) -> Self {
        let method = match search.counters(size) {
            Some(counters) => Method::Counters(counters, counters.start(counters.on_empty_board as i8)),
            None if search.is_plain() || !Coded::can_hold(size) => Method::Plain,
            None => Method::Windows(search.windows(), Coded::new(size)),
        };
        // An empty board needs no test unless the pattern has no stones.
        Tracker {
            search,
            size,
            goban: Goban::new(size, false),
            method,
            follows_test: search.has_stones(),
            completed: None,
            removed: Vec::new(),
        }
    }

    /// Plays a move that is known to capture nothing. Returns `None` if its point is not empty.
    #[inline(always)]
    pub fn place(&mut self, point @ [column, row]: Coordinates, color: Color) -> Option<()> {
        self.is_empty(point).then_some(())?;
        let point = [column.into(), row.into()];
        self.goban.place(point[0], point[1], color);
        self.toggle(point, color, true);
        self.test_around(point, true);
        Some(())
    }

    pub fn is_empty(&self, [column, row]: Coordinates) -> bool {
        self.goban.is_empty(column.into(), row.into())
    }

    /// Plays any move.
    #[inline(always)]
    pub fn play(&mut self, point @ [column, row]: Coordinates, color: Color) {
        if !self.is_empty(point) {
            self.set_up(None, point, point);
        }
        let (point, mut removed) = ([column.into(), row.into()], std::mem::take(&mut self.removed));
        removed.clear();
        let mut report = |color, row, columns| removed.extend(bits(columns).map(|column| ([column, row], color)));
        self.goban.play_and_report(point[0], point[1], color, &mut report);
        self.toggle(point, color, true);
        // All stones must be gone before any window is looked at.
        for &(point, color) in &removed {
            self.toggle(point, color, false);
        }
        for &(point, _) in &removed {
            self.test_around(point, false);
        }
        self.removed = removed;
        self.test_around(point, true);
    }

    /// The next position is then tested whole.
    #[cold]
    pub fn set_up(&mut self, stone: Option<Color>, first: Coordinates, last: Coordinates) {
        for row in usize::from(first[1])..=last[1].into() {
            let before = [Color::Black, Color::White].map(|color| (color, self.goban.rows(color)[row]));
            self.goban.set_rectangle([first[0], row as u8], [last[0], row as u8], stone);
            for (color, old) in before {
                let new = self.goban.rows(color)[row];
                bits(old ^ new).for_each(|column| self.toggle([column, row], color, new >> column & 1 != 0));
            }
        }
        self.follows_test = false;
    }

    /// The counter of each placement, if it keeps those.
    pub fn counters(&self) -> &[Lanes] {
        if let Method::Counters(_, counters) = &self.method { counters } else { &[] }
    }

    #[inline(always)]
    fn toggle(&mut self, point: [usize; 2], color: Color, is_added: bool) {
        match &mut self.method {
            Method::Counters(table, counters) => {
                for (counters, &change) in counters.iter_mut().zip(table.change(point, color)) {
                    *counters =
                        each_lane(*counters, change, if is_added { i8::wrapping_add } else { i8::wrapping_sub });
                }
            }
            Method::Windows(_, coded) => coded.toggle(point, color),
            Method::Plain => {}
        }
    }

    #[inline(always)]
    fn test_around(&mut self, point: [usize; 2], is_added: bool) {
        let Tracker { search, size, goban, method, completed, follows_test, .. } = self;
        let test = |variant: usize, place: [usize; 2]| {
            if search.fits(variant, *size, stones(goban), place) {
                *completed =
                    Some(completed.map_or(Fit::new(variant, place), |other| other.min(Fit::new(variant, place))));
            }
        };
        match method {
            Method::Counters(..) => {}
            Method::Windows(windows, coded) => windows[usize::from(!is_added)].candidates(coded, point, test),
            Method::Plain => *follows_test = false,
        }
    }

    /// Returns how the pattern fits the position, if that `is_wanted`. It must be called after each move, passes too.
    #[inline(always)]
    pub fn fit(&mut self, is_wanted: bool) -> Option<Fit> {
        if let Method::Counters(table, counters) = &self.method {
            let counters = &counters[..table.vectors];
            let least = |least, &lanes| each_lane(least, lanes, |one, other| (one as u8).min(other as u8) as i8);
            if !is_wanted || !any_lane(counters.iter().fold(Lanes::all(1), least), |counter| counter == 0) {
                return None;
            }
            // A counter may have wrapped around.
            let fits = |fit: &Fit| self.search.fits(fit.variant.into(), self.size, stones(&self.goban), fit.place());
            return table.placements_where(counters, |counter| counter == 0).find(fits);
        } else if self.follows_test && self.completed.is_none() {
            return None;
        }
        let (completed, follows_test) = (self.completed.take(), std::mem::replace(&mut self.follows_test, is_wanted));
        if follows_test || !is_wanted {
            completed.filter(|_| is_wanted)
        } else {
            self.search.first_fit(self.size, stones(&self.goban))
        }
    }
}
