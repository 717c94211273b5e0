//! Shows an engine's findings on a position or a whole game, as text, tables, JSON and pictures.

pub mod advice;
pub mod assessment;
mod course;
mod headline;
pub mod mistakes;
pub mod report;
