//! The names and types of a table's columns.

use super::cell::ColumnType;
use super::columns::Column;
use crate::board::Sides;
use crate::error::{Error, Result};

#[derive(Clone, Debug)]
pub struct Schema {
    pub(crate) fields: Vec<(&'static str, ColumnType)>,
    /// What the stones of a column of boards are.
    #[cfg_attr(not(feature = "parquet"), expect(dead_code))]
    pub(crate) sides: Sides,
}

impl Schema {
    pub fn new(fields: impl IntoIterator<Item = (&'static str, ColumnType)>) -> Schema {
        Schema { fields: fields.into_iter().collect(), sides: Sides::Colors }
    }

    /// The table of these columns, for boards with these sides.
    pub(crate) fn of(columns: &[Column], sides: Sides) -> Schema {
        Schema { fields: columns.iter().map(|column| (column.name_for(sides), column.column_type())).collect(), sides }
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        self.fields.iter().map(|&(name, _)| name)
    }

    /// Whether a reader must be told that the table's boards hold mover and opponent stones.
    #[cfg(feature = "parquet")]
    pub(crate) fn has_boards_of_movers(&self) -> bool {
        self.sides == Sides::Movers && self.fields.iter().any(|&(_, kind)| kind == ColumnType::Board)
    }

    /// Fails unless a table can have these columns.
    pub(crate) fn check(&self) -> Result<()> {
        match self.names().enumerate().find(|&(place, name)| self.names().take(place).any(|earlier| earlier == name)) {
            Some((_, name)) => Err(Error::usage(format!("the column {name} is named twice"))),
            None if self.fields.is_empty() => Err(Error::usage("a table needs at least one column")),
            None => Ok(()),
        }
    }
}
