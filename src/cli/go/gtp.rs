//! `stonecount go gtp`.

use std::path::Path;

use super::records;
use super::settings::{AnalystArgs, TermsArgs};
use crate::cli::Status;
use crate::error::{Error, Result};
use crate::go::gtp::Engine;
use crate::input::Input;
use crate::output::Destination;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    analyst: AnalystArgs,
    #[command(flatten)]
    terms: TermsArgs,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let load = |path: &Path| match path.metadata() {
        // A pipe or a device could keep the engine waiting for ever, or eat its commands.
        Ok(metadata) if !metadata.is_file() => Err(Error::usage("not a file").in_file(path.display())),
        _ => records::one(Input::path(path), path, 1),
    };
    let mut engine = Engine::new(args.analyst.analyst()?, args.terms.assumed(), &load);
    engine.serve(&mut std::io::stdin().lock(), &mut Destination::open(None)?)?;
    Ok(Status::Done)
}
