//! `stonecount go suggest`.

use std::path::PathBuf;

use super::engines::EngineArgs;
use super::format::choose_format;
use super::records::GameArgs;
use super::settings::{SeedArgs, TermsArgs};
use crate::board::Color;
use crate::cli::console::Console;
use crate::cli::reading::input;
use crate::cli::{Status, deliver};
use crate::error::Result;
use crate::go::bulk::load_board;
use crate::go::engine::MoveRequest;
use crate::go::problems::suggest;
use crate::go::review::advice as view;
use crate::go::rules::parse_color;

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
    engine: EngineArgs,
    #[command(flatten)]
    seed: SeedArgs,
}

pub(super) fn run(args: &Args, console: &Console) -> Result<Status> {
    let builder = args.engine.builder(args.seed.seed);
    let destination = args.game.guard().reads_files(builder.files()).open(args.output.as_deref())?;
    let format = choose_format(args.format, args.output.as_deref())?.unwrap_or(Format::Text);
    let defaults = args.terms.defaults(args.to_move);
    let mut found = load_board(input(&args.game.file), args.game.case, args.number, defaults, console)?;
    found.game.to_move = args.to_move.unwrap_or(found.game.to_move);
    let mut request = MoveRequest { explained: args.top as usize, ..MoveRequest::default() };
    request.options.min_moves = args.top as usize;
    let mut advice =
        suggest(&mut *builder.build()?, &found.game, request).map_err(|error| error.in_file(&found.file))?;
    advice.suggestions.truncate(args.top as usize);
    let text = match format {
        Format::Text => view::to_text(&found.game, &advice, &found.caption()),
        Format::Json => format!("{}\n", view::to_json(&found.game, &advice)),
        Format::Svg => view::to_svg(&found.game, &advice, &found.caption()),
    };
    deliver(destination, text)
}
