//! How the inputs of a run are read.

mod arrays;
mod needs;
mod positions;
mod symbols;

pub(crate) use arrays::ArrayOptions;
pub use arrays::{ArrayLayout, PlaneAxis, parse_color_plane, parse_planes, parse_sides};
pub(crate) use needs::{GameDetail, Needs};
pub use positions::Positions;
pub use symbols::Symbols;

use std::sync::Arc;

use crate::batch::Origin;
use crate::board::Size;
use crate::error::Result;
use crate::kernels::Kernel;
use crate::patterns::Search;
use crate::record::Step;
use crate::system::FileId;

/// What a run does at bad data. Each variant goes further than those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum OnError {
    /// The first error ends the run, even one in a single game.
    #[default]
    Stop,
    /// A bad game is reported and left out. Other damage ends the run.
    SkipGames,
    /// All damage is reported, and the run goes on with what can be read.
    KeepGoing,
}

/// Says before a game is replayed whether any of its boards can be wanted.
pub(crate) trait GameTest: std::fmt::Debug + Send + Sync + std::panic::RefUnwindSafe {
    /// The game's number may not be known yet.
    fn may_want(&self, game: &Origin) -> bool;
}

/// All that readers depend on besides their bytes. The user chooses the fields above `needs`, and the job the others.
#[derive(Clone, Debug, Default)]
pub(crate) struct ReadSettings {
    pub positions: Positions,
    /// Whether the user has named them. If not, a search takes all.
    pub has_named_positions: bool,
    pub arrays: ArrayOptions,
    /// The one array to read of each `.npz`.
    pub array_name: Option<String>,
    /// The column of a table that holds its boards, if that is not `board`.
    pub column: Option<String>,
    /// The symbols of text and arrays, where they are not to be found from the content.
    pub symbols: Option<Symbols>,
    /// The side of boards in text, where it is not to be found from the rows.
    pub side: Option<usize>,
    pub on_error: OnError,
    pub kernel: Kernel,
    /// 0 stands for all cores.
    pub threads: usize,
    pub no_mmap: bool,
    /// Overrides the chunk size that suits the input.
    pub chunk_bytes: Option<usize>,
    pub needs: Needs,
    pub game_test: Option<Arc<dyn GameTest>>,
    /// A game is wanted only if this finds its pattern in one of these positions. It is still read as its final one.
    pub search: Option<(Arc<Search>, Positions)>,
    /// The cases of earlier splits or scans, after which the numbers go on.
    pub cases_before: u64,
    /// For a split: the boards that it was planned to hold.
    pub expected_boards: Option<u64>,
    /// An output that is not read where it is found in a folder.
    pub left_out: Option<FileId>,
}

impl ReadSettings {
    pub fn check(&self) -> Result<()> {
        self.arrays.check()?;
        self.side.map_or(Ok(()), |side| Size::for_text(side).map(drop))
    }

    pub fn text_size(&self) -> Option<Size> {
        Size::square(self.side?)
    }

    /// The values of Black, White and an empty point in an array or a list, if the user has given them.
    pub fn given_numbers(&self) -> Option<[i16; 3]> {
        self.symbols.as_ref()?.numbers()
    }

    pub fn board_column(&self) -> &str {
        self.column.as_deref().unwrap_or("board")
    }

    pub fn may_want(&self, game: &Origin) -> bool {
        self.game_test.as_ref().is_none_or(|test| test.may_want(game))
    }

    /// Whether a game of these steps may be wanted, and has the pattern of any search. It notes where.
    pub fn chooses(&self, game: &mut Origin, steps: &[Step]) -> bool {
        self.may_want(game)
            && self.search.as_ref().is_none_or(|(search, positions)| {
                let wanted = positions.of_game(steps.iter().filter(|step| step.is_move()).count() as u64);
                game.set_hit(search.in_steps(game.size, steps, wanted, *positions == Positions::Final))
            })
    }

    pub fn set_positions(&mut self, positions: Positions) {
        (self.positions, self.has_named_positions) = (positions, true);
    }

    pub fn keeps_going(&self) -> bool {
        self.on_error == OnError::KeepGoing
    }
}
