//! The syntax of one condition: a field, an operator and a value.

use std::cmp::Ordering;

use crate::error::Error;

/// The orderings of a field against the value that let a board or game pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Operator {
    less: bool,
    equal: bool,
    greater: bool,
}

impl Operator {
    pub const EQUAL: Operator = Operator { less: false, equal: true, greater: false };
    pub const UNEQUAL: Operator = Operator { less: true, equal: false, greater: true };

    /// Longer signs come first.
    const ALL: [(&str, Operator); 7] = [
        ("<=", Operator { less: true, equal: true, greater: false }),
        (">=", Operator { less: false, equal: true, greater: true }),
        ("!=", Operator::UNEQUAL),
        ("==", Operator::EQUAL),
        ("<", Operator { less: true, equal: false, greater: false }),
        (">", Operator { less: false, equal: false, greater: true }),
        ("=", Operator::EQUAL),
    ];

    pub fn passes(self, order: Ordering) -> bool {
        match order {
            Ordering::Less => self.less,
            Ordering::Equal => self.equal,
            Ordering::Greater => self.greater,
        }
    }
}

pub(super) struct Comparison<'a> {
    text: &'a str,
    pub field: &'a str,
    /// `None` if the text has no known operator.
    pub operator: Option<Operator>,
    pub value: &'a str,
}

impl<'a> Comparison<'a> {
    pub fn parse(text: &'a str) -> Comparison<'a> {
        let (field, rest) = text.split_at(text.find(['<', '>', '=', '!']).unwrap_or(text.len()));
        let found =
            Operator::ALL.iter().find_map(|&(sign, operator)| Some((operator, rest.strip_prefix(sign)?.trim())));
        let value = found.map_or("", |(_, value)| value);
        let unquoted = value.strip_prefix('"').and_then(|value| value.strip_suffix('"'));
        Comparison {
            text,
            field: field.trim(),
            operator: found.map(|(operator, _)| operator),
            value: unquoted.unwrap_or(value),
        }
    }

    pub fn refuse(&self, expected: &str) -> Error {
        Error::usage(format!("in '{}', expected {expected}", self.text))
    }
}
