//! `stonecount go review`.

use std::path::PathBuf;

use super::records::{Bars, GameArgs, on_threads};
use super::settings::{PlayerArgs, SeedArgs, TermsArgs};
use crate::cli::{Status, by_ending, deliver};
use crate::error::Result;
use crate::go::review::Review;
use crate::go::review::views as view;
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
    player: PlayerArgs,
    #[command(flatten)]
    seed: SeedArgs,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let destination = args.game.output(args.output.as_deref())?;
    crate::cli::spare(args.player.files(), &destination)?;
    let (player, record, assumed) = (args.player.player(args.seed.seed)?, args.game.record()?, args.terms.assumed());
    let review = on_threads(None, || Ok(Review::new(&record, assumed, &player, args.top, &Bars::new())))?;
    let text = match args.format.or_else(|| by_ending(args.output.as_deref())).unwrap_or(Format::Text) {
        Format::Text => view::to_text(&review, &record),
        Format::Json => format!("{}\n", view::to_json(&review, &record)),
        Format::Svg => view::to_svg(&review, &record),
        Format::Sgf => view::to_sgf(&review, &record, &game_after(&record, 0, assumed)),
    };
    deliver(destination, text)
}
