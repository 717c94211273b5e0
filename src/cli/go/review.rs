//! `stonecount go review`.

use std::path::PathBuf;

use super::engines::EngineArgs;
use super::format::choose_format;
use super::records::GameArgs;
use super::settings::TermsArgs;

use crate::cli::{Status, deliver, progress};
use crate::error::Result;
use crate::go::review::course::Review;
use crate::go::review::report as view;
use crate::go::rules::game_after;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Svg,
    /// The main line with comments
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
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let destination = args.game.guard().reads_files(args.engine.files()).open(args.output.as_deref())?;
    let format = choose_format(args.format, args.output.as_deref())?.unwrap_or(Format::Text);
    let (engine, record, assumed) = (args.engine.load()?, args.game.record()?, args.terms.assumed());
    engine.check_size(record.size).map_err(|error| error.in_file(args.game.file.display()))?;
    let bar = progress::steps("positions", record.move_count() as u64 + 1);
    let review = args.engine.threads.run(|| Review::new(&record, assumed, &*engine, args.top, &|| bar.inc(1)))?;
    bar.finish_and_clear();
    let text = match format {
        Format::Text => view::to_text(&review, &record),
        Format::Json => format!("{}\n", view::to_json(&review, &record)),
        Format::Svg => view::to_svg(&review, &record),
        Format::Sgf => view::to_sgf(&review, &record, &game_after(&record, 0, assumed)),
    };
    deliver(destination, text)
}
