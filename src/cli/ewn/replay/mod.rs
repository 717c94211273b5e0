//! `stonecount ewn replay`.

mod annotated;

use std::fs::File;
use std::io;
use std::path::PathBuf;

use annotated::Annotated;
use rayon::prelude::*;

use super::options::ResourceArgs;
use crate::cli::reading::inputs;
use crate::cli::threads::ThreadArgs;
use crate::cli::{Status, by_ending, progress, remark, say};
use crate::error::{Error, Result, plural, printable, printable_json};
use crate::ewn::analysis::Analyst;
use crate::ewn::record::{self, Entry};
use crate::output::Destination;
use crate::output::plots::chart;

/// This many games are analysed in parallel before they are written.
const GAMES_PER_BATCH: usize = 16;
const MAX_CHARTED_GAMES: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    /// One line of JSON for each game
    Json,
    /// A chart of Red's win probability
    Svg,
}

#[derive(clap::Args)]
pub(super) struct Args {
    /// Files of game records; with none, or with `-`, stdin is read
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Replay only the Nth game of each file
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    game: Option<u64>,
    /// The output format [default: by the ending of the output's name, or text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write to FILE, which is replaced only on success
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write the chart to FILE
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// The search nodes for estimating a position; an attempt to solve it gets ten times as many
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    nodes: u64,
    /// Only check that the moves are legal; give no win probabilities or better moves
    #[arg(long, conflicts_with_all = ["nodes", "svg"])]
    no_analysis: bool,
    #[command(flatten)]
    resources: ResourceArgs,
    #[command(flatten)]
    threads: ThreadArgs,
}

impl Args {
    fn format(&self) -> Format {
        self.format.or_else(|| by_ending(self.output.as_deref())).unwrap_or(Format::Text)
    }
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let guard = args.resources.guard().reads(&inputs(&args.files));
    let mut out = guard.open(args.output.as_deref())?;
    let mut svg = guard.open_optional(args.svg.as_deref())?;
    let (format, resources) = (args.format(), args.resources.load()?);
    let (games, status) = read_all(args)?;
    let charted = format == Format::Svg || svg.is_some();
    if charted && args.no_analysis {
        return Err(Error::usage("a chart needs the analysis"));
    } else if charted && games.len() > MAX_CHARTED_GAMES {
        return Err(Error::usage(format!("a chart holds {MAX_CHARTED_GAMES} games at most; choose one with --game")));
    }
    let (mut panels, longest) = (Vec::new(), games.iter().map(|(_, entry)| entry.record.turns().len()).max());
    args.threads.run(|| {
        let bar = progress::steps("games", games.len() as u64);
        for batch in games.chunks(GAMES_PER_BATCH.max(rayon::current_num_threads())) {
            let annotated = batch.par_iter().map(|(file, entry)| {
                let analysis = (!args.no_analysis).then(|| Analyst::new(args.nodes, &resources).analyse(&entry.record));
                bar.inc(1);
                Annotated { file, entry, analysis }
            });
            for game in annotated.collect::<Vec<_>>() {
                panels.extend(charted.then(|| game.to_panel()));
                match format {
                    Format::Text => bar.suspend(|| out.put(game.to_text().as_bytes()))?,
                    Format::Json => bar.suspend(|| out.put((printable_json(game.to_json()) + "\n").as_bytes()))?,
                    Format::Svg => {}
                }
            }
        }
        Ok(())
    })?;
    if let Some(longest) = longest.filter(|_| charted) {
        let title = "Red's chance in percent; a mark names a better move";
        let chart = chart::to_svg(title, "move", [0.0, longest as f64], &panels);
        svg.iter_mut()
            .chain((format == Format::Svg).then_some(&mut out))
            .try_for_each(|to| to.put(chart.as_bytes()))?;
    }
    if status == Status::Done {
        svg.into_iter().chain([out]).try_for_each(Destination::commit)?;
    }
    Ok(status)
}

/// Returns the valid games, each with the name of its file, and reports the others on stderr.
fn read_all(args: &Args) -> Result<(Vec<(String, Entry)>, Status)> {
    let (stdin, mut games, mut status) = (["-".into()], Vec::new(), Status::Done);
    for path in if args.files.is_empty() { &stdin } else { &args.files[..] } {
        let (name, text) = match path.to_string_lossy() {
            name if name == "-" => ("<stdin>".into(), record::decode(io::stdin())),
            name => (name.into_owned(), File::open(path).map_err(Error::from).and_then(record::decode)),
        };
        let (text, mut count) = (text.map_err(|error| error.in_file(&name))?, 0);
        for entry in record::entries(&text) {
            count += 1;
            match entry {
                _ if args.game.is_some_and(|wanted| wanted != count) => {}
                Ok(entry) => {
                    if !entry.record.start().is_start() {
                        remark(format_args!("{}: game {count}: note: it begins in mid-game", printable(&name)));
                    }
                    games.push((name.clone(), entry));
                }
                Err(error) => {
                    say(error.in_file(&name));
                    status = Status::BadData;
                }
            }
        }
        if count == 0 {
            return Err(Error::data("there is no record").in_file(name));
        } else if let Some(wanted) = args.game.filter(|&wanted| wanted > count) {
            return Err(
                Error::usage(format!("there is no game {wanted} among {}", plural(count, "game"))).in_file(name)
            );
        }
    }
    Ok((games, status))
}
