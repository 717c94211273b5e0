//! The typed values of a table.

use std::borrow::Cow;

use chrono::NaiveDate;

/// What a column holds. Any cell may be null.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnType {
    Integer,
    Real,
    Text,
    Date,
}

/// One value of a table.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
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
}

impl Cell<'_> {
    /// The type of the value, or `None` for one that is written as null.
    pub(crate) fn column_type(&self) -> Option<ColumnType> {
        match self {
            Cell::Null => None,
            Cell::Integer(_) => Some(ColumnType::Integer),
            Cell::Real(number) => number.is_finite().then_some(ColumnType::Real),
            Cell::Text(_) => Some(ColumnType::Text),
            Cell::Date(_) => Some(ColumnType::Date),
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
