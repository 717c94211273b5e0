//! What all commands that read boards share: their flags, and the reporting of errors and warnings.

use std::path::{Path, PathBuf};

use super::progress::Progress;
use super::threads::ThreadArgs;
use super::{Status, is_closed_pipe, say};
use crate::batch::{Batch, Fault, Severity};
use crate::board::{Color, Sides};
use crate::error::{Error, Interface, Result, printable};
use crate::input::{Context, Input, Inventory};
use crate::kernels::Kernel;
use crate::output::{Destination, Guard};
use crate::pipeline::{Flow, Piece, WithFaults};
use crate::settings::{self, ArrayLayout, ArrayOptions, Options, PlaneAxis, Positions, Settings};
use crate::splits::{Disk, Split};

#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
pub(super) struct ReadArgs {
    /// Report each bad board and go on with the others; the exit status is still 1
    #[arg(long)]
    keep_going: bool,
    /// The side of the boards in judge text, 5 to 25 [default: found from the first rows]
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// Which positions of a game to take: final, all, or the one after move N
    #[arg(long, value_name = "final|all|N", default_value = "final")]
    positions: Positions,
    /// Read only the array of this name from each .npz
    #[arg(long, value_name = "NAME")]
    array: Option<String>,
    /// What an array's planes hold: openspiel, minigo, pgx, pettingzoo, katago, or boards for no planes
    #[arg(long, value_name = "NAME")]
    layout: Option<ArrayLayout>,
    /// For any other stack of planes: the two that hold the stones, from 0
    #[arg(long, value_name = "A,B", value_parser = settings::parse_planes)]
    planes: Option<[usize; 2]>,
    /// What those planes, or 1 and -1, stand for: colors (black, white) or movers (mover, opponent)
    #[arg(long, value_name = "colors|movers", value_parser = settings::parse_sides)]
    sides: Option<Sides>,
    /// Where the planes are among an array's axes [default: found from its shape]
    #[arg(long, value_name = "first|last", allow_negative_numbers = true)]
    plane_axis: Option<PlaneAxis>,
    /// A plane that is all ones when this colour is to move, as in 16:black
    #[arg(long, value_name = "PLANE:COLOR", value_parser = settings::parse_color_plane)]
    color_plane: Option<(usize, Color)>,
    #[command(flatten)]
    pub threads: ThreadArgs,
    /// The counting code to use: avx512, avx2, sse2, neon, portable or scalar [default: the fastest that the CPU has]
    #[arg(long, value_name = "NAME")]
    kernel: Option<Kernel>,
    /// Read files instead of mapping them into memory
    #[arg(long)]
    no_mmap: bool,
}

impl ReadArgs {
    pub fn options(&self) -> Options {
        let settings = Settings {
            kernel: self.kernel.unwrap_or_default(),
            threads: self.threads.count(),
            mmap: !self.no_mmap,
            keep_going: self.keep_going,
            side: self.size,
            positions: self.positions,
            arrays: ArrayOptions {
                layout: self.layout,
                planes: self.planes,
                sides: self.sides,
                plane_axis: self.plane_axis,
                color_plane: self.color_plane,
            },
            array_name: self.array.clone(),
            chunk_bytes: None,
        };
        Options::from(settings).switch(|switches| switches.skip_games = true)
    }
}

#[derive(clap::Args)]
pub(super) struct SplitArgs {
    /// Read only this split, a line that `stonecount splits` printed
    #[arg(long, value_name = "JSON")]
    split: Option<String>,
}

impl SplitArgs {
    /// Returns the split, if one is given, and the files that are read. A split names its files itself.
    pub fn resolve(&self, files: &[PathBuf]) -> Result<(Option<Split>, Vec<PathBuf>)> {
        let Some(split) = self.split.as_deref().map(str::parse::<Split>).transpose()? else {
            return Ok((None, files.to_vec()));
        };
        if !files.is_empty() && !files.iter().any(|path| split.lies_in(path)) {
            return Err(Error::usage("the split is not of these files; it names its own, so none need be given"));
        }
        let paths = split.paths();
        Ok((Some(split), paths))
    }
}

pub(super) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// One run over the files of a command line.
pub(super) struct Reading<'a> {
    /// No paths stand for stdin.
    pub paths: &'a [PathBuf],
    pub options: Options,
    pub show_progress: bool,
    /// If given, this is read instead of the paths.
    pub split: Option<&'a Split>,
}

/// What a run has found besides its boards.
pub(super) struct Findings {
    pub status: Status,
    pub inventory: Inventory,
    pub skipped_games: u64,
}

impl<'a> Reading<'a> {
    pub fn new(paths: &'a [PathBuf], options: Options) -> Self {
        Reading { paths, options, show_progress: true, split: None }
    }

    /// A guard that knows these inputs.
    pub fn guard(&self) -> Guard {
        Guard::new().reads(self.paths)
    }

    /// Runs the pipeline and reports the faults that it passes. The status is that of the worst.
    pub fn run<P: Piece>(
        self,
        render: &(dyn Fn(Batch) -> P + Sync),
        write: &mut (dyn FnMut(P) -> Flow + Send),
    ) -> Result<Status> {
        self.run_with_findings(render, write).map(|findings| findings.status)
    }

    pub fn run_with_findings<P: Piece>(
        self,
        render: &(dyn Fn(Batch) -> P + Sync),
        write: &mut (dyn FnMut(P) -> Flow + Send),
    ) -> Result<Findings> {
        let input = |path: &PathBuf| if is_stdin(path) { Input::stdin() } else { Input::path(path) };
        let (inputs, options) = match self.split {
            Some(split) => split.open(&Disk, &self.options)?,
            None if self.paths.is_empty() => (vec![Input::stdin()], self.options.clone()),
            None => (self.paths.iter().map(input).collect(), self.options.clone()),
        };
        let mut progress = Progress::new(|| self.total_bytes(), self.show_progress);
        let context = Context::new(options);
        let (mut status, mut ended_early, mut skipped_games) = (Status::Done, false, 0);
        let result =
            context.run(inputs, &|batch| WithFaults::render(batch, render), &mut |WithFaults(piece, faults)| {
                let flow = write(piece)?;
                ended_early = flow.is_break();
                // Faults after the board that was looked for are not reported.
                for Fault { error, severity, .. } in faults.iter().filter(|_| !ended_early) {
                    let text = error.text_for(Interface::Command);
                    if *severity == Severity::Warning {
                        progress.say(format_args!("warning: {text}"));
                    } else {
                        progress.say(text);
                        skipped_games += u64::from(*severity == Severity::Skipped);
                        status = status.max(Status::of(error));
                    }
                }
                progress.set(context.bytes_read());
                Ok(flow)
            });
        let inventory = std::mem::take(&mut *context.inventory());
        match result {
            Ok(()) => inventory.skipped_line().filter(|_| !ended_early).into_iter().for_each(|line| progress.say(line)),
            Err(error) if is_closed_pipe(&error) && status != Status::Done => {}
            Err(error) => {
                return Err(match self.split {
                    Some(split) => split.explain(error),
                    None => error,
                });
            }
        }
        Ok(Findings { status, inventory, skipped_games })
    }

    fn total_bytes(&self) -> Option<u64> {
        let len =
            |path: &PathBuf| path.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len());
        self.paths.iter().map(len).sum::<Option<u64>>().filter(|&total| total > 0)
    }
}

/// Ends a run that came to the end of its input. After faults the output is incomplete: it may take
/// a new name, but it does not replace a file.
pub(super) fn conclude(outputs: impl IntoIterator<Item = Destination>, status: Status) -> Result<Status> {
    let outputs: Vec<_> = outputs.into_iter().collect();
    match outputs.iter().find(|output| status != Status::Done && output.replaces_file()) {
        Some(output) => say(format_args!(
            "{}: not replaced, because of the errors above; give a new name to save the rest",
            printable(output.name())
        )),
        None => outputs.into_iter().try_for_each(Destination::commit)?,
    }
    Ok(status)
}
