//! Inputs and settings, as the Python package hands them over.

use std::path::PathBuf;
use std::str::FromStr;

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use super::remote::AnyStorage;
use crate::error::{Error, Result};
use crate::formats::npy::header::Header;
use crate::settings::{self, ArrayOptions, ReadSettings};
use crate::splits::{FileRef, Storage};
use crate::{Counter, Filter, Input, OnError, Scan};

/// A dictionary with the keys of one of these.
#[derive(FromPyObject)]
pub(super) enum Source<'py> {
    Path {
        #[pyo3(item)]
        path: PathBuf,
    },
    Array {
        /// As in a `.npy` file.
        #[pyo3(item)]
        header: String,
        /// Whether 1 and -1 are known to stand for the mover and the opponent.
        #[pyo3(item)]
        movers: bool,
        #[pyo3(item)]
        data: PyReadonlyArray1<'py, u8>,
    },
    Bytes {
        #[pyo3(item)]
        data: PyReadonlyArray1<'py, u8>,
    },
    /// A [`FileRef`] as JSON.
    Remote {
        #[pyo3(item)]
        remote: String,
    },
    /// A local file that other sources were taken from.
    Hidden {
        #[pyo3(item)]
        hidden: PathBuf,
    },
    Split {
        #[pyo3(item)]
        split: String,
    },
}

/// The keywords for reading, each with its value as on the command line.
pub(super) type Keywords = Vec<(String, String)>;

pub(super) fn scan<'a>(sources: &'a [Source], storage: &'a AnyStorage, keywords: Keywords) -> PyResult<Scan<'a>> {
    let conditions = keywords.iter().filter(|(name, _)| name == "where").map(|(_, text)| text.parse::<Filter>());
    let filter = conditions.collect::<Result<Filter>>()?;
    let (counter, mut inputs, mut hidden_files) = (counter(keywords)?, Vec::new(), Vec::new());
    for source in sources {
        match source {
            Source::Path { path } => inputs.push(Input::path(path)),
            Source::Bytes { data } => inputs.push(Input::bytes(data.as_slice()?)),
            Source::Array { header, movers, data } => {
                let header =
                    Header::from_dictionary(header, 0).map(|header| Header { marked_as_movers: *movers, ..header });
                inputs.push(Input::array(
                    header.ok_or_else(|| Error::usage("the array's type is not known"))?,
                    data.as_slice()?,
                ))
            }
            Source::Remote { remote } => {
                let file: FileRef = from_json(remote)?;
                inputs.push(storage.input(&file, None).named(&file.file).into_part(file.in_folder, None))
            }
            Source::Hidden { hidden } => hidden_files.push(hidden.clone()),
            Source::Split { split } => {
                return Ok(for_splits(counter).scan(inputs).filter(filter).split_in(split.parse()?, storage));
            }
        }
    }
    let mut scan = counter.scan(inputs).filter(filter);
    scan.hidden_files = hidden_files;
    Ok(scan)
}

/// Splits cannot number their cases past damage, so there `keep_going` skips only bad games.
pub(super) fn for_splits(mut counter: Counter) -> Counter {
    counter.settings.on_error = counter.settings.on_error.min(OnError::SkipGames);
    counter
}

pub(super) fn parse_all<T: FromStr<Err = Error>>(texts: &[String]) -> Result<Vec<T>> {
    texts.iter().map(|text| text.parse()).collect()
}

pub(super) fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> Result<T> {
    Ok(serde_json::from_str(text).map_err(std::io::Error::from)?)
}

pub(super) fn to_json(value: &impl serde::Serialize) -> Result<String> {
    Ok(serde_json::to_string(value).map_err(std::io::Error::from)?)
}

pub(super) fn counter(pairs: Keywords) -> Result<Counter> {
    let mut options = ReadSettings::default();
    for (name, value) in pairs {
        let number = || {
            value
                .parse()
                .map_err(|_| Error::usage(format!("{name} must be a number that is not negative, not '{value}'")))
        };
        let ArrayOptions { layout, planes, sides, plane_axis, color_plane } = &mut options.arrays;
        match &*name {
            "threads" => options.threads = number()?,
            "size" => options.side = Some(number()?),
            "kernel" => options.kernel = value.parse()?,
            "mmap" => options.no_mmap = value != "True",
            "keep_going" => options.on_error = if value == "True" { OnError::KeepGoing } else { OnError::Stop },
            "positions" => options.set_positions(value.parse()?),
            "symbols" => options.symbols = Some(value.parse()?),
            "column" => options.column = Some(value),
            "array" => options.array_name = Some(value),
            "layout" => *layout = Some(value.parse()?),
            "planes" => *planes = Some(settings::parse_planes(&value)?),
            "sides" => *sides = Some(settings::parse_sides(&value)?),
            "plane_axis" => *plane_axis = Some(value.parse()?),
            "color_plane" => *color_plane = Some(settings::parse_color_plane(&value)?),
            // Conditions belong to a scan. A plan that checks them refuses a wrong one before any task starts.
            "where" => _ = value.parse::<Filter>()?,
            _ => return Err(Error::usage(format!("there is no option '{name}'"))),
        }
    }
    Ok(Counter { settings: options })
}
