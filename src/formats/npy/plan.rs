//! Decides what an array means, or says which setting would.

use super::dtype::{Dtype, MINUS_ONE};
use super::header::Header;
use crate::board::{Color, Sides, Size};
use crate::error::{Error, Interface, Message, Result, message, setting, setting_with};
use crate::settings::{ArrayLayout, ArrayOptions, PlaneAxis};

/// Far more than any network takes as input.
const MAX_PLANES: u64 = 512;
const OPENSPIEL_PLANES: u64 = 4;

fn named_layouts() -> Message {
    message![setting_with("layout", "openspiel"), ", minigo, pgx or pettingzoo"]
}

/// What one record of an array holds.
#[derive(Clone, Copy, Debug)]
pub(super) enum Content {
    /// 1, -1 or 0 for each point.
    Cells,
    Planes(Stack),
    KataGo,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Stack {
    pub planes: usize,
    pub axis: PlaneAxis,
    pub stones: [usize; 2],
    /// A plane of all ones or all zeros, and the colour that ones stand for.
    pub color_plane: Option<(usize, Color)>,
    /// Whether that colour is the one of the first plane's stones, and whether it is the side to move.
    pub colors_stones: bool,
    pub colors_mover: bool,
}

/// How to read an array as boards.
#[derive(Clone, Debug)]
pub(super) struct Plan {
    pub dtype: Dtype,
    pub content: Content,
    /// For KataGo, the largest board.
    pub size: Size,
    pub sides: Sides,
    pub boards: u64,
    /// The shape of one record.
    pub record: Vec<usize>,
}

/// Why an array is not read.
pub(crate) enum Refusal {
    /// It holds no boards under any setting.
    NoBoards(Error),
    /// It may hold boards, but the user must say how.
    Unclear(Error),
}

impl From<Refusal> for Error {
    fn from((Refusal::NoBoards(error) | Refusal::Unclear(error)): Refusal) -> Error {
        error
    }
}

fn size_of(height: u64, width: u64) -> Option<Size> {
    Size::new(width.try_into().ok()?, height.try_into().ok()?)
}

impl Plan {
    /// `data` is the start of the array's content, and `symbols` are the user's values for plain boards. An array `among_others` may be any kind of data, and so
    /// is taken for flat boards only if the user says so or its type is not that of move probabilities.
    pub fn new(
        header: &Header,
        data: &[u8],
        options: &ArrayOptions,
        symbols: Option<[i16; 3]>,
        among_others: bool,
    ) -> Result<Plan, Refusal> {
        let shape = header.shape_text();
        let no_boards = || {
            Refusal::NoBoards(Error::data(format!(
                "found an array of shape {shape}, expected boards of up to 52x52, or stacks of their planes"
            )))
        };
        let unclear =
            |why: Message| Refusal::Unclear(Error::usage(message![format!("an array of shape {shape} "), why]));
        let dtype = header.dtype.clone().map_err(|descr| {
            let is_real_type = descr
                .trim_start_matches(['<', '>', '|', '='])
                .starts_with(['a', 'c', 'f', 'm', 'M', 'O', 'S', 'U', 'V']);
            let error = Error::data(format!("found an array of type '{descr}', expected integers, floats or booleans"));
            if is_real_type { Refusal::NoBoards(error) } else { Refusal::Unclear(error) }
        })?;
        let plan = |content, size, sides, boards, record: &[u64]| Plan {
            dtype,
            content,
            size,
            sides,
            boards,
            record: record.iter().map(|&side| side as usize).collect(),
        };
        let stacked = options.planes.is_some() || options.layout.is_some_and(|layout| layout != ArrayLayout::Boards);
        let are_boards = options.layout.is_some() || symbols.is_some();
        let sides = options.sides.unwrap_or(if header.marked_as_movers { Sides::Movers } else { Sides::Colors });
        let cells = |size: Option<Size>, boards, record: &[u64]| {
            let plan = plan(Content::Cells, size.ok_or_else(no_boards)?, sides, boards, record);
            let dtype = symbols.map_or(Some(dtype), |symbols| dtype.with_symbols(symbols));
            let cannot_hold = || unclear(message!["has a type that cannot hold the values of ", setting("symbols")]);
            Ok(Plan { dtype: dtype.ok_or_else(cannot_hold)?, ..plan })
        };
        match header.shape[..] {
            [boards, planes @ 3..=MAX_PLANES, bytes]
                if options.layout == Some(ArrayLayout::Katago) && dtype.size == 1 =>
            {
                let size =
                    (1..=Size::MAX_SIDE).rev().filter_map(Size::square).find(|size| size.plane_bytes() as u64 == bytes);
                Ok(plan(Content::KataGo, size.ok_or_else(no_boards)?, Sides::Movers, boards, &[planes, bytes]))
            }
            _ if options.layout == Some(ArrayLayout::Katago) => Err(Refusal::Unclear(Error::data(format!(
                "found an array of shape {shape}, expected KataGo's rows, planes and bytes"
            )))),
            [_, values] | [values] if options.layout == Some(ArrayLayout::Openspiel) => {
                let side = flat_openspiel_side(values).ok_or_else(no_boards)?;
                let (stack, size, sides) = stack([OPENSPIEL_PLANES, side, side], options).map_err(unclear)?;
                let boards = if header.shape.len() == 2 { header.shape[0] } else { 1 };
                Ok(plan(Content::Planes(stack), size, sides, boards, &[values]))
            }
            [_, first, middle, last] | [first, middle, last] if stacked => {
                let record = [first, middle, last];
                if !can_be_stack(record) {
                    return Err(no_boards());
                }
                let (stack, size, sides) = stack(record, options).map_err(unclear)?;
                Ok(plan(
                    Content::Planes(stack),
                    size,
                    sides,
                    if header.shape.len() == 4 { header.shape[0] } else { 1 },
                    &record,
                ))
            }
            [boards, 1, height, width] | [boards, height, width, 1] => {
                cells(size_of(height, width), boards, &header.shape[1..])
            }
            [_, first, middle, last] if can_be_stack([first, middle, last]) => Err(unclear(message![
                "is a stack of planes, whose conventions conflict: pass ",
                named_layouts(),
                ", or ",
                setting("planes"),
                message![" A,B"].only_in(Interface::Command),
                " with ",
                setting("sides")
            ])),
            [boards, height, width] => {
                let size = size_of(height, width);
                if size.is_some() && !are_boards && could_be_planes(dtype, [boards, height, width], data) {
                    return Err(unclear(message![
                        "and these values could be boards or planes: pass ",
                        setting_with("layout", "boards"),
                        ", or for planes ",
                        named_layouts(),
                        " or katago; for values other than 1, -1 and 0, pass ",
                        setting("symbols")
                    ]));
                }
                cells(size, boards, &[height, width])
            }
            [boards, points]
                if !stacked
                    && (!among_others
                        || dtype.is_signed_integer()
                        || options.layout.is_some()
                        || symbols.is_some() && !dtype.is_float())
                    && points > Size::MAX_SIDE as u64
                    && points.isqrt().pow(2) == points =>
            {
                let has_white = codes(dtype, data).contains(&MINUS_ONE);
                if let Some(side) = flat_openspiel_side(points)
                    .filter(|side| !are_boards && !has_white && 2 * side <= Size::MAX_SIDE as u64)
                {
                    return Err(unclear(message![
                        format!(
                            "could be {0}x{0} boards or OpenSpiel's planes of {side}x{side} boards: pass ",
                            2 * side
                        ),
                        setting_with("layout", "boards"),
                        " or ",
                        setting_with("layout", "openspiel")
                    ]));
                }
                cells(size_of(points.isqrt(), points.isqrt()), boards, &[points])
            }
            [height, width] if !stacked && (height == width && height >= 5 || options.layout.is_some()) => {
                cells(size_of(height, width), 1, &[height, width])
            }
            _ => Err(no_boards()),
        }
    }

    pub fn record_bytes(&self) -> usize {
        self.record.iter().product::<usize>() * self.dtype.size
    }
}

/// The side of the boards, if OpenSpiel's planes of a square board have this many values.
fn flat_openspiel_side(values: u64) -> Option<u64> {
    let side = (values / OPENSPIEL_PLANES).isqrt();
    (OPENSPIEL_PLANES * side * side == values && size_of(side, side).is_some()).then_some(side)
}

fn codes(dtype: Dtype, data: &[u8]) -> Vec<u8> {
    let mut codes = vec![0; data.len() / dtype.size];
    dtype.read(data, 1, &mut codes);
    codes
}

/// Whether three axes could be those of one stack of planes just as well as of several boards.
fn could_be_planes(dtype: Dtype, [boards, height, width]: [u64; 3], data: &[u8]) -> bool {
    let codes = codes(dtype, data);
    let planes: Vec<_> = codes.chunks((height * width) as usize).collect();
    // One position as 4 or 17 planes: two planes of stones that share no point, and a last one of one value.
    let is_one_stack = match planes[..] {
        [first, second, .., last] if matches!(boards, 4 | 17) && codes.contains(&1) => {
            let point_is_sound = |point: usize| {
                first[point] & second[point] == 0
                    && (boards == 17 || (first[point] | second[point]) ^ planes[2].get(point).unwrap_or(&0) == 1)
            };
            (0..second.len()).all(point_is_sound) && last.iter().all(|&code| code == last[0])
        }
        _ => false,
    };
    let has_planes_last = boards == height && height != width && height >= 5;
    let is_like_network_input = dtype.is_float() && (2..=64).contains(&boards) && codes.contains(&1);
    // Without a negative value, 1 may be either side.
    dtype.is_unsigned() || (is_one_stack || has_planes_last || is_like_network_input) && !codes.contains(&MINUS_ONE)
}

/// The number of planes and the size of the board, if the planes run along `axis`.
fn along(axis: PlaneAxis, [first, middle, last]: [u64; 3]) -> Option<(usize, Size)> {
    let (planes, size) =
        if axis == PlaneAxis::First { (first, size_of(middle, last)?) } else { (last, size_of(first, middle)?) };
    (2..=MAX_PLANES).contains(&planes).then_some((planes as usize, size))
}

fn can_be_stack(record: [u64; 3]) -> bool {
    along(PlaneAxis::First, record).or(along(PlaneAxis::Last, record)).is_some()
}

/// Works out which planes hold the stones. The error is the end of a sentence about the array.
fn stack(record: [u64; 3], options: &ArrayOptions) -> Result<(Stack, Size, Sides), Message> {
    let relative = |ones, colors_mover| Stack {
        planes: 17,
        axis: PlaneAxis::Last,
        stones: [0, 1],
        color_plane: Some((16, ones)),
        colors_stones: true,
        colors_mover,
    };
    let (mut stack, sides) = match (options.layout, options.planes) {
        (Some(ArrayLayout::Openspiel), _) => (
            Stack {
                planes: OPENSPIEL_PLANES as usize,
                axis: PlaneAxis::First,
                color_plane: Some((3, Color::White)),
                colors_stones: false,
                ..relative(Color::White, true)
            },
            Sides::Colors,
        ),
        (Some(ArrayLayout::Minigo), _) => (relative(Color::Black, true), Sides::Colors),
        (Some(ArrayLayout::Pgx), _) => (relative(Color::White, false), Sides::Colors),
        // Its colour plane is the observer's, who may be either player, so the stones' colours are not known.
        (Some(ArrayLayout::Pettingzoo), _) => {
            (Stack { stones: [1, 0], color_plane: None, ..relative(Color::White, false) }, Sides::Movers)
        }
        (_, stones) => {
            let sides = options.color_plane.map(|_| Sides::Colors).or(options.sides).ok_or_else(|| {
                let [colors, movers] = ["colors", "movers"].map(|sides| setting_with("sides", sides));
                message!["needs ", colors, " or ", movers, " to say what the two planes are"]
            })?;
            let colors_stones = options.sides != Some(Sides::Colors);
            (
                Stack {
                    planes: 0,
                    stones: stones.unwrap_or([0, 1]),
                    color_plane: options.color_plane,
                    colors_stones,
                    ..relative(Color::Black, true)
                },
                sides,
            )
        }
    };
    let highest = stack.stones.into_iter().chain(stack.color_plane.map(|(plane, _)| plane)).max().unwrap_or(0);
    let fits = |axis: PlaneAxis| {
        let (planes, size) = along(axis, record).filter(|_| options.plane_axis.is_none_or(|asked| asked == axis))?;
        (planes > highest && (stack.planes == 0 || planes == stack.planes)).then_some((axis, planes, size))
    };
    // Only minigo, and layouts that the user describes, may have their planes on either axis.
    let either = options.layout.is_none_or(|layout| layout == ArrayLayout::Minigo);
    let is_square = |size: Size| size.width() == size.height();
    let size;
    (stack.axis, stack.planes, size) = match [PlaneAxis::First, PlaneAxis::Last].map(fits) {
        [None, None] if stack.planes > 0 => {
            return Err(format!("does not have the {} planes of this layout", stack.planes).into());
        }
        [None, None] => return Err(format!("has no plane {highest}").into()),
        [Some(only), None] | [None, Some(only)] => only,
        [Some(first), Some(last)] if !either => {
            if stack.axis == PlaneAxis::First {
                first
            } else {
                last
            }
        }
        [Some(first), Some(last)] if is_square(first.2) != is_square(last.2) => {
            if is_square(first.2) {
                first
            } else {
                last
            }
        }
        _ => {
            let [first, last] = ["first", "last"].map(|axis| setting_with("plane_axis", axis));
            return Err(message!["could have its planes first or last: pass ", first, " or ", last]);
        }
    };
    Ok((stack, size, sides))
}
