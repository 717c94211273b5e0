//! `stonecount completions` and `stonecount man`, both made from the argument definitions.

use std::path::PathBuf;

use super::{Status, definition, deliver};
use crate::error::{Error, Result};
use crate::output::Guard;

#[derive(clap::Args)]
pub(super) struct CompletionArgs {
    /// The shell
    shell: clap_complete::Shell,
}

#[derive(clap::Args)]
pub(super) struct ManArgs {
    /// Write the pages of all subcommands too, into DIR
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
}

pub(super) fn completions(args: &CompletionArgs) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut definition(), "stonecount", &mut script);
    deliver(Guard::new().stdout()?, script)
}

pub(super) fn man(args: &ManArgs) -> Result<Status> {
    if let Some(dir) = &args.dir {
        let written = std::fs::create_dir_all(dir).and_then(|()| clap_mangen::generate_to(definition(), dir));
        return written.map(|()| Status::Done).map_err(|error| Error::from(error).in_file(dir.display()));
    }
    let mut page = Vec::new();
    clap_mangen::Man::new(definition()).render(&mut page)?;
    deliver(Guard::new().stdout()?, page)
}
