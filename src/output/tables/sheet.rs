//! Rows of owned cells, passed on to [`TableWriter`].

use std::io::Write;

use super::{ColumnType, TableFormat, TableWriter};
use crate::error::Result;

pub(crate) enum Cell {
    Null,
    Integer(u64),
    /// In decimal notation.
    Real(String),
    Text(String),
}

pub(crate) type Columns = &'static [(&'static str, ColumnType)];

pub(crate) struct Sheet<'a>(TableWriter<'a>);

impl<'a> Sheet<'a> {
    pub fn new(format: TableFormat, columns: Columns, out: &'a mut (dyn Write + Send)) -> Result<Sheet<'a>> {
        TableWriter::new(format, columns, out).map(Sheet)
    }

    pub fn push(&mut self, row: Vec<Cell>) -> Result<()> {
        let typed = |cell| match cell {
            Cell::Null => super::Cell::Null,
            Cell::Integer(number) => number.into(),
            Cell::Real(digits) => digits.parse::<f64>().ok().into(),
            Cell::Text(text) => text.into(),
        };
        self.0.push(&row.into_iter().map(typed).collect::<Vec<_>>())
    }

    pub fn finish(self) -> Result<()> {
        self.0.finish()
    }
}
