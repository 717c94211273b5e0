//! `stonecount go`.

mod analyze;
mod assess;
mod engines;
mod evaluate;
mod fit;
mod format;
mod gtp;
#[cfg(feature = "archives")]
mod label;
mod learn;
mod learn_solver;
mod matches;
mod play;
mod records;
mod review;
#[cfg(feature = "archives")]
mod rows_file;
#[cfg(feature = "archives")]
mod self_play;
mod serve;
mod settings;
mod solve;
pub(super) mod stand_in;
mod suggest;

use super::Status;
use super::console::Console;
use crate::error::Result;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Estimate each board's lead, win probability, dead stones and thickness
    Analyze(analyze::Args),
    /// Judge many boards with a network: a row each, with the lead, win probability and best move
    Evaluate(evaluate::Args),
    /// List the mistakes of a game, or sum up those of many
    Review(review::Args),
    /// List the best moves of a position, with the reasons for them
    Suggest(suggest::Args),
    /// Solve problems of life and death
    Solve(solve::Args),
    /// Play against the engine in the terminal
    Play(play::Args),
    /// Run as a GTP engine on stdin and stdout
    Gtp(gtp::Args),
    /// Answer KataGo's JSON analysis queries on stdin and stdout, as KaTrain sends them
    Serve(serve::Args),
    /// Label positions of game records with a network's judgment, as rows to train another network on
    #[cfg(feature = "archives")]
    Label(label::Args),
    /// Let a network play against itself, and write its searches and results as rows to train on
    #[cfg(feature = "archives")]
    #[command(name = "selfplay")]
    SelfPlay(self_play::Args),
    /// Fit the classic engine's parameters to game records
    Fit(fit::Args),
    /// Learn the classic engine's pattern library from game records
    Learn(learn::Args),
    /// Make the weights that are built into the solver
    #[command(hide = true)]
    LearnSolver(learn_solver::Args),
    /// Play two GTP programs against each other
    Match(matches::Args),
    /// Measure the classic engine's accuracy on game records
    Assess(assess::Args),
}

pub(super) fn run(command: &Command, console: &Console) -> Result<Status> {
    match command {
        Command::Analyze(args) => analyze::run(args, console),
        Command::Evaluate(args) => evaluate::run(args, console),
        Command::Review(args) => review::run(args, console),
        Command::Suggest(args) => suggest::run(args, console),
        Command::Solve(args) => solve::run(args, console),
        Command::LearnSolver(args) => learn_solver::run(args, console),
        Command::Play(args) => play::run(args, console),
        Command::Gtp(args) => gtp::run(args, console),
        Command::Serve(args) => serve::run(args),
        #[cfg(feature = "archives")]
        Command::Label(args) => label::run(args, console),
        #[cfg(feature = "archives")]
        Command::SelfPlay(args) => self_play::run(args),
        Command::Fit(args) => fit::run(args, console),
        Command::Learn(args) => learn::run(args, console),
        Command::Match(args) => matches::run(args),
        Command::Assess(args) => assess::run(args, console),
    }
}
