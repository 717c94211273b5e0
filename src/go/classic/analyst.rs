//! Analyses a position: its groups, the control of each point, the lead and the win probability.

use super::judgment::groups::GroupMap;
use super::judgment::tactics::Tactics;
use super::judgment::{Judgment, LeadTerms, OpeningTerms, PlayoutEvidence, black_win_probability};
use super::params::{Level, Params, PointValues};
use super::playout::{Playout, ownership};
use crate::board::Color;
use crate::go::count::{Count, Filling};
use crate::go::life;
use crate::go::rules::{Game, PASS, Point};
use crate::go::solver::{Limits, Solver, Status};

/// The opening ends when this share of the points holds a stone. Until then, playouts have less weight in the lead.
const OPENING_FILL: f32 = 0.15;
/// If one move decides the life of a string with this many stones, the playouts begin with that move.
const URGENT_STRING_STONES: usize = 8;
/// A game looks finished when less than this share of the board is undecided.
const FINISHED_UNDECIDED_SHARE: f32 = 0.2;
/// If a group of that size is then less safe than this, an estimate gets the budget of a final count.
const CERTAIN_SAFETY: f32 = 0.95;

/// The limits of an analysis: those of the capture search for each string, and the number of playouts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AnalysisBudget {
    pub reading: Limits,
    pub playouts: usize,
    /// Whether a finished game with a large group in doubt gets the budget of a count.
    pub settles_doubts: bool,
}

impl AnalysisBudget {
    pub const DEFAULT: AnalysisBudget = AnalysisBudget { reading: Limits::QUICK, playouts: 24, settles_doubts: true };
    /// The budget for the count that decides a game.
    pub const FINAL: AnalysisBudget =
        AnalysisBudget { reading: Limits::THOROUGH, playouts: 400, settles_doubts: false };
}

/// Estimates the lead, the win probability and the dead stones. The same position always gets the same answer.
///
/// ```
/// use stonecount::Size;
/// use stonecount::go::{Analyst, Game, Move};
///
/// let mut game = Game::new(Size::STANDARD, 6.5);
/// for chosen in [Move::At(3, 3), Move::Pass, Move::At(15, 15), Move::Pass, Move::At(15, 3)] {
///     game.play(chosen)?;
/// }
/// let estimate = Analyst::default().estimate(&game);
/// assert!(estimate.lead > 0.0 && estimate.win_probability > 0.5);
/// # Ok::<(), stonecount::Error>(())
/// ```
pub struct Analyst {
    pub(crate) params: Params,
    pub(crate) level: Level,
    pub(crate) solver: Solver,
}

/// How a game stands.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// Black's lead in points, komi included.
    pub lead: f32,
    /// Black's win probability.
    pub win_probability: f32,
    /// The column and row of each stone that is more likely to die than to live.
    pub dead: Vec<(usize, usize)>,
    /// The value of Black's thick groups and of White's, in points.
    pub thickness: [f32; 2],
}

/// An estimate with the intermediate results that it is computed from.
pub(crate) struct Analysis {
    pub tactics: Tactics,
    pub group_map: GroupMap,
    /// For each point, its mean owner at the end of the playouts, from -1 for White to 1 for Black.
    pub ownership: Vec<f32>,
    pub judgment: Judgment,
    pub count: Count,
    pub lead_terms: LeadTerms,
    pub lead: f32,
    pub black_wins: f32,
}

impl Default for Analyst {
    fn default() -> Analyst {
        Analyst::new(Params::default(), Level::default())
    }
}

impl Analyst {
    /// Makes an analyst that uses the parameters fitted to players of `level`.
    pub fn new(params: Params, level: Level) -> Analyst {
        Analyst { params, level, solver: Solver::default() }
    }

    /// Analyses the game's present position.
    pub fn estimate(&mut self, game: &Game) -> Estimate {
        let analysis = self.analyze_corrected(game, AnalysisBudget::DEFAULT);
        self.summarize(&analysis)
    }

    /// Returns a copy with its own transposition table, for another thread.
    pub(crate) fn copy_for_thread(&self) -> Analyst {
        Analyst::new(self.params.clone(), self.level)
    }

    /// Counts the game as if it were over.
    pub(crate) fn count(&mut self, game: &Game) -> Count {
        self.analyze_corrected(game, AnalysisBudget::FINAL).count
    }

    pub(crate) fn point_values(&self) -> &PointValues {
        &self.params.fitted.levels[self.level.index()]
    }

    /// Analyses a position, with corrections for the kinds of position that were rare in the training games.
    pub(crate) fn analyze_corrected(&mut self, game: &Game, budget: AnalysisBudget) -> Analysis {
        let tactics = Tactics::read(&game.position, &mut self.solver, budget.reading);
        let mut start = Playout::new(&game.position, game.to_move, game.recent());
        urgent_move(game, &tactics).into_iter().for_each(|point| start.play(point));
        let mut analysis = self.evaluate(game, tactics, &start, budget);
        let is_final = budget.playouts >= AnalysisBudget::FINAL.playouts;
        if is_final || analysis.looks_finished() {
            analysis =
                self.read_life_and_death(game, analysis, if is_final { life::FINAL_STEPS } else { life::QUICK_STEPS });
            if !is_final && budget.settles_doubts && analysis.has_large_doubt() {
                return self.analyze_corrected(game, AnalysisBudget::FINAL);
            }
        }
        self.correct_lead(game, &mut analysis);
        analysis
    }

    /// Corrects the lead and the win probability in the opening and in a finished game.
    pub(crate) fn correct_lead(&self, game: &Game, analysis: &mut Analysis) {
        let (fitted, group_map, mut undecided) =
            (&self.params.fitted, &analysis.group_map, analysis.lead_terms.undecided);
        let mut win_model = fitted.win_model;
        if analysis.count.was_closed {
            // All borders are closed, so the game is over, however much empty space the territories have.
            (analysis.lead, undecided) = (analysis.count.lead, 0.0);
        } else if group_map.filled < OPENING_FILL {
            // On so empty a board, playouts are mostly noise.
            let without_playouts =
                Judgment::new(group_map, PlayoutEvidence::None, &fitted.model).lead_terms(group_map, None);
            let static_lead = without_playouts.expected_area(self.point_values()) - game.area_to_tie();
            let progress = (group_map.filled / OPENING_FILL).powi(2);
            analysis.lead = static_lead + (analysis.lead - static_lead) * progress;
            // A large lead is doubted because a group may be misjudged, but this early it comes from a handicap.
            win_model.large_lead_damping *= progress;
        }
        let opening = OpeningTerms::new(game, undecided, group_map.filled);
        analysis.lead += opening.correction(&fitted.opening);
        if opening.white_began && !analysis.count.was_closed {
            // White made the first move, so the advantage of starting is White's and not Black's.
            analysis.lead -= 2.0 * self.point_values().head_start * analysis.lead_terms.undecided_share;
        }
        analysis.black_wins = black_win_probability(analysis.lead, undecided, &win_model);
    }

    /// Analyses a position by the fitted models alone, without corrections.
    pub(crate) fn analyze(&mut self, game: &Game, budget: AnalysisBudget) -> Analysis {
        let tactics = Tactics::read(&game.position, &mut self.solver, budget.reading);
        self.evaluate(game, tactics, &Playout::new(&game.position, game.to_move, game.recent()), budget)
    }

    fn evaluate(&mut self, game: &Game, tactics: Tactics, start: &Playout, budget: AnalysisBudget) -> Analysis {
        let group_map = GroupMap::new(&game.position, &tactics, game.to_move);
        let ownership = ownership(start, &self.params.rollout_policy, budget.playouts);
        let judgment = Judgment::new(&group_map, PlayoutEvidence::Ownership(&ownership), &self.params.fitted.model);
        self.conclude(game, tactics, group_map, ownership, judgment)
    }

    /// Reads out the enclosed groups of an analysis, and corrects it where it has one wrong.
    fn read_life_and_death(&mut self, game: &Game, analysis: Analysis, steps: u64) -> Analysis {
        let corrections = life::corrections(&game.position, &analysis.count.dead, &mut self.solver, steps);
        if corrections.is_empty() {
            return analysis;
        }
        let Analysis { tactics, group_map, mut ownership, mut judgment, .. } = analysis;
        for correction in &corrections {
            correction.apply(&game.position, &mut ownership);
            judgment.overrule(&game.position, &group_map, correction);
        }
        self.conclude(game, tactics, group_map, ownership, judgment)
    }

    fn conclude(
        &mut self,
        game: &Game,
        tactics: Tactics,
        group_map: GroupMap,
        ownership: Vec<f32>,
        judgment: Judgment,
    ) -> Analysis {
        let count = Count::new(
            game,
            judgment.dead_stones(&group_map),
            &judgment.control,
            Filling::BY_INFLUENCE,
            &mut self.solver,
        );
        let lead_terms = LeadTerms {
            counted: Some(count.lead + game.area_to_tie()),
            ..judgment.lead_terms(&group_map, Some(&ownership))
        };
        let lead = lead_terms.expected_area(self.point_values()) - game.area_to_tie();
        let black_wins = black_win_probability(lead, lead_terms.undecided, &self.params.fitted.win_model);
        Analysis { tactics, group_map, ownership, judgment, count, lead_terms, lead, black_wins }
    }

    pub(crate) fn summarize(&self, analysis: &Analysis) -> Estimate {
        let mut thickness = [0.0; 2];
        for (index, group) in analysis.group_map.groups.iter().enumerate() {
            thickness[group.color as usize] +=
                analysis.judgment.thickness(index, self.point_values()).map_or(0.0, |[basic, added]| basic + added);
        }
        let dead = analysis.count.dead.iter().map(|&stone| analysis.group_map.grid.place(stone)).collect();
        Estimate { lead: analysis.lead, win_probability: analysis.black_wins, dead, thickness }
    }
}

/// Returns the move that saves or captures the largest big string whose life depends on one move. The rollout policy
/// may never find it.
fn urgent_move(game: &Game, tactics: &Tactics) -> Option<Point> {
    let position = &game.position;
    let urgent = |string: Point| match tactics.of(string) {
        Status::Critical { attack, defence } => {
            Some((position.stone_count(string), if position.at(string) == game.to_move { defence } else { attack }))
        }
        _ => None,
    };
    let is_playable = |&(stones, point): &(usize, Point)| {
        stones >= URGENT_STRING_STONES && point != PASS && position.is_legal(point, game.to_move)
    };
    position.strings().filter_map(urgent).filter(is_playable).max().map(|(_, point)| point)
}

impl Analysis {
    pub fn looks_finished(&self) -> bool {
        self.count.was_closed || self.lead_terms.undecided_share < FINISHED_UNDECIDED_SHARE
    }

    fn has_large_doubt(&self) -> bool {
        let mut groups = self.group_map.groups.iter().zip(&self.judgment.safety);
        groups.any(|(group, safety)| group.stones.len() >= URGENT_STRING_STONES && *safety < CERTAIN_SAFETY)
    }

    pub fn wins(&self, color: Color) -> f32 {
        if color == Color::Black { self.black_wins } else { 1.0 - self.black_wins }
    }
}
