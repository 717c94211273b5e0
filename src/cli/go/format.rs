//! Chooses the form of a command's results.

use std::path::Path;

use crate::cli::by_ending;
use crate::error::{Error, Result};

/// File endings that promise a format. Any other ending, such as `.txt` or `.log`, may hold plain text.
const FORMAT_ENDINGS: [&str; 20] = [
    "csv", "tsv", "json", "jsonl", "ndjson", "parquet", "xlsx", "npy", "npz", "stones", "games", "sgf", "svg", "png",
    "jpg", "jpeg", "gif", "webp", "pdf", "html",
];

/// Returns the format that was `asked` for, or else the one that the ending of `output` names.
/// It is an error if that ending names a format which the command cannot write.
pub(super) fn choose_format<T: clap::ValueEnum>(asked: Option<T>, output: Option<&Path>) -> Result<Option<T>> {
    let format = asked.or_else(|| by_ending(output));
    let ending = output.and_then(Path::extension).map(|ending| ending.to_string_lossy().to_lowercase());
    match (output, ending) {
        (Some(path), Some(ending)) if format.is_none() && FORMAT_ENDINGS.contains(&&*ending) => {
            let names = T::value_variants().iter().filter_map(T::to_possible_value);
            let names: Vec<_> = names.map(|value| value.get_name().to_owned()).collect();
            let message = format!("this command cannot write {ending}; its formats are {}", names.join(", "));
            Err(Error::usage(message).in_file(path.display()))
        }
        _ => Ok(format),
    }
}
