//! The formats of a table.

use std::path::Path;

/// The format of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableFormat {
    /// The judge's two lines for each board, which have no columns.
    Cases,
    /// Comma-separated values, under a header.
    Csv,
    /// A JSON object on each line.
    Jsonl,
    /// A JSON array of objects.
    Json,
    /// Apache Parquet.
    #[cfg(feature = "parquet")]
    Parquet,
    /// The IPC stream of Apache Arrow.
    #[cfg(feature = "parquet")]
    Arrow,
}

impl TableFormat {
    /// Each format of this build, with its name.
    pub const NAMED: &[(&str, TableFormat)] = &[
        ("cases", TableFormat::Cases),
        ("csv", TableFormat::Csv),
        ("jsonl", TableFormat::Jsonl),
        ("json", TableFormat::Json),
        #[cfg(feature = "parquet")]
        ("parquet", TableFormat::Parquet),
        #[cfg(feature = "parquet")]
        ("arrow", TableFormat::Arrow),
    ];

    /// The format with columns that the ending of a file's name stands for.
    pub fn by_ending(path: &Path) -> Option<TableFormat> {
        TableFormat::named(path.extension()?.to_str()?)
    }

    /// The format with columns that has this name. Arrow's makers end the name of a stream in `.arrows`.
    pub(crate) fn named(name: &str) -> Option<TableFormat> {
        let ending = if name.eq_ignore_ascii_case("arrows") { "arrow" } else { name };
        TableFormat::NAMED[1..].iter().find(|(name, _)| ending.eq_ignore_ascii_case(name)).map(|&(_, format)| format)
    }

    /// Whether a terminal can show it.
    pub fn is_text(self) -> bool {
        matches!(self, TableFormat::Cases | TableFormat::Csv | TableFormat::Jsonl | TableFormat::Json)
    }
}
