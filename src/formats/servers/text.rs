//! What the line-based formats share.

use std::borrow::Cow;

use encoding_rs::Encoding;

use crate::error::excerpt;
use crate::formats::draft::{Draft, NeedMore, Scanned, charset, without_bom};
use crate::record::GameInfo;

/// Yields each line without its end and its outer blanks, with the offset at which it starts. Lines end in LF, CRLF or CR.
pub(super) fn raw_lines(bytes: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = Some(&bytes[start..]).filter(|rest| !rest.is_empty())?;
        let len = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        let line_end = if rest[len..].starts_with(b"\r\n") { 2 } else { 1 };
        let line = (start, without_bom(&rest[..len]).trim_ascii());
        start = bytes.len().min(start + len + line_end);
        Some(line)
    })
}

/// Reads a format whose games each begin with the line `opening`. `parse` gets the text of one game.
pub(super) fn scan_from_opening(
    bytes: &[u8],
    complete: bool,
    opening: &str,
    parse: impl FnOnce(&[u8]),
) -> Result<Scanned, NeedMore> {
    // The last line may still grow, and so cannot be compared yet.
    let whole = if complete { bytes.len() } else { memchr::memrchr2(b'\n', b'\r', bytes).ok_or(NeedMore)? + 1 };
    let mut starts = raw_lines(&bytes[..whole]).filter(|(_, line)| line.eq_ignore_ascii_case(opening.as_bytes()));
    match starts.next() {
        Some((0, _)) => {
            let len = starts.next().map(|(start, _)| start).or(complete.then_some(whole)).ok_or(NeedMore)?;
            parse(&bytes[..len]);
            Ok(Scanned::Game(len))
        }
        Some((start, _)) => Ok(Scanned::Other(start)),
        None => Ok(Scanned::Other(whole)),
    }
}

/// The lines of one game, decoded.
pub(super) struct GameText<'a>(Vec<Cow<'a, str>>);

impl<'a> GameText<'a> {
    /// The charset matters only to the game's information, so without that it is not looked for.
    pub fn decode(bytes: &'a [u8], label: Option<&'static Encoding>, with_info: bool) -> GameText<'a> {
        let lines = || raw_lines(bytes).map(|(_, line)| line);
        let sample = || lines().filter(|line| !line.is_ascii()).collect::<Vec<_>>().join(&b' ');
        let encoding = if with_info { charset::choose(label, &sample()) } else { encoding_rs::UTF_8 };
        GameText(lines().map(|line| encoding.decode_without_bom_handling(line).0).collect())
    }

    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> + Clone {
        self.0.iter().enumerate().map(|(index, text)| Line { number: index + 1, text: text.trim_end_matches('\x1a') })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// From 1 within its game.
    pub number: usize,
    pub text: &'a str,
}

impl Line<'_> {
    /// Fails the draft because of this line.
    pub fn refuse(self, draft: &mut Draft, at_move: Option<u64>, expected: &str) {
        let found = excerpt(self.text.as_bytes());
        draft.fail(at_move, format!("line {}: found {found}, expected {expected}", self.number));
    }

    /// Fails the draft because this line is not its next move.
    pub fn refuse_as_move(self, draft: &mut Draft, expected: &str) {
        self.refuse(draft, Some(draft.moves + 1), expected);
    }
}

/// Checks the draft's points, and gives it its information if that is wanted.
pub(super) fn complete_draft(draft: &mut Draft, with_info: bool, fill: impl FnOnce(&mut GameInfo)) {
    draft.validate();
    if with_info {
        let mut info = GameInfo::default();
        info.handicap = draft.handicap;
        fill(&mut info);
        draft.info = Some(info.into());
    }
}

pub(super) fn fail_as_cut_off(draft: &mut Draft) {
    draft.fail(Some(draft.moves), "the record is cut off after this move".into());
}

/// Returns the first three numbers of `text` as an ISO date, whatever separates them.
pub(super) fn iso_date(text: &str) -> Option<String> {
    let mut numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let first = numbers.next()?;
    match first.len() {
        4 => Some(format!("{first}-{:0>2}-{:0>2}", numbers.next()?, numbers.next()?)),
        8 => Some(format!("{}-{}-{}", &first[..4], &first[4..6], &first[6..])),
        _ => None,
    }
}
