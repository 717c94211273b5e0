//! Judges positions, chooses moves and counts games with a network's tree search.

use std::sync::atomic::AtomicBool;

use super::dead::dead_stones;
use super::searcher::Search;
use crate::board::{Color, Size};
use crate::error::Result;
use crate::go::count::{Count, Filling};
use crate::go::engine::{
    Accuracy, Advice, AnalysisOptions, Analyzer, Assessment, Budget, Engine, Evaluation, FinalCount, Limits, MoveInfo,
    MoveRequest, Outlook, Purpose, SearchFigures, Snapshot, Standing, Suggestion,
};
use crate::go::life;
use crate::go::network::Features;
use crate::go::rules::{Game, PASS, Point};
use crate::go::solver::Solver;
use crate::record::KoRule;

/// The visits for each task, where the user sets no limit.
const MOVE_VISITS: u32 = 200;
const REVIEW_VISITS: u32 = 20;
const ESTIMATE_VISITS: u32 = 1;
/// A count keeps to this whatever the limits, since a search finds no more dead stones than the solver does.
const COUNT_VISITS: u32 = 1;
/// A review searches this many times as long where a loss looks large, and before it names a mistake.
const RECHECK_FACTOR: u32 = 4;
const CONFIRM_FACTOR: u32 = 16;
/// An assessment names this many moves.
const BEST_MOVES: usize = 3;

/// White in a handicap game expects to win back this much for each stone, by the time that there have been
/// so many moves for each point of the board.
const POINTS_PER_HANDICAP_STONE: f32 = 14.0;
const MOVES_PER_POINT: f32 = 0.7;

/// A game looks finished when less than this share of its points is undecided.
const FINISHED_UNDECIDED_SHARE: f32 = 0.35;

/// At one visit, this many boards go through the network together.
const BOARDS_A_BATCH: usize = 4;

pub struct NetworkEngine {
    pub search: Search,
    pub budget: Budget,
    solver: Solver,
}

impl NetworkEngine {
    /// Searches from scratch, with ownership.
    fn judge(&mut self, game: &Game, limits: Limits, avoid: &[Point]) -> Result<Snapshot> {
        self.search.clear();
        let options = AnalysisOptions { ownership: true, avoid, min_moves: BEST_MOVES, ..AnalysisOptions::default() };
        self.search.analyze(game, limits, options)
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
        Box::new(self.copy_for_thread())
    }

    fn accuracy(&self, _: Size) -> Accuracy {
        Accuracy::Fine
    }

    fn check_size(&self, size: Size) -> Result<()> {
        Features::check_size(size)
    }

    fn assess(&mut self, game: &Game, purpose: Purpose) -> Result<Assessment> {
        let longer = |factor| self.budget.times(factor).limits(factor * REVIEW_VISITS, None);
        let (limits, avoid) = match purpose {
            Purpose::Estimate | Purpose::Explain => (self.budget.limits(ESTIMATE_VISITS, None), None),
            Purpose::Review => (longer(1), None),
            Purpose::Recheck { avoid } => (longer(RECHECK_FACTOR), avoid),
            Purpose::Confirm => (longer(CONFIRM_FACTOR), None),
        };
        let Snapshot { root, ownership, moves, policy, .. } = self.judge(game, limits, avoid.as_slice())?;
        // The root's own evaluation counts on the move that is avoided.
        let standing = if avoid.is_some() { moves[0].outlook.standing } else { root.standing };
        let best_moves = moves.iter().take(BEST_MOVES).map(|info| info.point).collect();
        Ok(Assessment {
            line: moves[0].pv.iter().map(|it| it.0).collect(),
            best_moves,
            policy,
            ..assessment(game, standing, ownership)
        })
    }

    fn advise(&mut self, game: &Game, request: MoveRequest) -> Result<Advice> {
        let limits = request.budget.unwrap_or(self.budget).limits(MOVE_VISITS, request.deadline);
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
            suggestions: snapshot.moves.iter().map(|info| suggestion(info, snapshot.root.visits)).collect(),
        })
    }

    fn count(&mut self, game: &Game) -> Result<FinalCount> {
        let judged = self.judge_final(game)?;
        Ok(self.count_judged(game, &judged).0)
    }

    fn batch_size(&self) -> usize {
        if self.budget.limits(ESTIMATE_VISITS, None).visits == Some(1) { BOARDS_A_BATCH } else { 1 }
    }

    fn evaluate(&mut self, games: &[&Game], ownership: bool, stop: &AtomicBool) -> Result<Vec<Evaluation>> {
        let limits = Limits { stop: Some(stop), ..self.budget.limits(ESTIMATE_VISITS, None) };
        let snapshots = self.search.analyze_each(games, limits, AnalysisOptions { ownership, ..Default::default() })?;
        let evaluation = |it: Snapshot| Evaluation {
            standing: it.root.standing,
            best: it.best(),
            policy: it.policy,
            ownership: it.ownership,
        };
        Ok(snapshots.into_iter().map(evaluation).collect())
    }

    fn analyzer(&mut self) -> Option<&mut dyn Analyzer> {
        Some(&mut self.search)
    }
}

impl NetworkEngine {
    pub fn new(search: Search, budget: Budget) -> NetworkEngine {
        NetworkEngine { search, budget, solver: Solver::default() }
    }

    pub fn copy_for_thread(&self) -> NetworkEngine {
        NetworkEngine::new(self.search.fork(), self.budget)
    }

    /// Returns the count, and whether nothing but neutral points is left. An unfinished game keeps the network's lead.
    fn count_judged(&mut self, game: &Game, judged: &Assessment) -> (FinalCount, bool) {
        let count = Count::new(game, judged.dead.clone(), &judged.ownership, Filling::BY_OWNERSHIP, &mut self.solver);
        let is_over =
            game.passes() >= 2 || count.was_closed || judged.is_finished && count.is_settled(game, &judged.ownership);
        let mut count = FinalCount::from(count);
        if !is_over && !judged.is_finished {
            count.lead = (judged.standing.lead + game.area_to_tie()).round() - game.area_to_tie();
        }
        (count, is_over)
    }

    /// An estimate whose dead stones follow from the ownership as `correct` leaves it.
    pub fn estimate_with(&mut self, game: &Game, correct: impl FnOnce(&mut [f32])) -> Result<Assessment> {
        let mut estimate = self.assess(game, Purpose::Estimate)?;
        correct(&mut estimate.ownership);
        Ok(Assessment { dead: dead_stones(&game.position, &estimate.ownership), ..estimate })
    }

    /// Replaces an estimate by the count, if the game is over.
    pub fn count_if_over(&mut self, game: &Game, estimate: Assessment) -> Result<Assessment> {
        if !estimate.is_finished && game.passes() < 2 {
            return Ok(estimate);
        }
        let judged = self.judge_final(game)?;
        Ok(match self.count_judged(game, &judged) {
            (count, true) => estimate.counted(count),
            _ => estimate,
        })
    }

    /// Judges the game as if it were over. Enclosed groups are read out.
    pub fn judge_final(&mut self, game: &Game) -> Result<Assessment> {
        // The search must not end the game with dead stones counted as alive, whatever the rules say.
        let mut agreed = game.clone();
        agreed.rules.friendly_pass = true;
        let Snapshot { root, mut ownership, .. } = self.judge(&agreed, Limits::visits(COUNT_VISITS), &[])?;
        let position = &game.position;
        life::give_up_ataris(position, &mut ownership);
        for correction in
            life::corrections(position, &dead_stones(position, &ownership), &mut self.solver, life::FINAL_STEPS)
        {
            correction.apply(position, &mut ownership);
        }
        Ok(assessment(game, root.standing, ownership))
    }
}

fn assessment(game: &Game, standing: Standing, ownership: Vec<f32>) -> Assessment {
    let undecided: f32 = game.grid().points().map(|point| 1.0 - ownership[point].powi(2)).sum();
    let is_finished = game.passes() >= 2 || undecided < FINISHED_UNDECIDED_SHARE * game.grid().size.points() as f32;
    let dead = dead_stones(&game.position, &ownership);
    Assessment { is_finished, ..Assessment::new(standing, ownership, dead) }
}

/// The network takes the opponent for its equal, and so would give up a handicap game at once.
fn practical_chance(game: &Game, standing: Standing) -> f32 {
    let stones = if game.to_move == Color::White { game.handicap_across_passes() } else { 0 };
    let game_left = 1.0 - game.moves.len() as f32 / (MOVES_PER_POINT * game.grid().size.points() as f32);
    let allowance = POINTS_PER_HANDICAP_STONE * stones as f32 * game_left;
    standing.wins(game.to_move).max(if allowance > standing.lead.max(0.0) { 0.5 } else { 0.0 })
}

fn suggestion(info: &MoveInfo, root_visits: u32) -> Suggestion {
    let share = if root_visits > 1 { info.outlook.visits as f32 / (root_visits - 1) as f32 } else { info.prior };
    let (Outlook { visits, standing, .. }, line) = (info.outlook, info.pv.iter().map(|&(point, _)| point).collect());
    let search = SearchFigures { visits, prior: info.prior, standing, line };
    Suggestion { point: info.point, share, search: Some(search), values: None }
}
