//! The local solver, which proves whether a string is captured and whether a group lives. See `docs/go-solver.md`.

mod capture;
mod exercises;
mod eyes;
mod features;
mod fight;
pub mod grades;
mod lines;
mod moves;
mod playing;
mod policy;
mod reading;
mod region;
mod samples;
mod search;
mod strings;
mod table;
#[cfg(test)]
mod tests;
pub mod training;
mod zone;

pub use fight::{Fight, Goal};
pub use lines::Attempted;
pub use reading::{Certainty, FightResult, Limits, Reading, Solver};
pub use region::{Place, Region};
pub use strings::{Status, is_ko};
