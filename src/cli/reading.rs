//! What all commands that read boards share: their flags, and the reporting of faults.

use std::path::{Path, PathBuf};

use super::progress::Progress;
use super::{Status, is_closed_pipe, say};
use crate::batch::Batch;
use crate::error::{Result, printable};
use crate::input::{Context, Input};
use crate::kernels::Kernel;
use crate::options::Options;
use crate::output::Destination;
use crate::pipeline::{Flow, Piece, WithFaults};

#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
pub(super) struct ReadArgs {
    /// Report each bad board and go on with the others; the exit status is still 1
    #[arg(long)]
    keep_going: bool,
    /// The side of the boards in judge text, 5 to 25 [default: found from the first rows]
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// The number of threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    threads: Option<u32>,
    /// avx512, avx2, sse2, neon, portable or scalar [default: the fastest that the CPU has]
    #[arg(long, value_name = "NAME")]
    kernel: Option<Kernel>,
    /// Read files instead of mapping them
    #[arg(long)]
    no_mmap: bool,
}

impl ReadArgs {
    pub fn options(&self) -> Options {
        Options {
            kernel: self.kernel.unwrap_or_default(),
            threads: self.threads.unwrap_or(0) as usize,
            mmap: !self.no_mmap,
            keep_going: self.keep_going,
            side: self.size,
            ..Options::default()
        }
    }
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// One run over the files of a command line.
pub(super) struct Reading<'a> {
    /// None at all is stdin.
    pub paths: &'a [PathBuf],
    pub options: Options,
    pub show_progress: bool,
}

impl Reading<'_> {
    /// Runs the pipeline and reports the faults that it passes. The status is that of the worst.
    pub fn run<P: Piece>(
        self,
        render: &(dyn Fn(Batch) -> P + Sync),
        write: &mut (dyn FnMut(P) -> Flow + Send),
    ) -> Result<Status> {
        let input = |path: &PathBuf| if is_stdin(path) { Input::stdin() } else { Input::path(path) };
        let inputs = if self.paths.is_empty() { vec![Input::stdin()] } else { self.paths.iter().map(input).collect() };
        let mut progress = Progress::new(|| self.total_bytes(), self.show_progress);
        let context = Context::new(self.options);
        let mut status = Status::Done;
        let render_with_faults = |mut batch: Batch| {
            let faults = batch.take_faults();
            WithFaults(render(batch), faults)
        };
        let result = context.run(inputs, &render_with_faults, &mut |WithFaults(piece, faults)| {
            let flow = write(piece)?;
            for fault in faults {
                progress.say(&fault.error);
                status = status.max(Status::of(&fault.error));
            }
            progress.set(context.bytes_read());
            Ok(flow)
        });
        match result {
            Err(error) if is_closed_pipe(&error) && status != Status::Done => Ok(status),
            result => result.map(|()| status),
        }
    }

    fn total_bytes(&self) -> Option<u64> {
        let len =
            |path: &PathBuf| path.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len());
        self.paths.iter().map(len).sum::<Option<u64>>().filter(|&total| total > 0)
    }
}

/// Ends a run that came to the end of its input. After faults the output is incomplete: it may take
/// a new name, but it does not replace a file.
pub(super) fn conclude(destination: Destination, status: Status) -> Result<Status> {
    if status != Status::Done && destination.replaces_file() {
        say(format_args!(
            "{}: not replaced, because of the errors above; give a new name to save the rest",
            printable(destination.name())
        ));
    } else {
        destination.commit()?;
    }
    Ok(status)
}
