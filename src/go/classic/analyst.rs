//! The three models, applied to a game.

use super::judgment::count::Count;
use super::judgment::survey::Survey;
use super::judgment::tactics::Tactics;
use super::judgment::{Balance, Evidence, Judgment, win_chance};
use super::params::{Level, Params, Worth};
use super::playout::{Playout, ownership};
use super::reading::{Effort, Reader, Status};
use crate::board::Color;
use crate::go::rules::{Game, PASS, Point};

/// The share of the points that hold a stone when continuations get their full say in the lead.
const OPENING: f32 = 0.15;

/// How much work goes into an analysis.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Care {
    pub reading: Effort,
    pub continuations: usize,
}

impl Care {
    pub const USUAL: Care = Care { reading: Effort::GLANCE, continuations: 24 };
    /// For the one count that decides a game.
    pub const FINAL: Care = Care { reading: Effort { depth: 4, max_depth: 8, nodes: 1000 }, continuations: 400 };
}

/// Judges positions. The same position always gets the same answer.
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
    pub(crate) reader: Reader,
}

/// How a game stands.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// Black's lead in points, komi included.
    pub lead: f32,
    /// Black's chance to win.
    pub win_probability: f32,
    /// The column and row of each stone that is more likely to die than to live.
    pub dead: Vec<(usize, usize)>,
    /// The value of Black's thick groups and of White's, in points.
    pub thickness: [f32; 2],
}

/// An estimate, with all that it rests on.
pub(crate) struct Analysis {
    pub tactics: Tactics,
    pub survey: Survey,
    pub ownership: Vec<f32>,
    pub judgment: Judgment,
    pub count: Count,
    pub balance: Balance,
    pub lead: f32,
    pub black_wins: f32,
}

impl Default for Analyst {
    fn default() -> Analyst {
        Analyst::new(Params::default(), Level::default())
    }
}

impl Analyst {
    /// An analyst who judges for players of `level`.
    pub fn new(params: Params, level: Level) -> Analyst {
        Analyst { params, level, reader: Reader::new() }
    }

    /// Judges the game's present position.
    pub fn estimate(&mut self, game: &Game) -> Estimate {
        let analysis = self.verdict(game, Care::USUAL);
        self.summarize(&analysis)
    }

    /// Another of the same mind, for another thread.
    pub(crate) fn twin(&self) -> Analyst {
        Analyst::new(self.params.clone(), self.level)
    }

    /// Counts the game as if it were over.
    pub(crate) fn count(&mut self, game: &Game) -> Count {
        self.verdict(game, Care::FINAL).count
    }

    pub(crate) fn worth(&self) -> &Worth {
        &self.params.fitted.levels[self.level.index()]
    }

    /// An analysis with the corrections for positions that the fitted models seldom saw.
    pub(crate) fn verdict(&mut self, game: &Game, care: Care) -> Analysis {
        let tactics = Tactics::read(&game.position, &mut self.reader, care.reading);
        let mut start = Playout::new(&game.position, game.to_move, game.recent());
        urgent_move(game, &tactics).into_iter().for_each(|point| start.play(point));
        let mut analysis = self.conclude(game, tactics, &start, care);
        self.correct_lead(game, &mut analysis);
        analysis
    }

    /// At either end of a game.
    pub(crate) fn correct_lead(&self, game: &Game, analysis: &mut Analysis) {
        let (fitted, survey, mut open) = (&self.params.fitted, &analysis.survey, analysis.balance.open);
        if analysis.count.was_closed {
            // People take such a game as over, however wide its territories.
            (analysis.lead, open) = (analysis.count.lead, 0.0);
        } else if survey.filled < OPENING {
            // From a board so empty, continuations are mostly noise.
            let alone = Judgment::new(survey, Evidence::None, &fitted.model).balance(survey, None);
            let judged = alone.expected_area(self.worth()) - game.area_to_tie();
            analysis.lead = judged + (analysis.lead - judged) * (survey.filled / OPENING).powi(2);
        }
        if game.surplus < i32::from(game.to_move == Color::White) && !analysis.count.was_closed {
            // It is White who has begun.
            analysis.lead -= 2.0 * self.worth().head_start * analysis.balance.open_share;
        }
        analysis.black_wins = win_chance(analysis.lead, open, &fitted.chance);
    }

    /// The models as they are fitted.
    pub(crate) fn analyze(&mut self, game: &Game, care: Care) -> Analysis {
        let tactics = Tactics::read(&game.position, &mut self.reader, care.reading);
        self.conclude(game, tactics, &Playout::new(&game.position, game.to_move, game.recent()), care)
    }

    fn conclude(&mut self, game: &Game, tactics: Tactics, start: &Playout, care: Care) -> Analysis {
        let survey = Survey::new(&game.position, &tactics, game.to_move);
        let ownership = ownership(start, &self.params.reflexes, care.continuations);
        let judgment = Judgment::new(&survey, Evidence::Ownership(&ownership), &self.params.fitted.model);
        let count = Count::new(game, &survey, &judgment, &mut self.reader);
        let balance =
            Balance { counted: Some(count.lead + game.area_to_tie()), ..judgment.balance(&survey, Some(&ownership)) };
        let lead = balance.expected_area(self.worth()) - game.area_to_tie();
        let black_wins = win_chance(lead, balance.open, &self.params.fitted.chance);
        Analysis { tactics, survey, ownership, judgment, count, balance, lead, black_wins }
    }

    pub(crate) fn summarize(&self, analysis: &Analysis) -> Estimate {
        let mut thickness = [0.0; 2];
        for (index, group) in analysis.survey.groups.iter().enumerate() {
            thickness[group.color as usize] +=
                analysis.judgment.thickness(index, self.worth()).map_or(0.0, |[basic, added]| basic + added);
        }
        let dead = analysis.count.dead.iter().map(|&stone| analysis.survey.grid.place(stone)).collect();
        Estimate { lead: analysis.lead, win_probability: analysis.black_wins, dead, thickness }
    }
}

/// The move that saves or takes the largest big string that hangs on it. Reflexes may never find it.
fn urgent_move(game: &Game, tactics: &Tactics) -> Option<Point> {
    const BIG: usize = 8;
    let position = &game.position;
    let urgent = |string: Point| match tactics.of(string) {
        Status::Critical { attack, defence } => {
            Some((position.stone_count(string), if position.at(string) == game.to_move { defence } else { attack }))
        }
        _ => None,
    };
    let is_playable =
        |&(stones, point): &(usize, Point)| stones >= BIG && point != PASS && position.is_legal(point, game.to_move);
    position.strings().filter_map(urgent).filter(is_playable).max().map(|(_, point)| point)
}

impl Analysis {
    pub fn wins(&self, color: Color) -> f32 {
        if color == Color::Black { self.black_wins } else { 1.0 - self.black_wins }
    }
}
