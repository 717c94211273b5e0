//! `stonecount go analyze`.

use std::path::PathBuf;

use super::engines::JudgeArgs;
use super::format::choose_format;
use super::settings::TermsArgs;
use crate::board::Color;
use crate::cli::Status;
use crate::cli::console::Console;
use crate::cli::reading::{ReadArgs, WhereArgs};
use crate::error::{Error, Result};
use crate::go::bulk::analyze;
use crate::go::review::assessment as view;
use crate::go::rules::parse_color;
use crate::go::{Assessment, InputBoard};
use crate::output::Destination;
use crate::output::tables::{TableFormat, TableWriter};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// Groups and a heat map
    Text,
    /// A heat map of one board
    Svg,
    Csv,
    Jsonl,
    Json,
    #[cfg(feature = "parquet")]
    Parquet,
    #[cfg(feature = "parquet")]
    Arrow,
}

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// Files, folders or archives, as one run of cases; none or `-` is stdin
    #[arg(value_name = "INPUT")]
    files: Vec<PathBuf>,
    /// The form of the results [default: by the ending of --output, else text for one board and csv for more]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write to FILE, which is replaced only on success
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    conditions: WhereArgs,
    /// Only this board, from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    case: Option<u64>,
    /// The position before this move of each record [default: the one after its last]
    #[arg(long = "move", value_name = "N", conflicts_with = "positions", value_parser = clap::value_parser!(u64).range(1..))]
    number: Option<u64>,
    /// The side to move where the input does not say [default: the mean of both]
    #[arg(long, value_name = "black|white", value_parser = parse_color)]
    to_move: Option<Color>,
    #[command(flatten)]
    terms: TermsArgs,
    #[command(flatten)]
    engine: JudgeArgs,
    #[command(flatten)]
    read: ReadArgs,
}

enum Output<'a> {
    Table(TableWriter<&'a mut Destination>),
    Pictures(&'a mut Destination, Format),
}

impl<'a> Output<'a> {
    fn open(destination: &'a mut Destination, asked: Option<Format>, is_single: bool) -> Result<Self> {
        let format = match asked.unwrap_or(if is_single { Format::Text } else { Format::Csv }) {
            Format::Svg if !is_single => return Err(Error::usage("an SVG shows one board; choose it with --case")),
            format @ (Format::Text | Format::Svg) => return Ok(Output::Pictures(destination, format)),
            Format::Csv => TableFormat::Csv,
            Format::Jsonl => TableFormat::Jsonl,
            Format::Json => TableFormat::Json,
            #[cfg(feature = "parquet")]
            Format::Parquet => TableFormat::Parquet,
            #[cfg(feature = "parquet")]
            Format::Arrow => TableFormat::Arrow,
        };
        destination.check_terminal(format.is_text())?;
        TableWriter::new(format, view::schema(), destination).map(Output::Table)
    }

    fn finish(self) -> Result<()> {
        if let Output::Table(table) = self { table.finish().map(drop) } else { Ok(()) }
    }

    fn push(&mut self, (board, assessment): (InputBoard, Assessment)) -> Result<()> {
        match self {
            Output::Table(table) => table.push(&view::cells(&board, &assessment)),
            Output::Pictures(out, Format::Svg) => out.put(view::to_svg(&board, &assessment).as_bytes()),
            Output::Pictures(out, _) => {
                let in_color = out.is_terminal() && allows_colors();
                out.put(
                    view::to_text(&board.game, board.knows_mover, &assessment, &board.caption(), in_color).as_bytes(),
                )
            }
        }
    }
}

/// Whether a terminal may be sent colours. On Windows this also turns their escape codes on.
fn allows_colors() -> bool {
    !anstyle_query::no_color() && anstyle_query::windows::enable_ansi_colors().unwrap_or(true)
}

pub(super) fn run(args: &Args, console: &Console) -> Result<Status> {
    let (scan, builder) = (args.conditions.apply(args.read.scan(&args.files, console)), args.engine.builder());
    let mut destination = scan.guard().reads_files(builder.files()).open(args.output.as_deref())?;
    let asked = choose_format(args.format, args.output.as_deref())?;
    let (engine, bar) = (builder.build()?, console.count_boards(&destination));
    // The format may depend on whether a second board comes, so the first one waits.
    let (mut unopened, mut output, mut first) = (Some(&mut destination), None, None);
    let defaults = args.terms.defaults(args.to_move);
    let read = analyze(&scan, &*engine, defaults, (args.case, args.number), |board, assessment| {
        bar.inc(1);
        if let Some(destination) = unopened.take_if(|_| first.is_some()) {
            output = Some(Output::open(destination, asked, false)?);
        }
        match &mut output {
            Some(output) => first.take().into_iter().chain([(board, assessment)]).try_for_each(|it| output.push(it)),
            None => {
                first = Some((board, assessment));
                Ok(())
            }
        }
    });
    // As in counting, a board before a fault is still reported.
    if let Some(destination) = unopened.filter(|_| read.is_ok() || first.is_some()) {
        let opened =
            output.insert(Output::open(destination, asked, first.is_some() && (read.is_ok() || asked.is_some()))?);
        first.into_iter().try_for_each(|first| opened.push(first))?;
    }
    read?;
    output.map(Output::finish).transpose()?;
    console.conclude([destination])
}
