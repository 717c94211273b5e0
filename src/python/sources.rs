//! Inputs and settings, as the Python package hands them over.

use std::path::PathBuf;

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use super::remote::AnyStorage;
use crate::error::{Error, Result};
use crate::formats::npy::header::Header;
use crate::input::Input;
use crate::settings::{self, ArrayOptions, GameDetail, Options, Settings};
use crate::splits::{FileRef, Split, Storage};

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
    Split {
        #[pyo3(item)]
        split: String,
    },
}

/// What a call is to read.
pub(super) struct Job<'a> {
    pub inputs: Vec<Input<'a>>,
    pub options: Options,
    pub split: Option<Split>,
}

impl<'a> Job<'a> {
    pub fn new(sources: &'a [Source], storage: &'a AnyStorage, options: Options) -> PyResult<Job<'a>> {
        let mut inputs = Vec::new();
        for source in sources {
            inputs.push(match source {
                Source::Path { path } => Input::path(path),
                Source::Bytes { data } => Input::bytes(data.as_slice()?),
                Source::Array { header, data } => Input::array(
                    Header::from_dictionary(header, 0).ok_or_else(|| Error::usage("the array's type is not known"))?,
                    data.as_slice()?,
                ),
                Source::Remote { remote } => {
                    let file: FileRef = from_json(remote)?;
                    storage.input(&file, None).named(&file.file).into_part(file.in_folder, None)
                }
                Source::Split { split } => {
                    let split: Split = split.parse()?;
                    let (inputs, options) = split.open(
                        storage,
                        &Options { settings: Settings { keep_going: false, ..options.settings }, ..options },
                    )?;
                    return Ok(Job { inputs, options, split: Some(split) });
                }
            });
        }
        Ok(Job { inputs, options, split: None })
    }
}

pub(super) fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> Result<T> {
    Ok(serde_json::from_str(text).map_err(std::io::Error::from)?)
}

pub(super) fn to_json(value: &impl serde::Serialize) -> Result<String> {
    Ok(serde_json::to_string(value).map_err(std::io::Error::from)?)
}

/// Settings from pairs of a keyword and its value, written as on the command line.
pub(super) fn parse_options(pairs: Vec<(String, String)>) -> Result<Options> {
    let mut options = Options::default();
    for (name, value) in pairs {
        let number = || {
            value
                .parse()
                .map_err(|_| Error::usage(format!("{name} must be a number that is not negative, not '{value}'")))
        };
        let ArrayOptions { layout, planes, sides, plane_axis, color_plane } = &mut options.settings.arrays;
        match &*name {
            "threads" => options.settings.threads = number()?,
            "size" => options.settings.side = Some(number()?),
            "kernel" => options.settings.kernel = value.parse()?,
            "mmap" => options.settings.mmap = value == "True",
            "keep_going" => {
                (options.settings.keep_going, options.switches.skip_games) = (value == "True", value == "True")
            }
            "meta" => options.switches.games = GameDetail::info_if(value == "True"),
            "positions" => options.settings.positions = value.parse()?,
            "array" => options.settings.array_name = Some(value),
            "layout" => *layout = Some(value.parse()?),
            "planes" => *planes = Some(settings::parse_planes(&value)?),
            "sides" => *sides = Some(settings::parse_sides(&value)?),
            "plane_axis" => *plane_axis = Some(value.parse()?),
            "color_plane" => *color_plane = Some(settings::parse_color_plane(&value)?),
            _ => return Err(Error::usage(format!("there is no option '{name}'"))),
        }
    }
    Ok(options)
}
