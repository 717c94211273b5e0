//! `stonecount splits`.

use std::path::PathBuf;

use super::Status;
use super::reading::{ReadArgs, inputs};
use crate::error::{Error, Result};
use crate::output::Guard;
use crate::splits::{Disk, Planner};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Files or folders that every worker can reach under the same path
    #[arg(value_name = "INPUT", required = true)]
    files: Vec<PathBuf>,
    /// The size of a split to aim at, in bytes or with K (1024), M, G or T
    #[arg(long, value_name = "N", default_value = "1G", value_parser = parse_bytes)]
    bytes: u64,
    /// Read all dumps now, instead of assuming that every board takes the same number of bytes
    #[arg(long)]
    scan: bool,
    /// Leave out case numbers, which summaries do not need, so that no file is counted now
    #[arg(long)]
    no_numbers: bool,
    /// Write to FILE, which is replaced only on success
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    read: ReadArgs,
}

fn parse_bytes(text: &str) -> Result<u64> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text).ok().filter(|&bytes| bytes > 0);
    bytes.ok_or_else(|| Error::usage("expected a number of bytes above 0, such as 500000 or 64M"))
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let planner = args.read.counter().planner(args.bytes);
    if planner.settings.keeps_going() {
        return Err(Error::usage("splits cannot number their cases past damage, so --keep-going does not apply"));
    }
    let mut destination = Guard::new().reads(&inputs(&args.files)).open(args.output.as_deref())?;
    // A wrong name should show before the files ahead of it are counted.
    args.files
        .iter()
        .filter(|path| !path.is_dir())
        .flat_map(|path| Disk::list(path))
        .try_for_each(|file| file.map(drop))?;
    let files = args.files.iter().flat_map(|path| Disk::list(path));
    let planner = Planner { numbered: !args.no_numbers, scan: args.scan, check_headers: false, ..planner };
    for split in planner.splits(files)? {
        destination.put(format!("{}\n", split?).as_bytes())?;
    }
    destination.commit()?;
    Ok(Status::Done)
}
