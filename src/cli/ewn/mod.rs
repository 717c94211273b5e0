//! `stonecount ewn`.

mod accuracy;
mod drawing;
mod engine;
mod options;
mod play;
mod replay;
mod solve;
mod speed;
mod tablebase;
mod tournament;
mod train;

use super::Status;
use crate::error::Result;

#[derive(clap::Args)]
#[command(subcommand_required = true, arg_required_else_help = true)]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Check game records and annotate each move
    Replay(replay::Args),
    /// Compute the exact win probability of a position, and the best move for each roll
    Solve(solve::Args),
    /// Build or check an endgame tablebase
    Tablebase(tablebase::Args),
    /// Act as an engine: answer each line `POSITION SIDE DIE` of stdin with a line `FROM TO`
    Engine(engine::Args),
    /// Play a game in the terminal
    Play(play::Args),
    /// Play a round robin of built-in players and outside commands
    Tournament(tournament::Args),
    /// Measure the win probability that players lose per move on solved positions
    Accuracy(accuracy::Args),
    /// Train the players' networks by self-play
    Train(train::Args),
    /// Count the sequences of rolls and moves from a position
    Perft(speed::PerftArgs),
    /// Time random playouts on one core
    Bench(speed::BenchArgs),
}

pub(super) fn run(args: &Args) -> Result<Status> {
    match &args.command {
        Command::Replay(args) => replay::run(args),
        Command::Solve(args) => solve::run(args),
        Command::Tablebase(args) => tablebase::run(args),
        Command::Engine(args) => engine::run(args),
        Command::Play(args) => play::run(args),
        Command::Tournament(args) => tournament::run(args),
        Command::Accuracy(args) => accuracy::run(args),
        Command::Train(args) => train::run(args),
        Command::Perft(args) => speed::perft(args),
        Command::Bench(args) => speed::bench(args),
    }
}
