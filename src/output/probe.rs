//! Finds out what a file holds before an output replaces it. The readers decide, so that every format is covered.

use std::fs::File;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;

use crate::error::Result;
use crate::input::detect::Format;
use crate::input::{Context, Input, Inventory};
use crate::output::tables::Column;
use crate::settings::{OnError, ReadSettings};

/// How the text tables that we write begin. A cell may look like a board or a record, and a table still is none.
const TABLE_STARTS: [&str; 7] = ["Case #", "case,", "file,", "{\"case\"", "{\"file\"", "[\n{\"case\"", "[\n{\"file\""];

/// Reads a file as far as its first board. Returns the formats that were met, and whether there was a board.
pub(super) fn read_start(input: Input, settings: &ReadSettings) -> (Inventory, Result<bool>) {
    let context = Context::new(ReadSettings { threads: 1, no_mmap: true, ..settings.clone() });
    let mut has_boards = false;
    let result = context.run(vec![input], &|batch| batch, &mut |batch| {
        has_boards = batch.len() > 0;
        Ok(if has_boards { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    });
    (std::mem::take(&mut *context.inventory()), result.map(|()| has_boards))
}

/// Whether the file is empty, or a text table that we have written.
fn is_earlier_table(path: &Path) -> bool {
    let mut head = Vec::new();
    let read = File::open(path).and_then(|file| file.take(1024).read_to_end(&mut head));
    let header = String::from_utf8_lossy(head.split(|&byte| byte == b'\n').next().unwrap_or_default());
    let names_columns = header.split(',').all(|name| Column::named(name).is_some_and(|column| column != Column::Board));
    read.is_ok_and(|len| {
        len == 0 || names_columns || TABLE_STARTS.iter().any(|start| head.starts_with(start.as_bytes()))
    })
}

/// Whether a run over a folder would take this file for boards or games, sound or damaged.
pub(super) fn is_read_in_folder(path: &Path, settings: &ReadSettings) -> bool {
    let (inventory, result) = read_start(Input::path(path).into_part(true, None), settings);
    let is_result_with_boards =
        inventory.files.keys().any(|format| matches!(format, Format::Table(_) | Format::Diagrams));
    is_result_with_boards || !is_earlier_table(path) && (result.is_err() || inventory.has_data())
}

/// Whether the file holds boards or games. A folder passes over some that do, such as those with hidden names.
pub(super) fn holds_boards(path: &Path, settings: &ReadSettings) -> bool {
    let holds_under = |settings: &ReadSettings| {
        let settings = ReadSettings { on_error: OnError::SkipGames, ..settings.clone() };
        is_read_in_folder(path, &settings) || read_start(Input::path(path), &settings).1.unwrap_or(false)
    };
    is_table_of_boards(path, settings)
        || !is_earlier_table(path) && (holds_under(&ReadSettings::default()) || holds_under(settings))
}

/// Whether the file is a table with a column of boards.
pub(super) fn is_table_of_boards(path: &Path, settings: &ReadSettings) -> bool {
    [&ReadSettings::default(), settings].into_iter().any(|settings| {
        let (in_folder, _) = read_start(Input::path(path).into_part(true, None), settings);
        in_folder.files.keys().any(|format| matches!(format, Format::Table(_)))
            && matches!(read_start(Input::path(path), settings).0.layers[..], [Format::Table(_)])
    })
}
