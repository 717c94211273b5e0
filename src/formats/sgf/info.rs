//! Decodes the game information of a record.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

use crate::formats::draft::charset;
use crate::record::{Field, GameInfo};

/// Detection gains little from more text than this.
const SAMPLE_BYTES: usize = 4096;

#[derive(Default)]
pub(super) struct RawInfo<'a> {
    values: [Option<&'a [u8]>; Field::ALL.len()],
    charset: Option<&'static Encoding>,
    written_by_fox: bool,
    /// The value of `KO`, in which Cyberoro writes the komi.
    other_komi: Option<&'a [u8]>,
    /// The record's text that is not plain ASCII, comments too.
    sample: Vec<u8>,
}

impl<'a> RawInfo<'a> {
    pub fn add(&mut self, property: [u8; 2], value: &'a [u8]) {
        let field = Field::ALL.iter().position(|field| field.property().as_bytes() == property);
        if let Some(field) = field {
            self.values[field].get_or_insert(value);
        }
        match &property {
            b"CA" => self.charset = self.charset.or_else(|| charset::named(value)),
            b"KO" if !value.is_empty() => self.other_komi = self.other_komi.or(Some(value)),
            b"AP" => {
                self.written_by_fox |=
                    [&b"foxwq"[..], b"SGFC:2.0"].iter().any(|app| memchr::memmem::find(value, app).is_some())
            }
            _ if (!value.is_ascii() || value.contains(&0x1B))
                && (self.sample.len() < SAMPLE_BYTES || field.is_some())
                && value.len() <= SAMPLE_BYTES =>
            {
                self.sample.extend_from_slice(value);
                self.sample.push(b' ');
            }
            _ => {}
        }
    }

    pub fn charset(&self) -> &'static Encoding {
        charset::choose(self.charset, &self.sample)
    }

    pub fn decode(&self, handicap: Option<u32>) -> GameInfo {
        let (encoding, mut info) = (self.charset(), GameInfo::default());
        info.handicap = handicap;
        for (field, value) in Field::ALL.into_iter().zip(self.values) {
            if let Some(value) = value.filter(|_| field != Field::Komi) {
                info.set_text(field, &simple_text(value, encoding));
            }
        }
        let komi = self.values[Field::Komi as usize].filter(|value| !value.trim_ascii().is_empty());
        if let Some(komi) = komi.or(self.other_komi) {
            info.read_komi(&simple_text(komi, encoding), self.written_by_fox);
        }
        info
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
