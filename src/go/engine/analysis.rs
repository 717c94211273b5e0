//! The further interface of an engine with a network and a tree search, which analysis protocols need.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::Restrictions;
use crate::board::Color;
use crate::error::Result;
use crate::go::rules::{Game, PASS, Point};

pub trait Analyzer: Send {
    /// Searches until a limit is reached. It continues the last search if `game` follows from that one's.
    fn analyze(&mut self, game: &Game, limits: Limits, options: AnalysisOptions) -> Result<Snapshot>;

    /// Returns the network's outputs under the names of `kata-raw-nn`, for a symmetry from 0 to 7.
    fn raw_outputs(
        &mut self,
        game: &Game,
        symmetry: usize,
        optimism: Option<f32>,
        stance: Stance,
    ) -> Result<RawOutputs>;

    /// Sets the threads that share a search.
    fn set_threads(&mut self, threads: usize);

    /// Forgets the tree and all evaluations, so that the next search does not depend on earlier ones.
    fn clear(&mut self);
}

/// Each output is one number, or one for each point row by row.
pub type RawOutputs = Vec<(&'static str, Vec<f32>)>;

/// The user's limits for each search.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    pub visits: Option<u32>,
    pub playouts: Option<u32>,
    pub time: Option<Duration>,
}

impl Budget {
    pub fn times(self, factor: u32) -> Budget {
        let [visits, playouts] = [self.visits, self.playouts].map(|count| count.map(|it| it.saturating_mul(factor)));
        Budget { visits, playouts, time: self.time.map(|it| it * factor) }
    }

    /// The `usual_visits` hold only if nothing else limits the search.
    pub fn limits(self, usual_visits: u32, deadline: Option<Instant>) -> Limits<'static> {
        let deadline = deadline.into_iter().chain(self.time.and_then(|time| Instant::now().checked_add(time))).min();
        match (self.visits, self.playouts, deadline) {
            (None, None, None) => Limits::visits(usual_visits),
            (visits, playouts, deadline) => Limits { visits, playouts, deadline, stop: None },
        }
    }
}

/// When a search ends. It always evaluates the position itself, which is its first visit.
#[derive(Clone, Copy, Default)]
pub struct Limits<'a> {
    /// The visits of the root, with those that are kept from the last search.
    pub visits: Option<u32>,
    /// The visits that this search adds.
    pub playouts: Option<u32>,
    pub deadline: Option<Instant>,
    /// Another thread may set this to end the search.
    pub stop: Option<&'a AtomicBool>,
}

impl Limits<'_> {
    pub fn visits(visits: u32) -> Self {
        Limits { visits: Some(visits), ..Limits::default() }
    }
}

/// What the network is told throughout a search. A tree serves only the stance that it was grown with.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stance {
    /// How many times Black's playouts are taken to be doubled against White's, from -3 to 3.
    pub black_advantage: f32,
    /// Whether the moves before the root are hidden, so that a position is judged alike however it arose.
    pub ignores_history: bool,
}

/// What a search looks at and reports.
#[derive(Clone, Copy, Default)]
pub struct AnalysisOptions<'a> {
    /// First moves that are not searched. If that leaves none, the search passes.
    pub avoid: &'a [Point],
    pub restrictions: Option<&'a Restrictions>,
    pub stance: Stance,
    /// Flattens the policy at the root, so that more moves get visits. Analysis usually takes 0.04.
    pub wide_root: f32,
    /// The seed of Dirichlet noise on the policy at the root, which makes self-play try unlikely moves.
    pub root_noise: Option<u64>,
    /// Moves without visits fill the list up to this length, or up to one move.
    pub min_moves: usize,
    pub ownership: bool,
    /// Whether each move gets an ownership map too.
    pub move_ownership: bool,
    pub reports: Option<Reports<'a>>,
}

/// Asks for snapshots while a search runs.
#[derive(Clone, Copy)]
pub struct Reports<'a> {
    pub first_after: Duration,
    pub interval: Duration,
    pub send: &'a (dyn Fn(&Snapshot) + Sync),
}

/// Who is ahead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Standing {
    /// Black's lead in points, komi included.
    pub lead: f32,
    /// Black's probability of winning.
    pub black_wins: f32,
}

impl Standing {
    /// This side's probability of winning.
    pub fn wins(self, color: Color) -> f32 {
        if color == Color::Black { self.black_wins } else { 1.0 - self.black_wins }
    }
}

/// The averages over the visits of a position or a move. All are Black's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outlook {
    pub visits: u32,
    /// The visits, each weighted by the network's confidence.
    pub weight: f32,
    pub standing: Standing,
    /// The expected final score in self-play, and its standard deviation.
    pub score_mean: f32,
    pub score_stdev: f32,
    /// What the search maximises: a win is 1, a loss is -1, and the score adds up to 0.4 either way.
    pub utility: f32,
}

/// The network's own judgment of the root, for Black.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FirstImpression {
    pub standing: Standing,
    pub score_mean: f32,
    pub score_stdev: f32,
    pub no_result: f32,
    /// KataGo's `varTimeLeft`, and the expected errors of the value and the score. Old networks give -1 for each.
    pub uncertainty: [f32; 3],
}

/// The state of a search.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    pub to_move: Color,
    pub root: Outlook,
    pub first_impression: FirstImpression,
    /// Best first, and never empty.
    pub moves: Vec<MoveInfo>,
    /// The network's policy for each point row by row, and then for a pass. Illegal moves have none.
    pub policy: Vec<Option<f32>>,
    /// For each point of the grid, from -1 for White to 1 for Black. It is empty unless it was asked for.
    pub ownership: Vec<f32>,
}

impl Snapshot {
    pub fn best(&self) -> Point {
        self.moves.first().map_or(PASS, |best| best.point)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct MoveInfo {
    pub point: Point,
    pub prior: f32,
    /// A move without visits has the averages of the root.
    pub outlook: Outlook,
    /// The lower confidence bounds of the mover's win probability and of the mover's utility.
    pub lcb: f32,
    pub utility_lcb: f32,
    /// The principal variation, from this move on, with the visits of each move.
    pub pv: Vec<(Point, u32)>,
    /// As in [`Snapshot::ownership`].
    pub ownership: Vec<f32>,
}
