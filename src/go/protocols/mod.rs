//! The protocols by which other programs use an engine.

pub mod gtp;
pub mod queries;
