//! `stonecount go serve`.

use super::engines::{NetworkArgs, SEARCH_THREADS, parse_visits};
use super::settings::SeedArgs;
use crate::cli::threads::ThreadArgs;
use crate::cli::{Status, remark};
use crate::error::Result;
use crate::go::EngineBuilder;
use crate::go::protocols::queries::Server;
use crate::input::decode_text;
use crate::output::Guard;

#[derive(clap::Args)]
#[command(mut_arg("threads", |arg| arg.help(SEARCH_THREADS)))]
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
    let builder = EngineBuilder { seed: args.seed.seed, threads: args.threads.threads, ..args.network.builder() };
    let mut responses = Guard::new().reads_stdin().reads_files(builder.files()).stdout()?;
    let network = builder.load_network()?;
    let server = Server {
        new_analyzer: &|threads| Box::new(builder.search(&network, threads)),
        threads: builder.search_threads(),
        visits: args.visits,
        model: (network.name(), network.version()),
    };
    // KaTrain looks for this word.
    remark("ready for queries");
    server.serve(&mut decode_text(std::io::stdin().lock()), &mut responses)?;
    Ok(Status::Done)
}
