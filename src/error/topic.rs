//! The kinds of warning that one run can give many times.

/// What a warning is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Topic {
    OccupiedPoint,
    LostHandicap,
    /// Any other flaw among a game's moves or setup.
    Record,
    Komi,
    Rules,
    StrayMoves,
    #[cfg_attr(not(feature = "archives"), expect(dead_code))]
    Link,
}

impl Topic {
    /// Says that `count` warnings of this kind are not shown.
    #[cfg(feature = "cli")]
    pub fn and_more(self, count: u64) -> String {
        let (noun, rest) = match self {
            Topic::OccupiedPoint => ("game", "with a move on an occupied point; `info --games` lists them"),
            Topic::LostHandicap => ("game", "with a handicap and no stones for it; `info --games` lists them"),
            Topic::Record => ("game", "with a doubtful record; `info --games` lists them"),
            Topic::Komi => ("game", "with a doubtful komi; `info --games` has each komi"),
            Topic::Rules => ("game", "with unknown rules; `info --games` lists them"),
            Topic::StrayMoves => ("place", "with moves outside any record"),
            Topic::Link => ("link", "not followed"),
        };
        format!("and {} {rest}", super::plural(count, &format!("more {noun}")))
    }
}
