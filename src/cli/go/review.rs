//! `stonecount go review`.

use std::path::{Path, PathBuf};

use super::engines::EngineArgs;
use super::format::choose_format;
use super::records::GameArgs;
use super::settings::{SeedArgs, TermsArgs};
use crate::cli::console::Console;
use crate::cli::reading::input;
use crate::cli::{Status, deliver, progress, remark};
use crate::error::{Result, printable_lines};
use crate::formats::records::LoadedGame;
use crate::formats::sgf::GameTree;
use crate::go::bulk::{guess_warning, load_game};
use crate::go::review::mistakes::Review;
use crate::go::review::report::{Report, holds_one_review};
use crate::{Observer, Severity};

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
        remark(format_args!("warning: {}", error.with_note("the review has only its main line")));
        GameTree::of_main_line(&game.record)
    })
}

pub(super) fn run(args: &Args, console: &Console) -> Result<Status> {
    let (builder, output) = (args.engine.builder(args.seed.seed), args.output.as_deref());
    let format = choose_format(args.format, output);
    let is_earlier_review = |path: &Path| matches!(format, Ok(Some(Format::Sgf))) && holds_one_review(path);
    let mut destination = args.game.guard().reads_files(builder.files()).open_over(output, is_earlier_review)?;
    let format = format?.unwrap_or(Format::Text);
    let (engine, assumed) = (builder.build()?, args.terms.assumed());
    let game = load_game(input(&args.game.file), args.game.case, console)?;
    let record = &*game.record;
    let guessed_komi = assumed.guessed_komi(record);
    if let Some(warning) = guess_warning(guessed_komi, None) {
        console.report(Severity::Warning, &warning.in_file(&game.file));
    }
    let bar = progress::steps("positions", record.move_count() as u64 + 1);
    let review = args.engine.threads.run(|| Review::new(record, assumed, &*engine, args.top, &|| bar.inc(1)))?;
    bar.finish_and_clear();
    let report = Report { review, record, guessed_komi, place: format!("{}, game {}", game.file, game.number) };
    let text = match format {
        Format::Text => report.to_text(),
        Format::Json => format!("{}\n", report.to_json()),
        Format::Csv => report.write_csv(&mut destination).map(|()| String::new())?,
        Format::Svg => report.to_svg(),
        Format::Html => report.to_html(&tree_of(&game)),
        Format::Sgf if destination.is_terminal() => printable_lines(&report.to_sgf(tree_of(&game))),
        Format::Sgf => report.to_sgf(tree_of(&game)),
    };
    deliver(destination, text)
}
