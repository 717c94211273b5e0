//! `stonecount go review`.

use std::path::{Path, PathBuf};

use super::engines::EngineArgs;
use super::format::choose_format;
use super::settings::{SeedArgs, TermsArgs};
use crate::board::Color;
use crate::cli::console::Console;
use crate::cli::reading::{WhereArgs, input, inputs, is_stdin};
use crate::cli::{Status, progress, remark};
use crate::error::{Error, Result, printable, printable_lines};
use crate::go::bulk::load_game;
use crate::go::review::folder::Folder;
use crate::go::review::games::{Pupil, Reviewer, Subject, in_rounds};
use crate::go::review::report::{Report, holds_one_review, moves_schema};
use crate::go::review::summary::{self, Performance};
use crate::go::rules::parse_color;
use crate::output::tables::{TableFormat, TableWriter};
use crate::output::{Destination, Guard};
use crate::{Counter, Filter, OnError};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    /// A row for each move, as in the three below
    Csv,
    Jsonl,
    #[cfg(feature = "parquet")]
    Parquet,
    #[cfg(feature = "parquet")]
    Arrow,
    /// A chart
    Svg,
    /// A page with a board to step through
    Html,
    /// The record, with comments and variations added
    Sgf,
}

impl Format {
    fn of_table(self) -> Option<TableFormat> {
        TableFormat::named(clap::ValueEnum::to_possible_value(&self)?.get_name())
    }
}

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// Game records, folders or archives; `-` is stdin
    #[arg(value_name = "INPUT", required = true)]
    files: Vec<PathBuf>,
    /// Write to FILE, which is replaced only on success. A name without an ending is a folder for a page a game and an index
    #[arg(short, long, value_name = "FILE|DIR")]
    output: Option<PathBuf>,
    /// Only the games and the mistakes of the player with this name
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Only the mistakes of this side
    #[arg(long, value_name = "black|white", value_parser = parse_color)]
    color: Option<Color>,
    /// A row for each game and side, which is the default for many games
    #[arg(long)]
    summary: bool,
    /// Only this game, from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    case: Option<u64>,
    #[command(flatten)]
    conditions: WhereArgs,
    /// The form of the review [default: by the ending of --output, else text, but csv for a summary off a terminal]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// The most turning points to name
    #[arg(long, value_name = "N", default_value_t = 5)]
    top: usize,
    #[command(flatten)]
    terms: TermsArgs,
    #[command(flatten)]
    seed: SeedArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    /// A name without an ending stays a file if it is one already, or if a format other than pages is asked for.
    fn folder(&self) -> Option<&Path> {
        let is_new_folder = |path: &Path| {
            path.extension().is_none() && !path.exists() && self.format.is_none_or(|format| format == Format::Html)
        };
        let ends_in_slash = |path: &Path| path.to_string_lossy().ends_with(std::path::is_separator);
        self.output
            .as_deref()
            .filter(|path| !is_stdin(path) && (path.is_dir() || ends_in_slash(path) || is_new_folder(path)))
    }

    fn subjects(&self, console: &Console) -> Result<Vec<Subject>> {
        let pupil = Pupil { name: self.player.clone(), color: self.color };
        // One game is found without a look at the faults of the others.
        if let (Some(case), [file]) = (self.case, &self.files[..])
            && !(self.summary || self.folder().is_some() || self.conditions.is_given())
        {
            return Ok(vec![pupil.only(load_game(input(file), case, console)?)?]);
        }
        let scan = Counter::new().threads(self.engine.threads.count()).scan(inputs(&self.files));
        let case = self.case.map(|case| format!("case={case}").parse::<Filter>()).transpose()?;
        let scan = scan.filter(self.conditions.filters().chain(case).collect());
        let subjects = pupil.subjects(&scan.on_error(OnError::SkipGames).observer(console))?;
        match self.case {
            Some(case) if subjects.is_empty() => {
                Err(Error::usage(format!("there is no case {case} among the games that were chosen")))
            }
            _ => Ok(subjects),
        }
    }
}

/// Where the rows of a summary go.
enum Rows<'a> {
    Table(TableWriter<&'a mut Destination>),
    Text(&'a mut Destination),
}

impl<'a> Rows<'a> {
    fn open(out: &'a mut Destination, format: Option<Format>) -> Result<Rows<'a>> {
        let format = format.unwrap_or(if out.is_terminal() { Format::Text } else { Format::Csv });
        match format.of_table() {
            Some(table) => Ok(Rows::Table(TableWriter::new(table, summary::schema(), out)?)),
            None => out.put(summary::TEXT_HEADING.as_bytes()).map(|()| Rows::Text(out)),
        }
    }

    fn push(&mut self, subject: &Subject, sides: &[Performance]) -> Result<()> {
        sides.iter().try_for_each(|side| match self {
            Rows::Table(table) => table.push(&side.cells(subject)),
            Rows::Text(out) => out.put(side.to_text(subject).as_bytes()),
        })
    }

    fn finish(self) -> Result<()> {
        if let Rows::Table(table) = self { table.finish().map(drop) } else { Ok(()) }
    }
}

fn write_one(
    report: &Report,
    subject: &Subject,
    format: Format,
    out: &mut Destination,
    console: &Console,
) -> Result<()> {
    let text = match (format, format.of_table()) {
        (Format::Json, _) => format!("{}\n", report.to_json()),
        (Format::Svg, _) => report.to_svg(),
        (Format::Html, _) => report.to_html(&subject.tree(console), None),
        (Format::Sgf, _) if out.is_terminal() => printable_lines(&report.to_sgf(subject.tree(console))),
        (Format::Sgf, _) => report.to_sgf(subject.tree(console)),
        (_, None) => report.to_text(),
        (_, Some(format)) => {
            let mut table = TableWriter::new(format, moves_schema(), out)?;
            report.move_rows().iter().try_for_each(|row| table.push(row))?;
            return table.finish().map(drop);
        }
    };
    out.put(text.as_bytes())
}

pub(super) fn run(args: &Args, console: &Console) -> Result<Status> {
    let (builder, folder) = (args.engine.builder(args.seed.seed), args.folder());
    let output = args.output.as_deref().filter(|_| folder.is_none());
    let format = choose_format(args.format.filter(|&format| folder.is_none() || format != Format::Html), output);
    let is_earlier_review = |path: &Path| matches!(format, Ok(Some(Format::Sgf))) && holds_one_review(path);
    let guard = Guard::new().reads(&inputs(&args.files)).reads_files(builder.files());
    let (mut out, format) = (guard.open_over(output, is_earlier_review)?, format?);
    out.check_terminal(format.and_then(Format::of_table).is_none_or(TableFormat::is_text))?;
    let (engine, subjects) = (builder.build()?, args.subjects(console)?);
    if subjects.is_empty() && console.status() != Status::Done {
        return Ok(console.status());
    }
    let is_single = subjects.len() == 1 && !args.summary && folder.is_none();
    if !is_single && matches!(format, Some(Format::Svg | Format::Html | Format::Sgf)) {
        return Err(Error::usage(match subjects.len() {
            0 => "there is no game to review".into(),
            1 => "that format shows one game, and makes no summary or folder".into(),
            many => format!(
                "that format shows one game of the {many}; choose it with --case, or give -o a folder for pages"
            ),
        }));
    }
    let bar = progress::steps("positions", subjects.iter().map(Subject::positions).sum());
    let tick = || {
        bar.inc(1);
        Ok(())
    };
    let reviewer = Reviewer { engine: &*engine, assumed: args.terms.assumed(), top: args.top, tick: &tick };
    reviewer.warn_of_guesses(&subjects, console);
    args.engine.threads.run(|| {
        if is_single {
            let report = reviewer.report(&subjects[0])?;
            bar.finish_and_clear();
            return write_one(&report, &subjects[0], format.unwrap_or(Format::Text), &mut out, console);
        }
        let mut rows = (folder.is_none() || args.summary).then(|| Rows::open(&mut out, format)).transpose()?;
        let mut deliver =
            |subject: &Subject, sides: &[_]| bar.suspend(|| rows.iter_mut().try_for_each(|it| it.push(subject, sides)));
        if let Some(path) = folder {
            let folder =
                Folder { path, fingerprint: builder.fingerprint()?, observer: console, skip: &|it| bar.inc(it) };
            let index = folder.fill(&subjects, &reviewer, deliver)?;
            bar.suspend(|| remark(format_args!("open {}", printable(&index.to_string_lossy()))));
        } else {
            let work = |_, subject: &Subject| Ok(reviewer.report(subject)?.review.performances());
            in_rounds(&subjects, work, |subject, sides| deliver(subject, &sides))?;
        }
        bar.finish_and_clear();
        rows.map_or(Ok(()), Rows::finish)
    })?;
    console.conclude([out])
}
