//! Finds records in text that would be passed over: those of another format, and those with a damaged start.

use crate::formats::draft::{Draft, NeedMore, Scanned};

/// Text that stands once in each record of a format, and hardly anywhere else.
const MARKS: [(&str, &str); 8] = [
    ("\\GS", "Tygem GIB"),
    ("[Data]", "PandaNet UGF"),
    ("PMABB", "WBaduk NGF"),
    ("PMABW", "WBaduk NGF"),
    ("\"moves\":[[", "OGS JSON"),
    ("\"moves\": [[", "OGS JSON"),
    ("\"moves\": [\n", "OGS JSON"),
    ("(;", "SGF"),
];
const MAX_MARK_BYTES: usize = 16;

/// Returns where the first mark that starts within `len` bytes ends, and the complaint about it.
fn find(bytes: &[u8], len: usize) -> Option<(usize, String)> {
    let mark_at =
        |at: usize| MARKS.iter().find(|(mark, _)| bytes[at..].starts_with(mark.as_bytes())).map(|it| (at, it));
    // A smiley has no capital letter after these two.
    let is_smiley = |at: usize| bytes[at] == b'(' && !matches!(bytes.get(at + 2), Some(b'A'..=b'Z'));
    let may_start = |&at: &usize| b"\\[P\"(".contains(&bytes[at]) && !is_smiley(at);
    let (at, (mark, format)) = (0..len).filter(may_start).find_map(mark_at)?;
    let cause = "either its start is damaged, or it needs a file of its own";
    Some((at + mark.len(), format!("found a part of a record in {format} between the games: {cause}")))
}

/// Whether `line` starts with a mark, or is JSON with one. Other lines may be comments that quote one.
pub(super) fn starts_line(line: &[u8]) -> bool {
    let is_json = line.starts_with(b"{") || line.starts_with(b"[{");
    find(line, if is_json { line.len() } else { line.len().min(1) }).is_some()
}

/// Passes the first `len` bytes, or as many of them as can be judged. A record among them becomes a failed game.
pub(crate) fn pass_text(bytes: &[u8], len: usize, complete: bool, draft: &mut Draft) -> Result<Scanned, NeedMore> {
    let len = if complete { len } else { len.min(bytes.len().saturating_sub(MAX_MARK_BYTES)) };
    let Some((end, complaint)) = find(bytes, len) else {
        return if len > 0 { Ok(Scanned::Other(len)) } else { Err(NeedMore) };
    };
    draft.clear();
    draft.fail(None, complaint);
    Ok(Scanned::Game(end))
}
