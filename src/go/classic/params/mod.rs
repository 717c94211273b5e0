//! The parameter file that `go fit` writes.

mod sets;

use std::io::Read;
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};
pub use sets::{Blend, Chance, Genome, Influence, Model, Safety, Worth};

use super::playout::reflexes::{Reflexes, StoredReflexes};
use crate::error::{Error, Result};
use crate::input::decode_text;

const FORMAT: &str = "stonecount go parameters";
const VERSION: u32 = 1;

/// A professional dan rank, from 1 to 9. It picks the added values, and for a player how deep it reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(u8);

impl Level {
    pub(crate) const COUNT: usize = 9;

    /// `None` unless `dan` is from 1 to 9.
    pub fn new(dan: usize) -> Option<Level> {
        (1..=Level::COUNT).contains(&dan).then_some(Level(dan as u8))
    }

    /// From 0.
    pub(crate) fn index(self) -> usize {
        usize::from(self.0) - 1
    }
}

impl Default for Level {
    /// Level 5.
    fn default() -> Level {
        Level(5)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Fitted {
    pub model: Model,
    pub levels: [Worth; Level::COUNT],
    pub chance: Chance,
    pub reflexes: StoredReflexes,
}

#[derive(Serialize, Deserialize)]
struct File<T> {
    format: String,
    version: u32,
    parameters: T,
}

/// All that was fitted to game records for judging positions. Clones share their memory.
#[derive(Clone)]
pub struct Params {
    pub(crate) fitted: Arc<Fitted>,
    pub(crate) reflexes: Arc<Reflexes>,
}

impl Params {
    /// A real file is some tens of kilobytes.
    pub(crate) const MAX_BYTES: u64 = 4 << 20;

    pub(crate) fn new(fitted: Fitted) -> Params {
        Params { reflexes: Arc::new(Reflexes::new(&fitted.reflexes)), fitted: Arc::new(fitted) }
    }

    /// Reads a file that `stonecount go fit` wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Params> {
        // An editor may have saved it with a byte order mark, or as UTF-16.
        let mut text = Vec::new();
        decode_text(bytes, None).read_to_end(&mut text)?;
        let explain = |error: serde_json::Error| Error::data(format!("not a parameter file of `go fit`: {error}"));
        let File { format, version, .. } =
            serde_json::from_slice::<File<serde::de::IgnoredAny>>(&text).map_err(explain)?;
        if format != FORMAT {
            return Err(Error::data(format!("the format is not \"{FORMAT}\"")));
        } else if version != VERSION {
            return Err(Error::data(format!(
                "the parameters are of version {version}; this program reads version {VERSION}"
            )));
        }
        let fitted = serde_json::from_slice::<File<Fitted>>(&text).map_err(explain)?.parameters;
        let Model { influence, safety, blend } = &fitted.model;
        let strays = [influence.stray(), safety.stray(), blend.stray(), fitted.chance.stray()];
        if let Some((name, [low, high])) =
            strays.into_iter().chain(fitted.levels.iter().map(Genome::stray)).flatten().next()
        {
            return Err(Error::data(format!("{name} is not between {low} and {high}")));
        } else if !fitted.reflexes.is_sound() {
            return Err(Error::data("a reflex is not between -15 and 15"));
        }
        Ok(Params::new(fitted))
    }

    pub(crate) fn to_json(&self) -> String {
        let file = File { format: FORMAT.into(), version: VERSION, parameters: &*self.fitted };
        serde_json::to_string_pretty(&file).unwrap_or_default() + "\n"
    }
}

impl Default for Params {
    /// The shipped parameters.
    fn default() -> Params {
        static SHIPPED: LazyLock<Params> = LazyLock::new(|| {
            Params::from_bytes(include_bytes!("shipped.json")).expect("the tests open the shipped parameters")
        });
        SHIPPED.clone()
    }
}
