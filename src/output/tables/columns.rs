//! The columns that tables, conditions and groups can name.

use std::str::FromStr;

use super::cell::ColumnType;
use crate::board::{Color, Sides};
use crate::error::{Error, Result};
use crate::record::{Field, Terms};
use crate::settings::{GameDetail, Needs};

/// Something that is known of a board or of its game. It parses from the name that `--columns` takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Column {
    /// The board's number in the scan, from 1.
    Case,
    /// The same under the name that an index gives it, whose first column numbers the boards of the output.
    InputCase,
    /// The stones of Black, or of the mover.
    Black,
    /// The stones of White, or of the opponent.
    White,
    /// The side with more stones, or `Equal`.
    Leader,
    /// Black's stones less White's.
    Lead,
    /// The stones of both sides.
    Stones,
    /// The width and the height, as in `19x19`.
    Size,
    /// The board's columns.
    Width,
    /// The board's rows.
    Height,
    /// The name of the input.
    File,
    /// The game's number within its file, from 1.
    Game,
    /// The moves played before the board.
    Move,
    /// The side to move, where the input says.
    ToMove,
    /// The record's next move, as in `Q16` or `pass`.
    NextMove,
    /// The stones that this side has taken so far.
    Captures(Color),
    /// The board's [symmetric hash](crate::Board::symmetric_hash).
    Hash,
    /// The whole position.
    Board,
    /// What the game's record says in this field. The komi is in points.
    Meta(Field),
    /// The moves of the whole game.
    Moves,
    /// The game's handicap stones.
    Handicap,
    /// The standard name of the game's rules.
    Rules,
    /// This side's rank, as in `9p` or `5k`.
    Rank(Color),
    /// The first day of the game.
    Date,
    /// The year of the game.
    Year,
    /// `Black`, `White` or `Draw`.
    Winner,
    /// `points`, `resignation`, `time` or `forfeit`.
    WonBy,
    /// The points that the game was won by.
    Margin,
    /// What is wrong with the game.
    Problems,
    /// The place, from 1, of the scan's first game with the same moves.
    DuplicateOf,
}

/// A column with two names has its usual one first.
const NAMED: [(&str, Column); 38] = [
    ("case", Column::Case),
    ("black", Column::Black),
    ("white", Column::White),
    ("mover", Column::Black),
    ("opponent", Column::White),
    ("leader", Column::Leader),
    ("lead", Column::Lead),
    ("stones", Column::Stones),
    ("size", Column::Size),
    ("width", Column::Width),
    ("height", Column::Height),
    ("file", Column::File),
    ("game", Column::Game),
    ("move", Column::Move),
    ("to_move", Column::ToMove),
    ("next_move", Column::NextMove),
    ("black_captures", Column::Captures(Color::Black)),
    ("white_captures", Column::Captures(Color::White)),
    ("hash", Column::Hash),
    ("board", Column::Board),
    ("moves", Column::Moves),
    ("handicap", Column::Handicap),
    ("komi", Column::Meta(Field::Komi)),
    ("rules", Column::Rules),
    ("event", Column::Meta(Field::Event)),
    ("black_player", Column::Meta(Field::BlackPlayer)),
    ("white_player", Column::Meta(Field::WhitePlayer)),
    ("black_rank", Column::Rank(Color::Black)),
    ("white_rank", Column::Rank(Color::White)),
    ("date", Column::Date),
    ("year", Column::Year),
    ("result", Column::Meta(Field::Result)),
    ("winner", Column::Winner),
    ("won_by", Column::WonBy),
    ("margin", Column::Margin),
    ("problems", Column::Problems),
    ("duplicate_of", Column::DuplicateOf),
    ("input_case", Column::InputCase),
];

impl FromStr for Column {
    type Err = Error;

    fn from_str(name: &str) -> Result<Column> {
        Column::named(name.trim()).ok_or_else(|| Column::refuse_name(name, &[]))
    }
}

impl Column {
    /// Those of `stonecount count`.
    pub const OF_COUNTS: [Column; 7] = {
        use Column::*;
        [Case, Black, White, Leader, File, Game, Move]
    };

    /// Those of `stonecount convert --index`.
    pub(crate) const OF_INDEX: [Column; 9] = {
        use Column::*;
        [Case, Black, White, Leader, File, Game, Move, ToMove, InputCase]
    };

    /// Those that `stonecount convert` gives a table, which are all that reading it back can use.
    pub(crate) const OF_BOARDS: [Column; 5] = {
        use Column::*;
        [Board, ToMove, Meta(Field::Komi), Width, Height]
    };

    /// Those of `stonecount info --games`.
    pub const OF_GAMES: [Column; 20] = {
        use Column::*;
        [
            File,
            Game,
            Width,
            Height,
            Moves,
            Handicap,
            Meta(Field::Komi),
            Rules,
            Meta(Field::Event),
            Meta(Field::BlackPlayer),
            Meta(Field::WhitePlayer),
            Rank(Color::Black),
            Rank(Color::White),
            Date,
            Year,
            Winner,
            WonBy,
            Margin,
            Problems,
            DuplicateOf,
        ]
    };

    pub(crate) fn named(name: &str) -> Option<Column> {
        NAMED.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, column)| column)
    }

    /// All names, and some `more` that the caller takes too.
    pub(crate) fn all_names(more: &[&str]) -> String {
        NAMED.iter().map(|&(name, _)| name).chain(more.iter().copied()).collect::<Vec<_>>().join(", ")
    }

    pub(crate) fn refuse_name(name: &str, more: &[&str]) -> Error {
        Error::usage(format!("there is no column '{name}'; there are {}", Column::all_names(more)))
    }

    /// Returns `columns`, and then those of `--meta` whose names are not among them.
    pub fn with_meta(columns: &[Column], meta: bool) -> Vec<Column> {
        let is_new = |field: &&Field| meta && columns.iter().all(|column| column.name() != field.name());
        columns.iter().copied().chain(Field::META.iter().filter(is_new).copied().map(Column::Meta)).collect()
    }

    /// Its usual name.
    pub fn name(self) -> &'static str {
        let Column::Meta(field) = self else {
            return NAMED.iter().find(|(_, column)| *column == self).map_or("", |it| it.0);
        };
        field.name()
    }

    /// Its name in a table of boards with these sides.
    pub(crate) fn name_for(self, sides: Sides) -> &'static str {
        match self {
            Column::Black => sides.names()[0],
            Column::White => sides.names()[1],
            _ => self.name(),
        }
    }

    pub(crate) fn column_type(self) -> ColumnType {
        use Column::*;
        match self {
            Black | White => ColumnType::Stones,
            Case | InputCase | Lead | Stones | Width | Height | Game | Move | Captures(_) | Hash | Moves | Handicap
            | Year | DuplicateOf => ColumnType::Integer,
            Meta(Field::Komi) | Margin => ColumnType::Real,
            Leader | Size | File | ToMove | NextMove | Meta(_) | Rules | Rank(_) | Winner | WonBy | Problems => {
                ColumnType::Text
            }
            Date => ColumnType::Date,
            Board => ColumnType::Board,
        }
    }

    /// Whether all positions of a game have the same value.
    pub(crate) fn is_of_game(self) -> bool {
        use Column::*;
        !matches!(
            self,
            Case | InputCase
                | Black
                | White
                | Leader
                | Lead
                | Stones
                | Move
                | ToMove
                | NextMove
                | Captures(_)
                | Hash
                | Board
        )
    }

    /// Whether the value takes more than the game's information and the number of a move.
    pub(crate) fn needs_position(self) -> bool {
        !self.is_of_game() && !matches!(self, Column::Case | Column::InputCase | Column::Move)
    }

    /// What these columns need from the readers. The side to move comes with the planes.
    pub(crate) fn needs(columns: &[Column]) -> Needs {
        use Column::*;
        let of_one = |column: &Column| match column {
            Case | InputCase | Black | White | Leader | Lead | Stones | Size | Width | Height | File | Game | Move => {
                Needs::default()
            }
            ToMove | Hash | Board => Needs { planes: true, ..Needs::default() },
            Meta(Field::Komi) => Needs { terms: Terms::Komi, ..Needs::field(Field::Komi) },
            Rules => Needs { terms: Terms::KomiAndRules, ..Needs::games(GameDetail::Info) },
            &Meta(field) => Needs::field(field),
            Rank(color) => Needs::field([Field::BlackRank, Field::WhiteRank][*color as usize]),
            Date | Year => Needs::field(Field::Date),
            Winner | WonBy | Margin => Needs::field(Field::Result),
            NextMove | Captures(_) | Moves | Handicap | Problems => Needs::games(GameDetail::Record),
            DuplicateOf => Needs { duplicates: true, ..Needs::games(GameDetail::EveryRecord) },
        };
        columns.iter().map(of_one).fold(Needs::default(), Needs::and)
    }
}
