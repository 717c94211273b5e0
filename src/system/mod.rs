//! System calls that the standard library does not offer.

pub(crate) mod map;
