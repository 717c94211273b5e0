//! The entry points of the jobs that only the command offers so far. What none of them reaches is dead code.

pub use crate::dataset::generate;
pub use crate::input::decode_text;
pub use crate::output::plots::{diagram, groups, heatmap, histogram};
pub use crate::output::{Destination, Guard};
pub use crate::settings::{parse_color_plane, parse_planes, parse_sides};
pub use crate::splits::merge;
pub use crate::system::os::limits::adapt_process;
pub use crate::system::threads::thread_pool;
#[cfg(any(feature = "go", feature = "ewn"))]
pub use crate::{
    contest::{WinRate, kill_all_programs},
    system::os::processes::before_forced_exit,
};

#[cfg(feature = "go")]
pub mod go {
    pub use crate::go::bulk::{GamePlace, analyze, guess_warning, load_board};
    pub use crate::go::classic::assess::{Calibration, leads};
    pub use crate::go::classic::fit::{fit_all, fit_level};
    pub use crate::go::classic::player::ValueTerm;
    pub use crate::go::classic::player::lessons::points_lost;
    pub use crate::go::classic::player::prediction::prediction_rates;
    pub use crate::go::classic::player::training::learn_library;
    pub use crate::go::play::dialogue::Dialogue;
    pub use crate::go::play::referee::Referee;
    pub use crate::go::play::strength::Strength;
    pub use crate::go::problems::{
        Aim, Hints, Posed, Solution, for_each_problem, parse_region, report, solve, suggest,
    };
    pub use crate::go::protocols::config::Config;
    pub use crate::go::protocols::gtp::{MAX_SIDE, READY, Session};
    pub use crate::go::review::folder::Folder;
    pub use crate::go::review::games::Pupil;
    pub use crate::go::review::report::{Report, holds_one_review, lessons_schema, moves_schema};
    pub use crate::go::review::summary;
    pub use crate::go::review::{advice, assessment};
    pub use crate::go::rules::{Tally, USUAL_KOMI};
    pub use crate::go::rules::{parse_color, parse_komi};
    pub use crate::go::solver::training::learn_policy;
    #[cfg(feature = "archives")]
    pub use crate::go::training::{Labelling, SelfPlay, Trace, write_npz};
}

#[cfg(feature = "ewn")]
pub mod ewn {
    pub use crate::ewn::analysis::Analyst;
    pub use crate::ewn::networks::weights::to_file;
    pub use crate::ewn::record::{Entry, decode, entries, holds_records};
    pub use crate::ewn::rules::playout;
    pub use crate::ewn::search::{SolveOptions, solve_with};
    pub use crate::ewn::tablebase::{Extent, Tablebase};
    pub use crate::ewn::tournament::{Conditions, Entrant, Game, Standings, Tournament, accuracy};
    #[cfg(feature = "ewn-train")]
    pub use crate::ewn::train::cnn;
    pub use crate::ewn::train::{Trained, TrainingPlan, dense, ntuple};
}
