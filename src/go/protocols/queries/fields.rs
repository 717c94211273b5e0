//! Takes typed values out of a query, and says which field is at fault.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

/// An error in a field of a query, or a warning about one.
pub(super) struct Complaint {
    field: String,
    message: String,
}

impl Complaint {
    pub fn new(field: &str, message: impl Into<String>) -> Complaint {
        Complaint { field: field.into(), message: message.into() }
    }

    /// `kind` is `error` or `warning`.
    pub fn to_json(&self, kind: &str, id: &str) -> Value {
        json!({"id": id, kind: self.message, "field": self.field})
    }
}

/// The fields that have not been taken yet.
pub(super) struct Fields(Map<String, Value>);

impl Fields {
    pub fn new(mut fields: Map<String, Value>) -> Fields {
        fields.retain(|name, value| name != "id" && !value.is_null());
        Fields(fields)
    }

    pub fn take<T: DeserializeOwned>(&mut self, name: &str) -> Result<Option<T>, Complaint> {
        let value = self.0.shift_remove(name).map(serde_json::from_value);
        value.transpose().map_err(|error| Complaint::new(name, error.to_string()))
    }

    pub fn require<T: DeserializeOwned>(&mut self, name: &str) -> Result<T, Complaint> {
        self.take(name)?.ok_or_else(|| Complaint::new(name, "the field is missing"))
    }

    pub fn take_within<T>(&mut self, name: &str, range: RangeInclusive<T>) -> Result<Option<T>, Complaint>
    where
        T: DeserializeOwned + PartialOrd + Debug,
    {
        match self.take(name)? {
            Some(value) if !range.contains(&value) => {
                Err(Complaint::new(name, format!("expected a number from {:?} to {:?}", range.start(), range.end())))
            }
            value => Ok(value),
        }
    }

    /// Whether a flag is there and true.
    pub fn flag(&mut self, name: &str) -> Result<bool, Complaint> {
        self.take(name).map(Option::unwrap_or_default)
    }

    /// The names of the fields that nobody has taken. One that is false asks for nothing.
    pub fn unused(self) -> impl Iterator<Item = String> {
        self.0.into_iter().filter(|(_, value)| *value != false).map(|(name, _)| name)
    }
}
