//! SGF game records, read leniently and written.
//!
//! The parser is our own because counting must get past flaws that the SGF crates refuse, must work
//! on undecoded bytes, and needs no tree.

mod info;
mod parser;
mod syntax;
#[cfg(feature = "go")]
mod tree;
mod values;
mod writer;

use syntax::{NextItem, Text};
pub(crate) use syntax::{has_record, starts_with_record};
#[cfg(feature = "go")]
pub(crate) use tree::GameTree;
pub(crate) use writer::SgfWriter;

use super::draft::{Draft, NeedMore, Scanned};

/// Reads what stands at the start of `bytes`. `complete` says whether the file ends with them.
pub(super) fn scan(bytes: &[u8], complete: bool, with_info: bool, draft: &mut Draft) -> Result<Scanned, NeedMore> {
    let text = Text { bytes, complete };
    match text.next_item(0) {
        NextItem::Record(0) => {
            let len = parser::parse(text, 0, with_info, draft)?;
            draft.source = draft.keeps_source.then(|| bytes[..len].into());
            Ok(Scanned::Game(len))
        }
        NextItem::None(0) => Err(NeedMore),
        NextItem::Record(len) | NextItem::None(len) => Ok(Scanned::Other(len)),
        NextItem::StrayMove(at) => Ok(Scanned::StrayMoves(at + 1)),
    }
}

/// Returns where a record probably begins: at a tree that follows a line or a tree and starts as a root does.
pub(super) fn guess_start(bytes: &[u8]) -> Option<usize> {
    let text = Text { bytes, complete: false };
    memchr::memchr_iter(b'(', bytes).find(|&at| {
        let is_root = |name: &[u8]| name.len() > 1 && !matches!(name, b"AB" | b"AW" | b"AE");
        (at == 0 || matches!(bytes[at - 1], b'\n' | b'\r' | b')')) && text.first_property(at).is_some_and(is_root)
    })
}
