//! Adds whole runs of boards to a Parquet table, without a cell for each value.

use std::io::Write;

use super::column::ColumnEncoder;
use super::file::ParquetWriter;
use crate::batch::Run;
use crate::board::{Color, Sides};
use crate::error::Result;
use crate::output::tables::cell::{Cell, ColumnType};
use crate::output::tables::columns::{Column, Rows, count_columns};

/// The leaders in the order of their names, and the code of each `Counts::leader_index` in that order.
fn leader_codes(sides: Sides) -> ([&'static str; 3], [u16; 3]) {
    let mut labels = sides.leaders();
    labels.sort_unstable();
    (labels, sides.leaders().map(|leader| labels.partition_point(|&label| label < leader) as u16))
}

pub(in crate::output::tables) fn begin_boards<'a>(
    sides: Sides,
    columns: &[Column],
    out: &'a mut (dyn Write + Send),
) -> Result<ParquetWriter<'a>> {
    let counts = [
        ColumnEncoder::new(ColumnType::Integer),
        ColumnEncoder::coded(&[]),
        ColumnEncoder::coded(&[]),
        ColumnEncoder::coded(&leader_codes(sides).0),
    ];
    let encoder = |column: Column| match column {
        Column::ToMove => ColumnEncoder::coded(&["Black", "White"]),
        _ => ColumnEncoder::new(column.column_type()),
    };
    let counts = count_columns(sides).into_iter().zip(counts.map(ColumnEncoder::required));
    ParquetWriter::new(counts.chain(columns.iter().map(|&column| (column.name(), encoder(column)))).collect(), out)
}

pub(in crate::output::tables) fn push_boards(
    writer: &mut ParquetWriter,
    columns: &[Column],
    rows: &Rows,
) -> Result<()> {
    let (_, leaders) = leader_codes(rows.batch.sides().unwrap_or_default());
    for (first_case, run) in rows.runs() {
        let mut start = 0;
        while start < run.len() {
            // Only the first row of a run can add to a dictionary and so end a row group. It goes alone,
            // so that the group ends at the same row wherever the batches divide the run.
            let end = if start == 0 { 1 } else { run.len().min(start + writer.room()) };
            let (part, case) = (run.slice(start..end), first_case + start as u64);
            writer.append(part.len(), |encoders| {
                let (counts, others) = encoders.split_at_mut(4);
                counts[0].sequence(case..case + part.len() as u64);
                counts[1].codes(part.counts.iter().map(|counts| counts.black));
                counts[2].codes(part.counts.iter().map(|counts| counts.white));
                // Unlike a table, a choice among three values is vectorised.
                let code = |index| {
                    if index == 0 {
                        leaders[0]
                    } else if index == 1 {
                        leaders[1]
                    } else {
                        leaders[2]
                    }
                };
                counts[3].codes(part.counts.iter().map(|counts| code(counts.leader_index())));
                others.iter_mut().zip(columns).for_each(|(encoder, &column)| push_column(encoder, column, &part));
            })?;
            start = end;
        }
    }
    Ok(())
}

fn push_column(encoder: &mut ColumnEncoder, column: Column, run: &Run) {
    let sequence_from = |first: u64| first..first + run.len() as u64;
    match column {
        _ if !column.varies(run) => encoder.repeat(&column.value(run, 0), run.len()),
        Column::Move => encoder.sequence(sequence_from(run.first_move)),
        Column::Case => encoder.sequence(sequence_from(run.first_case)),
        Column::ToMove => (0..run.len()).for_each(|index| match run.side_to_move(index) {
            Some(color) => encoder.codes([u16::from(color == Color::White)].into_iter()),
            None => encoder.repeat(&Cell::Null, 1),
        }),
        _ => (0..run.len()).for_each(|index| encoder.repeat(&column.value(run, index), 1)),
    }
}
