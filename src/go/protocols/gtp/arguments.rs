//! The arguments of a command, checked before it changes anything.

use std::str::FromStr;

use crate::board::Color;
use crate::go::rules::{Grid, Point, color_named};

/// Exactly `N` of them.
pub fn exactly<const N: usize>(words: &[String]) -> Result<[&str; N], String> {
    let words: &[String; N] = words
        .try_into()
        .map_err(|_| format!("syntax error: expected {}", crate::error::plural(N as u64, "argument")))?;
    Ok(words.each_ref().map(String::as_str))
}

pub fn color(word: &str) -> Result<Color, String> {
    color_named(word).ok_or_else(|| "invalid color".into())
}

pub fn vertex(grid: Grid, word: &str) -> Result<Point, String> {
    grid.parse(word).ok_or_else(|| "invalid coordinate".into())
}

pub fn number<T: FromStr>(word: &str) -> Result<T, String> {
    word.parse()
        .map_err(|_| format!("syntax error: {} is not a valid number here", crate::error::excerpt(word.as_bytes())))
}
