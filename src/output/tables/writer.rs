//! Writes a table of typed cells as CSV, JSON, Parquet or Arrow.

use std::io::Write;

#[cfg(feature = "parquet")]
use super::arrow::ArrowWriter;
use super::cell::Cell;
use super::columns::Column;
use super::format::TableFormat;
#[cfg(feature = "parquet")]
use super::parquet::{self, ColumnEncoder, ParquetWriter};
use super::schema::Schema;
use super::syntax::Syntax;
use super::values::Rows;
use crate::board::Sides;
use crate::error::Result;

/// Takes a table row by row. Text is passed on at once, so that a slow command shows its rows as they come.
pub struct TableWriter<W: Write + Send> {
    schema: Schema,
    encoder: Encoder<W>,
}

enum Encoder<W: Write + Send> {
    Text(TextWriter<W>),
    #[cfg(feature = "parquet")]
    Parquet(Box<ParquetWriter<W>>),
    #[cfg(feature = "parquet")]
    Arrow(Box<ArrowWriter<W>>),
}

impl<W: Write + Send> TableWriter<W> {
    /// [`TableFormat::Cases`] has no columns, so it gives CSV here.
    pub fn new(format: TableFormat, schema: Schema, out: W) -> Result<Self> {
        schema.check()?;
        let encoder = match format {
            #[cfg(feature = "parquet")]
            TableFormat::Parquet => {
                let columns = schema.fields.iter().map(|&(_, kind)| ColumnEncoder::new(kind));
                Encoder::Parquet(Box::new(ParquetWriter::new(&schema, columns.collect(), out)?))
            }
            #[cfg(feature = "parquet")]
            TableFormat::Arrow => Encoder::Arrow(Box::new(ArrowWriter::new(&schema, out)?)),
            _ => Encoder::Text(TextWriter::new(Syntax::of(format).unwrap_or(Syntax::Csv), &schema, out)?),
        };
        Ok(TableWriter { schema, encoder })
    }

    /// A table that takes whole batches of boards too.
    pub(super) fn of_boards(format: TableFormat, columns: &[Column], sides: Sides, out: W) -> Result<Self> {
        let schema = Schema::of(columns, sides);
        #[cfg(feature = "parquet")]
        if format == TableFormat::Parquet {
            let encoders = columns.iter().map(|&column| parquet::encoder_of(column, sides)).collect();
            return Ok(TableWriter {
                encoder: Encoder::Parquet(ParquetWriter::new(&schema, encoders, out)?.into()),
                schema,
            });
        }
        TableWriter::new(format, schema, out)
    }

    /// # Panics
    /// If the cells do not have the types of the columns.
    pub fn push(&mut self, row: &[Cell]) -> Result<()> {
        let fields = &self.schema.fields;
        let fits = row.len() == fields.len() && row.iter().zip(fields).all(|(cell, &(_, kind))| cell.fits(kind));
        assert!(fits, "{row:?} is not {fields:?}");
        match &mut self.encoder {
            Encoder::Text(writer) => writer.push(row),
            #[cfg(feature = "parquet")]
            Encoder::Parquet(writer) => writer
                .append(1, |columns| columns.iter_mut().zip(row).for_each(|(column, cell)| column.repeat(cell, 1))),
            #[cfg(feature = "parquet")]
            Encoder::Arrow(writer) => writer.push(row),
        }
    }

    /// Adds the boards of a batch, under the columns that the table was made [of](Self::of_boards).
    pub(super) fn push_rows(&mut self, columns: &[Column], rows: &Rows) -> Result<()> {
        match &mut self.encoder {
            Encoder::Text(writer) => {
                rows.runs().try_for_each(|(_, values)| values.try_for_each_row(columns, |row| writer.push(row)))
            }
            #[cfg(feature = "parquet")]
            Encoder::Parquet(writer) => parquet::push_boards(writer, columns, rows),
            #[cfg(feature = "parquet")]
            Encoder::Arrow(writer) => writer.push_rows(columns, rows),
        }
    }

    /// Writes rows that are in the syntax of this table of text already.
    pub(super) fn push_formatted(&mut self, rows: &[u8]) -> Result<()> {
        match &mut self.encoder {
            Encoder::Text(writer) => writer.push_formatted(rows),
            #[cfg(feature = "parquet")]
            _ => unreachable!("the table is no text"),
        }
    }

    pub fn finish(self) -> Result<W> {
        match self.encoder {
            Encoder::Text(writer) => writer.finish(),
            #[cfg(feature = "parquet")]
            Encoder::Parquet(writer) => writer.finish(),
            #[cfg(feature = "parquet")]
            Encoder::Arrow(writer) => writer.finish(),
        }
    }
}

/// A table as CSV or JSON.
struct TextWriter<W> {
    syntax: Syntax,
    keys: Vec<String>,
    out: W,
    has_rows: bool,
    row: Vec<u8>,
}

impl<W: Write> TextWriter<W> {
    fn new(syntax: Syntax, schema: &Schema, mut out: W) -> Result<Self> {
        out.write_all(syntax.header(&schema.names().collect::<Vec<_>>()).as_bytes())?;
        let keys = schema.names().enumerate().map(|(index, name)| syntax.key(index, name)).collect();
        Ok(TextWriter { syntax, keys, out, has_rows: false, row: Vec::new() })
    }

    fn push(&mut self, row: &[Cell]) -> Result<()> {
        let mut text = std::mem::take(&mut self.row);
        text.clear();
        for (key, cell) in self.keys.iter().zip(row) {
            text.extend_from_slice(key.as_bytes());
            self.syntax.write(cell, &mut text);
        }
        self.syntax.end_row(&mut text);
        self.push_formatted(&text).map(|()| self.row = text)
    }

    fn push_formatted(&mut self, rows: &[u8]) -> Result<()> {
        let is_first = !std::mem::replace(&mut self.has_rows, true);
        Ok(self.out.write_all(&rows[usize::from(is_first && self.syntax == Syntax::Json)..])?)
    }

    fn finish(mut self) -> Result<W> {
        self.out.write_all(self.syntax.footer().as_bytes())?;
        Ok(self.out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(format: TableFormat, rows: &[[Cell; 4]]) -> String {
        use crate::output::tables::ColumnType::*;
        let schema = Schema::new([("n", Integer), ("x", Real), ("s", Text), ("d", Date)]);
        let mut table = TableWriter::new(format, schema, Vec::new()).unwrap();
        rows.iter().for_each(|row| table.push(row).unwrap());
        String::from_utf8(table.finish().unwrap()).unwrap()
    }

    #[test]
    fn each_type_is_written_as_csv_and_json() {
        let rows = [
            [Cell::Null, f64::NAN.into(), Cell::Null, Cell::Null],
            [(-3).into(), (-6.5).into(), "=a,\"b".into(), chrono::NaiveDate::from_ymd_opt(1846, 9, 1).into()],
        ];
        assert_eq!(written(TableFormat::Csv, &rows), "n,x,s,d\n,,,\n-3,-6.5,\"'=a,\"\"b\",1846-09-01\n");
        let json = [r#"{"n":null,"x":null,"s":null,"d":null}"#, r#"{"n":-3,"x":-6.5,"s":"=a,\"b","d":"1846-09-01"}"#];
        assert_eq!(written(TableFormat::Jsonl, &rows), json.join("\n") + "\n");
        assert_eq!(written(TableFormat::Json, &rows), format!("[\n{}\n]\n", json.join(",\n")));
        assert_eq!(written(TableFormat::Json, &[]), "[\n]\n");
    }
}
