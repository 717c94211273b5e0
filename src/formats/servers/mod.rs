//! The records of Go servers and data sets that do not use SGF. None of them has a public specification.

pub(super) mod gib;
mod handicap;
pub(super) mod lines;
pub(super) mod ngf;
pub(crate) mod ogs;
mod ogs_moves;
pub(super) mod strays;
mod text;
pub(super) mod ugf;
