//! The conditions that boards and games must meet to be kept.

mod boards;
mod comparison;
mod games;

use std::str::FromStr;

use boards::{BOARD_FIELDS, BoardCondition};
use comparison::Comparison;
use games::GameCondition;

use super::games::{GameColumn, GameRow};
use crate::batch::Run;
use crate::error::{Error, Result, message, setting};

/// Conditions that must all hold. They parse from the text of `--where`, such as `year>=1990,size=19`.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    boards: Vec<BoardCondition>,
    games: Vec<GameCondition>,
}

impl FromStr for Filter {
    type Err = Error;

    /// Commas separate the conditions, except within double quotes.
    fn from_str(text: &str) -> Result<Filter> {
        let (mut filter, mut is_quoted) = (Filter::default(), false);
        let is_separator = |c: char| {
            is_quoted ^= c == '"';
            c == ',' && !is_quoted
        };
        text.split(is_separator).try_for_each(|condition| filter.add(&Comparison::parse(condition.trim())))?;
        Ok(filter)
    }
}

impl FromIterator<Filter> for Filter {
    fn from_iter<I: IntoIterator<Item = Filter>>(filters: I) -> Filter {
        let (boards, games): (Vec<_>, Vec<_>) = filters.into_iter().map(|filter| (filter.boards, filter.games)).unzip();
        Filter { boards: boards.concat(), games: games.concat() }
    }
}

impl Filter {
    fn add(&mut self, written: &Comparison) -> Result<()> {
        let is_named = |name: &str| name.eq_ignore_ascii_case(written.field);
        let operator = written.operator.ok_or_else(|| written.refuse("one of = != < <= > >="));
        if let Some(&(_, field)) = BOARD_FIELDS.iter().find(|(name, _)| is_named(name)) {
            self.boards.push(BoardCondition::new(field, operator?, written)?);
        } else if let Some(&(_, kind, column)) = GameColumn::ALL.iter().find(|(name, ..)| is_named(name)) {
            self.games.push(GameCondition::new(column, kind, operator?, written)?);
        } else {
            let mut names = BOARD_FIELDS.map(|(name, _)| name).to_vec();
            let of_games = GameColumn::ALL.map(|(name, ..)| name).into_iter();
            names.extend(of_games.filter(|name| BOARD_FIELDS.iter().all(|(known, _)| known != name)));
            return Err(written.refuse(&format!("one of the fields {}", names.join(", "))));
        }
        Ok(())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.boards.is_empty() && self.games.is_empty()
    }

    pub(crate) fn needs_boards(&self) -> bool {
        !self.boards.is_empty()
    }

    /// Whether some condition is on a column that only a table of games has.
    pub(crate) fn needs_records(&self) -> bool {
        !self.games.is_empty()
    }

    /// Whether some condition is on a field that boards without a game lack.
    pub(crate) fn needs_games(&self) -> bool {
        self.needs_records() || self.boards.iter().any(BoardCondition::needs_game)
    }

    pub(crate) fn needs_duplicates(&self) -> bool {
        self.games.iter().any(|condition| condition.column == GameColumn::DuplicateOf)
    }

    /// Whether some condition can hold for one position of a game and fail for another.
    pub(crate) fn tells_positions_apart(&self) -> bool {
        self.boards.iter().any(BoardCondition::varies_within_game)
    }

    /// Fails if a condition names a side that these boards do not have.
    pub(crate) fn check(&self, run: &Run) -> Result<()> {
        let sides = run.origin.sides;
        if self.boards.iter().any(|condition| condition.named_sides().is_some_and(|named| named != sides)) {
            let message = message![
                format!("holds {} stones; use those names in ", sides.names().join(" and ")),
                setting("where")
            ];
            return Err(Error::usage(message).in_file(&run.origin.file));
        }
        Ok(())
    }

    pub(crate) fn accepts_board(&self, run: &Run, index: usize) -> bool {
        self.boards.iter().all(|condition| condition.holds(run, index))
    }

    pub(crate) fn accepts_game(&self, game: &GameRow) -> bool {
        self.games.iter().all(|condition| condition.holds(game))
    }
}
