//! `stonecount splits` and `stonecount merge`.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::count::{SummaryWriter, choose_format};
use super::reading::{ReadArgs, is_stdin};
use super::{Status, deliver, say};
use crate::error::{Error, Result, plural};
use crate::input::Cancel;
use crate::output::Guard;
use crate::output::tables::table::TableFormat;
use crate::splits::{self, Disk, Planner, SplitSummary};

#[derive(clap::Args)]
pub(super) struct SplitsArgs {
    /// Files or folders that every worker can reach under the same path
    #[arg(value_name = "INPUT", required = true)]
    files: Vec<PathBuf>,
    /// The length of a split to aim at; K, M, G or T may follow
    #[arg(long, value_name = "N", default_value = "1G", value_parser = parse_bytes)]
    bytes: u64,
    /// Read judge text through instead of taking it to be regular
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
    let text = text.to_ascii_uppercase();
    let number = text.trim_end_matches("IB").trim_end_matches('B');
    let power = number.chars().last().and_then(|unit| "KMGT".find(unit)).map_or(0, |index| index + 1);
    let count = number[..number.len() - power.min(1)].parse::<u64>().ok();
    let bytes = count.and_then(|count| count.checked_mul(1 << (10 * power))).filter(|&bytes| bytes > 0);
    bytes.ok_or_else(|| Error::usage("expected a number of bytes above 0, such as 500000 or 64M"))
}

pub(super) fn splits(args: &SplitsArgs) -> Result<Status> {
    let options = args.read.options();
    if options.settings.keep_going {
        return Err(Error::usage("splits cannot number their cases past damage, so --keep-going does not apply"));
    }
    let destination = Guard::new().reads(&args.files).open(args.output.as_deref())?;
    let files = args.files.iter().map(|path| Disk::list(path)).collect::<Result<Vec<_>>>()?.concat();
    let (bytes, numbered, scan) = (args.bytes, !args.no_numbers, args.scan);
    let planner =
        Planner { storage: &Disk, options, bytes, numbered, scan, check_headers: false, cancel: Cancel::default() };
    deliver(destination, planner.splits(&files)?.iter().map(|split| split.to_string() + "\n").collect::<String>())
}

#[derive(clap::Args)]
pub(super) struct MergeArgs {
    /// Files of summaries, one or many in each, in any order; none or `-` is stdin
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The form of the summary [default: by the ending of --output, else json]
    #[arg(long, value_enum)]
    format: Option<TableFormat>,
    /// Write to FILE, which is replaced only on success
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Draw the distributions as SVG
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
}

pub(super) fn merge(args: &MergeArgs) -> Result<Status> {
    let format = choose_format(args.format, args.output.as_deref()).unwrap_or(TableFormat::Json);
    let guard = Guard::new().reads(&args.files);
    let writer =
        SummaryWriter::new(format, guard.open(args.output.as_deref())?, guard.open_optional(args.plot.as_deref())?)?;
    let stdin = ["-".into()];
    let paths = if args.files.is_empty() { &stdin } else { &args.files[..] };
    let merged = splits::merge(paths.iter().flat_map(|path| read_summaries(path)), &Disk)?;
    if merged.skipped_games > 0 {
        say(format_args!("the splits skipped {}", plural(merged.skipped_games, "bad game")));
    }
    writer.write(&merged.summary, None, if merged.skipped_games > 0 { Status::BadData } else { Status::Done })
}

fn read_summaries(path: &Path) -> Box<dyn Iterator<Item = Result<SplitSummary>>> {
    let is_stdin = is_stdin(path);
    let name = if is_stdin { "<stdin>".into() } else { path.display().to_string() };
    let reader: Box<dyn Read> = match if is_stdin { Ok(None) } else { File::open(path).map(Some) } {
        Ok(Some(file)) => Box::new(file),
        Ok(None) => Box::new(io::stdin()),
        Err(error) => return Box::new(std::iter::once(Err(Error::from(error).in_file(name)))),
    };
    // Some shells save output with a byte order mark, or as UTF-16.
    let text = BufReader::new(DecodeReaderBytesBuilder::new().strip_bom(true).utf8_passthru(true).build(reader));
    Box::new(serde_json::Deserializer::from_reader(text).into_iter().map(move |json| {
        let summary = match json {
            Ok(json) => SplitSummary::from_json(&json),
            Err(error) if error.is_io() => Err(io::Error::from(error).into()),
            Err(error) => Err(Error::data(format!("expected the JSON that `--split ... --summary` prints: {error}"))),
        };
        summary.map_err(|error| error.in_file(&name))
    }))
}
