//! The interface of a Go engine. Protocols, play and review see nothing else of one.

mod analysis;
mod restrictions;

use std::sync::atomic::AtomicBool;
use std::time::Instant;

pub use analysis::{
    AnalysisOptions, Analyzer, Budget, FirstImpression, Limits, MoveInfo, Outlook, RawOutputs, Reports, Snapshot,
    Stance, Standing,
};
pub use restrictions::Restrictions;

use super::rules::{Game, PASS, Point};
use crate::board::Size;
use crate::error::Result;

/// Judges positions and chooses moves. An [`EngineBuilder`](super::EngineBuilder) makes one.
///
/// It is not meant to be implemented outside this crate, and may gain methods.
pub trait Engine: Send + Sync {
    /// Returns an engine for another thread. It shares the model, and uses only the thread that calls it.
    fn fork(&self) -> Box<dyn Engine>;

    #[doc(hidden)]
    fn accuracy(&self, size: Size) -> Accuracy;

    /// Judges the present position. The result does not depend on earlier questions.
    fn assess(&mut self, game: &Game, purpose: Purpose) -> Result<Assessment>;

    /// Ranks the moves of the side to move.
    fn advise(&mut self, game: &Game, request: MoveRequest) -> Result<Advice>;

    /// Counts the game as if it were over.
    fn count(&mut self, game: &Game) -> Result<FinalCount>;

    /// The owner of each point, by the network if the engine has one for this board.
    #[doc(hidden)]
    fn ownership(&mut self, game: &Game) -> Result<Vec<f32>> {
        Ok(self.assess(game, Purpose::Estimate)?.ownership)
    }

    /// Fails for a board that the engine cannot judge.
    fn check_size(&self, _size: Size) -> Result<()> {
        Ok(())
    }

    /// How many boards [`evaluate`](Self::evaluate) should get at a time.
    #[doc(hidden)]
    fn batch_size(&self) -> usize {
        1
    }

    /// Judges each game and finds its best move. A result does not depend on the other games.
    #[doc(hidden)]
    fn evaluate(&mut self, games: &[&Game], _ownership: bool, _stop: &AtomicBool) -> Result<Vec<Evaluation>> {
        let evaluate = |game: &&Game| {
            let Assessment { standing, ownership, .. } = self.assess(game, Purpose::Estimate)?;
            let best = self.advise(game, MoveRequest::default())?.best();
            Ok(Evaluation { standing, best, policy: Vec::new(), ownership })
        };
        games.iter().map(evaluate).collect()
    }

    /// Returns the engine's tree search, if it has a network.
    #[doc(hidden)]
    fn analyzer(&mut self) -> Option<&mut dyn Analyzer> {
        None
    }
}

/// How far an engine's judgment of a single position can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accuracy {
    /// The lead varies by several points from one move to the next, so only lasting changes mean anything.
    Rough,
    /// The change in the lead over one move measures that move.
    Fine,
}

/// What an assessment is for, which decides how much work it gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Purpose {
    /// The lead, ownership and dead stones.
    Estimate,
    /// An estimate with [`Assessment::thickness`] and [`Assessment::explanation`].
    Explain,
    /// One of a series whose differences matter, so that noise should be low.
    Review,
    /// A longer search, for a move that seems to lose much. It does not begin with `avoid` if another move is legal.
    Recheck {
        /// The move that was played.
        avoid: Option<Point>,
    },
    /// A far longer search, which decides whether such a move is named as a mistake.
    Confirm,
}

/// An engine's judgment of one position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Assessment {
    /// Who is ahead.
    pub standing: Standing,
    /// The expected owner of each point of the grid, from -1 for White to 1 for Black.
    pub ownership: Vec<f32>,
    /// The stones that are more likely to die than to live.
    pub dead: Vec<Point>,
    /// Whether so little is left to play that the game can be counted.
    pub is_finished: bool,
    /// The value of Black's thick groups and of White's, if the engine has that notion.
    pub thickness: Option<[f32; 2]>,
    /// Lines of text in the engine's own terms.
    pub explanation: String,
    /// The moves that a search expects next. A precise engine gives at least one.
    pub line: Vec<Point>,
    /// In a review, the three moves that a search likes best.
    pub best_moves: Vec<Point>,
    /// In a review, as in [`Evaluation::policy`].
    pub policy: Vec<Option<f32>>,
    /// The count, if nothing but neutral points is left to play. The standing and the dead stones are then the count's.
    pub count: Option<FinalCount>,
}

impl Assessment {
    pub(crate) fn new(standing: Standing, ownership: Vec<f32>, dead: Vec<Point>) -> Assessment {
        let (explanation, line, best_moves, policy) = Default::default();
        Assessment {
            standing,
            ownership,
            dead,
            is_finished: false,
            thickness: None,
            explanation,
            line,
            best_moves,
            policy,
            count: None,
        }
    }

    /// The same position, once it is counted.
    pub(crate) fn counted(self, count: FinalCount) -> Assessment {
        let black_wins = if count.lead == 0.0 { 0.5 } else { f32::from(count.lead > 0.0) };
        let (standing, ownership, dead) =
            (Standing { lead: count.lead, black_wins }, count.owners.clone(), count.dead.clone());
        Assessment { standing, ownership, dead, is_finished: true, count: Some(count), ..self }
    }
}

/// An engine's short judgment of one of many boards.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Evaluation {
    /// Who is ahead.
    pub standing: Standing,
    /// The move to play.
    pub best: Point,
    /// A network's probability of each point, row by row, and then of a pass. Illegal moves have none.
    pub policy: Vec<Option<f32>>,
    /// As in [`Assessment::ownership`]. It may be empty unless it was asked for.
    pub ownership: Vec<f32>,
}

/// What is asked of [`Engine::advise`].
#[derive(Clone, Copy, Default)]
pub struct MoveRequest<'a> {
    /// When the engine has to stop thinking.
    pub deadline: Option<Instant>,
    /// Whether it must capture all dead stones before it passes.
    pub cleanup: bool,
    /// How many of the best moves need all their figures, since a person will read them.
    pub explained: usize,
    /// For an engine with an analyzer. Its last report is of the finished search.
    #[doc(hidden)]
    pub options: AnalysisOptions<'a>,
    /// For such an engine, limits in the place of its own.
    #[doc(hidden)]
    pub budget: Option<Budget>,
}

/// The moves worth playing, best first. Without any, the engine passes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Advice {
    /// Who is ahead.
    pub standing: Standing,
    /// The mover's probability of winning, allowing for the mistakes of an opponent who took a handicap.
    pub practical_chance: f32,
    /// What the engine is trying to do, if it has a plan.
    pub target: Option<String>,
    /// The moves.
    pub suggestions: Vec<Suggestion>,
}

impl Advice {
    /// The first move, or a pass.
    pub fn best(&self) -> Point {
        self.suggestions.first().map_or(PASS, |best| best.point)
    }
}

/// A move with the figures behind it. One that only takes a liberty of dead stones may have none.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Suggestion {
    /// The move.
    pub point: Point,
    /// The engine's preference for it, from 0 to 1.
    pub share: f32,
    /// What a network's search has found.
    pub search: Option<SearchFigures>,
    /// What the classic engine values it at.
    pub values: Option<MoveValues>,
}

/// What a network's search has found for one move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SearchFigures {
    /// The visits that the move got.
    pub visits: u32,
    /// The network's probability of the move.
    pub prior: f32,
    /// Who is ahead after it.
    pub standing: Standing,
    /// The principal variation, from this move on.
    pub line: Vec<Point>,
}

/// The classic engine's values of one move.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MoveValues {
    /// The points of territory that depend on who plays there.
    pub territory: f32,
    /// The points that depend on the safety of groups.
    pub strategic: f32,
    /// The logarithm of the move's probability by the pattern library.
    pub shape: f32,
    /// The points that a second move nearby would gain.
    pub follow_up: f32,
    /// Whether the move is an attack, and not a defence.
    pub attacks: bool,
    /// The weight of attack or of defence just now.
    pub weight: f32,
    /// The weighted sum of the values.
    pub total: f32,
}

/// The count of a finished game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FinalCount {
    /// Black's lead in points, komi included.
    pub lead: f32,
    /// The stones that are taken off.
    pub dead: Vec<Point>,
    /// The stones that live without two eyes.
    pub seki: Vec<Point>,
    /// For each point of the grid, 1 if it is Black's, -1 if White's, and 0 if it is neutral.
    pub owners: Vec<f32>,
}
