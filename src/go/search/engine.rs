//! A network with tree search, behind the common engine interface.

use std::time::{Duration, Instant};

use super::count::{count, dead_stones};
use super::searcher::Search;
use crate::board::{Color, Size};
use crate::error::Result;
use crate::go::engine::{
    Advice, AnalysisOptions, Analyzer, Assessment, Engine, FinalCount, Limits, MoveInfo, MoveRequest, Precision,
    Purpose, Snapshot, Standing, Suggestion,
};
use crate::go::network::Features;
use crate::go::rules::{Game, PASS, Point, rounded};
use crate::record::KoRule;

/// The visits for each task, where the user sets no limit.
const MOVE_VISITS: u32 = 200;
const REVIEW_VISITS: u32 = 20;
const ESTIMATE_VISITS: u32 = 1;
const COUNT_VISITS: u32 = 50;

/// White in a handicap game expects to win back this much for each stone, by the time that there have been
/// so many moves for each point of the board.
const POINTS_PER_HANDICAP_STONE: f32 = 14.0;
const MOVES_PER_POINT: f32 = 0.7;

const COLUMNS: &str = "  visits   prior  Black wins    lead  variation";

/// The user's limits for each search.
#[derive(Clone, Copy, Default)]
pub struct Budget {
    pub visits: Option<u32>,
    pub time: Option<Duration>,
}

impl Budget {
    /// The `usual_visits` hold only if nothing else limits the search.
    fn limits(self, usual_visits: u32, deadline: Option<Instant>) -> Limits<'static> {
        let deadline = deadline.into_iter().chain(self.time.map(|time| Instant::now() + time)).min();
        match (self.visits, deadline) {
            (None, None) => Limits::visits(usual_visits),
            (visits, deadline) => Limits { visits, deadline, stop: None },
        }
    }
}

pub struct NetworkEngine {
    pub search: Search,
    pub budget: Budget,
}

impl NetworkEngine {
    /// Searches from scratch, with ownership.
    fn judge(&mut self, game: &Game, limits: Limits) -> Result<Snapshot> {
        self.search.clear();
        self.search.analyze(game, limits, AnalysisOptions { ownership: true, ..AnalysisOptions::default() })
    }

    /// Searches only the liberties of the opponent's dead stones, if there are any to play on.
    fn capture_dead_stones(&mut self, game: &Game, ownership: &[f32], limits: Limits) -> Result<Option<Snapshot>> {
        let (position, grid, dead) = (&game.position, game.grid(), dead_stones(&game.position, ownership));
        let is_target = |other: &Point| position.at(*other) == game.to_move.opposite() && dead.contains(other);
        let is_useful =
            |point| grid.beside(point).iter().any(is_target) && game.objection(point, game.to_move).is_none();
        let avoid: Vec<_> = grid.points().filter(|&point| !is_useful(point)).chain([PASS]).collect();
        let options = AnalysisOptions { avoid: &avoid, ..AnalysisOptions::default() };
        grid.points().any(is_useful).then(|| self.search.analyze(game, limits, options)).transpose()
    }
}

impl Engine for NetworkEngine {
    fn fork(&self) -> Box<dyn Engine> {
        Box::new(NetworkEngine { search: self.search.fork(), budget: self.budget })
    }

    fn precision(&self) -> Precision {
        Precision::Fine
    }

    fn check_size(&self, size: Size) -> Result<()> {
        Features::check_size(size)
    }

    fn assess(&mut self, game: &Game, purpose: Purpose) -> Result<Assessment> {
        let visits = if purpose == Purpose::Review { REVIEW_VISITS } else { ESTIMATE_VISITS };
        let Snapshot { root, ownership, .. } = self.judge(game, self.budget.limits(visits, None))?;
        let dead = dead_stones(&game.position, &ownership);
        Ok(Assessment { standing: root.standing, dead, ownership, thickness: None, explanation: String::new() })
    }

    fn advise(&mut self, game: &Game, request: MoveRequest) -> Result<Advice> {
        let limits = self.budget.limits(MOVE_VISITS, request.deadline);
        // A controller may enforce superko without saying so, and a game that never repeats a position has to end.
        let repeats =
            |&point: &Point| game.position.is_empty(point) && game.repeats(point, game.to_move, KoRule::Positional);
        let avoid: Vec<_> = game.grid().points().filter(repeats).chain(request.options.avoid.iter().copied()).collect();
        let ownership = request.options.ownership || request.cleanup;
        let options = AnalysisOptions { avoid: &avoid, ownership, ..request.options };
        let mut snapshot = self.search.analyze(game, limits, options)?;
        if request.cleanup && snapshot.best() == PASS {
            snapshot = self.capture_dead_stones(game, &snapshot.ownership, limits)?.unwrap_or(snapshot);
        }
        options.reports.into_iter().for_each(|reports| (reports.send)(&snapshot));
        Ok(Advice {
            standing: snapshot.root.standing,
            practical_chance: practical_chance(game, snapshot.root.standing),
            target: None,
            columns: COLUMNS,
            suggestions: snapshot.moves.iter().map(|info| suggestion(game, info)).collect(),
        })
    }

    fn count(&mut self, game: &Game) -> Result<FinalCount> {
        // The search must not end the game with dead stones counted as alive, whatever the rules say.
        let mut agreed = game.clone();
        agreed.rules.friendly_pass = true;
        let snapshot = self.judge(&agreed, self.budget.limits(COUNT_VISITS, None))?;
        Ok(count(game, &snapshot.ownership, snapshot.root.standing.lead))
    }

    fn analyzer(&mut self) -> Option<&mut dyn Analyzer> {
        Some(&mut self.search)
    }
}

/// The network takes the opponent for its equal, and so would give up a handicap game at once.
fn practical_chance(game: &Game, standing: Standing) -> f32 {
    let stones = if game.to_move == Color::White { game.handicap_across_passes() } else { 0 };
    let game_left = 1.0 - game.moves.len() as f32 / (MOVES_PER_POINT * game.grid().size.points() as f32);
    let allowance = POINTS_PER_HANDICAP_STONE * stones as f32 * game_left;
    standing.wins(game.to_move).max(if allowance > standing.lead.max(0.0) { 0.5 } else { 0.0 })
}

fn suggestion(game: &Game, info: &MoveInfo) -> Suggestion {
    let (visits, Standing { lead, black_wins }) = (info.outlook.visits, info.outlook.standing);
    let pv: Vec<String> = info.pv.iter().map(|&(point, _)| game.grid().name(point)).collect();
    let (prior, percent, line) = (100.0 * info.prior, 100.0 * black_wins, pv[..pv.len().min(8)].join(" "));
    Suggestion {
        point: info.point,
        reason: format!("Black wins {percent:.0}% and leads by {:.1} after {line}", rounded(lead, 1)),
        row: format!("{visits:8}{prior:7.1}%{percent:11.1}%{:8.1}  {line}", rounded(lead, 1)),
        fields: vec![
            ("visits", visits.into()),
            ("prior", rounded(info.prior, 4).into()),
            ("win_probability", rounded(black_wins, 4).into()),
            ("lead", rounded(lead, 2).into()),
            ("pv", pv.into()),
        ],
    }
}
