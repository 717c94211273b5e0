//! Adds whole runs of boards to a Parquet table, without a cell for each value.

use std::io::Write;

use super::column::ColumnEncoder;
use super::file::ParquetWriter;
use crate::board::Sides;
use crate::error::Result;
use crate::output::tables::columns::Column;
use crate::output::tables::values::{Rows, RunValues};

/// The leaders in the order of their names, and the code of each `Counts::leader_index` in that order.
fn leader_codes(sides: Sides) -> ([&'static str; 3], [u16; 3]) {
    let mut labels = sides.leaders();
    labels.sort_unstable();
    (labels, sides.leaders().map(|leader| labels.partition_point(|&label| label < leader) as u16))
}

pub(in crate::output::tables) fn encoder_of(column: Column, sides: Sides) -> ColumnEncoder {
    match column {
        Column::Case | Column::Black | Column::White => ColumnEncoder::new(column.column_type()).required(),
        Column::Leader => ColumnEncoder::coded(&leader_codes(sides).0).required(),
        Column::ToMove => ColumnEncoder::coded(&["Black", "White"]),
        _ => ColumnEncoder::new(column.column_type()),
    }
}

pub(in crate::output::tables) fn push_boards(
    writer: &mut ParquetWriter<impl Write>,
    columns: &[Column],
    rows: &Rows,
) -> Result<()> {
    let (_, leaders) = leader_codes(rows.batch.sides().unwrap_or_default());
    // A row that adds to a dictionary or to a list can end a page or a row group. It goes alone, so that these end at
    // the same row wherever the batches divide the run. Under most columns, only the first row of a run is such a one.
    let each_goes_alone = columns.iter().any(|column| matches!(column, Column::NextMove | Column::Board));
    for (first_case, values) in rows.runs() {
        let (mut start, len) = (0, values.run.len());
        while start < len {
            let end = if start == 0 || each_goes_alone { start + 1 } else { len.min(start + writer.room()) };
            let (part, case) = (values.slice(start..end), first_case + start as u64);
            writer.append(end - start, |encoders| {
                encoders
                    .iter_mut()
                    .zip(columns)
                    .for_each(|(encoder, &column)| push_column(encoder, column, &part, case, leaders))
            })?;
            start = end;
        }
    }
    Ok(())
}

#[inline]
fn push_column(encoder: &mut ColumnEncoder, column: Column, values: &RunValues, first_case: u64, leaders: [u16; 3]) {
    let run = &values.run;
    let sequence_from = |first: u64| first..first + run.len() as u64;
    // Unlike a table, a choice among three values is vectorised.
    let leader_code = |index| match index {
        0 => leaders[0],
        _ if index == 1 => leaders[1],
        _ => leaders[2],
    };
    match column {
        Column::Case => encoder.sequence(sequence_from(first_case)),
        Column::InputCase => encoder.sequence(sequence_from(run.first_case)),
        Column::Move if run.origin.game.is_some() => encoder.sequence(sequence_from(run.first_move)),
        Column::Black => encoder.codes(run.counts.iter().map(|counts| counts.black)),
        Column::White => encoder.codes(run.counts.iter().map(|counts| counts.white)),
        Column::Leader => encoder.codes(run.counts.iter().map(|counts| leader_code(counts.leader_index()))),
        _ => values.for_each_cell(column, |cell, rows| encoder.repeat(cell, rows)),
    }
}
