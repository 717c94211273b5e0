//! `stonecount go review`.

use std::path::PathBuf;

use super::engines::EngineArgs;
use super::format::choose_format;
use super::records::GameArgs;
use super::settings::{SeedArgs, TermsArgs};
use crate::cli::{Status, deliver, progress, say};
use crate::error::Result;
use crate::formats::records::LoadedGame;
use crate::formats::sgf::GameTree;
use crate::go::review::mistakes::Review;
use crate::go::review::report::Report;
use crate::go::rules::game_after;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    /// A row for each move
    Csv,
    /// A chart
    Svg,
    /// A page with a board to step through
    Html,
    /// The record, with comments and variations added
    Sgf,
}

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The form of the review [default: by the ending of --output, else text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write to FILE, which is replaced only on success
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The most turning points to name
    #[arg(long, value_name = "N", default_value_t = 5)]
    top: usize,
    #[command(flatten)]
    terms: TermsArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    seed: SeedArgs,
}

/// Returns the record's variations and comments, or with a warning only its main line.
fn tree_of(game: &LoadedGame) -> GameTree {
    GameTree::of(&game.record).unwrap_or_else(|error| {
        let error = error.in_game(game.number, None).in_file(&game.file);
        say(format_args!("warning: {}", error.with_note("the review has only its main line")));
        GameTree::of_main_line(&game.record)
    })
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let mut destination = args.game.guard().reads_files(args.engine.files()).open(args.output.as_deref())?;
    let format = choose_format(args.format, args.output.as_deref())?.unwrap_or(Format::Text);
    let (engine, game, assumed) = (args.engine.load(args.seed.seed)?, args.game.load()?, args.terms.assumed());
    let record = &*game.record;
    let bar = progress::steps("positions", record.move_count() as u64 + 1);
    let review = args.engine.threads.run(|| Review::new(record, assumed, &*engine, args.top, &|| bar.inc(1)))?;
    bar.finish_and_clear();
    let report = Report { review, record, place: format!("{}, game {}", game.file, game.number) };
    let text = match format {
        Format::Text => report.to_text(),
        Format::Json => format!("{}\n", report.to_json()),
        Format::Csv => report.write_csv(&mut destination).map(|()| String::new())?,
        Format::Svg => report.to_svg(),
        Format::Html => report.to_html(&tree_of(&game)),
        Format::Sgf => report.to_sgf(tree_of(&game), &game_after(record, 0, assumed)),
    };
    deliver(destination, text)
}
