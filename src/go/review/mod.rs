//! Shows an engine's findings on a position or on whole games, as text, tables, JSON and pictures.

pub mod advice;
pub mod assessment;
mod course;
pub mod folder;
pub mod games;
mod headline;
mod lessons;
pub mod mistakes;
pub mod report;
mod score_sheet;
pub mod summary;
mod swings;
