//! Writes a table of typed cells as CSV, JSON or Parquet.

use std::io::Write;

use super::cell::{Cell, ColumnType};
use super::format::TableFormat;
#[cfg(feature = "parquet")]
use super::parquet::{ColumnEncoder, ParquetWriter};
use super::syntax::Syntax;
use crate::error::Result;

/// Takes a table row by row. Text is passed on at once, so that a slow command shows its rows as they come.
pub struct TableWriter<'a> {
    types: Vec<ColumnType>,
    encoder: Encoder<'a>,
}

enum Encoder<'a> {
    Text(TextWriter<'a>),
    #[cfg(feature = "parquet")]
    Parquet(Box<ParquetWriter<'a>>),
}

impl<'a> TableWriter<'a> {
    /// [`TableFormat::Cases`] has no columns, so it gives CSV here.
    pub fn new(format: TableFormat, columns: &[(&str, ColumnType)], out: &'a mut (dyn Write + Send)) -> Result<Self> {
        let (names, types): (Vec<_>, _) = columns.iter().copied().unzip();
        let encoder = match format {
            #[cfg(feature = "parquet")]
            TableFormat::Parquet => {
                let columns = columns.iter().map(|&(name, kind)| (name, ColumnEncoder::new(kind)));
                Encoder::Parquet(Box::new(ParquetWriter::new(columns.collect(), out)?))
            }
            _ => Encoder::Text(TextWriter::new(Syntax::of(format).unwrap_or(Syntax::Csv), &names, out)?),
        };
        Ok(TableWriter { types, encoder })
    }

    /// # Panics
    /// If the cells do not have the types of the columns.
    pub fn push(&mut self, row: &[Cell]) -> Result<()> {
        let fits = |(cell, kind): (&Cell, &ColumnType)| cell.column_type().is_none_or(|own| own == *kind);
        assert!(
            row.len() == self.types.len() && row.iter().zip(&self.types).all(fits),
            "{row:?} is not {:?}",
            self.types
        );
        match &mut self.encoder {
            Encoder::Text(writer) => writer.push(row),
            #[cfg(feature = "parquet")]
            Encoder::Parquet(writer) => writer
                .append(1, |columns| columns.iter_mut().zip(row).for_each(|(column, cell)| column.repeat(cell, 1))),
        }
    }

    pub fn finish(self) -> Result<()> {
        match self.encoder {
            Encoder::Text(writer) => writer.finish(),
            #[cfg(feature = "parquet")]
            Encoder::Parquet(writer) => writer.finish(),
        }
    }
}

/// A table as CSV or JSON.
pub(super) struct TextWriter<'a> {
    syntax: Syntax,
    keys: Vec<String>,
    out: &'a mut (dyn Write + Send),
    has_rows: bool,
}

impl<'a> TextWriter<'a> {
    pub fn new(syntax: Syntax, names: &[&str], out: &'a mut (dyn Write + Send)) -> Result<Self> {
        out.write_all(syntax.header(names).as_bytes())?;
        let keys = names.iter().enumerate().map(|(index, name)| syntax.key(index, name)).collect();
        Ok(TextWriter { syntax, keys, out, has_rows: false })
    }

    fn push(&mut self, row: &[Cell]) -> Result<()> {
        let mut text = Vec::with_capacity(256);
        for (key, cell) in self.keys.iter().zip(row) {
            text.extend_from_slice(key.as_bytes());
            self.syntax.write(cell, &mut text);
        }
        text.extend_from_slice(self.syntax.row_end().as_bytes());
        self.push_formatted(&text)
    }

    /// Writes one or more rows that are in this writer's syntax already.
    pub fn push_formatted(&mut self, rows: &[u8]) -> Result<()> {
        let is_first = !std::mem::replace(&mut self.has_rows, true);
        Ok(self.out.write_all(&rows[usize::from(is_first && self.syntax == Syntax::Json)..])?)
    }

    pub fn finish(self) -> Result<()> {
        Ok(self.out.write_all(self.syntax.footer().as_bytes())?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(format: TableFormat, rows: &[[Cell; 4]]) -> String {
        use ColumnType::*;
        let mut bytes = Vec::new();
        let mut table =
            TableWriter::new(format, &[("n", Integer), ("x", Real), ("s", Text), ("d", Date)], &mut bytes).unwrap();
        rows.iter().for_each(|row| table.push(row).unwrap());
        table.finish().unwrap();
        String::from_utf8(bytes).unwrap()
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
