//! Counts the stones of Go positions as fast as memory delivers them, checking every byte.
//!
//! ```
//! use stonecount::{Counter, Input, Leader};
//!
//! let dump = b"1\n#####\n#10##\n##1##\n#####\n#####\n";
//! let counts = stonecount::count_slice(dump)?;
//! assert_eq!(counts[0].leader(), Leader::Black);
//!
//! // Totals take constant memory, whatever the size of the input.
//! let totals = Counter::new().threads(2).totals([Input::bytes(dump)])?;
//! assert_eq!((totals.black_stones, totals.white_stones), (2, 1));
//! # Ok::<(), stonecount::Error>(())
//! ```
//!
//! A [`Scan`] also filters, tabulates and converts, and gives the moves of games.
//! Results never depend on the number of threads, the chunk size or the [`Kernel`].
//!
//! # Files that change
//!
//! Regular files are memory-mapped. On Unix the first mapping installs a SIGBUS handler, so that a file
//! truncated during a run gives an [`Error`]; other bus errors go on to the earlier handler. If other
//! code replaces the handler, it is put in front again before the next mapping is used.
//! [`Counter::mmap`] turns both off.

// Only `cargo doc` sees the stable interface alone, without `unstable::jobs`.
#![cfg_attr(doc, warn(missing_docs))]

mod batch;
mod board;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(any(feature = "go", feature = "ewn"))]
mod contest;
mod dataset;
mod error;
#[cfg(feature = "ewn")]
pub mod ewn;
#[cfg(feature = "explore")]
mod explore;
mod formats;
#[cfg(feature = "go")]
pub mod go;
#[cfg(feature = "go")]
#[doc = include_str!("../docs/rust.md")]
pub mod guide {}
mod input;
mod kernels;
mod output;
mod patterns;
mod pipeline;
#[cfg(feature = "python")]
mod python;
mod random;
mod random_access;
mod record;
mod scan;
mod settings;
mod splits;
mod system;
#[doc(hidden)]
pub mod unstable;

pub use batch::Severity;
pub use board::{Board, Color, Counts, Leader, Sides, Size, Totals};
pub use dataset::Filter;
pub use error::{Error, ErrorKind, Result};
pub use input::{Cancel, Input};
pub use kernels::Kernel;
pub use output::summary::{Continuations, Groups, Heatmap, Leads, Summary};
pub use output::tables::{Cell, Column, TableFormat};
pub use patterns::Pattern;
pub use random_access::PackedFile;
pub use record::{Field, GameInfo, GameRecord, Rules, Step};
pub use scan::{
    Case, Counter, GameRow, MatchColumn, Matches, Observer, Scan, WriteOptions, Written, count_path, count_reader,
    count_slice,
};
pub use settings::{ArrayLayout, OnError, PlaneAxis, Positions, Symbols};
pub use splits::{Split, SplitSummary};
