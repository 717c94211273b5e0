//! `stonecount go serve`.

use super::engines::{NetworkArgs, parse_visits};
use super::settings::SeedArgs;
use crate::cli::threads::ThreadArgs;
use crate::cli::{Status, say};
use crate::error::Result;
use crate::go::protocols::queries::Server;
use crate::go::search::Search;
use crate::input::decode_text;
use crate::output::Guard;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    network: NetworkArgs,
    /// The visits for a query that names none
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = parse_visits())]
    visits: u32,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    seed: SeedArgs,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let mut responses = Guard::new().reads_stdin().reads_files(args.network.path()).stdout()?;
    let network = args.network.load()?;
    let server = Server {
        new_analyzer: &|threads| Box::new(Search::new(&network, threads, args.seed.seed)),
        threads: args.threads.count(),
        visits: args.visits,
        model: (network.name(), network.version()),
    };
    // KaTrain looks for this word.
    say("ready for queries");
    server.serve(&mut decode_text(std::io::stdin().lock(), None), &mut responses)?;
    Ok(Status::Done)
}
