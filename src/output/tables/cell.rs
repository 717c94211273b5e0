//! The typed values of a table.

use std::borrow::Cow;
use std::cmp::Ordering;

use chrono::NaiveDate;

use crate::board::Board;

/// What a column holds. Any cell may be null.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnType {
    Integer,
    /// An integer that Parquet and Arrow hold in 32 bits.
    Stones,
    Real,
    Text,
    Date,
    Board,
    Reals,
}

/// One value of a table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cell<'a> {
    /// An unknown value.
    Null,
    /// A whole number.
    Integer(i64),
    /// A number that is not finite is written as null, since JSON has no other way to write it.
    Real(f64),
    /// Text.
    Text(Cow<'a, str>),
    /// A day.
    Date(NaiveDate),
    /// A whole position.
    Board(Board),
    /// A number for each point or move.
    Reals(Cow<'a, [f32]>),
}

impl Cell<'_> {
    /// Whether the value is written as null.
    pub(crate) fn is_null(&self) -> bool {
        matches!(self, Cell::Null) || matches!(self, Cell::Real(number) if !number.is_finite())
    }

    /// Whether a column of this type can hold the value.
    pub(crate) fn fits(&self, kind: ColumnType) -> bool {
        match self {
            Cell::Null => true,
            Cell::Integer(_) => matches!(kind, ColumnType::Integer | ColumnType::Stones),
            Cell::Real(_) => kind == ColumnType::Real,
            Cell::Text(_) => kind == ColumnType::Text,
            Cell::Date(_) => kind == ColumnType::Date,
            Cell::Board(_) => kind == ColumnType::Board,
            Cell::Reals(_) => kind == ColumnType::Reals,
        }
    }

    /// The value as JSON. A board or a list gives null.
    pub(crate) fn to_json(&self) -> serde_json::Value {
        match self {
            Cell::Integer(number) => (*number).into(),
            Cell::Real(number) => (*number).into(),
            Cell::Text(text) => (**text).into(),
            Cell::Date(day) => day.to_string().into(),
            Cell::Null | Cell::Board(_) | Cell::Reals(_) => serde_json::Value::Null,
        }
    }

    /// Returns a copy that borrows nothing.
    pub fn to_static(&self) -> Cell<'static> {
        match self {
            Cell::Null => Cell::Null,
            Cell::Integer(number) => Cell::Integer(*number),
            Cell::Real(number) => Cell::Real(*number),
            Cell::Text(text) => text.to_string().into(),
            Cell::Date(day) => Cell::Date(*day),
            Cell::Board(board) => Cell::Board(board.clone()),
            Cell::Reals(numbers) => Cell::Reals(numbers.to_vec().into()),
        }
    }

    /// Compares two numbers, texts or days. Other cells have no order.
    pub(crate) fn compare(&self, other: &Cell) -> Option<Ordering> {
        match (self, other) {
            (Cell::Integer(one), Cell::Integer(other)) => Some(one.cmp(other)),
            (Cell::Integer(one), Cell::Real(other)) => (*one as f64).partial_cmp(other),
            (Cell::Real(one), Cell::Integer(other)) => one.partial_cmp(&(*other as f64)),
            (Cell::Real(one), Cell::Real(other)) => one.partial_cmp(other),
            (Cell::Text(one), Cell::Text(other)) => Some(one.cmp(other)),
            (Cell::Date(one), Cell::Date(other)) => Some(one.cmp(other)),
            _ => None,
        }
    }
}

macro_rules! integer_cells {
    ($($type:ty)*) => {$(
        impl From<$type> for Cell<'_> {
            fn from(number: $type) -> Self {
                Cell::Integer(i64::try_from(number).unwrap_or(i64::MAX))
            }
        }
    )*};
}

integer_cells!(u8 u16 u32 u64 usize i16 i32 i64);

impl From<f64> for Cell<'_> {
    fn from(number: f64) -> Self {
        Cell::Real(number)
    }
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Self {
        Cell::Text(text.into())
    }
}

impl From<String> for Cell<'_> {
    fn from(text: String) -> Self {
        Cell::Text(text.into())
    }
}

impl From<NaiveDate> for Cell<'_> {
    fn from(date: NaiveDate) -> Self {
        Cell::Date(date)
    }
}

impl<'a, T: Into<Cell<'a>>> From<Option<T>> for Cell<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Cell::Null, T::into)
    }
}
