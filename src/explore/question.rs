//! What the page asks.

use serde::Deserialize;

use crate::error::{Error, Result};
use crate::formats::parse_diagram;
use crate::{Filter, Pattern};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Question {
    diagram: String,
    fixed_colors: bool,
    /// A part of either player's name.
    player: String,
    first_year: Option<u32>,
    last_year: Option<u32>,
    /// The least rank of both players.
    rank: String,
    /// The page of the list of games, from 0.
    pub page: u64,
}

impl Question {
    pub fn pattern(&self) -> Result<Pattern> {
        parse_diagram(&self.diagram).map(|pattern| pattern.fixed_colors(self.fixed_colors))
    }

    pub fn filter(&self) -> Result<Filter> {
        let mut conditions = Vec::new();
        for (start, value) in [("player~", &self.player), ("black_rank>=", &self.rank), ("white_rank>=", &self.rank)] {
            let (value, quote) = (value.trim(), ['"', '\''].into_iter().find(|&quote| !value.contains(quote)));
            let quote =
                quote.ok_or_else(|| Error::usage("a name cannot have both kinds of quotes; type a part of it"))?;
            conditions.extend((!value.is_empty()).then(|| format!("{start}{quote}{value}{quote}")));
        }
        conditions.extend(self.first_year.map(|year| format!("year>={year}")));
        conditions.extend(self.last_year.map(|year| format!("year<={year}")));
        conditions.iter().map(|text| text.parse::<Filter>()).collect()
    }
}
