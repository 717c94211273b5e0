//! The levels of play.

/// A playing strength from 1 to 9. It selects the parameters that were fitted to professionals of that dan rank, and
/// sets how much a player searches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(u8);

impl Level {
    pub(crate) const COUNT: usize = 9;

    /// Returns `None` unless `dan` is from 1 to 9.
    pub fn new(dan: usize) -> Option<Level> {
        (1..=Level::COUNT).contains(&dan).then_some(Level(dan as u8))
    }

    /// The level as an index, from 0.
    pub(crate) fn index(self) -> usize {
        usize::from(self.0) - 1
    }
}

impl Default for Level {
    /// Level 5.
    fn default() -> Level {
        Level(5)
    }
}
