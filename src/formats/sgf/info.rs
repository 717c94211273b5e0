//! Decodes the game information of a record.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

use crate::formats::charset::{self, Sample};
use crate::formats::draft::Draft;
use crate::record::{Field, GameInfo, Outcome};

/// The properties that stand in for a missing field, best first. Cyberoro writes `KO`, and Sina `RD` and `TE`.
const SUBSTITUTES: [(Field, &str); 4] =
    [(Field::Komi, "KO"), (Field::Date, "RD"), (Field::Event, "TE"), (Field::Event, "GN")];

/// Whether a property says something that is read into a game's information.
pub(super) fn describes_game(property: [u8; 2]) -> bool {
    matches!(&property, b"CA" | b"AP" | b"TC" | b"TT") || sources().any(|(_, name)| name.as_bytes() == property)
}

/// Each property that can give a field.
fn sources() -> impl Iterator<Item = (Field, &'static str)> {
    Field::ALL.into_iter().map(|field| (field, field.property())).chain(SUBSTITUTES)
}

/// The properties by which the Fox server's records are known.
#[derive(Default)]
struct FoxSigns {
    own_name: bool,
    gnu_go: bool,
    periods: bool,
    period_time: bool,
    /// SGFC has rewritten old collections of them.
    sgfc: bool,
}

impl FoxSigns {
    fn is_fox(&self) -> bool {
        self.own_name || self.gnu_go && self.periods && self.period_time
    }
}

#[derive(Default)]
pub(super) struct RawInfo<'a> {
    /// In the order of [`sources`].
    values: [Option<&'a [u8]>; Field::ALL.len() + SUBSTITUTES.len()],
    label: Option<&'static Encoding>,
    fox: FoxSigns,
    /// The record's text, comments too.
    sample: Sample,
}

impl<'a> RawInfo<'a> {
    pub fn add(&mut self, property: [u8; 2], value: &'a [u8]) {
        let source = sources().position(|(_, name)| name.as_bytes() == property);
        if let Some(source) = source.filter(|_| !value.trim_ascii().is_empty()) {
            self.values[source].get_or_insert(value);
        }
        let has = |name: &str| memchr::memmem::find(value, name.as_bytes()).is_some();
        match &property {
            b"CA" => self.label = self.label.or_else(|| charset::named(value)),
            b"AP" => {
                self.fox.own_name |= has("foxwq");
                self.fox.gnu_go |= has("GNU Go:3.8");
                self.fox.sgfc |= has("SGFC:2.0");
            }
            b"TC" => self.fox.periods = true,
            b"TT" => self.fox.period_time = true,
            _ => self.sample.add(value),
        }
    }

    pub fn charset(&self) -> &'static Encoding {
        // Most of Fox's records have a damaged name, which would rule UTF-8 out.
        if self.fox.is_fox() { UTF_8 } else { self.sample.charset(self.label) }
    }

    pub fn decode(&self, draft: &Draft) -> GameInfo {
        let (encoding, mut info) = (self.charset(), GameInfo::default());
        info.handicap = draft.handicap;
        for ((field, _), value) in sources().zip(self.values) {
            match value.filter(|_| info.text(field).is_none()).map(|value| simple_text(value, encoding)) {
                Some(komi) if field == Field::Komi => info.read_komi(&komi, self.fox.is_fox() || self.fox.sgfc),
                Some(text) => info.set_text(field, &text),
                None => {}
            }
        }
        if self.fox.is_fox() {
            drop_fox_zeros(&mut info, draft.is_even_game());
        }
        info.doubt_zero_komi();
        info
    }
}

/// Fox writes 0 for a komi or a margin that it does not know.
fn drop_fox_zeros(info: &mut GameInfo, is_even_game: bool) {
    info.komi.take_if(|komi| *komi == 0.0 && is_even_game);
    if let Some(outcome @ Outcome::Win(winner, _)) = info.text(Field::Result).and_then(Outcome::parse)
        && outcome.margin() == Some(0.0)
    {
        info.set_text(Field::Result, &Outcome::Win(winner, None).to_sgf());
    }
}

/// Decodes a value, and puts it on one line.
fn simple_text(value: &[u8], encoding: &'static Encoding) -> String {
    let text = decode_value(value, encoding);
    if text.contains('\n') { text.replace('\n', " ") } else { text }
}

/// Decodes a value, and resolves its escapes.
pub(super) fn decode_value(value: &[u8], encoding: &'static Encoding) -> String {
    let mut value = Cow::Borrowed(value);
    if encoding != UTF_8 && !encoding.is_single_byte() {
        // Some writers escape a bracket even where it is half of a character.
        let is_escape = |at: usize| at > 0 && value[at - 1] > 0x80 && value[at..].starts_with(b"\\]");
        value = (0..value.len()).filter(|&at| !is_escape(at)).map(|at| value[at]).collect();
    }
    let decoded = encoding.decode_without_bom_handling(&value).0.replace("\r\n", "\n");
    let (mut chars, mut text) = (decoded.chars(), String::new());
    while let Some(c) = chars.next() {
        match if c == '\\' { chars.next().filter(|next| !matches!(next, '\n' | '\r')) } else { Some(c) } {
            Some('\n' | '\r') => text.push('\n'),
            Some(c) if c.is_ascii_whitespace() => text.push(' '),
            c => text.extend(c),
        }
    }
    text
}
