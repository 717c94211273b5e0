//! `stonecount go suggest`.

use std::path::PathBuf;

use super::boards::Unknowns;
use super::records::GameArgs;
use super::settings::{PlayerArgs, SeedArgs, TermsArgs, parse_color};
use crate::board::Color;
use crate::cli::{Status, by_ending, deliver};
use crate::error::Result;
use crate::go::classic::views::advice as view;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Svg,
}

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Suggest this move of the record, from the position before it [default: the one after its last]
    #[arg(long = "move", value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    number: Option<u64>,
    /// The most moves to list
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    top: u32,
    /// The side to suggest for [default: whoever the input says, else black]
    #[arg(long, value_name = "black|white", value_parser = parse_color)]
    to_move: Option<Color>,
    /// The form of the list [default: by the ending of --output, else text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write to FILE, which is replaced only on success
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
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
    let unknowns = Unknowns { assumed: args.terms.assumed(), to_move: args.to_move.unwrap_or(Color::Black) };
    let mut found = args.game.board(&unknowns, args.number)?;
    found.game.to_move = args.to_move.unwrap_or(found.game.to_move);
    let mut advice = args.player.player(args.seed.seed)?.advise(&found.game, None);
    advice.suggestions.truncate(args.top as usize);
    let text = match args.format.or_else(|| by_ending(args.output.as_deref())).unwrap_or(Format::Text) {
        Format::Text => view::to_text(&found.game, &advice, &found.caption()),
        Format::Json => format!("{}\n", view::to_json(&found.game, &advice)),
        Format::Svg => view::to_svg(&found.game, &advice, &found.caption()),
    };
    deliver(destination, text)
}
