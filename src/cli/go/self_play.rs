//! `stonecount go selfplay`.

use std::path::PathBuf;

use rayon::prelude::*;

use super::engines::NetworkArgs;
use super::rows_file::RowsOutputArgs;
use super::settings::{BoardArgs, SeedArgs};
use crate::cli::threads::ThreadArgs;
use crate::cli::{Status, progress};
use crate::error::{Error, Result, plural};
use crate::go::network::Features;
use crate::go::rules::result_text;
use crate::go::training::{SelfPlay, write_npz};
use crate::output::{Destination, Guard};
use crate::random::Random;
use crate::record::Field;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    output: RowsOutputArgs,
    /// Also save the games, as one SGF collection in a new file
    #[arg(long, value_name = "FILE.sgf")]
    records: Option<PathBuf>,
    #[command(flatten)]
    network: NetworkArgs,
    /// The number of games; each move takes up to 5 kB of memory until the file is written
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=20_000))]
    games: u32,
    /// The visits of each move's search
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = clap::value_parser!(u32).range(2..=30_000))]
    visits: u32,
    #[command(flatten)]
    board: BoardArgs,
    #[command(flatten)]
    seed: SeedArgs,
    #[command(flatten)]
    threads: ThreadArgs,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let guard = Guard::new().reads_files(args.network.builder().files());
    let mut destination = args.output.open(&guard)?;
    let mut records = args.records.as_deref().map(|path| guard.create_on_commit(path)).transpose()?;
    let (mut out, start) = (guard.stdout()?, args.board.game(false));
    Features::check_size(start.grid().size).map_err(|error| Error::usage(error.to_string()))?;
    let self_play = SelfPlay { network: args.network.builder().load_network()?, start, visits: args.visits };
    let bar = progress::steps("games", args.games.into());
    let play =
        |index: u32| self_play.play(&mut Random::stream(args.seed.value(), index.into())).inspect(|_| bar.inc(1));
    let games =
        args.threads.run(|| (0..args.games).into_par_iter().with_max_len(1).map(play).collect::<Result<Vec<_>>>())?;
    bar.finish_and_clear();

    let name = self_play.network.name();
    if let Some(records) = &mut records {
        for played in &games {
            let result = result_text(played.lead);
            let fields = [(Field::BlackPlayer, name), (Field::WhitePlayer, name), (Field::Result, &result)];
            records.put(played.game.to_sgf(&fields).finish().as_ref())?;
        }
    }
    let black_wins = games.iter().filter(|played| played.lead > 0.0).count();
    let rows: Vec<_> = games.into_iter().flat_map(|played| played.rows).collect();
    write_npz(&rows, &mut destination)?;
    records.into_iter().chain([destination]).try_for_each(Destination::commit)?;
    let (games, rows) = (plural(args.games.into(), "game"), plural(rows.len() as u64, "row"));
    out.put(format!("{games}, {rows}; Black won {black_wins}\n").as_bytes()).map(|()| Status::Done)
}
