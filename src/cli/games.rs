//! `stonecount info --games`.

use std::path::PathBuf;

use super::Status;
use super::reading::{Reading, conclude};
use crate::dataset::games::{Duplicates, GameColumn, GameRows};
use crate::error::Result;
use crate::output::Destination;
use crate::output::tables::{TableFormat, TableWriter};
use crate::pipeline::CONTINUE;
use crate::settings::Options;

/// Writes a row for each game of `files`.
pub(super) fn list(
    files: &[PathBuf],
    options: Options,
    format: TableFormat,
    mut destination: Destination,
) -> Result<Status> {
    format.check_destination(&destination)?;
    let show_progress = !destination.is_terminal();
    let reading = Reading { show_progress, ..Reading::new(files, GameRows::reading_options(options)) };
    let columns = GameColumn::ALL.map(|(name, kind, _)| (name, kind));
    let mut out = std::io::BufWriter::with_capacity(64 << 10, &mut destination);
    let (mut table, mut duplicates) = (TableWriter::new(format, &columns, &mut out)?, Duplicates::default());
    let status = reading.run(&|batch| GameRows::of(&batch), &mut |rows| {
        rows.finish(&mut duplicates)?.iter().try_for_each(|row| table.push(&row.cells())).and(CONTINUE)
    })?;
    table.finish()?;
    out.into_inner().map_err(std::io::IntoInnerError::into_error)?;
    conclude([destination], status)
}
