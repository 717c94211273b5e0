//! Reads records from text. A record starts a line, and may run over many.

use std::io::Read;
use std::iter::Peekable;
use std::str::FromStr;

use super::game::Record;
use crate::error::{Error, Result};
use crate::ewn::rules::{Move, PositionBuilder, Square, unexpected};
use crate::input::decode_text;

/// Room for about 200,000 games.
const MAX_BYTES: u64 = 64 << 20;

/// A record of a file.
pub struct Entry {
    /// The record's number in its file, from 1.
    pub number: u64,
    /// The comment on the line before it.
    pub title: Option<String>,
    pub record: Record,
}

/// The text of a file in UTF-8 or UTF-16. Only comments can hold more than ASCII, so other encodings do no harm.
pub fn decode(input: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    input.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Error::usage("a file of records may have 64 MiB at most"));
    }
    let mut text = Vec::new();
    decode_text(&bytes[..]).read_to_end(&mut text)?;
    Ok(String::from_utf8_lossy(&text).replace("\r\n", "\n").replace('\r', "\n"))
}

/// Whether the file at `path` has a sound record near its start.
pub fn holds_records(path: &std::path::Path) -> bool {
    let start = std::fs::File::open(path).map_err(Error::from).and_then(|file| decode(file.take(64 << 10)));
    start.is_ok_and(|text| entries(&text).any(|entry| entry.is_ok()))
}

/// Returns the records of a text. After a faulty record, reading goes on with the next one.
pub fn entries(text: &str) -> impl Iterator<Item = Result<Entry>> {
    let mut words = Words { text, offset: 0, line: 1, column: 1, starts_line: true, comment: None }.peekable();
    (1..).map_while(move |number| {
        let first = *words.peek()?;
        let mut reader =
            Reader { words: &mut words, last: first, has_squares: false, past_position: false, move_number: None };
        let entry = reader.record().map(|record| Entry { number, title: first.comment.map(str::to_owned), record });
        let (last, move_number) = (reader.last, reader.move_number);
        reader.past_position = true;
        while reader.next().is_some() {}
        Some(entry.map_err(|error| error.at(last.line, last.column).in_game(number, move_number)))
    })
}

#[derive(Clone, Copy)]
struct Word<'a> {
    text: &'a str,
    line: u64,
    column: u64,
    /// Whether it starts a line with three squares or more, which no move has.
    opens_position: bool,
    /// Whether a tab or semicolon is before it, which a spreadsheet saves in place of a comma.
    starts_cell: bool,
    comment: Option<&'a str>,
}

/// Splits text into words and commas. A full stop ends its word.
struct Words<'a> {
    text: &'a str,
    offset: usize,
    line: u64,
    column: u64,
    starts_line: bool,
    comment: Option<&'a str>,
}

/// Whether a character separates words. Spreadsheets add quotes and semicolons, and concatenated files have byte order
/// marks in the middle.
fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, '"' | ';' | '\u{feff}' | '\u{200b}' | '\u{1a}')
}

fn opens_position(text: &str) -> bool {
    let line = text.split('\n').next().unwrap_or_default();
    let words = line.split(|c| is_separator(c) || c == ',').filter(|word| !word.is_empty());
    words.take(3).filter(|word| PositionBuilder::is_dash(word) || word.parse::<Square>().is_ok()).count() == 3
}

impl<'a> Iterator for Words<'a> {
    type Item = Word<'a>;

    fn next(&mut self) -> Option<Word<'a>> {
        let mut starts_cell = false;
        loop {
            let rest = &self.text[self.offset..];
            let first = rest.chars().next()?;
            let len = match first {
                '#' => rest.find('\n').unwrap_or(rest.len()),
                _ if first == ',' || is_separator(first) => first.len_utf8(),
                _ => match rest.find(|c| is_separator(c) || matches!(c, ',' | '#' | '.')) {
                    Some(end) => end + usize::from(rest[end..].starts_with('.')),
                    None => rest.len(),
                },
            };
            let (text, column) = (&rest[..len], self.column);
            starts_cell |= matches!(first, '\t' | ';');
            self.offset += len;
            self.column += text.chars().count() as u64;
            if first == '\n' {
                (self.line, self.column, self.starts_line) = (self.line + 1, 1, true);
            } else if first == '#' {
                self.comment =
                    Some(text.trim_start_matches('#').trim()).filter(|text| self.starts_line && !text.is_empty());
            } else if !is_separator(first) {
                let opens_position = std::mem::take(&mut self.starts_line) && opens_position(rest);
                return Some(Word {
                    text,
                    line: self.line,
                    column,
                    opens_position,
                    starts_cell,
                    comment: self.comment.take(),
                });
            }
        }
    }
}

/// Reads one record.
struct Reader<'a, 'w> {
    words: &'w mut Peekable<Words<'a>>,
    /// The last word read, at which an error is reported.
    last: Word<'a>,
    has_squares: bool,
    /// Whether the starting position has been read. From then on, a line that begins with a position is the next
    /// record.
    past_position: bool,
    move_number: Option<u64>,
}

impl<'a> Reader<'a, '_> {
    /// The next word of this record.
    fn next(&mut self) -> Option<&'a str> {
        let is_next_record = |word: &Word| word.opens_position && self.past_position;
        self.last = self.words.next_if(|word| !is_next_record(word))?;
        self.past_position |= self.last.text == "," && self.has_squares;
        self.has_squares |= self.last.text != ",";
        Some(self.last.text)
    }

    fn next_skipping_commas(&mut self) -> Option<&'a str> {
        std::iter::from_fn(|| self.next()).find(|&word| word != ",")
    }

    fn field<T: FromStr<Err = Error>>(&mut self, name: &str) -> Result<T> {
        self.next_skipping_commas()
            .ok_or_else(|| Error::data(format!("the record ends before the move's {name}")))?
            .parse()
    }

    fn record(&mut self) -> Result<Record> {
        let mut builder = PositionBuilder::default();
        while !builder.is_full()
            && let Some(word) = self.next_skipping_commas().filter(|word| !is_move_number(word))
        {
            builder.place(word)?;
        }
        let mut record = Record::new(builder.finish()?);
        self.past_position = true;
        if !self.words.peek().is_some_and(|word| word.starts_cell && is_move_number(word.text)) {
            match self.next() {
                Some(",") => {}
                Some(word) => return Err(unexpected("a comma after the 12 squares of the position", word)),
                None => return Err(Error::data("the record ends before the comma that follows its position")),
            }
        }
        while let Some(word) = self.next_skipping_commas() {
            let (number, start) = (record.turns().len() as u64 + 1, self.last);
            self.move_number = Some(number);
            if word.strip_suffix('.').and_then(|digits| digits.parse().ok()) != Some(number) {
                return Err(unexpected(&format!("the move number '{number}.'"), word));
            }
            let (side, die) = (self.field("colour")?, self.field("die")?);
            let played = Move { from: self.field("first square")?, to: self.field("second square")? };
            self.last = start;
            record.push(side, die, played)?;
        }
        Ok(record)
    }
}

fn is_move_number(word: &str) -> bool {
    word.strip_suffix('.').is_some_and(|digits| digits.parse::<u64>().is_ok())
}

impl FromStr for Record {
    type Err = Error;

    /// Reads text that holds exactly one record.
    fn from_str(text: &str) -> Result<Record> {
        let mut entries = entries(text);
        match (entries.next(), entries.next()) {
            (Some(entry), None) => entry.map(|entry| entry.record),
            (Some(entry), Some(_)) => entry.and(Err(Error::data("there is more than one record"))),
            (None, _) => Err(Error::data("there is no record")),
        }
    }
}
