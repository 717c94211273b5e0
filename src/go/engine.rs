//! The interface of a Go engine. Protocols, play and review see nothing else of one.

mod analysis;

use std::time::Instant;

pub use analysis::{AnalysisOptions, Analyzer, Limits, MoveInfo, Outlook, RawOutputs, Reports, Snapshot, Standing};

use super::rules::{Game, PASS, Point};
use crate::board::Size;
use crate::error::Result;

/// Judges positions and chooses moves.
pub trait Engine: Send + Sync {
    /// Returns an engine for another thread. It shares the model, and uses only the thread that calls it.
    fn fork(&self) -> Box<dyn Engine>;

    fn precision(&self, size: Size) -> Precision;

    /// Judges the present position. The result does not depend on earlier questions.
    fn assess(&mut self, game: &Game, purpose: Purpose) -> Result<Assessment>;

    /// Ranks the moves of the side to move.
    fn advise(&mut self, game: &Game, request: MoveRequest) -> Result<Advice>;

    /// Counts the game as if it were over.
    fn count(&mut self, game: &Game) -> Result<FinalCount>;

    /// Returns the engine's tree search, if it has a network.
    fn analyzer(&mut self) -> Option<&mut dyn Analyzer> {
        None
    }
}

/// How far an engine's judgment of a single position can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// The lead varies by several points from one move to the next, so only lasting changes mean anything.
    Rough,
    /// The change in the lead over one move measures that move.
    Fine,
}

/// What an assessment is for, which decides how much work it gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Estimate,
    /// An estimate with [`Assessment::thickness`] and [`Assessment::explanation`].
    Explain,
    /// One of a series whose differences matter, so that noise should be low.
    Review,
    /// A longer search, for a move that seems to lose much. It does not begin with `avoid` if another move is legal.
    Recheck {
        avoid: Option<Point>,
    },
}

/// An engine's judgment of one position.
pub struct Assessment {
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
}

#[derive(Clone, Copy, Default)]
pub struct MoveRequest<'a> {
    /// When the engine has to stop thinking.
    pub deadline: Option<Instant>,
    /// Whether it must capture all dead stones before it passes.
    pub cleanup: bool,
    /// How many of the best moves need all their figures, since a person will read them.
    pub explained: usize,
    /// For an engine with an [`Analyzer`]. Its last report is of the finished search.
    pub options: AnalysisOptions<'a>,
}

/// The moves worth playing, best first. Without any, the engine passes.
pub struct Advice {
    pub standing: Standing,
    /// The mover's probability of winning, allowing for the mistakes of an opponent who took a handicap.
    pub practical_chance: f32,
    /// What the engine is trying to do, if it has a plan.
    pub target: Option<String>,
    /// The heading over each suggestion's `row`.
    pub columns: &'static str,
    pub suggestions: Vec<Suggestion>,
}

impl Advice {
    pub fn best(&self) -> Point {
        self.suggestions.first().map_or(PASS, |best| best.point)
    }
}

/// A move with the figures behind it. Each engine has figures of its own, and writes them in three forms.
pub struct Suggestion {
    pub point: Point,
    /// The engine's preference for it, from 0 to 1.
    pub share: f32,
    /// As a phrase.
    pub reason: String,
    /// As a row of a table.
    pub row: String,
    /// As named values.
    pub fields: Vec<(&'static str, serde_json::Value)>,
}

/// The count of a finished game.
pub struct FinalCount {
    /// Black's lead in points, komi included.
    pub lead: f32,
    pub dead: Vec<Point>,
    /// The stones that live without two eyes.
    pub seki: Vec<Point>,
    /// For each point of the grid, 1 if it is Black's, -1 if White's, and 0 if it is neutral.
    pub owners: Vec<f32>,
}

/// Reads whether a string can be captured. It is apart from [`Engine`], because it can serve beside any engine.
pub trait CaptureReader {
    /// Returns GTP's code for a successful attack on the string of `stone`, or defence of it, and the first move.
    fn fight(&mut self, game: &Game, stone: Point, attacks: bool) -> Option<(u8, Point)>;

    /// Returns `safe`, `critical`, `dead` or `unknown`.
    fn string_status(&mut self, game: &Game, stone: Point) -> &'static str;
}
