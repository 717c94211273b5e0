//! The properties that replay needs, and their values.

use crate::board::{Color, Size};
use crate::record::{Coordinates, coordinate};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Property {
    Move(Color),
    Setup(Option<Color>),
    Size,
    Game,
    Turn,
    Handicap,
    /// A property that replay does not need, with the first two capitals of its name.
    Other([u8; 2]),
}

impl Property {
    pub fn of(name: &[u8]) -> Property {
        let (mut capitals, mut code) = (name.iter().filter(|byte| !byte.is_ascii_lowercase()), [0; 2]);
        code.iter_mut().zip(&mut capitals).for_each(|(slot, &capital)| *slot = capital);
        if code[0] == 0 && name.len() <= 2 {
            code.iter_mut().zip(name).for_each(|(slot, letter)| *slot = letter.to_ascii_uppercase());
        }
        match &code {
            _ if capitals.next().is_some() => Property::Other([0; 2]),
            b"B\0" => Property::Move(Color::Black),
            b"W\0" => Property::Move(Color::White),
            b"AB" => Property::Setup(Some(Color::Black)),
            b"AW" => Property::Setup(Some(Color::White)),
            b"AE" => Property::Setup(None),
            b"SZ" => Property::Size,
            b"GM" => Property::Game,
            b"PL" => Property::Turn,
            b"HA" => Property::Handicap,
            _ => Property::Other(code),
        }
    }

    pub fn places_stones(self) -> bool {
        matches!(self, Property::Move(_) | Property::Setup(_))
    }
}

/// A value without the blanks and line breaks that writers and mailers put in.
pub(super) fn without_blanks(value: &[u8]) -> Vec<u8> {
    value.iter().copied().filter(|&byte| !byte.is_ascii_whitespace() && byte != b'\\').collect()
}

pub(super) fn point(letters: &[u8]) -> Option<Coordinates> {
    let &[column, row] = letters else { return None };
    Some([coordinate(column)?, coordinate(row)?])
}

/// Returns the top left and bottom right corners.
pub(super) fn rectangle(letters: &[u8]) -> Option<[Coordinates; 2]> {
    let mut corners = letters.splitn(2, |&byte| byte == b':').map(point);
    let first = corners.next()??;
    let last = corners.next().unwrap_or(Some(first))?;
    Some([u8::min, u8::max].map(|pick| [pick(first[0], last[0]), pick(first[1], last[1])]))
}

pub(super) fn number(value: &[u8]) -> Option<usize> {
    let text = str::from_utf8(value).ok()?.trim();
    text.strip_suffix(".0").unwrap_or(text).parse().ok()
}

pub(super) fn size(value: &[u8]) -> Option<Size> {
    let value = without_blanks(value);
    let mut sides = value.splitn(2, |byte| b":xX*".contains(byte)).map(number);
    let width = sides.next()??;
    Size::new(width, sides.next().unwrap_or(Some(width))?)
}
