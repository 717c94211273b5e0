//! `stonecount go`.

mod assess;
mod fit;
mod gtp;
mod records;
mod settings;

use super::Status;
use crate::error::Result;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Speak the Go Text Protocol on stdin and stdout
    Gtp(gtp::Args),
    /// Fit the parameters of the judgment to game records
    Fit(fit::Args),
    /// Measure the judgment against game records
    Assess(assess::Args),
}

pub(super) fn run(command: &Command) -> Result<Status> {
    match command {
        Command::Gtp(args) => gtp::run(args),
        Command::Fit(args) => fit::run(args),
        Command::Assess(args) => assess::run(args),
    }
}
