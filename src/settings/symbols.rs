//! The symbols that stand for the points of a board.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};

/// No number or word for a point needs more.
const MAX_SYMBOL_BYTES: usize = 16;

/// What stands for a black stone, a white stone and an empty point, in text or in an array.
///
/// The default is that of judge text, `1,0,#`.
///
/// ```
/// use stonecount::{Counter, Input};
///
/// let dump = b"00000\n01200\n00100\n00000\n00000\n";
/// let counts = Counter::new().symbols("1,2,0".parse()?).counts([Input::bytes(dump)])?;
/// assert_eq!((counts[0].black, counts[0].white), (2, 1));
/// # Ok::<(), stonecount::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Symbols([String; 3]);

impl Symbols {
    /// The symbols of Black, White and an empty point.
    pub(crate) fn words(&self) -> &[String; 3] {
        &self.0
    }

    /// The same as numbers, if they all are.
    pub(crate) fn numbers(&self) -> Option<[i16; 3]> {
        let [black, white, empty] = self.0.each_ref().map(|word| word.parse().ok());
        Some([black?, white?, empty?])
    }

    pub(crate) fn are_judges(&self) -> bool {
        *self == Symbols::default()
    }
}

impl Default for Symbols {
    fn default() -> Symbols {
        Symbols(["1", "0", "#"].map(String::from))
    }
}

impl FromStr for Symbols {
    type Err = Error;

    fn from_str(text: &str) -> Result<Symbols> {
        let words: Vec<String> = text.split(',').map(|word| word.trim().into()).collect();
        let is_sound = |word: &String| {
            let separates = |c: char| c.is_whitespace() || c.is_control() || matches!(c, ';' | '"' | '\u{feff}');
            (1..=MAX_SYMBOL_BYTES).contains(&word.len()) && !word.contains(separates)
        };
        let Some(symbols) = <[String; 3]>::try_from(words).ok().filter(|words| words.iter().all(is_sound)).map(Symbols)
        else {
            return Err(Error::usage(
                "expected the symbols of black, white and empty, as in 1,2,0; each is short, and has no blank, comma, \
                 semicolon or quote",
            ));
        };
        fn repeats<T: PartialEq>([black, white, empty]: &[T; 3]) -> bool {
            black == white || black == empty || white == empty
        }
        if repeats(&symbols.0) || symbols.numbers().as_ref().is_some_and(repeats) {
            return Err(Error::usage("the symbols of black, white and empty must differ"));
        }
        Ok(symbols)
    }
}

impl fmt::Display for Symbols {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join(","))
    }
}

impl TryFrom<String> for Symbols {
    type Error = Error;

    fn try_from(text: String) -> Result<Symbols> {
        text.parse()
    }
}

impl From<Symbols> for String {
    fn from(symbols: Symbols) -> String {
        symbols.to_string()
    }
}
