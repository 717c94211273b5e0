//! A split: all that a worker needs to count its share.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::storage::{FileRef, Storage};
use crate::board::Sides;
use crate::error::{Error, ErrorKind, Interface, Result, message, setting};
use crate::formats::Resume;
use crate::input::Input;
use crate::input::enclosing_archive;
use crate::settings::{ArrayOptions, Positions, ReadSettings, Symbols};

/// The version of splits and of their summaries.
pub(super) const VERSION: u32 = 1;

/// A range of one file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Part {
    #[serde(flatten)]
    pub source: FileRef,
    pub start: u64,
    pub end: u64,
    /// How to read the range, unless it is the whole file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resume: Option<Resume>,
    /// The boards of the range, if planning found that out.
    pub boards: Option<u64>,
    /// Whether the plan assumes that the text is regular, or that all compressed frames are equally long.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub assumed: bool,
    /// The count in the header, which only a merge can check. It is set on the first range of regular text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub declared: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sides: Option<Sides>,
}

/// The settings that decide which boards an input gives.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Meaning {
    size: Option<usize>,
    positions: Positions,
    arrays: ArrayOptions,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    array: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    symbols: Option<Symbols>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    column: Option<String>,
}

impl Meaning {
    pub fn of(settings: &ReadSettings) -> Meaning {
        let ReadSettings { side: size, positions, arrays, array_name: array, symbols, column, .. } = settings.clone();
        Meaning { size, positions, arrays, array, symbols, column }
    }

    fn is_default(&self) -> bool {
        *self == Meaning::default()
    }
}

/// A share of a run: a range of one file, or some small files.
///
/// It prints as one line of JSON and parses from that, so it can be sent to another machine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Split {
    pub(super) version: u32,
    /// A hash of all splits of the run.
    pub(super) plan: String,
    pub(super) index: usize,
    pub(super) splits: usize,
    pub(super) first_case: Option<u64>,
    #[serde(flatten)]
    pub(super) first: Part,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) more: Vec<Part>,
    #[serde(default, skip_serializing_if = "Meaning::is_default")]
    pub(super) options: Meaning,
}

impl Split {
    /// The number of its first case in the whole run, if the plan has numbers.
    pub fn first_case(&self) -> Option<u64> {
        self.first_case
    }

    pub(super) fn parts(&self) -> impl Iterator<Item = &Part> {
        std::iter::once(&self.first).chain(&self.more)
    }

    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        self.parts().map(|part| part.source.path.clone().into()).collect()
    }

    /// Whether one of its files is the one at `path`, or in the folder there.
    #[doc(hidden)]
    pub fn lies_in(&self, path: &Path) -> bool {
        enclosing_archive(path).unwrap_or(path).canonicalize().is_ok_and(|path| {
            self.paths().iter().any(|own| own.ancestors().any(|own| own.canonicalize().is_ok_and(|own| own == path)))
        })
    }

    pub(super) fn boards(&self) -> Option<u64> {
        self.parts().try_fold(0u64, |sum, part| sum.checked_add(part.boards?))
    }

    /// Returns the inputs and settings for counting this split. Only the settings for speed come from `base`.
    pub(crate) fn open<'a>(
        &self,
        storage: &'a dyn Storage,
        base: &ReadSettings,
    ) -> Result<(Vec<Input<'a>>, ReadSettings)> {
        let Meaning { size: side, positions, arrays, array: array_name, symbols, column } = self.options.clone();
        if !Meaning::of(base).is_default() && Meaning::of(base) != self.options || base.keeps_going() {
            return Err(Error::usage(message![
                "a split is read with the settings that it was made with, and without ",
                setting("keep_going")
            ]));
        }
        let inputs =
            self.parts().map(|part| part.source.check(storage).map(|()| part.input(storage))).collect::<Result<_>>()?;
        let cases_before = self.first_case.map_or(0, |case| case - 1);
        // A search reads each game as one board, whichever positions it looks at.
        let (positions, expected_boards) = match base.search {
            Some(_) => (Positions::Final, self.boards().filter(|_| self.has_boards_of_a_search())),
            None => (positions, self.boards()),
        };
        Ok((
            inputs,
            ReadSettings {
                side,
                positions,
                arrays,
                array_name,
                symbols,
                column,
                cases_before,
                expected_boards,
                ..base.clone()
            },
        ))
    }

    pub(crate) fn positions(&self) -> Positions {
        self.options.positions
    }

    /// Whether a search meets as many boards as were planned. Only dumps are assumed to be regular, and have no games.
    pub(crate) fn has_boards_of_a_search(&self) -> bool {
        self.options.positions == Positions::Final || self.parts().all(|part| part.assumed)
    }

    /// Fails unless results can show case numbers.
    pub(crate) fn require_numbers(&self) -> Result<u64> {
        self.first_case.ok_or_else(|| {
            let advice =
                message!["; pass ", setting("summary"), ", or make the splits without ", setting("no_numbers")];
            Error::usage(message!["this split has no case numbers", advice.only_in(Interface::Command)])
        })
    }

    /// Adds a note to an error if the plan's assumption may have caused it.
    pub(crate) fn explain(&self, error: Error) -> Error {
        let assumed = self.parts().any(|part| part.assumed) && error.kind() == ErrorKind::Data;
        let error = error.in_file(&self.first.source.file);
        if assumed {
            error.with_note(message![
                "the split took this input to be regular; if it is only untidy, make the splits again with ",
                setting("scan")
            ])
        } else {
            error
        }
    }

    pub(super) fn validate(self) -> Result<Split> {
        /// This is far above real use, and too small for sums to overflow.
        const MAX: u64 = 1 << 56;
        if self.version != VERSION {
            return Err(Error::data(format!("found a split of version {}, expected {VERSION}", self.version)));
        }
        let is_sound = |part: &Part| {
            let whole = part.start == 0 && part.end == part.source.bytes;
            let sound_range = part.start <= part.end && part.end <= part.source.bytes && part.source.bytes < MAX;
            sound_range
                && part.boards.is_none_or(|boards| boards < MAX)
                && part.resume.as_ref().map_or(whole, |resume| resume.is_sound(MAX))
        };
        if self.index >= self.splits
            || self.first_case.is_some_and(|case| !(1..MAX).contains(&case))
            || !self.parts().all(is_sound)
        {
            return Err(Error::data("the split's fields do not fit together"));
        }
        Ok(self)
    }
}

impl Part {
    pub(super) fn whole(source: &FileRef) -> Part {
        Part {
            source: source.clone(),
            start: 0,
            end: source.bytes,
            resume: None,
            boards: None,
            assumed: false,
            declared: None,
            sides: None,
        }
    }

    pub(super) fn input<'a>(&self, storage: &'a dyn Storage) -> Input<'a> {
        let range = self.resume.as_ref().map(|resume| match resume {
            Resume::Frames { frames, .. } => frames.stored.start..frames.next_frame_end,
            _ => self.start..self.end,
        });
        storage
            .input(&self.source, range)
            .named(&self.source.file)
            .into_part(self.source.in_folder, self.resume.clone())
    }
}

impl fmt::Display for Split {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&crate::error::printable_json(serde_json::to_string(self).map_err(|_| fmt::Error)?))
    }
}

impl FromStr for Split {
    type Err = Error;

    fn from_str(line: &str) -> Result<Split> {
        let split: Split = serde_json::from_str(line)
            .map_err(|error| Error::usage(format!("expected a line that `stonecount splits` printed: {error}")))?;
        split.validate()
    }
}
