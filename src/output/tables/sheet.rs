//! Tables of any columns, for results that take far longer to work out than to write.

use std::io::Write;

use super::columns::{Kind, Value};
use super::rows::Syntax;
use super::table::TableFormat;
use crate::error::Result;

pub(crate) enum Cell {
    Null,
    Integer(u64),
    /// In decimal notation.
    Real(String),
    Text(String),
}

impl Cell {
    pub(super) fn value(&self) -> Value<'_> {
        match self {
            Cell::Null => Value::Null,
            Cell::Integer(number) => Value::Integer(*number),
            Cell::Real(digits) => Value::Real(digits),
            Cell::Text(text) => Value::Text(text),
        }
    }
}

pub(crate) type Columns = &'static [(&'static str, Kind)];

enum Sink<'a> {
    Text {
        syntax: Syntax,
        out: &'a mut (dyn Write + Send),
        rows: u64,
    },
    #[cfg(feature = "parquet")]
    Parquet(Box<super::parquet_sheet::SheetWriter<'a>>),
}

pub(crate) struct Sheet<'a> {
    columns: Columns,
    sink: Sink<'a>,
}

impl<'a> Sheet<'a> {
    pub fn new(format: TableFormat, columns: Columns, out: &'a mut (dyn Write + Send)) -> Result<Sheet<'a>> {
        let (syntax, header) = match format {
            #[cfg(feature = "parquet")]
            TableFormat::Parquet => {
                return Ok(Sheet {
                    columns,
                    sink: Sink::Parquet(Box::new(super::parquet_sheet::SheetWriter::new(columns, out)?)),
                });
            }
            TableFormat::Json => (Syntax::Json, "[".into()),
            TableFormat::Jsonl => (Syntax::Jsonl, String::new()),
            TableFormat::Csv | TableFormat::Cases => {
                (Syntax::Csv, columns.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(",") + "\n")
            }
        };
        out.write_all(header.as_bytes())?;
        Ok(Sheet { columns, sink: Sink::Text { syntax, out, rows: 0 } })
    }

    pub fn push(&mut self, row: Vec<Cell>) -> Result<()> {
        match &mut self.sink {
            Sink::Text { syntax, out, rows } => {
                let (start, end) = match syntax {
                    Syntax::Csv => ("", "\n"),
                    Syntax::Jsonl => ("{", "}\n"),
                    Syntax::Json => (if *rows == 0 { "\n{" } else { ",\n{" }, "}"),
                };
                let mut text = start.as_bytes().to_vec();
                for (index, ((name, _), cell)) in self.columns.iter().zip(&row).enumerate() {
                    text.extend((index > 0).then_some(b','));
                    if *syntax != Syntax::Csv {
                        write!(text, "\"{name}\":")?;
                    }
                    syntax.write(cell.value(), &mut text);
                }
                text.extend(end.bytes());
                *rows += 1;
                Ok(out.write_all(&text)?)
            }
            #[cfg(feature = "parquet")]
            Sink::Parquet(writer) => writer.push(row),
        }
    }

    pub fn finish(self) -> Result<()> {
        match self.sink {
            Sink::Text { syntax, out, .. } => Ok(out.write_all(syntax.footer().as_bytes())?),
            #[cfg(feature = "parquet")]
            Sink::Parquet(writer) => writer.finish(),
        }
    }
}
