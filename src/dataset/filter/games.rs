//! Conditions on the columns of a table of games.

use chrono::NaiveDate;

use super::comparison::{Comparison, Operator};
use crate::dataset::games::{GameColumn, GameRow};
use crate::error::Result;
use crate::output::tables::{Cell, ColumnType};
use crate::record::{Rank, Rules};

#[derive(Clone, Debug)]
enum Value {
    /// An unknown value, or no problems.
    Nothing,
    Number(f64),
    Date(NaiveDate),
    Rank(Rank),
    /// In lower case.
    Text(String),
}

#[derive(Clone, Debug)]
pub(super) struct GameCondition {
    pub column: GameColumn,
    operator: Operator,
    value: Value,
}

impl GameCondition {
    pub fn new(
        column: GameColumn,
        kind: ColumnType,
        operator: Operator,
        written: &Comparison,
    ) -> Result<GameCondition> {
        let text = written.value.to_lowercase();
        let one_of = |words: &[&str]| {
            let word = words.iter().find(|word| word.eq_ignore_ascii_case(&text));
            word.map(|_| Value::Text(text.clone())).ok_or_else(|| format!("one of {}", words.join(", ")))
        };
        let is_equality = matches!(operator, Operator::EQUAL | Operator::UNEQUAL);
        let value = match (column, kind) {
            _ if is_equality && matches!(&*text, "" | "null") => Ok(Value::Nothing),
            (_, ColumnType::Integer | ColumnType::Real) => {
                text.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Number).ok_or("a number".into())
            }
            (_, ColumnType::Date) => text.parse().map(Value::Date).map_err(|_| "a day such as 1990-12-31".into()),
            (GameColumn::Rank(_), _) => Rank::parse(&text).map(Value::Rank).ok_or("a rank such as 5k, 3d or 9p".into()),
            _ if !is_equality => Err("= or !=, since this field is text".into()),
            (GameColumn::Winner, _) => one_of(&["Black", "White", "Draw"]),
            (GameColumn::WonBy, _) => one_of(&["points", "resignation", "time", "forfeit"]),
            (GameColumn::Problems, _) => one_of(&GameRow::PROBLEMS),
            (GameColumn::Rules, _) => Rules::standard_name(written.value)
                .map(|name| Value::Text(name.to_lowercase()))
                .ok_or("the name of a rule set, such as Japanese".into()),
            _ => Ok(Value::Text(text.clone())),
        };
        Ok(GameCondition { column, operator, value: value.map_err(|expected: String| written.refuse(&expected))? })
    }

    /// An unknown value meets no condition but the one that asks for it.
    pub fn holds(&self, game: &GameRow) -> bool {
        let equals = |is_equal: bool| is_equal == (self.operator == Operator::EQUAL);
        let order = match (game.cell(self.column), &self.value) {
            (cell, Value::Nothing) => return equals(cell == Cell::Null || cell == "".into()),
            (Cell::Text(found), Value::Text(wanted)) if self.column == GameColumn::Problems => {
                return equals(found.split(GameRow::PROBLEM_SEPARATOR).any(|problem| problem == wanted));
            }
            (Cell::Text(found), Value::Text(wanted)) => return equals(found.to_lowercase() == *wanted),
            (Cell::Text(found), Value::Rank(wanted)) => Rank::parse(&found).map(|found| found.cmp(wanted)),
            (Cell::Integer(found), Value::Number(wanted)) => (found as f64).partial_cmp(wanted),
            (Cell::Real(found), Value::Number(wanted)) => found.partial_cmp(wanted),
            (Cell::Date(found), Value::Date(wanted)) => Some(found.cmp(wanted)),
            _ => None,
        };
        order.is_some_and(|order| self.operator.passes(order))
    }
}
