//! `stonecount show`.

use std::path::PathBuf;

use super::Status;
use super::console::Console;
use super::reading::ReadArgs;
use crate::error::Result;
use crate::output::plots::diagram;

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

pub(super) fn run(args: &Args, console: &Console) -> Result<Status> {
    let scan = args.read.scan(&args.files, console);
    let mut destination = scan.guard().open(args.output.as_deref())?;
    let (board, sides, source) = scan.board(args.case)?;
    let caption = format!("Case #{}: {source}, {}", args.case, board.size());
    let draw = if args.output.is_some() { diagram::to_svg } else { diagram::to_text };
    destination.put(draw(&board, sides, &caption).as_bytes())?;
    console.conclude([destination])
}
