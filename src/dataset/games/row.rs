//! The columns of a table of games, and their values for one game.

use std::sync::Arc;

use super::duplicates::{self, Duplicates};
use super::problems;
use crate::batch::{Batch, Origin};
use crate::board::Color;
use crate::error::{Error, Result};
use crate::output::tables::{Cell, ColumnType};
use crate::pipeline::Piece;
use crate::record::{Field, GameRecord, Outcome, Rules, WonBy};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GameColumn {
    File,
    Game,
    Width,
    Height,
    Moves,
    Handicap,
    Komi,
    Rules,
    Text(Field),
    Rank(Color),
    Date,
    Year,
    Winner,
    WonBy,
    Margin,
    Problems,
    DuplicateOf,
}

impl GameColumn {
    pub const ALL: [(&str, ColumnType, GameColumn); 20] = [
        ("file", ColumnType::Text, GameColumn::File),
        ("game", ColumnType::Integer, GameColumn::Game),
        ("width", ColumnType::Integer, GameColumn::Width),
        ("height", ColumnType::Integer, GameColumn::Height),
        ("moves", ColumnType::Integer, GameColumn::Moves),
        ("handicap", ColumnType::Integer, GameColumn::Handicap),
        ("komi", ColumnType::Real, GameColumn::Komi),
        ("rules", ColumnType::Text, GameColumn::Rules),
        ("event", ColumnType::Text, GameColumn::Text(Field::Event)),
        ("black_player", ColumnType::Text, GameColumn::Text(Field::BlackPlayer)),
        ("white_player", ColumnType::Text, GameColumn::Text(Field::WhitePlayer)),
        ("black_rank", ColumnType::Text, GameColumn::Rank(Color::Black)),
        ("white_rank", ColumnType::Text, GameColumn::Rank(Color::White)),
        ("date", ColumnType::Date, GameColumn::Date),
        ("year", ColumnType::Integer, GameColumn::Year),
        ("winner", ColumnType::Text, GameColumn::Winner),
        ("won_by", ColumnType::Text, GameColumn::WonBy),
        ("margin", ColumnType::Real, GameColumn::Margin),
        ("problems", ColumnType::Text, GameColumn::Problems),
        ("duplicate_of", ColumnType::Integer, GameColumn::DuplicateOf),
    ];
}

/// One game, audited.
#[derive(Debug)]
pub struct GameRow {
    /// The name of its input.
    pub file: Arc<str>,
    /// Its number within that file, from 1.
    pub number: u64,
    /// Its moves and information.
    pub record: Arc<GameRecord>,
    problems: String,
    /// Equal for duplicates. A game without moves has none.
    pub(crate) fingerprint: Option<u128>,
    duplicate_of: Option<u64>,
}

impl GameRow {
    pub(crate) const PROBLEMS: [&str; 8] = problems::ALL;
    /// What stands between the names in the column `problems`.
    pub(crate) const PROBLEM_SEPARATOR: &str = ", ";

    fn of(origin: &Origin) -> Option<GameRow> {
        let (number, record) = (origin.game.as_ref()?.number, origin.record()?.clone());
        let (problems, fingerprint) = (problems::find(&record), duplicates::fingerprint(&record));
        let problems = problems.join(GameRow::PROBLEM_SEPARATOR);
        Some(GameRow { file: origin.file.clone(), number, record, problems, fingerprint, duplicate_of: None })
    }

    /// Fills in `duplicate_of`. It must be called for every game of the run, in order.
    pub(crate) fn look_up(&mut self, duplicates: &mut Duplicates) -> Result<()> {
        duplicates.add(self.fingerprint).map(|first| self.duplicate_of = first)
    }

    pub(crate) fn cell(&self, column: GameColumn) -> Cell<'_> {
        let (info, readable) = (&self.record.info, Some(&self.record).filter(|record| !record.is_skipped));
        let won_by = || if let Outcome::Win(_, won_by) = info.outcome()? { won_by } else { None };
        match column {
            GameColumn::File => (*self.file).into(),
            GameColumn::Game => self.number.into(),
            GameColumn::Width => readable.map(|record| record.size.width()).into(),
            GameColumn::Height => readable.map(|record| record.size.height()).into(),
            GameColumn::Moves => readable.map(|record| record.move_count()).into(),
            GameColumn::Handicap => readable.map(|record| record.handicap()).or(info.handicap).into(),
            GameColumn::Komi => info.komi.into(),
            GameColumn::Rules => info.text(Field::Rules).and_then(Rules::standard_name).into(),
            GameColumn::Text(field) => info.text(field).into(),
            GameColumn::Rank(color) => info.rank(color).map(|rank| rank.to_string()).into(),
            GameColumn::Date => info.date().and_then(|date| date.day).into(),
            GameColumn::Year => info.date().map(|date| date.year).into(),
            GameColumn::Winner => info.outcome().map(Outcome::winner_name).into(),
            GameColumn::WonBy => won_by().map(WonBy::name).into(),
            GameColumn::Margin => won_by().and_then(WonBy::margin).into(),
            GameColumn::Problems => self.problems.as_str().into(),
            GameColumn::DuplicateOf => self.duplicate_of.into(),
        }
    }

    /// The name and the type of each column of `stonecount info --games`.
    pub(crate) fn columns() -> [(&'static str, ColumnType); GameColumn::ALL.len()] {
        GameColumn::ALL.map(|(name, kind, _)| (name, kind))
    }

    /// Its row in the table of `stonecount info --games`.
    pub fn cells(&self) -> [Cell<'_>; GameColumn::ALL.len()] {
        GameColumn::ALL.map(|(_, _, column)| self.cell(column))
    }
}

/// The games that a batch announces, in a run with `GameDetail::EveryRecord`.
pub(crate) struct GameRows {
    pub rows: Vec<GameRow>,
    /// The first file of the batch that holds boards without games.
    pub bare_boards: Option<Arc<str>>,
}

impl GameRows {
    /// This is the costly part of an audit, and can run on any thread.
    pub fn of(batch: &Batch) -> GameRows {
        GameRows {
            rows: batch.runs().filter(|run| run.len() == 0).filter_map(|run| GameRow::of(run.origin)).collect(),
            bare_boards: batch.runs().find(|run| run.origin.game.is_none()).map(|run| run.origin.file.clone()),
        }
    }

    /// Returns the rows with their duplicates found. Fails if the input has boards that are from no game.
    pub fn finish(mut self, duplicates: &mut Duplicates) -> Result<Vec<GameRow>> {
        self.bare_boards.map_or(Ok(()), |file| Err(refuse_bare_boards(&file)))?;
        self.rows.iter_mut().try_for_each(|row| row.look_up(duplicates))?;
        Ok(self.rows)
    }
}

impl Piece for GameRows {
    fn heap_bytes(&self) -> usize {
        let own = |row: &GameRow| size_of_val(&*row.record.steps) + row.record.info.heap_bytes();
        self.rows.heap_bytes() + self.rows.iter().map(own).sum::<usize>()
    }
}

pub(crate) fn refuse_bare_boards(file: &str) -> Error {
    Error::usage("holds boards without their moves, and only game records can be stored or listed as games")
        .in_file(file)
}
