//! The protocols by which other programs use an engine.

pub mod config;
pub mod gtp;
pub mod queries;
pub mod settings;

/// The release of KataGo whose protocols these are. Clients compare it with others, to know what they may send.
pub const KATAGO_VERSION: &str = "1.16.4";
