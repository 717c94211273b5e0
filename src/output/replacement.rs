//! The rules under which a conversion may replace a file of boards or games.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::file::Destination;
use super::guard::{Guard, OVERWRITES_INPUT, Overlap};
use super::probe;
use crate::error::{Error, Message, Result, message, setting};
use crate::input::Input;
use crate::input::detect::Format;
use crate::settings::ReadSettings;
use crate::system::FileId;
use crate::system::os::output::try_lock;

const LOCK_RETRY: Duration = Duration::from_millis(20);

/// Watches the output of a conversion, whose inputs may become known one by one.
///
/// It holds a lock on the file that is replaced, so that two runs that append to it take turns.
pub(crate) struct Replacement {
    name: String,
    /// The path that the output takes when it is complete. A stream has none.
    target: Option<PathBuf>,
    /// The file that is there now, or that the stream goes to.
    file: Option<FileId>,
    _lock: Option<File>,
    is_input: bool,
    in_folder: Option<PathBuf>,
}

impl Replacement {
    /// Opens the output. `wait` is called again and again while another run writes it, and may give up.
    pub fn open(
        guard: &Guard,
        path: &Path,
        mut wait: impl FnMut(&str) -> Result<()>,
    ) -> Result<(Destination, Replacement)> {
        let destination = guard.register(Destination::open(Some(path))?)?;
        let name = destination.name().to_owned();
        let is_named = || destination.regular_file_id().is_some_and(|file| guard.overlap(file, || false).is_named);
        let (target, was_named, mut lock) = (destination.target().map(PathBuf::from), is_named(), None);
        while let Some(target) = target.as_ref().filter(|target| lock.is_none() && target.exists()) {
            lock = try_lock(target).map_err(|error| Error::from(error).in_file(&name))?;
            if lock.is_none() {
                wait(&name)?;
                std::thread::sleep(LOCK_RETRY);
            }
        }
        let file = destination.regular_file_id();
        let replacement = Replacement { name, target, file, _lock: lock, is_input: false, in_folder: None };
        // Stdin or a hard link still leads to the content from before the other run.
        if was_named && !is_named() {
            return Err(replacement.replaced_meanwhile());
        }
        Ok((destination, replacement))
    }

    /// Checks the inputs of `guard`, which are about to be read with `settings` and written in `format`.
    /// `loss` says why the output will not hold all that is read, if that is so.
    pub fn admit(
        &mut self,
        guard: &Guard,
        settings: &mut ReadSettings,
        format: &[Format],
        loss: Option<Message>,
    ) -> Result<()> {
        let Some(file) = self.file.or_else(|| FileId::at(self.target.as_ref()?).ok()) else { return Ok(()) };
        // A redirected stdout may be empty now, but the run would come to read the boards that it writes there.
        let overlap = guard.overlap(file, || {
            self.target.as_deref().is_none_or(|path| probe::is_read_in_folder(path, &guard.settings))
        });
        let refusal = match (overlap, &self.target) {
            (Overlap { is_named: false, is_used: false, in_folder: None }, _) => None,
            (Overlap { is_used: true, .. }, _) => Some(OVERWRITES_INPUT.into()),
            (_, None) => Some(message![
                "the stream is one of the inputs, which it would overwrite; give the file with ",
                setting("output"),
                " to add to it"
            ]),
            (Overlap { is_named, in_folder, .. }, Some(target)) => {
                settings.left_out = in_folder.as_ref().map(|_| file);
                (self.is_input, self.in_folder) = (self.is_input || is_named, in_folder.or(self.in_folder.take()));
                let loss = if is_named && loss.is_none() { loss_by_format(target, settings, format)? } else { loss };
                let advice = "; give the output a new name";
                loss.filter(|_| is_named).map(|loss| message![OVERWRITES_INPUT, ", and lose ", loss, advice])
            }
        };
        refusal.map_or(Ok(()), |message| Err(Error::usage(message).in_file(&self.name)))
    }

    /// Whether the file that is replaced is one of the inputs so far.
    pub fn is_input(&self) -> bool {
        self.is_input
    }

    /// Fails unless the output may take its name, now that all inputs are known.
    pub fn check(&self) -> Result<()> {
        match &self.in_folder {
            Some(path) if !self.is_input => Err(Error::usage(format!(
                "{OVERWRITES_INPUT}: {} lies in a folder that is read; delete it to write it anew, or name it as an \
                 input to add to it",
                path.display()
            ))
            .in_file(&self.name)),
            _ if self.is_input && self.target.as_ref().and_then(|path| FileId::at(path).ok()) != self.file => {
                Err(self.replaced_meanwhile())
            }
            _ => Ok(()),
        }
    }

    fn replaced_meanwhile(&self) -> Error {
        Error::usage("another program has replaced this input meanwhile; nothing was written").in_file(&self.name)
    }
}

/// Says what the input at `path` holds that a file of `format` does not.
fn loss_by_format(path: &Path, settings: &ReadSettings, format: &[Format]) -> Result<Option<Message>> {
    let (mut found, result) = probe::read_start(Input::path(path), settings);
    // The encoding of text carries nothing.
    found.layers.retain(|&layer| layer != Format::Utf16);
    found.layers.iter_mut().filter(|layer| **layer == Format::PackedWithTurns).for_each(|it| *it = Format::Packed);
    if found.layers != format {
        if !found.has_data() {
            result?;
        }
        let [old, new] = [&found.layers, format].map(Format::describe);
        return Ok(Some(format!("what it holds as {old} and not as {new}").into()));
    }
    Ok(found.has_planes.then(|| "its other planes".into()))
}
