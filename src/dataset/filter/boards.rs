//! Conditions on a board's stones, size and place in the run.

use super::comparison::{Comparison, Operator};
use crate::batch::Run;
use crate::board::Sides;
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Field {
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

pub(super) const BOARD_FIELDS: [(&str, Field); 13] = [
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

#[derive(Clone, Debug)]
pub(super) struct BoardCondition {
    field: Field,
    operator: Operator,
    value: i64,
}

impl BoardCondition {
    pub fn new(mut field: Field, operator: Operator, written: &Comparison) -> Result<BoardCondition> {
        let value = written.value;
        let number = |digits: &str| digits.parse().map_err(|_| written.refuse("a whole number"));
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
                    .ok_or_else(|| written.refuse("Black, White, Mover, Opponent or Equal"))?;
                *named = (leader > 0).then_some(sides);
                [0, 1, -1][leader]
            }
            _ => number(value)?,
        };
        Ok(BoardCondition { field, operator, value })
    }

    /// The sides whose names the condition uses, if it uses any.
    pub fn named_sides(&self) -> Option<Sides> {
        match self.field {
            Field::Side(sides, _) => Some(sides),
            Field::Leader(sides) => sides,
            _ => None,
        }
    }

    pub fn needs_game(&self) -> bool {
        matches!(self.field, Field::Game | Field::Move)
    }

    pub fn varies_within_game(&self) -> bool {
        !matches!(self.field, Field::Size { .. } | Field::Width | Field::Height | Field::Game)
    }

    pub fn holds(&self, run: &Run, index: usize) -> bool {
        let (counts, size) = (run.counts[index], run.origin.size);
        let passes = |order| self.operator.passes(order);
        let found = match self.field {
            Field::Lead => Some(counts.lead().into()),
            Field::Stones => Some(counts.stones().into()),
            Field::Side(_, side) => Some([counts.black, counts.white][side].into()),
            Field::Leader(_) => Some(counts.lead().signum().into()),
            Field::Size { height } => {
                let sides = [(size.width() as i64).cmp(&self.value), (size.height() as i64).cmp(&height)];
                // Sizes differ if one side does; every other comparison must hold for both.
                return if self.operator == Operator::UNEQUAL {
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
