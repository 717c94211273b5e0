//! `stonecount ewn solve`.

use std::io::IsTerminal;
use std::path::PathBuf;

use serde_json::json;

use super::drawing;
use super::options::{Format, PositionArgs, open_tablebase};
use crate::cli::{Status, deliver, remark};
use crate::error::Result;
use crate::ewn::Die;
use crate::ewn::search::{SolveOptions, solve_with};
use crate::output::Guard;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    at: PositionArgs,
    /// Text, or one line of JSON
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Give up a search after N nodes [default: 40 million, or 3 million if the position is far too large]
    #[arg(long, value_name = "N")]
    max_nodes: Option<u64>,
    /// Look endgames up in a table from `ewn tablebase`
    #[arg(long, value_name = "FILE")]
    tablebase: Option<PathBuf>,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let out = Guard::new().reads_files(&args.tablebase).stdout()?;
    let (position, side) = (args.at.position()?, args.at.to_move);
    let solve_options =
        SolveOptions { max_nodes: args.max_nodes, tablebase: open_tablebase(args.tablebase.as_deref())? };
    let on_slow = || {
        if std::io::stderr().is_terminal() {
            remark("this is a large position, and may take some seconds");
        }
    };
    let solution = solve_with(&position, side, &solve_options, on_slow)
        .map_err(|error| error.with_note("--max-nodes allows more, and `ewn replay` gives estimates"))?;
    let best = Die::ALL.into_iter().filter_map(|die| Some((die, solution.best_move(die)?)));
    let text = if args.format == Format::Json {
        let best = best.map(|(die, (best, red_wins))| {
            json!({"die": die.number(), "from": best.from.to_string(), "to": best.to.to_string(), "red_wins": red_wins})
        });
        let result = json!({
            "position": position.to_string(),
            "to_move": side.letter(),
            "red_wins": solution.red_wins(),
            "exact": true,
            "winner": position.winner().map(|winner| winner.letter()),
            "best_moves": best.collect::<Vec<_>>(),
        });
        format!("{result}\n")
    } else {
        let state = position.winner().map_or(format!("{side} to roll"), |winner| format!("{winner} has won"));
        let notes = [String::new(), state, format!("Red wins {:.9} (exact)", solution.red_wins())];
        let best = best.map(|(die, (best, red_wins))| format!("die {die}: {best}, Red wins {red_wins:.9}\n"));
        drawing::board(&position, &notes) + &best.collect::<String>()
    };
    deliver(out, text)
}
