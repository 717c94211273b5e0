//! Which positions of a game are read.

use std::str::FromStr;

use crate::error::{Error, Result};

/// Which positions of a game become boards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Positions {
    /// The one at the end of the main line.
    #[default]
    Final,
    /// The one after each move, passes too.
    All,
    /// The one after this move. A shorter game gives none, and 0 is the position before the first move.
    After(u64),
}

impl FromStr for Positions {
    type Err = Error;

    fn from_str(text: &str) -> Result<Positions> {
        match text {
            "final" => Ok(Positions::Final),
            "all" => Ok(Positions::All),
            _ => text
                .parse()
                .map(Positions::After)
                .map_err(|_| Error::usage("positions are final, all, or the number of a move")),
        }
    }
}
