//! Choosing boards and writing them in another format.

mod filter;
mod generate;
mod load;
mod select;
mod sink;
mod target;

pub(crate) use filter::Filter;
pub(crate) use generate::generate;
pub(crate) use load::{load_game, load_game_from};
pub(crate) use select::{Chooser, Criteria, Repeats};
pub(crate) use sink::Sink;
pub(crate) use target::Target;
