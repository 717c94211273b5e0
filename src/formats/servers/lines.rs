//! Files of one game a line: an id, a tab, and SGF nodes without brackets around them.

use super::text::raw_lines;
use crate::error::excerpt;
use crate::formats::draft::{Draft, NeedMore, Scanned};
use crate::formats::sgf;

/// The lines at the top of a file among which a game must be, since titles may come first.
const OPENING_LINES: usize = 5;

/// Returns the word before the first tab.
fn id(line: &[u8]) -> Option<&[u8]> {
    let word = line[..memchr::memchr(b'\t', line)?].trim_ascii();
    (!word.iter().any(|byte| b" ([;".contains(byte))).then_some(word)
}

/// Returns the nodes of a line that holds a game.
fn nodes(line: &[u8]) -> Option<&[u8]> {
    let (id, nodes) = line.split_at(line.iter().position(|byte| b"\t;".contains(byte))?);
    let nodes = nodes.trim_ascii_start();
    let first = nodes.strip_prefix(b";").unwrap_or(nodes);
    let name = first.iter().take_while(|byte| byte.is_ascii_uppercase()).count();
    let is_id = !id.trim_ascii().iter().any(|byte| b" ([".contains(byte));
    (is_id && matches!(name, 1 | 2) && first.get(name) == Some(&b'[')).then_some(nodes)
}

pub(crate) fn starts_file(head: &[u8]) -> bool {
    let lines = raw_lines(head).map(|(_, line)| line).filter(|line| !line.is_empty()).take(OPENING_LINES);
    // An SGF record may have text above it, and then its own lines look like these but for the id.
    lines.take_while(|line| !sgf::has_record(line, false)).any(|line| id(line).is_some() && nodes(line).is_some())
}

pub(crate) fn scan(bytes: &[u8], complete: bool, with_info: bool, draft: &mut Draft) -> Result<Scanned, NeedMore> {
    let line_end = memchr::memchr2(b'\n', b'\r', bytes).map(|end| end + 1);
    let len = line_end.or(complete.then_some(bytes.len())).ok_or(NeedMore)?;
    let line = bytes[..len].trim_ascii();
    // A row of column names has a tab too, but no digit before it. An id alone is a game without moves.
    let id = id(&bytes[..len]).filter(|id| id.iter().any(u8::is_ascii_digit));
    let is_empty_game = id == Some(line);
    if let Some(nodes) = nodes(line).or(is_empty_game.then_some(&[])) {
        let record = [b"(;", nodes.strip_prefix(b";").unwrap_or(nodes), b")"].concat();
        if !matches!(sgf::scan(&record, true, with_info, draft)?, Scanned::Game(read) if read == record.len()) {
            draft.fail(Some(draft.moves), "found a bracket of a game tree, expected only nodes".into());
        }
    } else if id.is_some() || line.iter().any(|byte| b"[]\0".contains(byte)) {
        draft.clear();
        draft.fail(None, format!("found {}, expected an id, a tab and SGF nodes", excerpt(line)));
    } else {
        return Ok(Scanned::Other(len));
    }
    Ok(Scanned::Game(len))
}
