//! The parameter file that `go fit` writes.

mod level;
mod sets;
mod version_1;

use std::io::Read;
use std::sync::{Arc, LazyLock};

pub use level::Level;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
pub use sets::{Blend, Genome, Influence, Model, OpeningValues, PointValues, Safety, WinModel};

use super::playout::policy::{RolloutPolicy, StoredRolloutPolicy};
use crate::error::{Error, Result};
use crate::input::decode_text;

const FORMAT: &str = "stonecount go parameters";
const VERSION: u32 = 2;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Fitted {
    pub model: Model,
    pub levels: [PointValues; Level::COUNT],
    /// A file may lack these.
    #[serde(default)]
    pub opening: OpeningValues,
    pub win_model: WinModel,
    pub rollout_policy: StoredRolloutPolicy,
}

#[derive(Serialize, Deserialize)]
struct File<T> {
    format: String,
    version: u32,
    parameters: T,
}

impl<T: DeserializeOwned> File<T> {
    fn parse(text: &str) -> Result<File<T>, String> {
        serde_json::from_str(text).map_err(|error| format!("not a parameter file of `go fit`: {error}"))
    }
}

impl Fitted {
    /// Reads a file of the current version. Errors put keys in backticks, where [`version_1::reword`] finds them.
    fn parse(text: &str) -> Result<Fitted, String> {
        let fitted = File::<Fitted>::parse(text)?.parameters;
        let Model { influence, safety, blend } = &fitted.model;
        let out_of_range = [
            influence.first_out_of_range(),
            safety.first_out_of_range(),
            blend.first_out_of_range(),
            fitted.opening.first_out_of_range(),
            fitted.win_model.first_out_of_range(),
        ];
        if let Some((name, [low, high])) =
            out_of_range.into_iter().chain(fitted.levels.iter().map(Genome::first_out_of_range)).flatten().next()
        {
            return Err(format!("`{name}` is not between {low} and {high}"));
        } else if !fitted.rollout_policy.is_in_range() {
            return Err("a value under `rollout_policy` is not between -15 and 15".into());
        }
        Ok(fitted)
    }
}

/// The parameters for judging positions, which were fitted to game records. Clones share their memory.
#[derive(Clone)]
pub struct Params {
    pub(crate) fitted: Arc<Fitted>,
    pub(crate) rollout_policy: Arc<RolloutPolicy>,
}

impl Params {
    /// The size limit of a parameter file. A real one has some tens of kilobytes.
    pub(crate) const MAX_BYTES: u64 = 4 << 20;

    pub(crate) fn new(fitted: Fitted) -> Params {
        Params { rollout_policy: Arc::new(RolloutPolicy::new(&fitted.rollout_policy)), fitted: Arc::new(fitted) }
    }

    /// Reads a file that `stonecount go fit` wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Params> {
        // An editor may have saved it with a byte order mark, or as UTF-16.
        let mut decoded = Vec::new();
        decode_text(bytes).read_to_end(&mut decoded)?;
        let text = String::from_utf8_lossy(&decoded);
        let File { format, version, .. } = File::<IgnoredAny>::parse(&text).map_err(Error::data)?;
        let fitted = match version {
            _ if format != FORMAT => Err(format!("the format is not \"{FORMAT}\"")),
            1 => Fitted::parse(&version_1::migrate(&text)).map_err(|message| version_1::reword(&message)),
            VERSION => Fitted::parse(&text),
            _ => Err(format!("the parameters are of version {version}; this program reads versions 1 to {VERSION}")),
        };
        fitted.map(Params::new).map_err(Error::data)
    }

    #[doc(hidden)]
    pub fn to_json(&self) -> String {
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
