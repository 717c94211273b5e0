//! How colours, rules, results and estimates are written.

use super::game::Game;
use crate::board::Color;
use crate::error::{Error, Result};

/// Writes Black's lead as a result: `B+3.5`, `W+2.0`, or `0`.
pub fn result_text(lead: f32) -> String {
    // A komi may end in a quarter.
    match format!("{:.*}", if (2.0 * lead).fract().abs() == 0.5 { 2 } else { 1 }, lead.abs()) {
        margin if margin == "0.0" => "0".into(),
        margin => format!("{}+{margin}", if lead > 0.0 { 'B' } else { 'W' }),
    }
}

pub fn color_name(color: Color) -> &'static str {
    color.name()
}

pub fn color_letter(color: Color) -> &'static str {
    &color_name(color)[..1]
}

pub fn color_named(name: &str) -> Option<Color> {
    match &*name.to_ascii_lowercase() {
        "b" | "black" => Some(Color::Black),
        "w" | "white" => Some(Color::White),
        _ => None,
    }
}

/// Rounds an estimate for output, where more digits would claim too much.
pub fn rounded(value: f32, digits: i32) -> f64 {
    let scale = 10f64.powi(digits);
    // Adding zero drops the sign of a negative zero.
    (f64::from(value) * scale).round() / scale + 0.0
}

pub fn parse_color(text: &str) -> Result<Color> {
    color_named(text).ok_or_else(|| Error::usage("expected black or white"))
}

pub fn parse_komi(text: &str) -> Result<f32> {
    let komi = text.parse().ok().filter(|komi: &f32| komi.abs() <= Game::MAX_KOMI);
    komi.ok_or_else(|| Error::usage(format!("expected a number from -{0} to {0}", Game::MAX_KOMI)))
}
