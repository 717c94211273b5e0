//! `stonecount find`.

use std::path::PathBuf;

use super::console::Console;
use super::reading::{ReadArgs, SplitArgs, WhereArgs, is_stdin};
use super::summary::{DrawingArgs, SummaryWriter};
use super::{Status, one_of, remark};
use crate::dataset::Target;
use crate::error::{Error, Result, plural};
use crate::output::summary::Statistics;
use crate::{Column, MatchColumn, Pattern, Scan, TableFormat, WriteOptions, Written};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A file with a diagram, or with a game whose last position is the whole board to find; `-` is stdin
    ///
    /// In a diagram X is black, O white and . empty; x is not white, o not black, and ? anything. A | at the ends of the
    /// rows, and a line of - above or below, mark the edge of the board. A diagram of Sensei's Library works too.
    #[arg(value_name = "PATTERN")]
    pattern: PathBuf,
    /// Files, folders or archives; none or `-` is stdin
    #[arg(value_name = "INPUT")]
    files: Vec<PathBuf>,
    /// Do not also look for the pattern with its colours swapped
    #[arg(long)]
    fixed_colors: bool,
    /// Print the number of games and what was played next, instead of a row for each game
    #[arg(long)]
    summary: bool,
    #[command(flatten)]
    conditions: WhereArgs,
    /// The columns, among the default ones and those of `count --columns`
    ///
    /// The default is case,file,game,move,top_left,bottom_right,symmetry,colors,continuation,continuation_color,
    /// continuation_move. A board's columns, and conditions on them, are those of the first position that matches.
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', conflicts_with = "summary")]
    columns: Option<Vec<MatchColumn>>,
    /// Add players, ranks, date, komi and result
    #[arg(long, conflicts_with = "summary")]
    meta: bool,
    /// The format of the results [default: by the ending of --output, else csv, or text for a summary]
    #[arg(long, value_parser = one_of(&[&[("text", TableFormat::Cases)], &TableFormat::NAMED[1..]].concat()))]
    format: Option<TableFormat>,
    /// Write to FILE, which is replaced only on success; an .sgf or .games file gets the matching games
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    split: SplitArgs,
    #[command(flatten)]
    read: ReadArgs,
}

impl Args {
    fn pattern(&self, scan: &Scan) -> Result<Pattern> {
        let pattern = match is_stdin(&self.pattern) {
            true if !scan.is_split() && (self.files.is_empty() || self.files.iter().any(|path| is_stdin(path))) => {
                Err(Error::usage("the pattern and the games cannot both come from stdin"))
            }
            true => Pattern::from_reader(std::io::stdin(), "<stdin>"),
            false => Pattern::read(&self.pattern),
        };
        pattern.map(|pattern| pattern.fixed_colors(self.fixed_colors))
    }
}

pub(super) fn run(args: &Args, console: &Console) -> Result<Status> {
    let mut scan = args.split.apply(args.conditions.apply(args.read.scan(&args.files, console)), &args.files)?;
    scan.hidden_files.extend((!is_stdin(&args.pattern)).then(|| args.pattern.clone()));
    let (guard, output, is_split) = (scan.guard(), args.output.as_deref(), scan.is_split());
    let format = args.format.or(output.and_then(TableFormat::by_ending));
    let saves_games = format.is_none()
        && Target::choose(None, output, false)
            .is_ok_and(|target| target.holds_games() || target.is_binary() && !target.has_columns());
    if let Some(path) = output.filter(|_| saves_games) {
        if args.summary || args.meta || args.columns.is_some() {
            return Err(Error::usage("a file of games holds no summary and no columns").in_file(path.display()));
        }
        let pattern = args.pattern(&scan)?;
        let Written { kept, read, .. } = scan.find(&pattern).write(path, WriteOptions::default())?;
        console.count_warnings();
        remark(format_args!("saved {kept} of {}", plural(read, "game")));
        return Ok(Status::Done);
    } else if args.summary {
        let format = format.unwrap_or(if is_split { TableFormat::Json } else { TableFormat::Cases });
        let mut writer = SummaryWriter::open(&guard, format, output, &DrawingArgs::default())?;
        writer.check_search()?;
        let pattern = args.pattern(&scan)?;
        if is_split {
            writer.write_split(&scan.find(&pattern).summarize_split()?)?;
        } else {
            writer
                .write(&Statistics { continuations: Some(scan.find(&pattern).summary()?), ..Statistics::default() })?;
        }
        return console.conclude(writer.into_outputs());
    }
    let has_boards = args.columns.iter().flatten().any(|&column| column == MatchColumn::Input(Column::Board));
    let (mut destination, format) = (guard.open_table(output, has_boards)?, format.unwrap_or(TableFormat::Csv));
    destination.check_terminal(format.is_text())?;
    console.hide_progress_if(destination.is_terminal());
    let pattern = args.pattern(&scan)?;
    let matches = scan.find(&pattern);
    let columns = MatchColumn::with_meta(args.columns.as_deref().unwrap_or(matches.default_columns()), args.meta);
    matches.write_table(format, &columns, &mut destination)?;
    console.conclude([destination])
}
