//! The conditions of `--where`.

use std::cmp::Ordering;
use std::str::FromStr;

use crate::batch::Run;
use crate::board::Sides;
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Field {
    Lead,
    Stones,
    /// The stones of one plane, under the name that it has for these sides.
    Side(Sides, usize),
    /// The sign of the lead, by the word for a side if one was used.
    Leader(Option<Sides>),
    Size {
        height: i64,
    },
    Width,
    Height,
    Case,
    Game,
    Move,
}

const FIELDS: [(&str, Field); 13] = [
    ("lead", Field::Lead),
    ("stones", Field::Stones),
    ("black", Field::Side(Sides::Colors, 0)),
    ("white", Field::Side(Sides::Colors, 1)),
    ("mover", Field::Side(Sides::Movers, 0)),
    ("opponent", Field::Side(Sides::Movers, 1)),
    ("leader", Field::Leader(None)),
    ("size", Field::Size { height: 0 }),
    ("width", Field::Width),
    ("height", Field::Height),
    ("case", Field::Case),
    ("game", Field::Game),
    ("move", Field::Move),
];

/// Whether less, equal and greater pass. Longer operators come first.
const OPERATORS: [(&str, [bool; 3]); 7] = [
    ("<=", [true, true, false]),
    (">=", [false, true, true]),
    ("!=", [true, false, true]),
    ("==", [false, true, false]),
    ("<", [true, false, false]),
    (">", [false, false, true]),
    ("=", [false, true, false]),
];

#[derive(Clone, Debug)]
struct Condition {
    field: Field,
    passes: [bool; 3],
    value: i64,
}

/// Conditions that must all hold.
#[derive(Clone, Debug, Default)]
pub(crate) struct Filter(Vec<Condition>);

impl FromStr for Filter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Filter> {
        text.split(',').map(|condition| Condition::parse(condition.trim())).collect::<Result<_>>().map(Filter)
    }
}

impl FromIterator<Filter> for Filter {
    fn from_iter<I: IntoIterator<Item = Filter>>(filters: I) -> Filter {
        Filter(filters.into_iter().flat_map(|filter| filter.0).collect())
    }
}

impl Filter {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Fails if a condition names a side that these boards do not have.
    pub fn check(&self, run: &Run) -> Result<()> {
        let sides = run.origin.sides;
        if self.0.iter().any(
            |condition| matches!(condition.field, Field::Side(named, _) | Field::Leader(Some(named)) if named != sides),
        ) {
            let message = format!("holds {} stones; use those names in --where", sides.names().join(" and "));
            return Err(Error::usage(message).in_file(&run.origin.file));
        }
        Ok(())
    }

    pub fn accepts(&self, run: &Run, index: usize) -> bool {
        self.0.iter().all(|condition| condition.holds(run, index))
    }
}

impl Condition {
    fn parse(text: &str) -> Result<Condition> {
        let wrong = |expected: &str| Error::usage(format!("in '{text}', expected {expected}"));
        let (name, rest) = text.split_at(text.find(['<', '>', '=', '!']).unwrap_or(text.len()));
        let &(_, mut field) = FIELDS
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name.trim()))
            .ok_or_else(|| wrong(&format!("one of the fields {}", FIELDS.map(|(name, _)| name).join(", "))))?;
        let operator = OPERATORS.iter().find_map(|&(sign, passes)| Some((rest.strip_prefix(sign)?.trim(), passes)));
        let (value, passes) = operator.ok_or_else(|| wrong("one of = != < <= > >="))?;
        let number = |digits: &str| digits.parse().map_err(|_| wrong("a whole number"));
        let value = match &mut field {
            Field::Size { height } => {
                let sides = value.split_once(['x', ':']).unwrap_or((value, value));
                *height = number(sides.1)?;
                number(sides.0)?
            }
            Field::Leader(named) => {
                let find = |sides: Sides| {
                    Some((sides, sides.leaders().iter().position(|word| word.eq_ignore_ascii_case(value))?))
                };
                let (sides, leader) = find(Sides::Colors)
                    .or(find(Sides::Movers))
                    .ok_or_else(|| wrong("Black, White, Mover, Opponent or Equal"))?;
                *named = (leader > 0).then_some(sides);
                [0, 1, -1][leader]
            }
            _ => number(value)?,
        };
        Ok(Condition { field, passes, value })
    }

    fn holds(&self, run: &Run, index: usize) -> bool {
        let (counts, size) = (run.counts[index], run.origin.size);
        let passes = |order: Ordering| self.passes[(order as i8 + 1) as usize];
        let found = match self.field {
            Field::Lead => Some(counts.lead().into()),
            Field::Stones => Some(counts.stones().into()),
            Field::Side(_, side) => Some([counts.black, counts.white][side].into()),
            Field::Leader(_) => Some(counts.lead().signum().into()),
            Field::Size { height } => {
                let sides = [(size.width() as i64).cmp(&self.value), (size.height() as i64).cmp(&height)];
                // Sizes differ if one side does; every other comparison must hold for both.
                return if self.passes == [true, false, true] {
                    sides.into_iter().any(passes)
                } else {
                    sides.into_iter().all(passes)
                };
            }
            Field::Width => Some(size.width() as i64),
            Field::Height => Some(size.height() as i64),
            Field::Case => Some((run.first_case + index as u64) as i64),
            Field::Game => run.origin.game.as_ref().map(|game| game.number as i64),
            Field::Move => run.move_number(index).map(|number| number as i64),
        };
        found.is_some_and(|found: i64| passes(found.cmp(&self.value)))
    }
}
