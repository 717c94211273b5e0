//! `stonecount show`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use super::Status;
use super::reading::{ReadArgs, Reading, conclude};
use crate::api::PackedFile;
use crate::batch::Batch;
use crate::board::{Board, Sides};
use crate::error::{Error, Result};
use crate::output::plots::diagram;
use crate::pipeline::CONTINUE;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The inputs, whose boards are numbered in one sequence; none or `-` is stdin
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The board to draw, from 1
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    case: u64,
    /// Write SVG to FILE instead of text to the terminal
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    read: ReadArgs,
}

struct Found {
    board: Board,
    sides: Sides,
    source: String,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let options = args.read.options().switch(|switches| (switches.planes, switches.mixed_sides) = (true, true));
    let reading = Reading::new(&args.files, options);
    let mut destination = reading.guard().open(args.output.as_deref())?;
    // Any other input, including a packed file with a damaged end, is read from its start.
    let packed = if let [path] = &args.files[..] { PackedFile::open(path).ok() } else { None };
    let (Found { board, sides, source }, status) = match packed {
        Some(packed) if args.case > packed.len() => return Err(Error::no_such_case(args.case, Some(packed.len()))),
        Some(packed) => (
            Found {
                board: packed.board(args.case - 1)?,
                sides: packed.sides(),
                source: args.files[0].display().to_string(),
            },
            Status::Done,
        ),
        None => scan(reading, args.case)?,
    };
    let caption = format!("Case #{}: {source}, {}", args.case, board.size());
    let draw = if args.output.is_some() { diagram::to_svg } else { diagram::to_text };
    destination.put(draw(&board, sides, &caption).as_bytes())?;
    conclude([destination], status)
}

fn scan(reading: Reading, case: u64) -> Result<(Found, Status)> {
    let (mut found, mut last) = (None, 0);
    let status = reading.run(&|batch| batch, &mut |batch: Batch| {
        for run in batch.runs() {
            last = run.first_case + run.len() as u64 - 1;
            if last < case {
                continue;
            }
            found = case.checked_sub(run.first_case).map(|index| {
                let (origin, index) = (run.origin, index as usize);
                let game = origin.game.as_ref().zip(run.move_number(index));
                let game =
                    game.map(|(game, number)| format!(", game {}, move {number}", game.number)).unwrap_or_default();
                Found {
                    board: Board::from_planes(origin.size, run.board(index)),
                    sides: origin.sides,
                    source: format!("{}{game}", origin.file),
                }
            });
            return Ok(ControlFlow::Break(()));
        }
        CONTINUE
    })?;
    let found = found.ok_or_else(|| Error::no_such_case(case, (status == Status::Done).then_some(last)))?;
    Ok((found, status))
}
