//! Solves problems of life and death as they are set in books.

mod finding;
mod reading;
pub mod report;
mod solution;
mod suggestion;

pub use finding::{Aim, Hints, parse_region};
pub use reading::{Posed, for_each_problem};
pub use solution::{Solution, solve};
pub use suggestion::suggest;
