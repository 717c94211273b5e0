//! `stonecount ewn accuracy`.

use serde_json::json;

use super::drawing::{percent, row, table};
use super::options::{EntrantArgs, Format};
use crate::cli::{Status, deliver, interrupt, progress, say};
use crate::error::{Result, plural, printable};
use crate::ewn::tournament::accuracy::{self, Accuracy};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The number of positions
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    positions: u32,
    /// Text, or one line of JSON
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    players: EntrantArgs,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let out = args.players.search.resources.guard().stdout()?;
    let (entrants, conditions, seed) = (args.players.entrants()?, args.players.conditions(true)?, args.players.seed);
    interrupt::kill_programs_on_signal()?;
    let measured: Vec<(&str, Accuracy)> = args.players.threads.run(|| {
        let bar = progress::steps("solving", args.positions.into());
        let problems = accuracy::problems(args.positions as usize, seed, || bar.inc(1));
        drop(bar);
        let bar = progress::steps("answering", (problems.len() * entrants.len()) as u64);
        let measure = |entrant| accuracy::measure(entrant, &conditions, &problems, seed, || bar.inc(1));
        entrants.iter().map(|entrant| Ok((&*entrant.name, measure(entrant)?))).collect()
    })?;
    for (name, Accuracy { faults, .. }) in measured.iter().filter(|(_, accuracy)| !accuracy.faults.is_empty()) {
        let count = plural(faults.len() as u64, "fault");
        say(printable(&format!("{name}: {count}, each counted as the worst move; the first: {}", faults[0])));
    }
    let text = if args.format == Format::Json {
        let player = |(name, accuracy): &(&str, Accuracy)| {
            let Accuracy { mean_loss, margin, best_share, faults } = accuracy;
            json!({"name": name, "mean_loss": mean_loss, "margin": margin, "best_share": best_share, "faults": faults.len()})
        };
        format!(
            "{}\n",
            json!({"positions": args.positions, "players": measured.iter().map(player).collect::<Vec<_>>()})
        )
    } else {
        let mut rows = vec![row([&"player", &"mean loss", &"95% margin", &"best move"])];
        rows.extend(measured.iter().map(|(name, Accuracy { mean_loss, margin, best_share, .. })| {
            row([name, &format!("{mean_loss:.6}"), &format!("{margin:.6}"), &percent(*best_share)])
        }));
        table(&rows, 1)
    };
    deliver(out, text)
}
