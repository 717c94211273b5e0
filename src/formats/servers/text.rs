//! What the line-based formats share.

use std::borrow::Cow;

use encoding_rs::Encoding;

use crate::error::excerpt;
use crate::formats::charset::Sample;
use crate::formats::draft::{Draft, NeedMore, Scanned};
use crate::record::GameInfo;

/// Yields each line without its end and its outer blanks, with the offset at which it starts. Lines end in LF, CRLF or CR.
pub(super) fn raw_lines(bytes: &[u8]) -> impl Iterator<Item = (usize, &[u8])> + Clone {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = Some(&bytes[start..]).filter(|rest| !rest.is_empty())?;
        let len = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        let line_end = if rest[len..].starts_with(b"\r\n") { 2 } else { 1 };
        let line = (start, rest[..len].trim_ascii());
        start = bytes.len().min(start + len + line_end);
        Some(line)
    })
}

/// Returns the offset of the first `mark` that ends a line. It need not start one, since a file that was joined to
/// this one may lack its last line end.
fn find_at_line_end(bytes: &[u8], complete: bool, mark: &str) -> Option<usize> {
    memchr::memchr_iter(mark.as_bytes()[0], bytes).find(|&at| {
        let Some((word, rest)) = bytes[at..].split_at_checked(mark.len()) else { return false };
        let next = || rest.iter().find(|byte| !matches!(byte, b' ' | b'\t' | b'\x1a'));
        word.eq_ignore_ascii_case(mark.as_bytes()) && next().map_or(complete, |byte| matches!(byte, b'\n' | b'\r'))
    })
}

/// Returns the length of the game with which `bytes` start, if they start with `opening`. It reaches to the next one.
pub(super) fn game_len(bytes: &[u8], complete: bool, opening: &str) -> Result<Scanned, NeedMore> {
    let last_line = || memchr::memrchr2(b'\n', b'\r', bytes).map(|end| end + 1).ok_or(NeedMore);
    Ok(match find_at_line_end(bytes, complete, opening) {
        Some(0) => {
            let next = find_at_line_end(&bytes[1..], complete, opening).map(|start| start + 1);
            Scanned::Game(next.or(complete.then_some(bytes.len())).ok_or(NeedMore)?)
        }
        Some(start) => Scanned::Other(start),
        None => Scanned::Other(if complete { bytes.len() } else { last_line()? }),
    })
}

/// The text of one game, decoded.
pub(super) struct GameText<'a>(Cow<'a, str>);

impl<'a> GameText<'a> {
    /// The charset matters only to the game's information, so without that it is not looked for.
    pub fn decode(bytes: &'a [u8], label: Option<&'static Encoding>, with_info: bool) -> GameText<'a> {
        let mut sample = Sample::default();
        raw_lines(bytes).take_while(|_| with_info).for_each(|(_, line)| sample.add(line));
        GameText(sample.charset(label).decode_without_bom_handling(bytes).0)
    }

    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> + Clone {
        raw_lines(self.0.as_bytes()).enumerate().map(|(index, (start, line))| {
            let text = if line.is_empty() { "" } else { &self.0[start..].trim_ascii_start()[..line.len()] };
            Line { number: index + 1, text: text.trim_end_matches('\x1a') }
        })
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
        if draft.fault.is_some() {
            return;
        }
        let found = excerpt(self.text.as_bytes());
        draft.fail(at_move, format!("line {}: found {found}, expected {expected}", self.number));
    }

    /// Fails the draft because this line is not its next move.
    pub fn refuse_as_move(self, draft: &mut Draft, expected: &str) {
        self.refuse(draft, Some(draft.moves + 1), expected);
    }
}

/// Fails the draft unless this line has the number that follows the last one.
pub(super) fn check_number(line: Line, found: u64, expected: u64, draft: &mut Draft) {
    if found != expected {
        line.refuse_as_move(draft, &format!("the number {expected}: a line is lost or repeated"));
    }
}

/// Checks the draft's points, and gives it its information if that is wanted.
pub(super) fn complete_draft(draft: &mut Draft, with_info: bool, fill: impl FnOnce(&mut GameInfo)) {
    draft.validate();
    if with_info {
        let mut info = GameInfo::default();
        info.handicap = draft.handicap;
        fill(&mut info);
        info.doubt_zero_komi();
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
