//! What a command or library call needs from a run. Users never set these.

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

#[cfg(feature = "cli")]
impl GameDetail {
    pub fn info_if(wanted: bool) -> GameDetail {
        if wanted { GameDetail::Info } else { GameDetail::Number }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Switches {
    /// Whether batches carry the boards as well as their counts.
    pub planes: bool,
    pub games: GameDetail,
    /// Whether records carry their SGF text.
    pub sources: bool,
    /// Whether boards go only into a summary, so that a reader may hand them on as alternations.
    pub totals_only: bool,
    /// Whether a bad game is passed over even without `keep_going`. The caller must then report faults.
    pub skip_games: bool,
    /// Whether boards of colours and boards of movers may be in one run.
    pub mixed_sides: bool,
    /// For a split: the cases of the splits before it.
    pub cases_before: u64,
    /// For a split: the boards that it was planned to hold.
    pub expected_boards: Option<u64>,
}
