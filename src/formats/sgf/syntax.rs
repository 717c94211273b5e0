//! Finds where records begin and where values end, also in files that break the specification.
//!
//! Each answer is either certain or [`NeedMore`], so it never depends on where the input was cut.

use memchr::{memchr, memchr2, memrchr};

use crate::formats::draft::NeedMore;

const ESCAPE: u8 = 0x1B;
/// The most pairs of brackets that are looked at to decide whether an ambiguous bracket ends a value.
const MAX_BRACKETS_AHEAD: usize = 32;

/// A part of a file, and whether the file ends there.
#[derive(Clone, Copy)]
pub(super) struct Text<'a> {
    pub bytes: &'a [u8],
    pub complete: bool,
}

/// The next thing of interest outside a record, with its offset.
pub(super) enum NextItem {
    Record(usize),
    /// `;B[` or `;W[`.
    StrayMove(usize),
    /// Neither a record nor a move starts before this offset.
    None(usize),
}

pub(super) enum ValueEnd {
    /// The closing bracket.
    Closed(usize),
    /// The record breaks off inside the value, and the file ends or another record begins here.
    CutOff(usize),
}

/// Whether the first thing in `head` is a record.
pub(crate) fn starts_with_record(head: &[u8]) -> bool {
    Text { bytes: head.trim_ascii_start(), complete: true }.is_record_start(0).unwrap_or(false)
}

/// Whether the first thing in `head` is a record that has lost its `(`.
pub(crate) fn starts_with_bare_root(head: &[u8]) -> bool {
    Text { bytes: head.trim_ascii_start(), complete: true }.is_bare_root(0).unwrap_or(false)
}

/// Whether `head` holds the start of a record with a property, after other text. With `on_own_line`,
/// a record in the middle of a sentence does not count.
pub(crate) fn has_record(head: &[u8], on_own_line: bool) -> bool {
    let text = Text { bytes: head, complete: true };
    let is_name = |name: &[u8]| matches!(name, [b'A'..=b'Z'] | [b'A'..=b'Z', b'A'..=b'Z'] | b"GaMe");
    let starts_line = |at: usize| {
        head[..at].iter().rfind(|byte| !matches!(byte, b' ' | b'\t')).is_none_or(|byte| matches!(byte, b'\n' | b'\r'))
    };
    memchr::memchr_iter(b'(', head)
        .any(|at| text.first_property(at).is_some_and(is_name) && (!on_own_line || starts_line(at)))
}

/// The properties that describe a whole game, and so stand at its start.
const GAME_INFO: &[u8] = b"GMFFSZCAAPSTEVROPBPWBRWRBTWTKMHAREDTPCGNGCRUTMOTUSSOANCPTERD";

/// Returns a distinct bit for each property of [`GAME_INFO`], and 0 for any other name.
pub(super) fn game_info_bit(name: &[u8]) -> u32 {
    let &[first, second] = name else { return 0 };
    GAME_INFO.as_chunks().0.iter().position(|&known| known == [first, second]).map_or(0, |bit| 1 << bit)
}

fn is_structure(byte: u8) -> bool {
    matches!(byte, b';' | b'(' | b')') || byte.is_ascii_whitespace()
}

impl<'a> Text<'a> {
    /// The byte at `at`, or `None` at the end of the file.
    #[inline]
    pub fn get(self, at: usize) -> Result<Option<u8>, NeedMore> {
        self.or_end(self.bytes.get(at).copied())
    }

    #[inline]
    fn or_end<T>(self, found: Option<T>) -> Result<Option<T>, NeedMore> {
        if found.is_none() && !self.complete { Err(NeedMore) } else { Ok(found) }
    }

    #[inline]
    pub fn skip(self, at: usize, class: fn(&u8) -> bool) -> usize {
        at + self.bytes[at..].iter().take_while(|byte| class(byte)).count()
    }

    /// The name of the first property, if `(;NAME[` stands at `at`.
    pub fn first_property(self, at: usize) -> Option<&'a [u8]> {
        let node = self.skip(at + 1, u8::is_ascii_whitespace);
        let start = self.skip(node, |&byte| byte == b';' || byte.is_ascii_whitespace());
        let end = self.skip(start, u8::is_ascii_alphabetic);
        (start > node && end > start && self.bytes.get(self.skip(end, u8::is_ascii_whitespace)) == Some(&b'['))
            .then(|| &self.bytes[start..end])
    }

    fn is_record_start(self, at: usize) -> Result<bool, NeedMore> {
        if self.get(at)? != Some(b'(') {
            return Ok(false);
        }
        let mut at = self.skip(at + 1, u8::is_ascii_whitespace);
        let has_semicolon = self.get(at)? == Some(b';');
        at = self.skip(at + usize::from(has_semicolon), u8::is_ascii_whitespace);
        let name_end = self.skip(at, u8::is_ascii_alphanumeric);
        let name = &self.bytes[at..name_end];
        let next = self.skip(name_end, u8::is_ascii_whitespace);
        Ok(match self.get(next)? {
            // Prose has `(see [1])` and `(Game[3])`, but hardly `(GM[1]`.
            Some(b'[') => {
                has_semicolon
                    || next == name_end
                        && (name.iter().filter(|byte| byte.is_ascii_uppercase()).count() >= name.len().clamp(1, 2))
            }
            Some(b';' | b'(' | b')') => has_semicolon && name.is_empty(),
            // This is a root node with a flaw, unless it is text such as the smiley `(;-)`.
            Some(_) => has_semicolon && self.opens_value_before_closing(next)?,
            None => has_semicolon,
        })
    }

    /// Whether a node that describes a game stands at `at`.
    fn is_bare_root(self, at: usize) -> Result<bool, NeedMore> {
        if self.get(at)? != Some(b';') {
            return Ok(false);
        }
        let start = self.skip(at + 1, u8::is_ascii_whitespace);
        let end = self.skip(start, u8::is_ascii_uppercase);
        Ok(self.get(end)? == Some(b'[') && game_info_bit(&self.bytes[start..end]) != 0)
    }

    fn opens_value_before_closing(self, at: usize) -> Result<bool, NeedMore> {
        let next = self.or_end(memchr::memchr3(b'[', b'(', b')', &self.bytes[at..]))?;
        Ok(next.is_some_and(|offset| self.bytes[at + offset] == b'['))
    }

    pub fn next_item(self, mut at: usize) -> NextItem {
        while let Some(offset) = memchr2(b'(', b';', &self.bytes[at..]) {
            at += offset;
            let starts = if self.bytes[at] == b'(' { self.is_record_start(at) } else { self.is_bare_root(at) };
            match (starts, &self.bytes[at..]) {
                (Ok(true), _) => return NextItem::Record(at),
                (Err(NeedMore), _) => return NextItem::None(at),
                (_, [b';', b'B' | b'W', b'[', ..]) => return NextItem::StrayMove(at),
                _ => at += 1,
            }
        }
        NextItem::None(self.bytes.len())
    }

    /// The end of a value that holds points or a number, where no text can be.
    pub fn plain_value_end(self, start: usize) -> Result<ValueEnd, NeedMore> {
        let mut at = start;
        while let Some(offset) = self.or_end(memchr2(b']', b'(', &self.bytes[at..]))? {
            at += offset;
            if self.bytes[at] == b']' {
                return Ok(ValueEnd::Closed(at));
            }
            if self.is_record_start(at)? {
                return Ok(ValueEnd::CutOff(at));
            }
            at += 1;
        }
        Ok(ValueEnd::CutOff(self.bytes.len()))
    }

    /// The end of a value that may hold text.
    ///
    /// By the specification that is the first `]` with no `\` before it. But writers leave brackets
    /// unescaped, and in Shift_JIS, GBK and Big5 either byte can be half of a character, which `CA`
    /// often fails to tell. Where there is such doubt, what follows the bracket decides.
    pub fn text_value_end(self, start: usize) -> Result<ValueEnd, NeedMore> {
        let (mut from, mut utf8, mut in_kanji) = (start, true, false);
        while let Some(offset) = self.or_end(memchr(b']', &self.bytes[from..]))? {
            let (part, at) = (&self.bytes[from..from + offset], from + offset);
            let text = &part[..part.iter().rposition(|&byte| byte != b'\\').map_or(0, |last| last + 1)];
            let escaped = (part.len() - text.len()) % 2 == 1;
            let (mut opened, mut half_character) = (None, false);
            // Most values are a few plain characters.
            if text.iter().any(|&byte| byte >= 0x80 || byte == b'[' || byte == ESCAPE) {
                // ISO-2022-JP writes kanji in ASCII bytes, between `ESC $` and `ESC (`.
                in_kanji = memrchr(ESCAPE, part).map_or(in_kanji, |escape| part.get(escape + 1) == Some(&b'$'));
                utf8 = utf8 && str::from_utf8(text).is_ok();
                half_character = !utf8 && text.last().is_some_and(|&byte| byte > 0x80);
                opened = memrchr(b'[', text).map(|open| from + open);
            }
            if !escaped && let Some(next) = opened.and_then(|open| self.record_begun_by(from, open)) {
                return Ok(ValueEnd::CutOff(next));
            }
            let ends = if half_character || in_kanji {
                self.syntax_follows(at + 1, !escaped)?
            } else {
                !escaped
                    && (opened.is_none() && self.is_plainly_syntax(at + 1)? || self.syntax_follows(at + 1, true)?)
            };
            if ends {
                return Ok(ValueEnd::Closed(at));
            }
            from = at + 1;
        }
        Ok(ValueEnd::CutOff(self.bytes.len()))
    }

    /// The start of a record, if the bracket at `open` is that of its first property, so that the
    /// value around it was cut off.
    fn record_begun_by(self, from: usize, open: usize) -> Option<usize> {
        let paren = from + memrchr(b'(', &self.bytes[from..open])?;
        let name = Text { bytes: &self.bytes[..=open], complete: true }.first_property(paren)?;
        (game_info_bit(name) != 0).then_some(paren)
    }

    /// The quick test for what follows nearly all values: a property, a node, or the end of a tree.
    fn is_plainly_syntax(self, at: usize) -> Result<bool, NeedMore> {
        let next = self.skip(at, u8::is_ascii_whitespace);
        if self.get(next)? == Some(b')') {
            return Ok(self.get(next + 1)?.is_none_or(|byte| matches!(byte, b'\n' | b'\r' | b'(')));
        }
        let name = self.skip(next, |&byte| byte == b';' || byte.is_ascii_whitespace());
        let bracket = self.skip(name, u8::is_ascii_uppercase);
        Ok(bracket > name && self.get(bracket)? == Some(b'['))
    }

    /// Whether what starts at `at` reads as SGF and not as more text: whether a property comes before
    /// any bracket that nothing opens. `plain` says that the value ends here by the specification.
    fn syntax_follows(self, mut at: usize, plain: bool) -> Result<bool, NeedMore> {
        for _ in 0..MAX_BRACKETS_AHEAD {
            let Some(offset) = self.or_end(memchr2(b'[', b']', &self.bytes[at..]))? else { break };
            let (gap, bracket) = (self.bytes[at..at + offset].trim_ascii(), at + offset);
            if self.bytes[bracket] == b']' {
                // This later bracket is the value's real end, unless it belongs to a damaged move.
                return Ok(plain && matches!(gap, [b';', b'B' | b'W', ..]));
            }
            let name = &gap[gap.iter().take_while(|&&byte| is_structure(byte)).count()..];
            let is_property =
                name.first().is_some_and(u8::is_ascii_uppercase) && name.iter().all(u8::is_ascii_alphanumeric);
            if is_property && plain {
                break;
            }
            let Some(len) = self.or_end(memchr(b']', &self.bytes[bracket..]))? else { break };
            at = bracket + len + 1;
            // An escaped bracket shows that this is still text, which quotes SGF.
            let escaped = self.bytes[at - 2] == b'\\' && self.bytes[at - 3] < 0x80;
            if is_property || escaped && !gap.is_empty() {
                return Ok(!escaped);
            }
        }
        Ok(true)
    }
}
