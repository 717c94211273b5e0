//! `stonecount go gtp`.

use std::path::Path;

use super::records::GameArgs;
use super::settings::{PlayerArgs, ResignArgs, SeedArgs, TermsArgs};
use crate::cli::Status;
use crate::cli::reading::is_stdin;
use crate::error::{Error, Result};
use crate::go::protocols::gtp::Engine;
use crate::output::Destination;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    player: PlayerArgs,
    #[command(flatten)]
    resign: ResignArgs,
    #[command(flatten)]
    seed: SeedArgs,
    #[command(flatten)]
    terms: TermsArgs,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let load = |path: &Path| match path.metadata() {
        // A pipe or a device could keep the engine waiting for ever, or eat its commands.
        Ok(metadata) if !metadata.is_file() || is_stdin(path) => {
            Err(Error::usage("not a file").in_file(path.display()))
        }
        Err(error) => Err(Error::from(error).in_file(path.display())),
        Ok(_) => GameArgs { file: path.into(), case: 1 }.record(),
    };
    let mut engine =
        Engine::new(args.player.player(args.seed.seed)?, args.resign.resignation(), args.terms.assumed(), &load);
    engine.serve(&mut std::io::stdin().lock(), &mut Destination::open(None)?)?;
    Ok(Status::Done)
}
