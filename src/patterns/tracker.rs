//! Follows a game stone by stone, and notices when a pattern comes to fit.

use super::counters::{Counters, LANES, Lanes, MAX_VECTORS};
use super::hit::Fit;
use super::search::Search;
use super::variant::Stones;
use super::windows::{Coded, Windows};
use crate::board::{Color, Goban, Size};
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
}

fn stones(goban: &Goban) -> Stones<'_> {
    [goban.rows(Color::Black), goban.rows(Color::White)]
}

impl<'a> Tracker<'a> {
    #[inline(always)]
    pub fn new(search: &'a Search, size: Size) -> Self {
        let method = match search.counters(size) {
            Some(counters) => Method::Counters(counters, counters.start(counters.stones as i8)),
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
        }
    }

    /// Plays a move that is known to capture nothing. Returns `None` if its point is not empty.
    #[inline(always)]
    pub fn place(&mut self, point @ [column, row]: Coordinates, color: Color) -> Option<()> {
        self.goban.is_empty(column.into(), row.into()).then_some(())?;
        self.goban.place(column.into(), row.into(), color);
        let point = [point[0].into(), point[1].into()];
        self.toggle(point, color, true);
        self.test_around(point, true);
        Some(())
    }

    pub fn is_empty(&self, [column, row]: Coordinates) -> bool {
        self.goban.is_empty(column.into(), row.into())
    }

    /// Plays any move.
    #[inline(always)]
    pub fn play(&mut self, [column, row]: Coordinates, color: Color) {
        let (point, before) = ([column.into(), row.into()], self.goban.copy_of_rows());
        let played = self.goban.play_and_count(point[0], point[1], color);
        if !played.is_ordinary() {
            return self.catch_up(&before);
        }
        self.toggle(point, color, true);
        if played.captured > 0 {
            // All stones must be gone before any window is looked at.
            let enemy = color.opposite();
            let (mut taken, mut len) = ([(0, 0); Size::MAX_SIDE], 0);
            for (row, (old, new)) in before[enemy as usize][1..].iter().zip(self.goban.rows(enemy)).enumerate() {
                taken[len % Size::MAX_SIDE] = (row, old ^ new);
                len += usize::from(old != new);
            }
            let points = || {
                taken[..len]
                    .iter()
                    .flat_map(|&(row, columns)| crate::board::bits(columns).map(move |column| [column, row]))
            };
            for point in points() {
                self.toggle(point, enemy, false);
            }
            if matches!(self.method, Method::Windows(..)) {
                for point in points() {
                    self.test_around(point, false);
                }
            }
        }
        self.test_around(point, true);
    }

    pub fn set_up(&mut self, stone: Option<Color>, first: Coordinates, last: Coordinates) {
        let before = self.goban.copy_of_rows();
        self.goban.set_rectangle(first, last, stone);
        self.catch_up(&before);
    }

    /// Takes in an unusual change, after which the whole board is tested.
    #[cold]
    fn catch_up(&mut self, before: &[[u64; 64]; 2]) {
        for (color, row) in
            [Color::Black, Color::White].into_iter().flat_map(|color| (0..Size::MAX_SIDE).map(move |row| (color, row)))
        {
            let (old, new) = (before[color as usize][row + 1], self.goban.rows(color).get(row).copied().unwrap_or(0));
            crate::board::bits(old ^ new).for_each(|column| self.toggle([column, row], color, new >> column & 1 != 0));
        }
        self.follows_test = false;
    }

    #[inline(always)]
    fn toggle(&mut self, point: [usize; 2], color: Color, is_added: bool) {
        match &mut self.method {
            Method::Counters(table, counters) => {
                for (counters, change) in counters.iter_mut().zip(table.change(point, color)) {
                    for lane in 0..LANES {
                        counters[lane] =
                            counters[lane].wrapping_add(if is_added { change[lane] } else { -change[lane] });
                    }
                }
            }
            Method::Windows(_, coded) => coded.toggle(point, color),
            Method::Plain => {}
        }
    }

    #[inline(always)]
    fn test_around(&mut self, point: [usize; 2], is_added: bool) {
        let Tracker { search, size, goban, method, completed, follows_test } = self;
        let mut test = |variant: usize, place: [usize; 2]| {
            if search.fits(variant, *size, stones(goban), place) {
                *completed =
                    Some(completed.map_or(Fit::new(variant, place), |other| other.min(Fit::new(variant, place))));
            }
        };
        match method {
            Method::Counters(table, counters) => {
                let mut least = [u8::MAX; LANES];
                for counters in &counters[..table.vectors] {
                    for lane in 0..LANES {
                        least[lane] = least[lane].min(counters[lane] as u8);
                    }
                }
                if least.iter().fold(false, |any, &counter| any | (counter == 0)) {
                    let candidates =
                        table.placements.iter().zip(counters.as_flattened()).filter(|&(_, &counter)| counter == 0);
                    candidates.for_each(|(fit, _)| test(fit.variant.into(), fit.place()));
                }
            }
            Method::Windows(windows, coded) => windows[usize::from(!is_added)].candidates(coded, point, test),
            Method::Plain => *follows_test = false,
        }
    }

    /// Returns how the pattern fits the position, if that `is_wanted`. It must be called after each move, passes too.
    #[inline(always)]
    pub fn fit(&mut self, is_wanted: bool) -> Option<Fit> {
        if self.follows_test && self.completed.is_none() {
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
