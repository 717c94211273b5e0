//! One condition on a column.

use std::cmp::Ordering;

use super::syntax::{Comparison, Operator};
use super::verdict::Verdict;
use crate::batch::Origin;
use crate::board::{Counts, Sides};
use crate::output::tables::values::RunValues;
use crate::output::tables::{Cell, Column, ColumnType};
use crate::record::{Rank, Rules, problems};

#[derive(Clone, Debug)]
enum Value {
    /// An unknown value, or no problems.
    Nothing,
    /// A number or a day.
    Ordered(Cell<'static>),
    Rank(Rank),
    Size([usize; 2]),
    /// The sign of the lead.
    Leader(i32),
    /// In lower case.
    Text(String),
}

#[derive(Clone, Debug)]
pub(super) struct Condition {
    pub column: Column,
    /// The sides whose names the condition uses, if it uses any.
    pub named_sides: Option<Sides>,
    operator: Operator,
    value: Value,
}

/// Whether `text` holds a field and an operator after a blank, which shows that an `and` is missing.
fn has_second_condition(text: &str) -> bool {
    text.match_indices(['<', '>', '=', '!', '~']).any(|(at, _)| {
        let last_word = text[..at].trim_end().rsplit_once([' ', '&', '|']).map(|(_, word)| word);
        last_word.is_some_and(|word| word == "player" || Column::named(word).is_some())
    })
}

impl Condition {
    /// The error says what was expected of the value.
    pub fn new(column: Column, written: &Comparison) -> Result<Condition, String> {
        let (operator, text, kind) = (written.operator, written.value.to_lowercase(), column.column_type());
        let one_of = |words: &[&str]| {
            let word = words.iter().find(|word| word.eq_ignore_ascii_case(&text));
            word.map(|_| Value::Text(text.clone())).ok_or_else(|| format!("one of {}", words.join(", ")))
        };
        let names_it = |sides: &Sides| sides.names().iter().any(|name| name.eq_ignore_ascii_case(written.field));
        let mut named_sides = [Sides::Colors, Sides::Movers].into_iter().find(names_it);
        let is_equality = matches!(operator, Operator::Equal | Operator::Unequal);
        let is_always_known = {
            use Column::*;
            matches!(column, Case | InputCase | Black | White | Leader | Lead | Stones | Size | Width | Height | Hash)
        };
        let value = match (column, kind) {
            _ if !written.is_quoted && has_second_condition(&text) => {
                Err("`and`, `or` or a comma between two conditions".into())
            }
            (Column::Board, _) => Err("a condition on another field, such as hash: boards are not compared".into()),
            (_, ColumnType::Text | ColumnType::Date) if operator == Operator::Contains => Ok(Value::Text(text)),
            _ if operator == Operator::Contains => Err("another operator than ~, since this field is a number".into()),
            _ if is_equality && !is_always_known && (text.is_empty() || text == "null" && !written.is_quoted) => {
                Ok(Value::Nothing)
            }
            (Column::Size, _) => {
                let (width, height) = text.split_once(['x', ':']).unwrap_or((&text, &text));
                let sides = width.parse().ok().zip(height.parse().ok());
                sides.map(|sides| Value::Size(sides.into())).ok_or("a size such as 19 or 9x13".into())
            }
            (Column::Leader, _) => {
                let find =
                    |sides: Sides| Some((sides, sides.leaders().iter().position(|it| it.eq_ignore_ascii_case(&text))?));
                let (sides, leader) =
                    find(Sides::Colors).or(find(Sides::Movers)).ok_or("Black, White, Mover, Opponent or Equal")?;
                named_sides = (leader > 0).then_some(sides);
                Ok(Value::Leader([0, 1, -1][leader]))
            }
            _ if is_always_known => {
                text.parse().map(|it| Value::Ordered(Cell::Integer(it))).map_err(|_| "a whole number".into())
            }
            (_, ColumnType::Integer | ColumnType::Real) => {
                let number = text.parse().ok().filter(|number: &f64| number.is_finite());
                number.map(|number| Value::Ordered(number.into())).ok_or("a number".into())
            }
            (_, ColumnType::Date) => {
                text.parse().map(|day| Value::Ordered(Cell::Date(day))).map_err(|_| "a day such as 1990-12-31".into())
            }
            (Column::Rank(_), _) => Rank::parse(&text).map(Value::Rank).ok_or("a rank such as 5k, 3d or 9p".into()),
            _ if !is_equality => Err("=, != or ~ before it, since this field is text".into()),
            (Column::ToMove, _) => one_of(&["Black", "White"]),
            (Column::Winner, _) => one_of(&["Black", "White", "Draw"]),
            (Column::WonBy, _) => one_of(&["points", "resignation", "time", "forfeit"]),
            (Column::Problems, _) => one_of(&problems::ALL),
            (Column::Rules, _) => Rules::standard_name(written.value)
                .map(|name| Value::Text(name.to_lowercase()))
                .ok_or("the name of a rule set, such as Japanese".into()),
            _ => Ok(Value::Text(text)),
        };
        Ok(Condition { column, named_sides, operator, value: value? })
    }

    /// Whether only the boards of games can meet it.
    pub fn needs_game(&self) -> bool {
        use Column::*;
        let of_any_board = matches!(
            self.column,
            Case | InputCase | Black | White | Leader | Lead | Stones | Size | Width | Height | File
        );
        !(of_any_board || matches!(self.column, ToMove | Hash | Meta(crate::record::Field::Komi)))
    }

    /// Tests a column that is the same for all boards of a game.
    pub fn holds_for(&self, origin: &Origin) -> bool {
        let cell = self.column.of_origin(origin);
        match self.value {
            _ if self.needs_game() && origin.game.is_none() => false,
            Value::Size([width, height]) if cell != Cell::Null => {
                let mut passes = [origin.size.width().cmp(&width), origin.size.height().cmp(&height)]
                    .into_iter()
                    .map(|order| self.operator.passes(order));
                // Sizes differ if one side does; every other comparison must hold for both.
                if self.operator == Operator::Unequal { passes.any(|it| it) } else { passes.all(|it| it) }
            }
            _ => self.holds(&cell),
        }
    }

    pub fn test(&self, values: &RunValues) -> Verdict {
        let run = &values.run;
        let by_counts = |value: fn(&Counts) -> i32, wanted: i64| {
            Verdict::Each(run.counts.iter().map(|it| self.operator.passes(i64::from(value(it)).cmp(&wanted))).collect())
        };
        match (self.column, &self.value) {
            (column, _) if column.is_of_game() => Verdict::All(self.holds_for(run.origin)),
            _ if run.len() == 0 || self.needs_game() && run.origin.game.is_none() => Verdict::All(false),
            (_, &Value::Leader(sign)) => by_counts(|counts| counts.lead().signum(), sign.into()),
            (Column::Lead, &Value::Ordered(Cell::Integer(wanted))) => by_counts(|counts| counts.lead(), wanted),
            (column, _) => Verdict::Each((0..run.len()).map(|index| self.holds(&values.get(column, index))).collect()),
        }
    }

    /// An unknown value meets no condition but the one that asks for it.
    #[inline]
    fn holds(&self, cell: &Cell) -> bool {
        let equals = |is_equal: bool| Some(if is_equal { Ordering::Equal } else { Ordering::Less });
        let order = match (cell, &self.value) {
            (_, Value::Ordered(wanted)) => cell.compare(wanted),
            (_, Value::Nothing) => equals(*cell == Cell::Null || *cell == "".into()),
            (Cell::Date(found), Value::Text(part)) => equals(found.to_string().contains(part)),
            (Cell::Text(found), Value::Text(wanted)) => equals(match self.column {
                _ if self.operator == Operator::Contains => found.to_lowercase().contains(wanted),
                Column::Problems => found.split(problems::SEPARATOR).any(|problem| problem == wanted),
                _ => found.to_lowercase() == *wanted,
            }),
            (Cell::Text(found), Value::Rank(wanted)) => Rank::parse(found).map(|found| found.cmp(wanted)),
            _ => None,
        };
        order.is_some_and(|order| self.operator.passes(order))
    }
}
