//! The diagram of a pattern, plain or in the form of Sensei's Library.

use super::diagrams::senseis::{self, PREFIX};
use crate::board::Size;
use crate::error::{Error, Result, character, plural};
use crate::patterns::{Allowed, Edges, Pattern};

/// The byte of a line at which something is wrong, and why.
type Flaw = (usize, String);

#[derive(Default)]
struct Diagram {
    points: Vec<Allowed>,
    width: usize,
    edges: Edges,
    is_senseis: bool,
    white_is_first: bool,
    has_ended: bool,
}

/// Reads text with one diagram. Around one of Sensei's Library, other lines are passed over.
pub(crate) fn parse_diagram(text: &str) -> Result<Pattern> {
    let has_prefix = |line: &str| line.trim_start().as_bytes().starts_with(PREFIX);
    let text = text.replace("\r\n", "\n");
    let lines = || text.split(['\n', '\r']);
    let (mut diagram, mut last_line) = (Diagram { is_senseis: lines().any(has_prefix), ..Diagram::default() }, 1);
    for (number, line) in (1..).zip(lines()) {
        let (content, is_first) = (line.trim(), diagram.points.is_empty() && !diagram.edges[1][0]);
        let row = if diagram.is_senseis { content.strip_prefix("$$").unwrap_or_default() } else { content }.trim();
        let is_plain_row = row.chars().all(|symbol| symbol.is_whitespace() || "XOxo.,?".contains(symbol));
        if diagram.is_senseis && is_first && !is_plain_row && senseis::may_be_title(content.as_bytes()) {
            diagram.white_is_first = content.starts_with("$$W");
        } else if row.is_empty() || row == "\u{1a}" || diagram.is_senseis && row.starts_with(['[', '{']) {
            // Links and arrows follow the rows, and a blank line between rows is only spacing.
            diagram.has_ended |= diagram.is_senseis && !is_first && !content.is_empty();
        } else {
            let start = row.as_ptr().addr() - line.as_ptr().addr();
            let locate =
                |(at, cause): Flaw| Error::data(cause).at(number, line[..start + at].chars().count() as u64 + 1);
            diagram.add_line(row).map_err(locate)?;
            last_line = number;
        }
    }
    let size = Size::new(diagram.width, diagram.points.len() / diagram.width.max(1));
    let size = size
        .ok_or_else(|| Error::data("found no row of points, expected a diagram or a game record").at(last_line, 1))?;
    Ok(Pattern { size, points: diagram.points, edges: diagram.edges, has_fixed_colors: false })
}

impl Diagram {
    fn add_line(&mut self, line: &str) -> Result<(), Flaw> {
        let is_edge = line.contains('-') && line.chars().all(|symbol| symbol.is_whitespace() || "-+|".contains(symbol));
        if self.has_ended || is_edge && self.points.is_empty() && self.edges[1][0] {
            return Err((
                0,
                "found a further line, expected one diagram with at most one edge above and one below".into(),
            ));
        } else if is_edge {
            self.has_ended = !self.points.is_empty();
            self.edges[1][usize::from(self.has_ended)] = true;
            return Ok(());
        }
        let (is_first, before) = (self.points.is_empty(), self.points.len());
        let edges = [line.starts_with('|'), line.len() > 1 && line.ends_with('|')];
        let (mut at, end) = (usize::from(edges[0]), line.len() - usize::from(edges[1]));
        let is_spaced = line[at..end].trim().contains(char::is_whitespace);
        while let Some(first) = line[at..end].chars().next() {
            let digits = line[at..end].bytes().take_while(|byte| is_spaced && byte.is_ascii_digit()).count();
            let symbol = &line.as_bytes()[at..at + digits.max(first.len_utf8())];
            if !first.is_whitespace() {
                let marked =
                    || senseis::stone(symbol, self.white_is_first).filter(|_| self.is_senseis).map(Allowed::only);
                let cause = || (at, format!("found {}, expected one of X O . , x o ?", character(symbol)));
                self.points.push(Allowed::of_symbol(symbol[0]).or_else(marked).ok_or_else(cause)?);
            }
            at += symbol.len();
        }
        let width = self.points.len() - before;
        if is_first {
            (self.width, self.edges[0]) = (width, edges);
        }
        if let Some(side) = (0..2).find(|&side| edges[side] != self.edges[0][side]) {
            Err(([0, end][side], "the rows differ in whether they have '|' at this end".into()))
        } else if width != self.width || !(1..=Size::MAX_SIDE).contains(&width) {
            let expected = if is_first { format!("1 to {}", Size::MAX_SIDE) } else { self.width.to_string() };
            Err((end, format!("found a row of {}, expected {expected}", plural(width as u64, "point"))))
        } else if self.points.len() > width * Size::MAX_SIDE {
            Err((0, format!("found more than {} rows", Size::MAX_SIDE)))
        } else {
            Ok(())
        }
    }
}
