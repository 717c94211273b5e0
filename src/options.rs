//! The settings of a run.

use std::str::FromStr;

use crate::board::{Color, Sides, Size};
use crate::error::{Error, Result};
use crate::kernels::Kernel;

/// Which positions of a game become boards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Positions {
    /// The one at the end of the main line.
    #[default]
    Final,
    /// The one after each move, passes too.
    All,
    /// The one after this move. A shorter game gives none, and 0 is the position before the first move.
    After(u64),
}

impl FromStr for Positions {
    type Err = Error;

    fn from_str(text: &str) -> Result<Positions> {
        match text {
            "final" | "last" => Ok(Positions::Final),
            "all" => Ok(Positions::All),
            _ => text
                .parse()
                .map(Positions::After)
                .map_err(|_| Error::usage("positions are final, all, or the number of a move")),
        }
    }
}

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
            "'{text}' is no {what}; expected one of {}",
            names.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
        ))
    })
}

pub(crate) fn parse_sides(text: &str) -> Result<Sides> {
    by_name("pair of sides", text, &[("colors", Sides::Colors), ("colours", Sides::Colors), ("movers", Sides::Movers)])
}

/// `A,B`.
pub(crate) fn parse_planes(text: &str) -> Result<[usize; 2]> {
    let pair = text
        .split_once(',')
        .and_then(|(first, second)| Some([first.trim().parse().ok()?, second.trim().parse().ok()?]));
    pair.ok_or_else(|| Error::usage("expected two planes, counted from 0, as in 0,1"))
}

/// `PLANE:black` or `PLANE:white`.
pub(crate) fn parse_color_plane(text: &str) -> Result<(usize, Color)> {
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
    fn check(&self) -> Result<()> {
        let named = self.layout.is_some_and(|layout| layout != ArrayLayout::Boards);
        let problem = match self.planes {
            Some(_) if self.layout.is_some() => "--planes describes a layout, so it cannot go with --layout",
            Some([first, second]) if first == second => "--planes takes two different planes",
            None if self.color_plane.is_some() => "--color-plane needs --planes",
            None if named && self.sides.is_some() => {
                "this --layout settles the sides; use --planes with --sides instead"
            }
            _ => return Ok(()),
        };
        Err(Error::usage(problem))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Options {
    pub positions: Positions,
    pub arrays: ArrayOptions,
    pub kernel: Kernel,
    /// 0 stands for all cores.
    pub threads: usize,
    pub mmap: bool,
    pub keep_going: bool,
    /// Whether a bad game is passed over even without `keep_going`. The caller must then report faults.
    pub skip_games: bool,
    /// The side of judge boards, where it is not to be found from the rows.
    pub side: Option<usize>,
    /// Overrides the chunk size that suits the input.
    pub chunk_bytes: Option<usize>,
    /// Whether batches carry the boards as well as their counts.
    pub planes: bool,
    /// Whether games carry their players, date and result.
    pub meta: bool,
    /// Whether games carry their moves.
    pub lines: bool,
    /// Whether boards of colours and boards of movers may be in one run.
    pub mixed_sides: bool,
    pub first_case: u64,
    /// The boards that a split was planned to hold.
    pub expected_boards: Option<u64>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            positions: Positions::Final,
            arrays: ArrayOptions::default(),
            kernel: Kernel::default(),
            threads: 0,
            mmap: true,
            keep_going: false,
            skip_games: false,
            side: None,
            chunk_bytes: None,
            planes: false,
            meta: false,
            lines: false,
            mixed_sides: false,
            first_case: 1,
            expected_boards: None,
        }
    }
}

impl Options {
    /// More threads than this only wait for memory.
    const MAX_THREADS: usize = 256;

    pub fn check(&self) -> Result<()> {
        self.arrays.check()?;
        self.side.map_or(Ok(()), |side| Size::for_text(side).map(drop))
    }

    pub fn text_size(&self) -> Option<Size> {
        Size::square(self.side?)
    }

    pub fn thread_count(&self) -> usize {
        match self.threads {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            threads => threads,
        }
        .min(Self::MAX_THREADS)
    }
}
