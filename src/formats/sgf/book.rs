//! Problem books: records without stones of their own, whose variations each set up a position.

use super::info::describes_game;
use super::tokens::{Token, Tokens};
use super::values::Property;

/// The most levels of chapters.
const MAX_DEPTH: usize = 16;
/// A longer value is no game information, and is not repeated for each problem.
const MAX_SHARED_BYTES: usize = 2048;

/// The place of a reader within a book.
#[derive(Clone, Debug)]
pub(crate) struct Book {
    /// The bytes of the record that have not been passed.
    left: usize,
    /// For each open tree, the properties that hold for all problems in it.
    shared: Vec<Vec<([u8; 2], Vec<u8>)>>,
}

/// What follows in a book, and where it ends.
pub(super) enum Page {
    /// A problem, as a record of its own.
    Problem(Vec<u8>, usize),
    End {
        len: usize,
        is_cut_off: bool,
    },
}

/// The name of a property that a problem takes over from the trees around it.
fn shared_name(property: Property) -> Option<[u8; 2]> {
    match property {
        Property::Size => Some(*b"SZ"),
        Property::Game => Some(*b"GM"),
        Property::Turn => Some(*b"PL"),
        Property::Other(name) => describes_game(name).then_some(name),
        _ => None,
    }
}

impl Book {
    /// Returns the start of the book that `record` is, if it has several problems and no other stones.
    pub(super) fn of(record: &[u8]) -> Option<Book> {
        let start = Book { left: record.len(), shared: vec![Vec::new(); usize::from(!record.starts_with(b"("))] };
        let (mut book, mut problems) = (start.clone(), 0);
        while let Page::Problem(..) = book.turn(&record[record.len() - book.left..])? {
            problems += 1;
        }
        (problems > 1).then_some(start)
    }

    pub(super) fn is_used_up(&self) -> bool {
        self.left == 0
    }

    /// Passes the next problem in `bytes`, which start where the last one ended. Returns `None` if this is no book.
    pub(super) fn turn(&mut self, bytes: &[u8]) -> Option<Page> {
        let bytes = bytes.get(..self.left)?;
        let (mut tokens, mut tree_start) = (Tokens::new(bytes), None);
        while let Some(token) = tokens.next() {
            match token {
                Token::Open if self.shared.len() == MAX_DEPTH => return None,
                Token::Open => {
                    tree_start = (!self.shared.is_empty()).then_some(tokens.at - 1);
                    self.shared.push(Vec::new());
                }
                Token::Close => {
                    self.shared.pop();
                    tree_start = None;
                }
                Token::Value(Property::Move(_), _) => return None,
                Token::Value(Property::Setup(_), _) => {
                    let (record, len) = self.problem(&bytes[tree_start?..]);
                    self.left -= tree_start? + len;
                    return Some(Page::Problem(record, tree_start? + len));
                }
                Token::Value(property, value) => {
                    let (own, name) = (self.shared.last_mut()?, shared_name(property));
                    let is_new = |name: &[u8; 2]| own.iter().all(|(known, _)| known != name);
                    let name = name.filter(|name| is_new(name) && value.len() <= MAX_SHARED_BYTES);
                    own.extend(name.map(|name| (name, value.to_vec())));
                }
                Token::Node | Token::Name(..) => {}
            }
        }
        Some(Page::End { len: bytes.len(), is_cut_off: !self.shared.is_empty() })
    }

    /// Leaves the innermost open tree, with which `bytes` start. Returns it as a record, and its length in `bytes`.
    fn problem(&mut self, bytes: &[u8]) -> (Vec<u8>, usize) {
        self.shared.pop();
        let (mut tokens, mut depth, mut named, mut has_moved) = (Tokens::new(bytes), 0usize, Vec::new(), false);
        for token in tokens.by_ref() {
            match token {
                Token::Open => depth += 1,
                Token::Close if depth == 1 => break,
                Token::Close => depth -= 1,
                Token::Value(Property::Move(_), _) => has_moved = true,
                Token::Value(property, _) if depth == 1 && !has_moved => {
                    named.extend(shared_name(property).filter(|name| !named.contains(name)))
                }
                _ => {}
            }
        }
        // The problem's own value counts first, and then that of the nearest chapter.
        let mut record = b"(;".to_vec();
        for (name, value) in self.shared.iter().rev().flatten() {
            if !named.contains(name) {
                named.push(*name);
                record.extend([name, &b"["[..], value, b"]"].concat());
            }
        }
        let nodes = bytes[1..tokens.at].trim_ascii_start();
        record.extend(nodes.strip_prefix(b";").unwrap_or(nodes));
        (record, tokens.at)
    }
}
