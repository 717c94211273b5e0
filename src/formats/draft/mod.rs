//! What the readers of game records share: a game that is being read, and its replay.

mod game;
mod replay;

pub(super) use game::Draft;
pub(super) use replay::{Playback, Replay};

/// The answer depends on bytes that have not come yet.
#[derive(Debug)]
pub(super) struct NeedMore;

/// What stands at the start of some text, and its length. The answer never depends on where the input was cut.
pub(super) enum Scanned {
    /// A game, which is now in the draft.
    Game(usize),
    /// Moves outside any record.
    StrayMoves(usize),
    /// Text between records.
    Other(usize),
    /// The bracket that opens an array of games, or else the one that closes it.
    Bracket { opens: bool },
}
