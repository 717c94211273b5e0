//! Compares players, in round robins and by their accuracy on solved positions.

pub(crate) mod accuracy;
mod contestant;
mod entrant;
mod game;
mod round_robin;
mod standings;

pub(crate) use contestant::Conditions;
pub(crate) use entrant::Entrant;
pub(crate) use game::Game;
pub(crate) use round_robin::Tournament;
pub(crate) use standings::Standings;
