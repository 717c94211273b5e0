//! `stonecount ewn`.

mod nothing_lost;
mod playing;
mod records;
mod stored;
mod tournaments;

const START: &str = "a5 b5 c5 a4 b4 a3 e1 d1 c1 e2 d2 e3";
