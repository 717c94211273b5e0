//! `stonecount convert`.

use std::io::IsTerminal;
use std::path::PathBuf;

use super::console::Console;
use super::reading::{ReadArgs, is_stdin};
use super::{Status, remark};
use crate::error::{Result, plural};
use crate::{Filter, Symbols, WriteOptions, Written};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The inputs, as one run of cases; none or `-` is stdin
    #[arg(value_name = "IN")]
    files: Vec<PathBuf>,
    /// Write to OUT, which is replaced only on success; name it as an input too to add to it; none or `-` is stdout
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// text, stones, npy, games or sgf, with .gz or .zst after it if wanted [default: by the ending of OUT]
    #[arg(long, value_name = "FORMAT")]
    to: Option<String>,
    /// The symbols of text, as in X,O,. or the values of an npy array, as in 1,2,0 [default: 1,0,# and 1,-1,0]
    #[arg(long, value_name = "BLACK,WHITE,EMPTY", allow_hyphen_values = true)]
    to_symbols: Option<Symbols>,
    /// Keep the boards or games that meet all conditions, as in 'lead>=5,size=19' or 'year>=1990,black_rank>=5d'
    ///
    /// The fields of a board are lead, stones, black, white, mover, opponent, leader, size, width, height, case, game
    /// and move. The fields of a game are the columns of `info --games`; `problems=` keeps the sound games.
    #[arg(long = "where", value_name = "CONDITIONS")]
    filters: Vec<Filter>,
    /// Keep only the first of equal boards, or of duplicate games; needs up to 40 bytes of memory for each one kept
    #[arg(long)]
    unique: bool,
    /// With --unique, take the 8 rotations and reflections of a board as equal
    #[arg(long, requires = "unique")]
    symmetries: bool,
    /// Keep N boards or games drawn at random, in their order; they are held in memory
    #[arg(long, value_name = "N")]
    sample: Option<u64>,
    /// The same seed draws the same sample
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Write a table with a row for each board of OUT: its file, game, move and side to move
    ///
    /// The table is CSV, unless FILE ends in .jsonl, .json or .parquet.
    #[arg(long, value_name = "FILE")]
    index: Option<PathBuf>,
    /// Add players, ranks, date, komi and result to the index
    #[arg(long, requires = "index")]
    meta: bool,
    #[command(flatten)]
    read: ReadArgs,
}

pub(super) fn run(args: &Args, console: &Console) -> Result<Status> {
    let mut options = WriteOptions::default().unique(args.unique).symmetries(args.symmetries);
    if let Some(format) = &args.to {
        options = options.format(format);
    }
    if let Some(symbols) = &args.to_symbols {
        options = options.symbols(symbols.clone());
    }
    if let Some(size) = args.sample {
        options = options.sample(size, args.seed);
    }
    if let Some(path) = &args.index {
        options = options.index(path, args.meta);
    }
    let output = args.output.clone().unwrap_or("-".into());
    console.hide_progress_if(is_stdin(&output) && std::io::stdout().is_terminal());
    let scan = args.read.scan(&args.files, console).filter(args.filters.iter().cloned().collect());
    let Written { kept, read, are_games, memory } = scan.write(output, options)?;
    if !args.filters.is_empty() || args.unique || args.sample.is_some() {
        let held = (memory >= 1 << 16)
            .then(|| format!(", using {:.1} MiB of memory to choose them", memory as f64 / 1048576.0));
        let read = plural(read, if are_games { "game" } else { "board" });
        console.count_warnings();
        remark(format_args!("kept {kept} of {read}{}", held.unwrap_or_default()));
    }
    Ok(Status::Done)
}
