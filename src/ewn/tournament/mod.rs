//! Compares players, in round robins and by their accuracy on solved positions.

pub mod accuracy;
mod contestant;
mod entrant;
mod game;
mod round_robin;
mod standings;

pub use contestant::Conditions;
pub use entrant::Entrant;
pub use game::Game;
pub use round_robin::Tournament;
pub use standings::Standings;
