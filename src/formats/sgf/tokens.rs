//! Splits a whole record into its brackets, nodes and values, for the readers that need its variations.

use super::syntax::{Text, ValueEnd};
use super::values::Property;

pub(super) enum Token<'a> {
    Open,
    Close,
    Node,
    /// The name of a property as it is written, and whether a value follows it.
    Name(&'a [u8], #[cfg_attr(not(feature = "go"), expect(dead_code, reason = "only a review reads trees"))] bool),
    /// A value of the last name, or of none if a bracket or node has come since.
    Value(Property, &'a [u8]),
}

pub(super) struct Tokens<'a> {
    text: Text<'a>,
    property: Property,
    /// Where the next token is looked for.
    pub at: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Tokens { text: Text { bytes, complete: true }, property: Property::of(b""), at: 0 }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let (text, bytes) = (self.text, self.text.bytes);
        let start = text.skip(self.at, |byte| !byte.is_ascii_alphabetic() && !b"();[".contains(byte));
        self.at = bytes.len().min(start + 1);
        let token = match *bytes.get(start)? {
            b'(' => Token::Open,
            b')' => Token::Close,
            b';' => Token::Node,
            b'[' => {
                let has_text = !self.property.places_stones();
                let end = if has_text { text.text_value_end(self.at) } else { text.plain_value_end(self.at) };
                let Ok(ValueEnd::Closed(end)) = end else {
                    self.at = bytes.len();
                    return None;
                };
                self.at = end + 1;
                return Some(Token::Value(self.property, &bytes[start + 1..end]));
            }
            _ => {
                self.at = text.skip(start, u8::is_ascii_alphanumeric);
                let has_value = bytes.get(text.skip(self.at, u8::is_ascii_whitespace)) == Some(&b'[');
                Token::Name(&bytes[start..self.at], has_value)
            }
        };
        self.property = Property::of(if let Token::Name(name, _) = token { name } else { b"" });
        Some(token)
    }
}
