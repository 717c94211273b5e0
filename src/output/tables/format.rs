//! The formats of a table.

use crate::error::{Error, Result, message, setting_with};
use crate::output::Destination;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum TableFormat {
    #[cfg_attr(feature = "cli", value(alias = "text"))]
    Cases,
    Csv,
    Jsonl,
    Json,
    #[cfg(feature = "parquet")]
    Parquet,
}

impl TableFormat {
    /// The format that was asked for, or else the one that the ending of the output's name stands for.
    #[cfg(feature = "cli")]
    pub fn choose(asked: Option<TableFormat>, output: Option<&std::path::Path>) -> Option<TableFormat> {
        asked.or_else(|| clap::ValueEnum::from_str(output?.extension()?.to_str()?, true).ok())
    }

    pub fn is_text(self) -> bool {
        matches!(self, TableFormat::Cases | TableFormat::Csv | TableFormat::Jsonl | TableFormat::Json)
    }

    /// Refuses to write a binary format to a terminal.
    pub fn check_destination(self, destination: &Destination) -> Result<()> {
        if !self.is_text() && destination.is_terminal() {
            return Err(Error::usage(message![
                "Parquet is not for a terminal; give ",
                setting_with("output", "FILE"),
                " or a pipe"
            ]));
        }
        Ok(())
    }
}
