//! `stonecount go serve`.

use super::engines::{NetworkArgs, SEARCH_THREADS, parse_visits};
use super::settings::SeedArgs;
use crate::board::Color;
use crate::cli::threads::ThreadArgs;
use crate::cli::{Status, remark};
use crate::error::Result;
use crate::go::EngineBuilder;
use crate::go::protocols::queries::{Server, USUAL_VISITS};
use crate::go::protocols::settings::{Protocol, Settings};
use crate::input::decode_text;
use crate::output::Guard;

#[derive(clap::Args)]
#[command(mut_arg("threads", |arg| arg.help(SEARCH_THREADS)))]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    network: NetworkArgs,
    /// The visits for a query that names none
    #[arg(long, value_name = "N", default_value_t = USUAL_VISITS, value_parser = parse_visits())]
    visits: u32,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    seed: SeedArgs,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let builder = EngineBuilder { seed: args.seed.seed, threads: args.threads.threads, ..args.network.builder() };
    let mut settings = Settings::new(Protocol::Queries);
    (settings.budget.visits, settings.perspective) = (Some(args.visits), Some(Color::Black));
    answer(&builder, settings, true)
}

/// Answers queries on stdin and stdout.
pub(super) fn answer(builder: &EngineBuilder, settings: Settings, finishes_queries: bool) -> Result<Status> {
    let mut responses = Guard::new().reads_stdin().reads_files(builder.files()).stdout()?;
    let network = builder.load_network()?;
    let server = Server {
        new_analyzer: &|threads| Box::new(builder.search(&network, threads)),
        threads: builder.search_threads(),
        settings,
        network: &network,
        finishes_queries,
    };
    // KaTrain and Ogatak look for these words.
    remark("ready to begin handling requests");
    server.serve(&mut decode_text(std::io::stdin().lock()), &mut responses)?;
    Ok(Status::Done)
}
