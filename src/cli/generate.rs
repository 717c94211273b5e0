//! `stonecount gen`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::Status;
use super::progress::Progress;
use crate::board::Size;
use crate::dataset::generate;
use crate::error::Result;
use crate::input::detect::Format;
use crate::output::{Destination, Guard};
use crate::settings::Symbols;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The number of boards
    #[arg(value_name = "N")]
    boards: u64,
    /// The same seed gives the same boards
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// The side of the boards, 5 to 25
    #[arg(long, value_name = "N", default_value_t = 19)]
    size: usize,
    /// The symbols to write, as in X,O,. or 1,-1,0
    #[arg(long, value_name = "BLACK,WHITE,EMPTY", default_value_t, allow_hyphen_values = true)]
    to_symbols: Symbols,
    /// Write to FILE, which is replaced only on success
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let size = Size::for_text(args.size)?;
    let destination =
        Guard::new().open_in_format(args.output.as_deref(), Format::of_dump(args.to_symbols.are_judges()))?;
    let total = args
        .boards
        .checked_mul((size.points() + size.height()) as u64)
        .filter(|_| args.to_symbols.to_string().len() == "X,O,.".len());
    let progress = if destination.is_terminal() { Progress::default() } else { Progress::new(total) };
    let mut out = ProgressWriter { progress, destination, written: 0 };
    generate(args.boards, size, args.seed, &args.to_symbols, &mut out)?;
    out.destination.commit()?;
    Ok(Status::Done)
}

/// A destination whose growth shows on the progress bar.
struct ProgressWriter {
    destination: Destination,
    progress: Progress,
    written: u64,
}

impl Write for ProgressWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = self.destination.write(bytes)?;
        self.written += len as u64;
        self.progress.set(self.written);
        Ok(len)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.destination.flush()
    }
}
