//! A pattern that is ready to be looked for.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::OnceLock;

use super::counters::Counters;
use super::hit::{Continuation, Fit, Hit};
use super::pattern::Pattern;
use super::tracker::Tracker;
use super::variant::{Stones, Turn, Variant};
use super::windows::Windows;
use crate::board::{Color, Size, planes};
use crate::record::{Coordinates, Step};

#[derive(Debug)]
pub(crate) struct Search {
    pub pattern: Pattern,
    /// No two are equal.
    variants: Vec<Variant>,
    /// The turns that leave the pattern as it is.
    own_symmetries: Vec<Turn>,
    has_stones: bool,
    /// Whether no shortcut is taken.
    is_plain: bool,
    /// For each side of a square board, once a game has it.
    counters: [OnceLock<Option<Counters>>; Size::MAX_SIDE + 1],
    windows: OnceLock<[Windows; 2]>,
}

impl Search {
    pub fn new(pattern: Pattern, is_plain: bool) -> Search {
        let (mut variants, mut own_symmetries) = (Vec::<Variant>::new(), Vec::new());
        for variant in Variant::all(&pattern) {
            match variants.iter().position(|earlier| earlier.looks_like(&variant)) {
                Some(0) => own_symmetries.push(variant.turn),
                Some(_) => {}
                None => variants.push(variant),
            }
        }
        let has_stones = pattern.points.iter().any(|allowed| !allowed.has(None));
        Search {
            pattern,
            variants,
            own_symmetries,
            has_stones,
            is_plain,
            counters: [const { OnceLock::new() }; _],
            windows: OnceLock::new(),
        }
    }

    pub fn is_plain(&self) -> bool {
        self.is_plain
    }

    pub(super) fn has_stones(&self) -> bool {
        self.has_stones
    }

    #[inline]
    pub fn counters(&self, size: Size) -> Option<&Counters> {
        let counters = self.counters.get(size.width()).filter(|_| size.width() == size.height() && !self.is_plain)?;
        counters.get_or_init(|| Counters::new(&self.variants, size)).as_ref()
    }

    pub(super) fn windows(&self) -> &[Windows; 2] {
        self.windows.get_or_init(|| [true, false].map(|added| Windows::new(&self.variants, added)))
    }

    /// Whether a board of this size has room for the pattern.
    pub fn has_room_on(&self, size: Size) -> bool {
        self.variants.iter().any(|variant| variant.places(size).iter().all(|places| !places.is_empty()))
    }

    /// Whether a variant fits at a place, which may be any.
    #[inline]
    pub(super) fn fits(&self, variant: usize, size: Size, stones: Stones, place: [usize; 2]) -> bool {
        let (variant, [column, row]) = (&self.variants[variant], place);
        let [columns, rows] = variant.places(size);
        columns.contains(&column) && rows.contains(&row) && variant.fits(stones, place)
    }

    pub(super) fn first_fit(&self, size: Size, stones: Stones) -> Option<Fit> {
        self.variants
            .iter()
            .enumerate()
            .find_map(|(index, variant)| Some(Fit::new(index, variant.first_place(size, stones)?)))
    }

    /// Looks at one board, given as its planes.
    pub fn in_board(&self, size: Size, board: &[u8]) -> Option<Hit> {
        let mut rows = [[0; Size::MAX_SIDE]; 2];
        for (rows, plane) in rows.iter_mut().zip(board.chunks(size.plane_bytes())) {
            rows[..size.height()]
                .iter_mut()
                .enumerate()
                .for_each(|(row, word)| *word = planes::row(plane, size.width(), row));
        }
        self.first_fit(size, [&rows[0], &rows[1]]).map(|fit| Hit { played: 0, fit, continuation: None })
    }

    /// Looks at the positions of a game after the `wanted` numbers of moves. The last one includes any last setup if
    /// it `is_final`.
    pub fn in_steps(&self, size: Size, steps: &[Step], wanted: Range<u64>, is_final: bool) -> Option<Hit> {
        let (mut tracker, mut played, mut rest) = (Tracker::new(self, size), 0, steps);
        let fit = loop {
            // The position before the first move includes the setup, and any other comes right after its move.
            let is_position = played > 0 && !is_final || rest.first().is_none_or(|step| step.is_move());
            if is_position && let Some(fit) = tracker.fit(wanted.contains(&played)) {
                break fit;
            }
            loop {
                let (&step, later) = rest.split_first().filter(|_| played < wanted.end)?;
                match step {
                    Step::Move(color, point) => tracker.play(point, color),
                    Step::Setup(stone, first, last) => tracker.set_up(stone, first, last),
                    Step::Pass(_) | Step::Turn(_) => {}
                }
                (rest, played) = (later, played + u64::from(step.is_move()));
                if step.is_move() || played == 0 || is_final {
                    break;
                }
            }
        };
        let as_continuation = |(number, step): (u64, &Step)| match *step {
            Step::Move(color, point) if self.covers(fit, point) => Some(Continuation { number, color, point }),
            _ => None,
        };
        Some(Hit {
            played,
            fit,
            continuation: (played + 1..).zip(rest.iter().filter(|step| step.is_move())).find_map(as_continuation),
        })
    }

    /// The top left and the bottom right point of a fit.
    #[inline]
    pub fn corners(&self, fit: Fit) -> [Coordinates; 2] {
        let [width, height] = self.variants[usize::from(fit.variant)].sides;
        [[fit.left, fit.top], [fit.left + width as u8 - 1, fit.top + height as u8 - 1]]
    }

    #[inline]
    pub fn covers(&self, fit: Fit, [column, row]: Coordinates) -> bool {
        let [first, last] = self.corners(fit);
        (first[0]..=last[0]).contains(&column) & (first[1]..=last[1]).contains(&row)
    }

    /// The name of the symmetry that takes the diagram to the board, and whether its colours are swapped there.
    pub fn turn_of(&self, fit: Fit) -> (&'static str, bool) {
        let turn = self.variants[usize::from(fit.variant)].turn;
        (turn.symmetry_name(), turn.swaps_colors)
    }

    /// Returns a move of a game in the diagram's own orientation and colours, as a column, a row and a colour. Of moves
    /// that the diagram's symmetry makes equal, it gives Black's, and then the one furthest right and up.
    pub fn in_diagram(
        &self,
        fit: Fit,
        Continuation { color, point: [column, row], .. }: Continuation,
    ) -> ([usize; 2], Color) {
        let (turn, size) = (self.variants[usize::from(fit.variant)].turn, self.pattern.size);
        let (point, color) =
            (turn.source(size, [column - fit.left, row - fit.top].map(usize::from)), turn.color(color));
        let equals = self.own_symmetries.iter().map(|turn| (turn.source(size, point), turn.color(color)));
        equals
            .chain([(point, color)])
            .min_by_key(|&([column, row], color)| (color == Color::White, Reverse(column), row))
            .unwrap_or((point, color))
    }
}
