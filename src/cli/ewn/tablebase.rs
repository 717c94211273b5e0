//! `stonecount ewn tablebase`.

use std::path::PathBuf;

use super::drawing::{row, table};
use crate::cli::threads::ThreadArgs;
use crate::cli::{Status, deliver, progress, say};
use crate::error::{Error, Result, printable};
use crate::ewn::tablebase::{Extent, Tablebase};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The most pieces on each side: N for both, or NvM, such as 3v2, for N against M
    #[arg(long, value_name = "N|NvM", default_value = "2")]
    pieces: Extent,
    /// Write to FILE, which is replaced only on success [default: ewn-2v2.table, or as --pieces says]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Check FILE instead of building a table
    #[arg(long, value_name = "FILE", conflicts_with_all = ["pieces", "output"])]
    check: Option<PathBuf>,
    /// List the sizes of tables instead
    #[arg(long, conflicts_with_all = ["pieces", "output", "check"])]
    sizes: bool,
    /// The number of random positions to check against a slow reference solver
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    samples: u64,
    /// The seed of those positions
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    threads: ThreadArgs,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let guard = super::options::guard().reads_files(&args.check);
    if args.sizes {
        return deliver(guard.stdout()?, sizes());
    }
    if let Some(path) = &args.check {
        let (out, table) = (guard.stdout()?, Tablebase::open(path)?);
        let report = args.threads.run(|| checked(&table, args)).map_err(|error| error.in_file(path.display()))?;
        return deliver(out, report + "\n");
    }
    args.pieces.check_fits()?;
    let path = args.output.clone().unwrap_or_else(|| format!("ewn-{}.table", args.pieces).into());
    let mut destination = guard.open(Some(&path))?;
    if destination.is_terminal() {
        return Err(Error::usage("a table is not for a terminal; give -o FILE"));
    }
    // If the table itself goes to a stream, the report goes to stderr.
    let goes_to_stream = path.as_os_str() == "-" || path.starts_with("/dev");
    let out = (!goes_to_stream).then(|| guard.stdout()).transpose()?;
    let (table, report) = args.threads.run(|| {
        let bar = progress::steps("entries", args.pieces.entries());
        let table = Tablebase::build(args.pieces, &|entries| bar.inc(entries))?;
        checked(&table, args).map(|report| (table, report))
    })?;
    let (header, body) = table.file();
    let report = format!("{report}\nwritten to {}", printable(destination.name()));
    destination.put(&header)?;
    deliver(destination, body)?;
    let Some(out) = out else {
        say(report);
        return Ok(Status::Done);
    };
    deliver(out, report + "\n")
}

fn checked(table: &Tablebase, args: &Args) -> Result<String> {
    let (extent, difference) = (table.extent(), table.check(args.samples, args.seed)?);
    Ok(format!(
        "{extent} table: {} entries, {} bytes\n\
         checked: {} positions against a plain solver and {} against their successors; largest difference {difference:.1e}",
        extent.entries(),
        extent.file_bytes(),
        args.samples,
        args.samples * Tablebase::SUCCESSOR_CHECKS_PER_SOLVE,
    ))
}

fn sizes() -> String {
    let mut extents: Vec<Extent> =
        Extent::all().filter(|extent| extent.more + extent.fewer <= 6 || extent.fewer == 1).collect();
    extents.sort_by_key(|extent| extent.entries());
    let size = |extent: Extent| {
        let [file, memory] = [extent.file_bytes(), extent.memory()].map(indicatif::HumanBytes);
        row([&extent, &extent.entries(), &file, &memory, &if extent.check_fits().is_ok() { "" } else { "too large" }])
    };
    let header = row([&"pieces", &"entries", &"file", &"memory"]);
    table(&std::iter::once(header).chain(extents.into_iter().map(size)).collect::<Vec<_>>(), 1)
}
