//! What a job needs from the readers besides the counts.

use crate::record::{Field, Fields, Terms};

/// What boards carry of the game that they come from. Each level includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum GameDetail {
    /// Its number within its file.
    #[default]
    Number,
    /// Its players, date, komi and so on.
    Info,
    /// Its whole record.
    Record,
    /// Each game is also announced by a run of no boards, so that skipped games and games without boards are seen.
    EveryRecord,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Needs {
    /// Whether batches carry the boards as well as their counts.
    pub planes: bool,
    pub games: GameDetail,
    /// With `GameDetail::Info`, a reader may leave out all other fields.
    pub only_fields: Option<Fields>,
    pub terms: Terms,
    /// Whether records carry their SGF text.
    pub sources: bool,
    /// Whether boards go only into a summary, so that a reader may hand them on as alternations.
    pub totals_only: bool,
    /// Whether such alternations must then come game by game, each with its origin.
    pub totals_by_game: bool,
    /// Whether boards of colours and boards of movers may be in one run.
    pub mixed_sides: bool,
    /// Whether each game learns which earlier one it duplicates. That takes `GameDetail::EveryRecord`.
    pub duplicates: bool,
    /// Whether planes go only into a heat map, so that a reader may hand on their sums instead.
    pub point_totals_only: bool,
}

impl Needs {
    pub fn games(games: GameDetail) -> Needs {
        Needs { games, ..Needs::default() }
    }

    pub fn field(field: Field) -> Needs {
        Needs { only_fields: Some(Fields::only(field)), ..Needs::games(GameDetail::Info) }
    }

    /// The fields that a game's information must have, or `None` if it needs none.
    pub fn fields(self) -> Option<Fields> {
        let only = self.only_fields.filter(|_| self.games == GameDetail::Info);
        (self.games >= GameDetail::Info).then(|| only.unwrap_or(Fields::ALL))
    }

    /// What both need. Readers may take no shortcut that only one of them allows.
    pub fn and(self, other: Needs) -> Needs {
        Needs {
            planes: self.planes || other.planes,
            games: self.games.max(other.games),
            only_fields: self.fields().into_iter().chain(other.fields()).reduce(Fields::and),
            terms: self.terms.max(other.terms),
            sources: self.sources || other.sources,
            mixed_sides: self.mixed_sides || other.mixed_sides,
            duplicates: self.duplicates || other.duplicates,
            totals_only: false,
            totals_by_game: false,
            point_totals_only: false,
        }
    }

    /// Boards as an engine or a drawing takes them: whole, with their records, and whatever their sides are.
    #[cfg(feature = "go")]
    pub fn whole_boards() -> Needs {
        Needs { planes: true, mixed_sides: true, terms: Terms::KomiAndRules, ..Needs::games(GameDetail::Record) }
    }
}
