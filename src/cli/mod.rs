//! The `stonecount` command. It is public only so that the binary and the Python package can call it.

mod bench;
mod console;
mod convert;
mod count;
#[cfg(feature = "ewn")]
mod ewn;
#[cfg(feature = "explore")]
mod explore;
mod find;
mod generate;
#[cfg(feature = "go")]
mod go;
mod info;
#[cfg(any(feature = "go", feature = "ewn"))]
mod interrupt;
#[cfg(any(feature = "go", feature = "ewn"))]
mod lines;
mod manual;
mod merge;
mod progress;
mod reading;
mod show;
mod splits;
mod summary;
mod threads;

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, Write};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{CommandFactory, Parser, Subcommand};

use self::console::Console;
use crate::error::{Error, ErrorKind, Interface, Result};
use crate::output::Destination;

const AFTER_HELP: &str = "Exit status: 0 on success, 1 for bad data, 2 for a usage or I/O error.";

/// Count the stones of Go positions, convert and filter games and training data, review games, and play.
///
/// Without a command, it says for each board who has more stones. It reads game records, training data, tables,
/// diagrams, .stones and .games files, and dumps in many symbols. The plainest is "judge text": the number of boards,
/// and then each board as rows of 1 (black), 0 (white) and # (empty). Each board of the inputs is a "case", numbered
/// from 1.
#[derive(Parser)]
#[command(name = "stonecount", version, args_conflicts_with_subcommands = true, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    count: count::Args,
    /// Print no warnings, notes or progress; errors are still printed
    #[arg(short, long, global = true)]
    quiet: bool,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Count the stones of each board (the default)
    Count(count::Args),
    /// Write boards or games in another format, all of them or some
    Convert(convert::Args),
    /// Find the games in which a position or a pattern occurs, and what was played next
    Find(find::Args),
    /// Explore the positions of an archive on a board in the browser
    #[cfg(feature = "explore")]
    Explore(explore::Args),
    /// Draw one board
    Show(show::Args),
    /// Describe the content of a file, or list and audit its games
    Info(info::Args),
    /// Divide the inputs into splits that different machines can count, as lines of JSON
    Splits(splits::Args),
    /// Join the summaries of all splits
    Merge(merge::Args),
    /// Analyse and play Go: dead stones, lead, win probability, GTP
    #[cfg(feature = "go")]
    #[command(subcommand)]
    Go(go::Command),
    /// Stand in for `katago gtp`, with its arguments
    #[cfg(feature = "go")]
    Gtp(go::stand_in::GtpArgs),
    /// Stand in for `katago analysis`, with its arguments
    #[cfg(feature = "go")]
    Analysis(go::stand_in::AnalysisArgs),
    /// Print the release of KataGo that those two stand in for, and the version
    #[cfg(feature = "go")]
    Version,
    /// Write random boards as text
    Gen(generate::Args),
    /// Time each kernel and thread count against only reading the file
    Bench(bench::Args),
    /// EinStein würfelt nicht!: replay, solve, play and hold tournaments
    #[cfg(feature = "ewn")]
    Ewn(ewn::Args),
    /// Print a completion script for a shell
    Completions(manual::CompletionArgs),
    /// Print the man page
    Man(manual::ManArgs),
}

/// The exit status.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    #[default]
    Done = 0,
    BadData = 1,
    UsageOrIo = 2,
}

impl Status {
    fn of(error: &Error) -> Status {
        if error.kind() == ErrorKind::Data { Status::BadData } else { Status::UsageOrIo }
    }
}

/// The definition of all commands and their arguments.
pub fn definition() -> clap::Command {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    command
}

/// Runs the command with these arguments, its own name first, and returns the exit status.
pub fn main(args: impl IntoIterator<Item = OsString>) -> u8 {
    crate::system::os::limits::adapt_process();
    #[cfg(feature = "go")]
    let args = go::stand_in::with_two_dashes(args.into_iter().collect());
    let cli = match Cli::try_parse_from(args) {
        Ok(cli) => cli,
        Err(error) => {
            let _ = error.print();
            return error.exit_code() as u8;
        }
    };
    progress::set_quiet(cli.quiet);
    let console = Console::default();
    let result = run(cli.command.unwrap_or(Command::Count(cli.count)), &console);
    console.clear();
    console.count_warnings();
    let status = match result {
        Ok(status) => status,
        Err(error) if is_closed_pipe(&error) => Status::Done,
        Err(error) => {
            say(error.text_for(Interface::Command));
            Status::of(&error)
        }
    };
    status.max(console.status()) as u8
}

fn run(command: Command, console: &Console) -> Result<Status> {
    match command {
        Command::Count(args) => count::run(&args, console),
        Command::Convert(args) => convert::run(&args, console),
        Command::Find(args) => find::run(&args, console),
        #[cfg(feature = "explore")]
        Command::Explore(args) => explore::run(&args, console),
        Command::Show(args) => show::run(&args, console),
        Command::Info(args) => info::run(&args, console),
        Command::Splits(args) => splits::run(&args),
        Command::Merge(args) => merge::run(&args, console),
        #[cfg(feature = "go")]
        Command::Go(command) => go::run(&command, console),
        #[cfg(feature = "go")]
        Command::Gtp(args) => go::stand_in::gtp(&args, console),
        #[cfg(feature = "go")]
        Command::Analysis(args) => go::stand_in::analysis(&args),
        #[cfg(feature = "go")]
        Command::Version => go::stand_in::version(),
        Command::Gen(args) => generate::run(&args),
        Command::Bench(args) => bench::run(&args),
        #[cfg(feature = "ewn")]
        Command::Ewn(args) => ewn::run(&args),
        Command::Completions(args) => manual::completions(&args),
        Command::Man(args) => manual::man(&args),
    }
}

fn is_closed_pipe(error: &Error) -> bool {
    error.io_error().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Writes a line to stderr. If that fails, there is nowhere left to say so.
fn say(message: impl Display) {
    let _ = io::stderr().write_all(format!("stonecount: {message}\n").as_bytes());
}

/// Says something that is no error, unless `--quiet` was given.
fn remark(message: impl Display) {
    if !progress::is_quiet() {
        say(message);
    }
}

/// Writes a command's whole result.
fn deliver(mut destination: Destination, bytes: impl AsRef<[u8]>) -> Result<Status> {
    destination.put(bytes.as_ref())?;
    destination.commit()?;
    Ok(Status::Done)
}

/// Parses one of these words.
fn one_of<T: Clone + Send + Sync + 'static>(words: &[(&'static str, T)]) -> impl TypedValueParser<Value = T> + use<T> {
    let words = words.to_vec();
    PossibleValuesParser::new(words.iter().map(|(word, _)| *word)).try_map(move |given| {
        words.iter().find(|(word, _)| *word == given).map(|(_, value)| value.clone()).ok_or("the word is not known")
    })
}

/// The format that the name of an output suggests.
#[cfg(any(feature = "go", feature = "ewn"))]
fn by_ending<T: clap::ValueEnum>(output: Option<&std::path::Path>) -> Option<T> {
    T::from_str(output?.extension()?.to_str()?, true).ok()
}

/// A seed for a game against a person. It is short, so that it is easy to type again.
#[cfg(any(feature = "go", feature = "ewn"))]
fn random_seed() -> u64 {
    std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ()) % 1_000_000
}
