//! Reads one record's main line, without recursion and without building its tree.

use std::ops::Range;

use super::info::RawInfo;
use super::syntax::{Text, ValueEnd, game_info_bit};
use super::values::{Property, number, point, rectangle, size, without_blanks};
use crate::board::Color;
use crate::error::excerpt;
use crate::formats::draft::{Draft, NeedMore};
use crate::record::Step;

/// A record that has not closed after this many nested roots was cut off at the first of them.
const MAX_NESTED_ROOTS: u32 = 64;
/// No writer pads with so many zeros inside a record; a lost disk block looks like this.
const ZEROS: &[u8] = &[0; 6];

/// Where a record ends.
pub(super) struct Parsed {
    pub len: usize,
    /// Whether a variation opens before the first stone.
    pub may_be_book: bool,
}

/// Parses the record at the start of `text` into `draft`.
pub(super) fn parse(text: Text, with_info: bool, draft: &mut Draft) -> Result<Parsed, NeedMore> {
    let mut parser = Parser::new(text, with_info, draft);
    if let Some(next_record) = parser.run()? {
        // The next record's steps were read as part of this one, so the text is parsed again up to its start.
        parser = Parser::new(Text { bytes: &text.bytes[..next_record], complete: true }, with_info, draft);
        parser.root_bits = None;
        parser.run()?;
    }
    Ok(parser.finish())
}

/// Reads a node like `;B[pd]` that no second value follows directly.
#[inline(always)]
fn plain_move(bytes: &[u8; 8]) -> Option<(Color, [u8; 2])> {
    const SYNTAX: [u64; 2] = [u64::from_le_bytes(*b"\xFF\0\xFF\0\0\xFF\0\0"), u64::from_le_bytes(*b";\0[\0\0]\0\0")];
    let (is_white, point) = (bytes[1] == b'W', [bytes[3].wrapping_sub(b'a'), bytes[4].wrapping_sub(b'a')]);
    let has_side = bytes[1] == b'B' + (b'W' - b'B') * u8::from(is_white);
    let is_move = u64::from_le_bytes(*bytes) & SYNTAX[0] == SYNTAX[1] && has_side && point[0].max(point[1]) < 26;
    (is_move && bytes[6] != b'[').then_some((if is_white { Color::White } else { Color::Black }, point))
}

struct Parser<'a> {
    text: Text<'a>,
    at: usize,
    draft: &'a mut Draft,
    info: Option<RawInfo<'a>>,
    depth: u64,
    /// The main line runs to the first `)`.
    on_main_line: bool,
    /// Where this node's steps begin. Setup comes before a move, in whichever order they are written.
    node_start: usize,
    /// The `(` of a tree whose first node is being read, and whether that has had any property.
    tree_start: Option<usize>,
    tree_is_empty: bool,
    /// The property before this point of the node. A value without a name belongs to it.
    last_property: Option<(&'a [u8], Property)>,
    /// A bit for each game-info property of the root node. `None` where nested roots are not looked for.
    root_bits: Option<u32>,
    /// The first nested tree that starts with game info, and how many nested trees repeat a property of the root.
    nested_root: Option<(usize, u32)>,
    branches_before_stones: bool,
}

impl<'a> Parser<'a> {
    fn new(text: Text<'a>, with_info: bool, draft: &'a mut Draft) -> Self {
        draft.clear();
        let info = with_info.then(RawInfo::default);
        // A record that has lost its `(` is read as if that had come.
        let is_bare = text.bytes.first() != Some(&b'(');
        Parser {
            text,
            at: 0,
            draft,
            info,
            depth: is_bare.into(),
            on_main_line: true,
            node_start: 0,
            tree_start: is_bare.then_some(0),
            tree_is_empty: true,
            last_property: None,
            root_bits: Some(0),
            nested_root: None,
            branches_before_stones: false,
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
                b'(' => {
                    self.branches_before_stones |=
                        self.depth == 1 && matches!(self.draft.steps[..], [] | [Step::Turn(_)]);
                    (self.depth, self.tree_start, self.tree_is_empty) = (self.depth + 1, Some(self.at), true);
                }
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
                        self.draft
                            .warn(None, "moves follow a variation, where none may stand; they are not played".into());
                    }
                    self.node_start = self.draft.steps.len();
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
        let (mut rest, steps) = (&self.text.bytes[self.at..], &mut self.draft.steps);
        let (before, mut last_node, (bounded, mut bound)) = (steps.len(), rest, self.draft.bounded_moves);
        loop {
            // Moves are gathered on the stack, where no check of capacity stands between them.
            let (mut moves, mut len) = ([Step::Pass(Color::Black); 16], 0);
            while len < moves.len()
                && let Some((color, point)) = rest.first_chunk().and_then(plain_move)
            {
                (moves[len], len) = (Step::Move(color, point), len + 1);
                bound = bound.max(point[0].max(point[1]));
                (last_node, rest) = (rest, &rest[6..]);
            }
            // A copy of fixed length is quicker, even with the cut.
            steps.extend_from_slice(&moves);
            steps.truncate(steps.len() - moves.len() + len);
            match rest {
                _ if len == 0 => break,
                [b'\n', after @ ..] | [b'\r', b'\n', after @ ..] => rest = after,
                _ => {}
            }
        }
        // A second value may also follow after blanks. The general path reads such a node.
        if steps.len() > before && rest.trim_ascii_start().starts_with(b"[") {
            steps.pop();
            rest = last_node;
        }
        if steps.len() > before {
            self.draft.moves += (steps.len() - before) as u64;
            self.draft.bounded_moves = (bounded + steps.len() - before, bound);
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
        self.draft.fail(Some(self.draft.moves), "found a run of zero bytes, where moves may have been".into());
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
        self.draft.warn(Some(self.draft.moves + 1), message);
    }

    fn take_value(&mut self, name: &[u8], property: Property, index: usize, range: Range<usize>, begins_node: bool) {
        let value = &self.text.bytes[range];
        if property.places_stones() && name.iter().all(u8::is_ascii_lowercase) {
            self.draft.warn(
                Some(self.draft.moves + 1),
                format!("{} is in lower case; it is read as if in upper case", excerpt(name)),
            );
        }
        let wrong = |expected| {
            format!("found {}[{}], expected {expected}", name.escape_ascii(), excerpt(value).trim_matches('\''))
        };
        match property {
            Property::Move(color) => match without_blanks(value).as_slice() {
                [] if index > 0 => {}
                letters if index > 0 && self.take_further_point(color, letters, index).is_some() => {}
                _ if index > 0 => self.draft.fail(
                    Some(self.draft.moves),
                    format!("found a second value, {}, expected one point a move", excerpt(value)),
                ),
                pass if pass.is_empty() || pass.eq_ignore_ascii_case(b"pass") => {
                    self.draft.push_move(Step::Pass(color))
                }
                letters => match point(letters) {
                    Some(point) => self.draft.push_move(Step::Move(color, point)),
                    None => self.fail(property, wrong("a point or a pass")),
                },
            },
            Property::Setup(stone) => match without_blanks(value).as_slice() {
                [] => {}
                letters => match rectangle(letters) {
                    Some([first, last]) => self.push_before_move(Step::Setup(stone, first, last)),
                    None => self.fail(property, wrong("a point or a rectangle")),
                },
            },
            Property::Size if value.trim_ascii().is_empty() => {}
            Property::Size => match (size(value), self.draft.size) {
                (None, _) => self.fail(property, wrong("sides of 1 to 52")),
                (Some(size), Some(earlier)) if size != earlier => {
                    self.fail(property, wrong("one size, but an earlier SZ differs"))
                }
                (size, _) => self.draft.size = size,
            },
            Property::Game if number(value).is_some_and(|game| game > 1) => {
                self.fail(property, wrong("GM[1]: this is not a game of Go"))
            }
            Property::Turn => match value.trim_ascii().first() {
                Some(b'B' | b'b' | b'1') => self.push_before_move(Step::Turn(Color::Black)),
                Some(b'W' | b'w' | b'2') => self.push_before_move(Step::Turn(Color::White)),
                _ => {}
            },
            Property::Handicap => self.draft.handicap = number(value).and_then(|stones| stones.try_into().ok()),
            Property::Other(_) if name.is_empty() && begins_node && point(value).is_some() => {
                self.draft.fail(Some(self.draft.moves + 1), wrong("B or W before it"));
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
        if let (1, 1, Some(first_step)) = (index, self.draft.moves, self.draft.steps.last_mut())
            && let Step::Move(_, first) = *first_step
        {
            (*first_step, self.draft.moves) = (Step::Setup(Some(color), first, first), 0);
        }
        (self.draft.moves == 0).then(|| self.draft.steps.push(Step::Setup(Some(color), stone, stone)))
    }

    fn push_before_move(&mut self, step: Step) {
        let steps = &mut self.draft.steps;
        let after_move = steps.len() > self.node_start && matches!(steps.last(), Some(Step::Move(..) | Step::Pass(_)));
        steps.insert(steps.len() - usize::from(after_move), step);
    }

    fn fail(&mut self, property: Property, message: String) {
        let at_move =
            property.places_stones().then(|| self.draft.moves + u64::from(matches!(property, Property::Move(_))));
        self.draft.fail(at_move, message);
    }

    fn finish(self) -> Parsed {
        let at_move = Some(self.draft.moves);
        if self.depth > 0 && self.on_main_line {
            self.draft.fail(at_move, "the record is cut off after this move".into());
        } else if self.depth > 0 && self.branches_before_stones && !matches!(self.draft.steps[..], [Step::Move(..), ..])
        {
            self.draft.fail(None, "the book of problems is cut off".into());
        } else if self.depth > 0 {
            self.draft.warn(None, "the record is cut off after the end of its main line".into());
        }
        self.draft.validate();
        self.draft.info = self.info.map(|info| info.decode(self.draft).into());
        Parsed { len: self.at, may_be_book: self.branches_before_stones }
    }
}
