//! The leads of a group of boards, as exact sums.

use crate::batch::Alternation;
use crate::board::Size;

/// Who leads on some boards, and by how much.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Leads {
    /// All boards.
    pub boards: u64,
    /// Those on which Black, or the mover, has more stones.
    pub black_leads: u64,
    /// Those on which the other side has more.
    pub white_leads: u64,
    sum: i64,
    squares: u64,
}

impl Leads {
    /// The boards on which neither side leads.
    pub fn equal(&self) -> u64 {
        self.boards - self.black_leads - self.white_leads
    }

    /// The mean of Black's stones less White's.
    pub fn mean(&self) -> f64 {
        self.sum as f64 / self.boards as f64
    }

    /// The standard deviation of that lead, over these boards as a whole population.
    pub fn sd(&self) -> f64 {
        let spread = i128::from(self.boards) * i128::from(self.squares) - i128::from(self.sum).pow(2);
        (spread.max(0) as f64).sqrt() / self.boards as f64
    }

    /// Some boards with one lead.
    #[inline(always)]
    pub(super) fn of(lead: i32, boards: u64) -> Leads {
        let [black_leads, white_leads] = [u64::from(lead > 0) * boards, u64::from(lead < 0) * boards];
        Leads {
            boards,
            black_leads,
            white_leads,
            sum: i64::from(lead) * boards as i64,
            squares: (lead * lead) as u64 * boards,
        }
    }

    #[inline(always)]
    pub(crate) fn merge(&mut self, other: &Leads) {
        self.boards += other.boards;
        self.black_leads += other.black_leads;
        self.white_leads += other.white_leads;
        self.sum += other.sum;
        self.squares = self.squares.saturating_add(other.squares);
    }

    pub(super) fn to_sums(self) -> Sums {
        (self.boards, self.black_leads, self.white_leads, self.sum, self.squares)
    }

    /// Returns `None` unless at most `most` boards can have these sums.
    pub(super) fn from_sums((boards, black_leads, white_leads, sum, squares): Sums, most: u64) -> Option<Leads> {
        let are_sound = (1..=most).contains(&boards)
            && black_leads.checked_add(white_leads)? <= boards
            && sum.unsigned_abs() <= squares.min(boards * Size::MAX_POINTS as u64);
        are_sound.then_some(Leads { boards, black_leads, white_leads, sum, squares })
    }
}

/// The boards, those that each side leads on, the sum of the leads, and that of their squares.
pub(super) type Sums = (u64, u64, u64, i64, u64);

/// The lead takes two values in turn. Returns each with its first move and its number of boards.
#[inline(always)]
pub(super) fn of_alternation(
    &Alternation { first, first_move, next_mover, len }: &Alternation,
) -> [(i32, usize, usize); 2] {
    let (first_move, len) = (usize::from(first_move), usize::from(len));
    [(first.lead(), first_move, len.div_ceil(2)), (first.lead() + 1 - 2 * next_mover as i32, first_move + 1, len / 2)]
}

/// The leads after each move, as their differences from those two moves before. An alternation then takes four steps.
#[derive(Default)]
pub(super) struct LeadsByMove(Vec<[i64; 5]>);

impl LeadsByMove {
    /// Adds a board with this lead at `first_move`, and at every second move after it, `boards` in all.
    #[inline(always)]
    pub fn add(&mut self, (lead, first_move, boards): (i32, usize, usize)) {
        let (lead, end) = (i64::from(lead), first_move + 2 * boards);
        if end >= self.0.len() {
            self.0.resize(end + 1, [0; 5]);
        }
        let terms = [1, (lead > 0).into(), (lead < 0).into(), lead, lead * lead];
        for (place, sign) in [(first_move, 1), (end, -1)] {
            self.0[place].iter_mut().zip(&terms).for_each(|(sum, term)| *sum += sign * term);
        }
    }

    /// Each move that occurs.
    pub fn finish(self) -> impl Iterator<Item = (usize, Leads)> {
        let mut sums = [[0; 5]; 2];
        self.0.into_iter().enumerate().filter_map(move |(played, differences)| {
            sums[played % 2].iter_mut().zip(differences).for_each(|(sum, difference)| *sum += difference);
            let (sum, [boards, black_leads, white_leads, _, squares]) =
                (sums[played % 2][3], sums[played % 2].map(|it| it as u64));
            (boards > 0).then_some((played, Leads { boards, black_leads, white_leads, sum, squares }))
        })
    }
}
