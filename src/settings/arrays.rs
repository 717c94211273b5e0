//! What the user says about the layout of NumPy arrays.

use std::str::FromStr;

use crate::board::{Color, Sides};
use crate::error::{Error, Result, message, setting};

/// A convention for what the planes of a NumPy array hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ArrayLayout {
    /// No planes: N x H x W of 1, -1 and 0.
    Boards,
    /// OpenSpiel's 4 planes.
    Openspiel,
    /// minigo's 17 planes.
    Minigo,
    /// pgx's 17 planes.
    Pgx,
    /// PettingZoo's 17 planes.
    Pettingzoo,
    /// KataGo's bit planes.
    Katago,
}

impl FromStr for ArrayLayout {
    type Err = Error;

    fn from_str(text: &str) -> Result<ArrayLayout> {
        use ArrayLayout::*;
        let names = [
            ("openspiel", Openspiel),
            ("minigo", Minigo),
            ("pgx", Pgx),
            ("pettingzoo", Pettingzoo),
            ("katago", Katago),
            ("boards", Boards),
        ];
        by_name("layout", text, &names)
    }
}

/// Where the planes of a stack lie among its axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PlaneAxis {
    /// N x planes x H x W.
    First,
    /// N x H x W x planes.
    Last,
}

impl FromStr for PlaneAxis {
    type Err = Error;

    fn from_str(text: &str) -> Result<PlaneAxis> {
        use PlaneAxis::*;
        by_name("plane axis", text, &[("first", First), ("1", First), ("last", Last), ("3", Last), ("-1", Last)])
    }
}

fn by_name<T: Copy>(what: &str, text: &str, names: &[(&str, T)]) -> Result<T> {
    names.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|&(_, value)| value).ok_or_else(|| {
        Error::usage(format!(
            "'{text}' is not a {what}; expected one of {}",
            names.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
        ))
    })
}

pub fn parse_sides(text: &str) -> Result<Sides> {
    by_name("pair of sides", text, &[("colors", Sides::Colors), ("movers", Sides::Movers)])
}

/// `A,B`.
pub fn parse_planes(text: &str) -> Result<[usize; 2]> {
    let pair = text
        .split_once(',')
        .and_then(|(first, second)| Some([first.trim().parse().ok()?, second.trim().parse().ok()?]));
    pair.ok_or_else(|| Error::usage("expected two planes, counted from 0, as in 0,1"))
}

/// `PLANE:black` or `PLANE:white`.
pub fn parse_color_plane(text: &str) -> Result<(usize, Color)> {
    let wrong = || Error::usage("expected a plane and the mover's colour when it is all ones, as in 16:black");
    let (plane, color) = text.split_once(':').ok_or_else(wrong)?;
    Ok((
        plane.parse().map_err(|_| wrong())?,
        by_name("colour", color, &[("black", Color::Black), ("white", Color::White)])?,
    ))
}

/// What the user has said about arrays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct ArrayOptions {
    pub layout: Option<ArrayLayout>,
    pub planes: Option<[usize; 2]>,
    pub sides: Option<Sides>,
    pub plane_axis: Option<PlaneAxis>,
    pub color_plane: Option<(usize, Color)>,
}

impl ArrayOptions {
    pub(super) fn check(&self) -> Result<()> {
        let named = self.layout.is_some_and(|layout| layout != ArrayLayout::Boards);
        let problem = match self.planes {
            Some(_) if self.layout.is_some() => {
                message![setting("planes"), " describes a layout, so it cannot go with ", setting("layout")]
            }
            Some([first, second]) if first == second => message![setting("planes"), " takes two different planes"],
            None if self.color_plane.is_some() => message![setting("color_plane"), " needs ", setting("planes")],
            None if named && self.sides.is_some() => {
                message![
                    "this ",
                    setting("layout"),
                    " determines the sides; use ",
                    setting("planes"),
                    " with ",
                    setting("sides"),
                    " instead"
                ]
            }
            _ => return Ok(()),
        };
        Err(Error::usage(problem))
    }
}
