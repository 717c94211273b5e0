//! EinStein würfelt nicht!: rules, records, exact values and players.
//!
//! ```
//! use stonecount::ewn::{self, Die, Limit, Player, Position, Side};
//!
//! let position: Position = "c4 - - - - - d3 - - b3 b1 c2".parse()?;
//! assert_eq!(ewn::solve(&position, Side::Red)?.red_wins(), 5.0 / 9.0);
//!
//! let die = Die::new(3).unwrap();
//! let chosen = Player::new("best", Limit::Nodes(10_000), 0)?.choose(&position, Side::Red, die)?;
//! assert_eq!(chosen.to_string(), "c4 d3");
//! assert_eq!(position.play(Side::Red, die, chosen)?.square(Side::Blue, 1), None);
//! # Ok::<(), stonecount::Error>(())
//! ```

pub(crate) mod analysis;
mod file_header;
pub(crate) mod networks;
pub(crate) mod players;
pub(crate) mod record;
pub(crate) mod rules;
pub(crate) mod search;
pub(crate) mod tablebase;
pub(crate) mod tournament;
pub(crate) mod train;

pub use players::Player;
pub use record::{Record, Turn};
pub use rules::{Die, Move, Position, Side, Square};
pub use search::{Limit, Solution, solve};
