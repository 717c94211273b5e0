//! The rules of Go, and engines that say how a [`Game`] stands and choose its next move.
//!
//! An [`EngineBuilder`] makes an [`Engine`], and [`evaluate`] lets one judge all boards of a [`Scan`](crate::Scan).
//! An [`Analyst`] and a [`Player`] are the classic engine by itself.

mod builder;
pub(crate) mod bulk;
pub(crate) mod classic;
pub(crate) mod combined;
mod count;
pub(crate) mod engine;
mod features;
pub(crate) mod life;
mod maths;
pub(crate) mod network;
pub(crate) mod play;
pub(crate) mod problems;
pub(crate) mod protocols;
pub(crate) mod review;
pub(crate) mod rules;
pub(crate) mod search;
pub(crate) mod solver;
mod teacher;
#[cfg(any(feature = "archives", feature = "python"))]
pub(crate) mod training;
pub(crate) mod work;

pub use builder::{EngineBuilder, EngineKind};
pub use bulk::{EvaluateOptions, Evaluated, EvaluationColumn, GameDefaults, InputBoard, evaluate};
pub use classic::{Analyst, Estimate, Level, Library, Params, Player};
pub use combined::LeftToClassic;
pub use engine::{
    Advice, Assessment, Engine, Evaluation, FinalCount, MoveRequest, MoveValues, Purpose, SearchFigures, Standing,
    Suggestion,
};
pub use network::Precision;
pub use rules::{Game, Move, Point};

pub use crate::record::Rules;
