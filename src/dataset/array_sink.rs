//! Writes a table as an `.npz` with an array a column.

use super::spool::Spool;
use crate::board::planes::CellBytes;
use crate::board::{Sides, Size};
use crate::error::Result;
use crate::formats::npy::archive::NpzWriter;
use crate::formats::npy::writer::{array_header, header};
use crate::input::Cancel;
use crate::output::Destination;
use crate::output::tables::{Cell, Column, ColumnType};

/// An array starts with its length and the width of its text, so the cells wait in a temporary file.
pub(super) struct ArraySink {
    destination: Destination,
    /// Each with the characters of its longest text.
    columns: Vec<(Column, usize)>,
    spool: Spool,
    rows: u64,
    size: Size,
    sides: Sides,
    encoded: Vec<u8>,
}

impl ArraySink {
    pub fn new(columns: &[Column], destination: Destination) -> Result<ArraySink> {
        let (spool, columns) =
            (Spool::new(destination.scratch()?, columns.len()), columns.iter().map(|&column| (column, 1)).collect());
        Ok(ArraySink {
            destination,
            columns,
            spool,
            rows: 0,
            size: Size::STANDARD,
            sides: Sides::Colors,
            encoded: Vec::new(),
        })
    }

    /// All boards must have one size.
    pub fn push(&mut self, row: &[Cell], sides: Sides) -> Result<()> {
        (self.rows, self.sides) = (self.rows + 1, sides);
        for (lane, (cell, (_, width))) in row.iter().zip(&mut self.columns).enumerate() {
            match cell {
                Cell::Text(text) => *width = text.chars().count().max(*width),
                Cell::Board(board) => self.size = board.size(),
                _ => {}
            }
            self.encoded.clear();
            cell.encode(&mut self.encoded);
            self.spool.push(lane, &self.encoded)?;
        }
        Ok(())
    }

    pub fn finish(mut self, cancel: &Cancel) -> Result<Destination> {
        let (mut archive, mut bytes) = (NpzWriter::new(self.destination), Vec::new());
        for (lane, &(column, width)) in self.columns.iter().enumerate() {
            let (kind, of_type) = (column.column_type(), |code: &str| array_header(code, self.rows, &[], ""));
            let header = match kind {
                ColumnType::Board => header(self.rows, self.size, self.sides),
                ColumnType::Integer => of_type("<i8"),
                ColumnType::Stones => of_type("<i4"),
                ColumnType::Real | ColumnType::Reals => of_type("<f8"),
                ColumnType::Date => of_type("<M8[D]"),
                ColumnType::Text => of_type(&format!("<U{width}")),
            };
            archive.add(column.name_for(self.sides), |out| {
                out.write_all(&header)?;
                self.spool.drain(lane, |cells| {
                    cancel.check()?;
                    Cell::decode_all(cells).try_for_each(|cell| {
                        append(&cell, kind, width, &mut bytes);
                        if bytes.len() >= 1 << 16 { out.write_all(bytes.drain(..).as_slice()) } else { Ok(()) }
                    })?;
                    Ok(())
                })?;
                Ok(out.write_all(bytes.drain(..).as_slice())?)
            })?;
        }
        archive.finish()
    }
}

/// NumPy has no null, so an unknown value is -1, NaN, NaT or empty text.
fn append(cell: &Cell, kind: ColumnType, width: usize, out: &mut Vec<u8>) {
    match (cell, kind) {
        (Cell::Board(board), _) => board.append_cells(CellBytes::INT8, out),
        (&Cell::Integer(number), ColumnType::Stones) => out.extend((number as i32).to_le_bytes()),
        (Cell::Integer(number), _) => out.extend(number.to_le_bytes()),
        (Cell::Real(number), _) => out.extend(number.to_le_bytes()),
        (Cell::Date(day), _) => out.extend(i64::from(day.to_epoch_days()).to_le_bytes()),
        (Cell::Text(text), _) => out
            .extend(text.chars().chain(std::iter::repeat('\0')).take(width).flat_map(|it| u32::from(it).to_le_bytes())),
        (_, ColumnType::Text) => append(&"".into(), kind, width, out),
        (_, ColumnType::Date) => out.extend(i64::MIN.to_le_bytes()),
        (_, ColumnType::Real) => out.extend(f64::NAN.to_le_bytes()),
        _ => append(&Cell::Integer(-1), kind, width, out),
    }
}
