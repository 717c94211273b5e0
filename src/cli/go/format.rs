//! Chooses the form of a command's results.

use std::path::Path;

use crate::cli::by_ending;
use crate::error::{Error, Result};

/// File endings that promise a format. Any other ending, such as `.txt` or `.log`, may hold plain text.
const FORMAT_ENDINGS: [&str; 21] = [
    "csv", "tsv", "json", "jsonl", "ndjson", "parquet", "arrow", "xlsx", "npy", "npz", "stones", "games", "sgf", "svg",
    "png", "jpg", "jpeg", "gif", "webp", "pdf", "html",
];

/// Returns the format that was `asked` for, or else the one that the ending of `output` names.
/// It is an error if that ending names a format which the command cannot write.
pub(super) fn choose_format<T: clap::ValueEnum>(asked: Option<T>, output: Option<&Path>) -> Result<Option<T>> {
    let format = asked.or_else(|| by_ending(output));
    if format.is_none() {
        let values = T::value_variants().iter().filter_map(T::to_possible_value);
        refuse_other_ending(output, values.map(|value| value.get_name().to_owned()))?;
    }
    Ok(format)
}

/// Fails if the ending of `output`, which names none of the command's `formats`, promises another.
pub(super) fn refuse_other_ending(output: Option<&Path>, formats: impl Iterator<Item = String>) -> Result<()> {
    let ending = output.and_then(Path::extension).map(|ending| ending.to_string_lossy().to_lowercase());
    let Some((path, ending)) = output.zip(ending.filter(|it| FORMAT_ENDINGS.contains(&&**it))) else { return Ok(()) };
    let message =
        format!("this command cannot write {ending}; its formats are {}", formats.collect::<Vec<_>>().join(", "));
    Err(Error::usage(message).in_file(path.display()))
}
