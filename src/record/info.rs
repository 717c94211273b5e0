//! What a record says about its game, as written and as typed values.

use super::date::{self, GameDate};
use super::komi;
use super::numerals::is_odd_multiple;
use super::outcome::Outcome;
use super::rank::Rank;
use super::rules::Rules;
use crate::board::Color;
use crate::error::excerpt;

/// A piece of game information that is kept as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Field {
    /// SGF's `PB`.
    BlackPlayer,
    /// SGF's `PW`.
    WhitePlayer,
    /// SGF's `BR`.
    BlackRank,
    /// SGF's `WR`.
    WhiteRank,
    /// SGF's `DT`.
    Date,
    /// SGF's `KM`.
    Komi,
    /// SGF's `RE`.
    Result,
    /// SGF's `RU`.
    Rules,
    /// SGF's `EV`.
    Event,
}

impl Field {
    /// The order is that of the `.games` format, so new fields go at the end.
    pub(crate) const ALL: [Field; 9] = {
        use Field::*;
        [BlackPlayer, WhitePlayer, BlackRank, WhiteRank, Date, Komi, Result, Rules, Event]
    };

    /// The fields that `--meta` adds to a table.
    pub(crate) const META: &[Field] = Field::ALL.split_at(7).0;

    /// The name of its column.
    pub fn name(self) -> &'static str {
        ["black_player", "white_player", "black_rank", "white_rank", "date", "komi", "result", "rules", "event"]
            [self as usize]
    }

    /// The SGF property that holds it.
    pub(crate) fn property(self) -> &'static str {
        ["PB", "PW", "BR", "WR", "DT", "KM", "RE", "RU", "EV"][self as usize]
    }
}

/// A set of fields.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Fields(u16);

impl Fields {
    pub const ALL: Fields = Fields(u16::MAX);

    pub fn only(field: Field) -> Fields {
        Fields(1 << field as u16)
    }

    pub fn has(self, field: Field) -> bool {
        self.0 >> field as u16 & 1 != 0
    }

    pub fn and(self, other: Fields) -> Fields {
        Fields(self.0 | other.0)
    }
}

/// The information of one game. Readers of other formats write their text as SGF would, such as `B+R`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GameInfo {
    written: [Option<Box<str>>; Field::ALL.len()],
    /// In points. It is stored beside its text, because its unit depends on the program that wrote it.
    pub komi: Option<f64>,
    /// The number of handicap stones that the record states, or that Black plays in a row after `HA[0]`.
    pub handicap: Option<u32>,
}

impl GameInfo {
    /// Longer values are cut, since no name or date needs more.
    pub(crate) const MAX_TEXT_CHARS: usize = 500;

    /// The information of a board of which only the komi is known.
    pub(crate) fn of_komi(komi: f64) -> GameInfo {
        GameInfo { komi: Some(komi), ..GameInfo::default() }
    }

    /// Returns a field as it was written.
    pub fn text(&self, field: Field) -> Option<&str> {
        self.written[field as usize].as_deref()
    }

    /// Sets a field's text. Blank text counts as none. Use [`read_komi`](Self::read_komi) for the komi.
    pub(crate) fn set_text(&mut self, field: Field, text: &str) {
        let text = text.trim();
        let cut = if text.len() > Self::MAX_TEXT_CHARS { text.char_indices().nth(Self::MAX_TEXT_CHARS) } else { None };
        let end = cut.map_or(text.len(), |(end, _)| end);
        self.written[field as usize] = Some(text[..end].trim_end()).filter(|text| !text.is_empty()).map(Box::from);
    }

    /// Sets the komi from its text. Set the handicap first, since it can tell the unit.
    pub(crate) fn read_komi(&mut self, text: &str, written_by_fox: bool) {
        self.set_text(Field::Komi, text);
        self.komi = komi::parse(text, written_by_fox || self.handicap.is_some_and(|stones| stones > 0));
    }

    /// Takes a komi of 0 as unknown where the result shows that the game had another. Call it once all is set.
    pub(crate) fn doubt_zero_komi(&mut self) {
        if self.komi == Some(0.0) && self.outcome().and_then(Outcome::margin).is_some_and(|it| is_odd_multiple(it, 0.5))
        {
            self.komi = None;
        }
    }

    pub(crate) fn rank(&self, color: Color) -> Option<Rank> {
        Rank::parse(self.text(if color == Color::Black { Field::BlackRank } else { Field::WhiteRank })?)
    }

    pub(crate) fn date(&self) -> Option<GameDate> {
        date::parse(self.text(Field::Date)?)
    }

    pub(crate) fn outcome(&self) -> Option<Outcome> {
        Some(Outcome::parse(self.text(Field::Result)?)?.under_komi(self.komi))
    }

    /// The rules, if the record names known ones.
    pub fn rules(&self) -> Option<Rules> {
        Rules::parse(self.text(Field::Rules)?)
    }

    /// Whether a komi is written but cannot be taken as a number of points.
    pub(crate) fn has_unreadable_komi(&self) -> bool {
        self.komi.is_none() && self.text(Field::Komi).is_some_and(|text| komi::parse(text, false) != Some(0.0))
    }

    pub(crate) fn has_unknown_rules(&self) -> bool {
        self.text(Field::Rules).is_some() && self.rules().is_none()
    }

    /// Returns a warning if the komi is unreadable, absurd or ambiguous.
    pub(crate) fn komi_warning(&self) -> Option<String> {
        let written = self.text(Field::Komi)?;
        let doubt = match self.komi {
            None if self.has_unreadable_komi() => {
                format!("is not a number of points up to {}; it is taken as unknown", komi::MAX_POINTS)
            }
            Some(komi::FOX_HALF_POINT) => "is taken as 50 points, but the Fox server writes that for 0.5".into(),
            _ => return None,
        };
        Some(format!("the komi {} {doubt}", excerpt(written.as_bytes())))
    }

    /// Returns a warning if the record names rules that are not known.
    pub(crate) fn rules_warning(&self) -> Option<String> {
        let written = self.text(Field::Rules).filter(|_| self.has_unknown_rules())?;
        Some(format!("the rules {} are not known; the game is treated as naming none", excerpt(written.as_bytes())))
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        size_of::<GameInfo>() + self.written.iter().flatten().map(|text| text.len()).sum::<usize>()
    }
}
