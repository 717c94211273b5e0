//! The leads of a group of boards, as exact sums.

use crate::board::{Counts, Size};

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

    #[inline(always)]
    pub(super) fn of(counts: &[Counts]) -> Leads {
        let mut leads = Leads::default();
        for counts in counts.chunks(NARROW_BOARDS) {
            let narrow = counts.iter().fold([0; 4], |sums: [i32; 4], &counts| {
                let terms = terms(counts);
                std::array::from_fn(|at| sums[at] + terms[at])
            });
            leads.add_narrow(counts.len() as i32, narrow);
        }
        leads
    }

    fn add_narrow(&mut self, boards: i32, [black_leads, white_leads, sum, squares]: [i32; 4]) {
        let [boards, black_leads, white_leads, squares] =
            [boards, black_leads, white_leads, squares].map(|it| it as u64);
        self.merge(&Leads { boards, black_leads, white_leads, sum: sum.into(), squares });
    }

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

/// The squares of so many leads fit in 32 bits, of which a vector holds twice as many as of 64.
const NARROW_BOARDS: usize = 256;

#[inline(always)]
fn terms(counts: Counts) -> [i32; 4] {
    let lead = counts.lead();
    [(lead > 0).into(), (lead < 0).into(), lead, lead * lead]
}

/// The leads after each move. A game adds to consecutive elements, so nothing is looked up and the loop is vectorised.
#[derive(Default)]
pub(super) struct LeadsByMove {
    wide: Vec<Leads>,
    /// The boards and the [`terms`] of the last `runs` runs.
    narrow: [Vec<i32>; 5],
    runs: usize,
}

impl LeadsByMove {
    /// Later moves are rare, and would only take memory here.
    pub const MOVES: usize = 512;

    #[inline(always)]
    pub fn add(&mut self, first_move: usize, counts: &[Counts]) {
        if self.runs == NARROW_BOARDS {
            self.widen();
        }
        self.runs += 1;
        let end = first_move + counts.len();
        let [boards, black_leads, white_leads, sum, squares] = self.narrow.each_mut().map(|sums| {
            sums.resize(sums.len().max(end), 0);
            &mut sums[first_move..end]
        });
        boards.iter_mut().for_each(|boards| *boards += 1);
        #[inline(always)]
        fn add_term<const TERM: usize>(sums: &mut [i32], counts: &[Counts]) {
            sums.iter_mut().zip(counts).for_each(|(sum, &counts)| *sum += terms(counts)[TERM]);
        }
        add_term::<0>(black_leads, counts);
        add_term::<1>(white_leads, counts);
        add_term::<2>(sum, counts);
        add_term::<3>(squares, counts);
    }

    fn widen(&mut self) {
        self.wide.resize(self.narrow[0].len(), Leads::default());
        for (at, leads) in self.wide.iter_mut().enumerate() {
            let [boards, terms @ ..] = self.narrow.each_mut().map(|sums| std::mem::take(&mut sums[at]));
            leads.add_narrow(boards, terms);
        }
        self.runs = 0;
    }

    /// Each move that occurs.
    pub fn finish(mut self) -> impl Iterator<Item = (usize, Leads)> {
        self.widen();
        self.wide.into_iter().enumerate().filter(|(_, leads)| leads.boards > 0)
    }
}
