//! `stonecount convert`.

use std::io::IsTerminal;
use std::path::PathBuf;

use super::console::Console;
use super::reading::{ReadArgs, WhereArgs, is_stdin};
use super::{Status, remark};
use crate::error::{Result, plural};
use crate::{Column, Symbols, WriteOptions, Written};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The inputs, as one run of cases; none or `-` is stdin
    #[arg(value_name = "IN")]
    files: Vec<PathBuf>,
    /// Write to OUT, which is replaced only on success; name it as an input too to add to it; none or `-` is stdout
    ///
    /// A name with {part} or {shard}, as in 'set/{part}-{shard}.parquet', stands for many files. They appear together, and
    /// replace none.
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// text, stones, npy, games, sgf, parquet, arrow, npz, csv or jsonl, with .gz or .zst after it if wanted [default: by the ending of OUT]
    #[arg(long, value_name = "FORMAT")]
    to: Option<String>,
    /// The symbols of text, as in X,O,. or the values of an npy array, as in 1,2,0 [default: 1,0,# and 1,-1,0]
    #[arg(long, value_name = "BLACK,WHITE,EMPTY", allow_hyphen_values = true)]
    to_symbols: Option<Symbols>,
    /// The columns of a table or an npz, among those of `count --columns` [default: board,to_move,komi,width,height]
    ///
    /// With any other format, they are added to the index.
    #[arg(long, value_name = "A,B,C", value_delimiter = ',')]
    columns: Option<Vec<Column>>,
    #[command(flatten)]
    conditions: WhereArgs,
    /// Drop the boards or games that INPUT has; it is read with the same --positions, and the flag may be repeated
    #[arg(long, value_name = "INPUT")]
    exclude: Vec<PathBuf>,
    /// Keep only the first of equal boards, or of duplicate games; needs up to 40 bytes of memory for each one kept
    #[arg(long)]
    unique: bool,
    /// With --unique or --exclude, take the 8 rotations and reflections of a board as equal
    #[arg(long)]
    symmetries: bool,
    /// Keep N boards or games drawn at random, in their order; they are held in memory
    #[arg(long, value_name = "N")]
    sample: Option<u64>,
    /// Write them in a random order; they wait on the disk of OUT, so memory does not grow with their number
    #[arg(long)]
    shuffle: bool,
    /// Give each game this chance to be in the part "valid", and not in "train"; OUT needs {part}
    #[arg(long, value_name = "SHARE")]
    valid_share: Option<f64>,
    /// Start another file after N boards or games; OUT needs {shard}
    #[arg(long, value_name = "N")]
    shard_rows: Option<u64>,
    /// The same seed gives the same sample, parts and order
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Write a table with a row for each board of OUT: its file, game, move and side to move
    ///
    /// The table is CSV, unless FILE ends in .jsonl, .json, .parquet or .arrow. It needs the placeholders that OUT has.
    #[arg(long, value_name = "FILE")]
    index: Option<PathBuf>,
    /// Add players, ranks, date, komi and result to the index
    #[arg(long, requires = "index")]
    meta: bool,
    #[command(flatten)]
    read: ReadArgs,
}

pub(super) fn run(args: &Args, console: &Console) -> Result<Status> {
    let mut options =
        WriteOptions::default().unique(args.unique).symmetries(args.symmetries).shuffle(args.shuffle).seed(args.seed);
    options = args.exclude.iter().fold(options, WriteOptions::exclude);
    options = args.columns.as_deref().into_iter().fold(options, WriteOptions::columns);
    options = args.valid_share.into_iter().fold(options, WriteOptions::valid_share);
    options = args.shard_rows.into_iter().fold(options, WriteOptions::shard_rows);
    options = args.to.as_deref().into_iter().fold(options, WriteOptions::format);
    options = args.to_symbols.clone().into_iter().fold(options, WriteOptions::symbols);
    options = args.sample.into_iter().fold(options, WriteOptions::sample);
    if let Some(path) = &args.index {
        options = options.index(path, args.meta);
    }
    let output = args.output.clone().unwrap_or("-".into());
    console.hide_progress_if(is_stdin(&output) && std::io::stdout().is_terminal());
    let scan = args.conditions.apply(args.read.scan(&args.files, console));
    let Written { kept, valid, read, are_games, files, memory } = scan.write(output, options)?;
    let noun = if are_games { "game" } else { "board" };
    console.count_warnings();
    if args.conditions.is_given() || args.unique || args.sample.is_some() || !args.exclude.is_empty() {
        let held = (memory >= 1 << 16)
            .then(|| format!(", using {:.1} MiB of memory to choose them", memory as f64 / 1048576.0));
        remark(format_args!("kept {kept} of {}{}", plural(read, noun), held.unwrap_or_default()));
    }
    if args.valid_share.is_some() || args.shard_rows.is_some() {
        let parts = args.valid_share.map(|_| format!(": {} for train and {valid} for valid", kept - valid));
        remark(format_args!("wrote {} in {}{}", plural(kept, noun), plural(files, "file"), parts.unwrap_or_default()));
    }
    Ok(Status::Done)
}
