//! The records of Go servers and data sets that do not use SGF. None of them has a public specification.

pub(super) mod gib;
mod handicap;
pub(super) mod lines;
pub(super) mod ngf;
pub(super) mod ogs;
mod text;
pub(super) mod ugf;
