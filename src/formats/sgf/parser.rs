//! Reads one record's main line, without recursion and without building its tree.

use std::ops::Range;

use super::info::RawInfo;
use super::syntax::{Text, ValueEnd, game_info_bit};
use crate::board::{Color, Size};
use crate::error::excerpt;
use crate::formats::draft::{Draft, NeedMore};
use crate::record::{Coordinates, Step, coordinate};

/// A record that has not closed after this many nested roots was cut off at the first of them.
const MAX_NESTED_ROOTS: u32 = 64;
/// No writer pads with so many zeros inside a record; a lost disk block looks like this.
const ZEROS: &[u8] = &[0; 6];

#[derive(Clone, Copy, PartialEq)]
enum Property {
    Move(Color),
    Setup(Option<Color>),
    Size,
    Game,
    Turn,
    Handicap,
    /// One that replay does not need, by the first two capitals of its name.
    Other([u8; 2]),
}

impl Property {
    fn of(name: &[u8]) -> Property {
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

    fn places_stones(self) -> bool {
        matches!(self, Property::Move(_) | Property::Setup(_))
    }
}

/// Parses the record whose `(` is at `start` into `record`. Returns where the text after it begins.
pub(super) fn parse(text: Text, start: usize, with_info: bool, record: &mut Draft) -> Result<usize, NeedMore> {
    let mut parser = Parser::new(text, start, with_info, record);
    if let Some(next_record) = parser.run()? {
        // The steps of the next record have been taken for this one's, so go again up to its start.
        parser = Parser::new(Text { bytes: &text.bytes[..next_record], complete: true }, start, with_info, record);
        parser.root_bits = None;
        parser.run()?;
    }
    Ok(parser.finish())
}

struct Parser<'a> {
    text: Text<'a>,
    at: usize,
    record: &'a mut Draft,
    info: Option<RawInfo<'a>>,
    depth: u64,
    /// The main line runs to the first `)`.
    on_main_line: bool,
    /// Where this node's steps begin. Setup comes before a move, in whichever order they are written.
    node_start: usize,
    /// The `(` of a tree whose first node is being read, and whether that has had any property.
    tree_start: Option<usize>,
    tree_is_empty: bool,
    /// The property before this point of the node. A value without a name is one more of its.
    last_property: Option<(&'a [u8], Property)>,
    /// The game info that the first node has. `None` where nested roots are not looked for.
    root_bits: Option<u32>,
    /// The first nested tree that starts with game info, and the number of those that repeat the first node's.
    nested_root: Option<(usize, u32)>,
}

impl<'a> Parser<'a> {
    fn new(text: Text<'a>, at: usize, with_info: bool, record: &'a mut Draft) -> Self {
        record.clear();
        let info = with_info.then(RawInfo::default);
        Parser {
            text,
            at,
            record,
            info,
            depth: 0,
            on_main_line: true,
            node_start: 0,
            tree_start: None,
            tree_is_empty: true,
            last_property: None,
            root_bits: Some(0),
            nested_root: None,
        }
    }

    /// Reads to the end of the record. If that never closes and another began inside it, returns where.
    fn run(&mut self) -> Result<Option<usize>, NeedMore> {
        loop {
            if self.on_main_line {
                self.read_plain_moves();
            }
            let Some(byte) = self.text.get(self.at)? else { break };
            if matches!(byte, b'(' | b')' | b';') {
                self.last_property = None;
            }
            match byte {
                0 if self.on_main_line && self.text.bytes[self.at..].starts_with(ZEROS) => self.fail_on_zeros(),
                b'(' => (self.depth, self.tree_start, self.tree_is_empty) = (self.depth + 1, Some(self.at), true),
                b')' => {
                    // An empty tree is no variation.
                    self.on_main_line &= self.tree_is_empty
                        && self
                            .tree_start
                            .is_some_and(|start| self.text.bytes[start + 1..self.at].trim_ascii().is_empty());
                    (self.depth, self.tree_start) = (self.depth - 1, None);
                    if self.depth == 0 {
                        self.at += 1;
                        return Ok(None);
                    }
                }
                b';' => {
                    if self.text.bytes[..self.at].trim_ascii_end().ends_with(b")")
                        && !self.on_main_line
                        && matches!(self.text.bytes[self.at + 1..], [b'B' | b'W', b'[', ..])
                    {
                        self.record
                            .warn(None, "moves follow a variation, where none may stand; they are not played".into());
                    }
                    self.node_start = self.record.steps.len();
                    self.tree_start = self.tree_start.filter(|_| self.tree_is_empty);
                }
                b'[' | b'A'..=b'Z' | b'a'..=b'z' => {
                    if self.read_property()? && self.nested_root.is_none_or(|(_, roots)| roots < MAX_NESTED_ROOTS) {
                        continue;
                    }
                    break;
                }
                _ => {}
            }
            self.at += 1;
        }
        Ok(self.nested_root.map(|(start, _)| start))
    }

    /// The fast path: nodes like `;B[pd]`, which are most of a record.
    #[inline]
    fn read_plain_moves(&mut self) {
        let (mut rest, steps) = (&self.text.bytes[self.at..], &mut self.record.steps);
        let (before, mut last_node, (bounded, mut bound)) = (steps.len(), rest, self.record.bounded_moves);
        // The byte after the node must be there, since a second value could follow.
        while let [b';', side @ (b'B' | b'W'), b'[', column @ b'a'..=b'z', row @ b'a'..=b'z', b']', next, ..] = *rest
            && next != b'['
        {
            steps.push(Step::Move(if side == b'B' { Color::Black } else { Color::White }, [column - b'a', row - b'a']));
            bound = bound.max(column.max(row) - b'a');
            (last_node, rest) = (rest, &rest[6 + usize::from(next == b'\n')..]);
        }
        // A second value may also follow after blanks. The general path reads such a node.
        if steps.len() > before && rest.trim_ascii_start().starts_with(b"[") {
            steps.pop();
            rest = last_node;
        }
        if steps.len() > before {
            self.record.moves += (steps.len() - before) as u64;
            self.record.bounded_moves = (bounded + steps.len() - before, bound);
            self.last_property = None;
            (self.node_start, self.at) = (steps.len() - 1, self.text.bytes.len() - rest.len());
            (self.tree_start, self.tree_is_empty) =
                (self.tree_start.filter(|_| self.tree_is_empty && steps.len() == before + 1), false);
        }
    }

    /// Reads a name, which may be missing, and its values. Returns false if the record breaks off in one.
    fn read_property(&mut self) -> Result<bool, NeedMore> {
        let name_end = self.text.skip(self.at, u8::is_ascii_alphanumeric);
        let written = &self.text.bytes[self.at..name_end];
        // Lists of points are also written `AB[aa],[bb]`.
        let continued = self.last_property.filter(|(_, last)| written.is_empty() && matches!(last, Property::Setup(_)));
        let (name, property) = continued.unwrap_or_else(|| (written, Property::of(written)));
        self.last_property = Some((name, property));
        let begins_node = self.text.bytes[..self.at].trim_ascii_end().ends_with(b";");
        let mut values = 0;
        self.at = self.text.skip(name_end, u8::is_ascii_whitespace);
        while self.text.get(self.at)? == Some(b'[') {
            let start = self.at + 1;
            if values == 0 {
                self.note_property(name);
            }
            let end = if property.places_stones() {
                self.text.plain_value_end(start)?
            } else {
                self.text.text_value_end(start)?
            };
            let end = match end {
                ValueEnd::Closed(end) => end,
                ValueEnd::CutOff(end) => {
                    self.at = end;
                    return Ok(false);
                }
            };
            if self.on_main_line {
                self.take_value(name, property, values, start..end, begins_node);
            }
            values += 1;
            self.at = self.text.skip(end + 1, u8::is_ascii_whitespace);
        }
        // A stray word is harmless, but `;B;` or `;Bpd]` was a move.
        let lost_value = name.iter().all(u8::is_ascii_uppercase) && begins_node
            || self.text.bytes.get(name_end) == Some(&b']') && name[..1].iter().all(u8::is_ascii_uppercase);
        if values == 0 && self.on_main_line && property.places_stones() && lost_value && self.at < self.text.bytes.len()
        {
            self.fail(property, format!("found {} without a value", excerpt(name)));
        }
        Ok(true)
    }

    /// Notes which game info the first node has, and any later tree that starts as a game does.
    fn note_property(&mut self, name: &[u8]) {
        let is_first = std::mem::replace(&mut self.tree_is_empty, false);
        let (Some(start), Some(root_bits)) = (self.tree_start, &mut self.root_bits) else { return };
        let bit = game_info_bit(name);
        if self.depth == 1 {
            *root_bits |= bit;
        } else if *root_bits & bit != 0 {
            self.nested_root.get_or_insert((start, 0)).1 += 1;
            self.tree_start = None;
        } else if is_first && bit != 0 {
            self.nested_root.get_or_insert((start, 0));
        }
    }

    fn fail_on_zeros(&mut self) {
        self.record.fail(Some(self.record.moves), "found a run of zero bytes, where moves may have been".into());
    }

    /// Warns of stones that the specification leaves out and the writer may have meant.
    fn note_doubts(&mut self, name: &[u8], value: &[u8]) {
        let names_side = name.eq_ignore_ascii_case(b"black")
            || name.eq_ignore_ascii_case(b"white")
            || matches!(name, [b'B' | b'W', b'0'..=b'9', ..]);
        let swallowed = match value {
            [.., b';', b'B' | b'W', b'[', b'a'..=b'z', b'a'..=b'z'] | [.., b'S', b'Z', b'[', b'0'..=b'9'] => 4,
            [.., b'A', b'B' | b'W' | b'E', b'[', b'a'..=b'z', b'a'..=b'z'] | [.., b'S', b'Z', b'[', _, b'0'..=b'9'] => {
                5
            }
            _ => 0,
        };
        let message = if swallowed > 0 {
            format!(
                "the value of {} is not closed before {}, so that has no effect",
                excerpt(name),
                excerpt(&value[value.len() - swallowed..])
            )
        } else if names_side && point(value).is_some() {
            format!("{} is not B or W, so it places no stone", excerpt(name))
        } else {
            return;
        };
        self.record.warn(Some(self.record.moves + 1), message);
    }

    fn take_value(&mut self, name: &[u8], property: Property, index: usize, range: Range<usize>, begins_node: bool) {
        let value = &self.text.bytes[range];
        if property.places_stones() && name.iter().all(u8::is_ascii_lowercase) {
            self.record.warn(
                Some(self.record.moves + 1),
                format!("{} is in lower case; it is read as if in upper case", excerpt(name)),
            );
        }
        let wrong = |expected| {
            format!("found {}[{}], expected {expected}", name.escape_ascii(), excerpt(value).trim_matches('\''))
        };
        match property {
            Property::Move(color) => match squeeze(value).as_slice() {
                [] if index > 0 => {}
                letters if index > 0 && self.take_further_point(color, letters, index).is_some() => {}
                _ if index > 0 => self.record.fail(
                    Some(self.record.moves),
                    format!("found a second value, {}, expected one point a move", excerpt(value)),
                ),
                pass if pass.is_empty() || pass.eq_ignore_ascii_case(b"pass") => {
                    self.record.push_move(Step::Pass(color))
                }
                letters => match point(letters) {
                    Some(point) => self.record.push_move(Step::Move(color, point)),
                    None => self.fail(property, wrong("a point or a pass")),
                },
            },
            Property::Setup(stone) => match squeeze(value).as_slice() {
                [] => {}
                letters => match rectangle(letters) {
                    Some([first, last]) => self.push_before_move(Step::Setup(stone, first, last)),
                    None => self.fail(property, wrong("a point or a rectangle")),
                },
            },
            Property::Size if value.trim_ascii().is_empty() => {}
            Property::Size => match (size(value), self.record.size) {
                (None, _) => self.fail(property, wrong("sides of 1 to 52")),
                (Some(size), Some(earlier)) if size != earlier => {
                    self.fail(property, wrong("one size, but an earlier SZ differs"))
                }
                (size, _) => self.record.size = size,
            },
            Property::Game if number(value).is_some_and(|game| game > 1) => {
                self.fail(property, wrong("GM[1]: this is not a game of Go"))
            }
            Property::Turn => match value.trim_ascii().first() {
                Some(b'B' | b'b' | b'1') => self.push_before_move(Step::Turn(Color::Black)),
                Some(b'W' | b'w' | b'2') => self.push_before_move(Step::Turn(Color::White)),
                _ => {}
            },
            Property::Handicap => self.record.handicap = number(value).and_then(|stones| stones.try_into().ok()),
            Property::Other(_) if name.is_empty() && begins_node && point(value).is_some() => {
                self.record.fail(Some(self.record.moves + 1), wrong("B or W before it"));
            }
            Property::Other(code) => {
                if value.contains(&0) && memchr::memmem::find(value, ZEROS).is_some() {
                    self.fail_on_zeros();
                }
                self.note_doubts(name, value);
                if let Some(info) = &mut self.info {
                    info.add(code, value);
                }
            }
            Property::Game => {}
        }
    }

    /// OGS has written setup stones as one move with many points, before the first real move.
    fn take_further_point(&mut self, color: Color, letters: &[u8], index: usize) -> Option<()> {
        let stone = point(letters)?;
        if let (1, 1, Some(first_step)) = (index, self.record.moves, self.record.steps.last_mut())
            && let Step::Move(_, first) = *first_step
        {
            (*first_step, self.record.moves) = (Step::Setup(Some(color), first, first), 0);
        }
        (self.record.moves == 0).then(|| self.record.steps.push(Step::Setup(Some(color), stone, stone)))
    }

    fn push_before_move(&mut self, step: Step) {
        let steps = &mut self.record.steps;
        let after_move = steps.len() > self.node_start && matches!(steps.last(), Some(Step::Move(..) | Step::Pass(_)));
        steps.insert(steps.len() - usize::from(after_move), step);
    }

    fn fail(&mut self, property: Property, message: String) {
        let at_move =
            property.places_stones().then(|| self.record.moves + u64::from(matches!(property, Property::Move(_))));
        self.record.fail(at_move, message);
    }

    fn finish(self) -> usize {
        let at_move = Some(self.record.moves);
        if self.depth > 0 && self.on_main_line {
            self.record.fail(at_move, "the record is cut off after this move".into());
        } else if self.depth > 0 {
            self.record.warn(None, "the record is cut off after the end of its main line".into());
        }
        self.record.validate();
        self.record.info = self.info.map(|info| info.decode(self.record.handicap).into());
        self.at
    }
}

/// A value without the blanks and line breaks that writers and mailers put in.
fn squeeze(value: &[u8]) -> Vec<u8> {
    value.iter().copied().filter(|&byte| !byte.is_ascii_whitespace() && byte != b'\\').collect()
}

fn point(letters: &[u8]) -> Option<Coordinates> {
    let &[column, row] = letters else { return None };
    Some([coordinate(column)?, coordinate(row)?])
}

/// The top left and bottom right corners.
fn rectangle(letters: &[u8]) -> Option<[Coordinates; 2]> {
    let mut corners = letters.splitn(2, |&byte| byte == b':').map(point);
    let first = corners.next()??;
    let last = corners.next().unwrap_or(Some(first))?;
    Some([u8::min, u8::max].map(|pick| [pick(first[0], last[0]), pick(first[1], last[1])]))
}

fn number(value: &[u8]) -> Option<usize> {
    let text = str::from_utf8(value).ok()?.trim();
    text.strip_suffix(".0").unwrap_or(text).parse().ok()
}

fn size(value: &[u8]) -> Option<Size> {
    let value = squeeze(value);
    let mut sides = value.splitn(2, |byte| b":xX*".contains(byte)).map(number);
    let width = sides.next()??;
    Size::new(width, sides.next().unwrap_or(Some(width))?)
}
