//! `stonecount go solve`.

use std::path::PathBuf;
use std::time::Duration;

use rayon::prelude::*;

use super::engines::parse_seconds;
use super::format::choose_format;
use crate::board::Color;
use crate::cli::console::Console;
use crate::cli::reading::inputs;
use crate::cli::threads::ThreadArgs;
use crate::cli::{Status, one_of};
use crate::error::{Error, Result};
use crate::go::problems::report::{self, Report};
use crate::go::problems::{Aim, Hints, Posed, Solution, for_each_problem, parse_region, solve};
use crate::go::rules::parse_color;
use crate::go::solver::Solver;
use crate::output::tables::{TableFormat, TableWriter};
use crate::{Counter, Filter, OnError};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// A diagram for each problem
    Text,
    Csv,
    Jsonl,
    Json,
    /// The records, with the solutions as variations
    Sgf,
}

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// Problems, books of them, folders or archives; `-` is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Only this problem, from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    case: Option<u64>,
    /// A stone of the group to kill or save [default: the enclosed group whose life is at stake]
    #[arg(long, value_name = "POINT")]
    group: Option<String>,
    /// The points and rectangles where the group may play, such as A1-F4,G1 [default: those up to its enemy's wall]
    #[arg(long, value_name = "POINTS")]
    region: Option<String>,
    /// What the side to move has to do [default: live with its own group, or kill the other's]
    #[arg(long, value_parser = one_of(&Aim::WORDS))]
    goal: Option<Aim>,
    /// The side to move [default: whoever the input says, or --goal implies; else black]
    #[arg(long, value_name = "black|white", value_parser = parse_color)]
    to_move: Option<Color>,
    /// The position before this move of each record [default: the start of a problem, and the end of a game]
    #[arg(long = "move", value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    number: Option<u64>,
    /// The longest that each problem may take
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = parse_seconds)]
    time: Duration,
    /// The form of the results [default: by the ending of --output, else text for one problem and csv for more]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write to FILE, which is replaced only on success
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    threads: ThreadArgs,
}

/// All problems are read before the first is solved, so that a fault in the input shows at once.
const MAX_PROBLEMS: usize = 100_000;

impl Args {
    fn solve(&self, posed: &Posed, solver: &mut Solver) -> Result<Option<Solution>> {
        let region = self.region.as_deref().map(parse_region).unwrap_or_default();
        let (board, hints) = (&posed.board, Hints { group: self.group.clone(), region, aim: self.goal });
        // A group and a goal together say who moves.
        let is_implied = self.group.is_some() && self.goal.is_some();
        let mover = self.to_move.or((board.knows_mover && !is_implied).then_some(board.game.to_move));
        solve(&board.game.position, mover, &hints, self.time, solver).map_err(|error| board.locate(error))
    }
}

pub(super) fn run(args: &Args, console: &Console) -> Result<Status> {
    let case = args.case.map(|case| format!("case={case}").parse::<Filter>()).transpose()?;
    let scan = Counter::new().threads(1).scan(inputs(&args.files)).filter(case.into_iter().collect());
    let scan = scan.on_error(OnError::SkipGames).observer(console);
    let (mut out, mut problems) = (scan.guard().open(args.output.as_deref())?, Vec::new());
    let asked = choose_format(args.format, args.output.as_deref())?;
    for_each_problem(&scan, args.number, |posed| {
        problems.push(posed);
        let too_many = || Error::usage(format!("there are over {MAX_PROBLEMS} problems; solve them in parts"));
        if problems.len() > MAX_PROBLEMS { Err(too_many()) } else { Ok(()) }
    })?;
    if let Some(case) = args.case.filter(|_| problems.is_empty() && console.status() == Status::Done) {
        return Err(Error::usage(format!("there is no case {case}")));
    }
    let bar = crate::cli::progress::steps("problems", problems.len() as u64);
    let solve = |solver: &mut Solver, posed: &Posed| args.solve(posed, solver).inspect(|_| bar.inc(1));
    let solutions = args
        .threads
        .run(|| problems.par_iter().with_max_len(1).map_init(Solver::default, solve).collect::<Result<Vec<_>>>());
    bar.finish_and_clear();
    let solutions = solutions?;
    let mut reports =
        problems.iter().zip(&solutions).map(|(posed, solution)| Report { posed, solution: solution.as_ref() });
    match asked.unwrap_or(if problems.len() == 1 { Format::Text } else { Format::Csv }) {
        Format::Text => out.put(reports.map(|it| it.to_text()).collect::<Vec<_>>().join("\n").as_bytes())?,
        Format::Jsonl => reports.try_for_each(|it| out.put(format!("{}\n", it.to_json()).as_bytes()))?,
        Format::Json => {
            out.put(format!("{}\n", reports.map(|it| it.to_json()).collect::<serde_json::Value>()).as_bytes())?
        }
        Format::Sgf => reports.try_for_each(|it| out.put(it.to_sgf().as_bytes()))?,
        Format::Csv => {
            let mut table = TableWriter::new(TableFormat::Csv, report::schema(), &mut out)?;
            reports.try_for_each(|it| table.push(&it.cells()))?;
            table.finish()?;
        }
    }
    console.conclude([out])
}
