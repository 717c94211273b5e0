//! SGF game records, read leniently and written.
//!
//! The parser is our own because counting must get past flaws that the SGF crates refuse, must work
//! on undecoded bytes, and needs no tree.

mod book;
mod info;
mod parser;
mod syntax;
mod tokens;
#[cfg(feature = "go")]
mod tree;
mod values;
mod writer;

pub(super) use book::Book;
use book::Page;
use parser::Parsed;
use syntax::{NextItem, Text};
pub(crate) use syntax::{has_record, starts_with_bare_root, starts_with_record};
#[cfg(feature = "go")]
pub(crate) use tree::GameTree;
pub(crate) use writer::SgfWriter;

use super::draft::{Draft, NeedMore, Scanned};

/// Reads what stands at the start of `bytes`. `complete` says whether the file ends with them.
pub(super) fn scan(bytes: &[u8], complete: bool, with_info: bool, draft: &mut Draft) -> Result<Scanned, NeedMore> {
    if let Some(book) = draft.book.take() {
        return scan_book(book, bytes, with_info, draft);
    }
    let text = Text { bytes, complete };
    match text.next_item(0) {
        NextItem::Record(0) => {
            let Parsed { len, may_be_book } = parse(text, with_info, draft)?;
            match may_be_book.then(|| Book::of(&bytes[..len])).flatten() {
                Some(book) => scan_book(book, bytes, with_info, draft),
                None => Ok(Scanned::Game(len)),
            }
        }
        NextItem::None(0) => Err(NeedMore),
        NextItem::Record(len) | NextItem::None(len) => Ok(Scanned::Other(len)),
        NextItem::StrayMove(at) => Ok(Scanned::StrayMoves(at + 1)),
    }
}

fn parse(text: Text, with_info: bool, draft: &mut Draft) -> Result<Parsed, NeedMore> {
    let parsed = parser::parse(text, with_info, draft)?;
    draft.source = draft.keeps_source.then(|| text.bytes[..parsed.len].into());
    Ok(parsed)
}

/// Reads the next problem of a book, and leaves the book in the draft unless it has ended.
fn scan_book(mut book: Book, bytes: &[u8], with_info: bool, draft: &mut Draft) -> Result<Scanned, NeedMore> {
    match book.turn(bytes).ok_or(NeedMore)? {
        Page::Problem(record, len) => {
            parse(Text { bytes: &record, complete: true }, with_info, draft)?;
            // A whole book still has its last bracket to come.
            if book.is_used_up() {
                fail_as_cut_book(draft)
            } else {
                draft.book = Some(book)
            }
            Ok(Scanned::Game(len))
        }
        Page::End { len, is_cut_off: true } => {
            draft.clear();
            fail_as_cut_book(draft);
            Ok(Scanned::Game(len))
        }
        Page::End { len, is_cut_off: false } => Ok(Scanned::Other(len)),
    }
}

fn fail_as_cut_book(draft: &mut Draft) {
    draft.fail(None, "the book of problems is cut off here".into());
}

/// Returns where a record probably begins: at a tree that follows a line or a tree and starts as a root does.
pub(super) fn guess_start(bytes: &[u8]) -> Option<usize> {
    let text = Text { bytes, complete: false };
    memchr::memchr_iter(b'(', bytes).find(|&at| {
        let is_root = |name: &[u8]| name.len() > 1 && !matches!(name, b"AB" | b"AW" | b"AE");
        (at == 0 || matches!(bytes[at - 1], b'\n' | b'\r' | b')')) && text.first_property(at).is_some_and(is_root)
    })
}
