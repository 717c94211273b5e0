//! `stonecount merge`.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::console::Console;
use super::reading::{inputs, is_stdin};
use super::summary::{DrawingArgs, SummaryWriter};
use super::{Status, one_of, say};
use crate::error::{Error, Result, plural};
use crate::input::decode_text;
use crate::output::tables::TableFormat;
use crate::output::{Destination, Guard};
use crate::splits::{self, Disk, SplitSummary};
use crate::{Heatmap, Observer, Severity};

/// A summary without groups takes at most about 0.4 MB, and this has room for a million groups.
const MAX_SUMMARY_BYTES: usize = 64 << 20;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Files with the summaries of the splits, one or many in each, in any order; none or `-` is stdin
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The format of the summary [default: by the ending of --output, else json]
    #[arg(long, value_parser = one_of(TableFormat::NAMED))]
    format: Option<TableFormat>,
    /// Write to FILE, which is replaced only on success
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    drawings: DrawingArgs,
}

pub(super) fn run(args: &Args, console: &Console) -> Result<Status> {
    let (guard, output) = (Guard::new().reads(&inputs(&args.files)), args.output.as_deref());
    let format = args.format.or(output.and_then(TableFormat::by_ending)).unwrap_or(TableFormat::Json);
    let mut writer = SummaryWriter::open(&guard, format, output, &args.drawings)?;
    let stdin = ["-".into()];
    let paths = if args.files.is_empty() { &stdin } else { &args.files[..] };
    // The merge also reads the files that the summaries are of, to see that they have not changed.
    let spares_its_files = |summary: SplitSummary| {
        let guard = Guard::new().reads_files(summary.split.paths());
        let statistics = &summary.statistics;
        if statistics.continuations.is_some() { writer.check_search() } else { writer.check(&statistics.query()) }?;
        writer.outputs().try_for_each(|output| guard.refuse_inputs(output)).map(|()| summary)
    };
    let summaries = paths.iter().flat_map(|path| read_summaries(path));
    let merged = splits::merge(summaries.map(|summary| summary.and_then(spares_its_files)), &Disk)?;
    if merged.skipped_games > 0 {
        say(format_args!("the splits skipped {}", plural(merged.skipped_games, "bad game")));
    }
    let heatmap = merged.statistics.heatmap.as_ref().filter(|_| args.drawings.heatmap.is_some());
    heatmap.and_then(Heatmap::warning).inspect(|warning| console.report(Severity::Warning, warning));
    writer.write(&merged.statistics)?;
    Destination::commit_all(writer.into_outputs(), merged.skipped_games > 0)?;
    Ok(if merged.skipped_games > 0 { Status::BadData } else { Status::Done })
}

fn read_summaries(path: &Path) -> Box<dyn Iterator<Item = Result<SplitSummary>>> {
    let name = if is_stdin(path) { "<stdin>".into() } else { path.display().to_string() };
    let reader: Box<dyn Read> = match (!is_stdin(path)).then(|| File::open(path)) {
        None => Box::new(io::stdin()),
        Some(Ok(file)) => Box::new(file),
        Some(Err(error)) => return Box::new(std::iter::once(Err(Error::from(error).in_file(name)))),
    };
    let bytes_left = Rc::new(Cell::new(MAX_SUMMARY_BYTES));
    let text = BufReader::new(Limited { reader: decode_text(reader), bytes_left: bytes_left.clone() });
    Box::new(serde_json::Deserializer::from_reader(text).into_iter().map(move |json| {
        bytes_left.set(MAX_SUMMARY_BYTES);
        let summary = match json {
            Ok(json) => SplitSummary::from_json(&json),
            Err(error) if error.is_io() => Err(io::Error::from(error).into()),
            Err(error) => Err(Error::data(format!("expected the JSON that `--split ... --summary` prints: {error}"))),
        };
        summary.map_err(|error| error.in_file(&name))
    }))
}

/// Fails once it has given `bytes_left` bytes. Its owner renews the allowance after each summary.
struct Limited<R> {
    reader: R,
    bytes_left: Rc<Cell<usize>>,
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.reader.read(buffer)?;
        let too_long =
            || Error::data(format!("found a line of over {} MiB, which is no summary", MAX_SUMMARY_BYTES >> 20));
        self.bytes_left.set(self.bytes_left.get().checked_sub(len).ok_or_else(too_long)?);
        Ok(len)
    }
}
