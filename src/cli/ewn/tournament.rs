//! `stonecount ewn tournament`.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::drawing::{row, table};
use super::options::{self, EntrantArgs, Format};
use crate::cli::{Status, deliver, interrupt, progress, say};
use crate::contest::WinRate;
use crate::error::{Error, Result, printable, printable_json};
use crate::ewn::tournament::{Entrant, Game, Standings, Tournament};
use crate::output::Guard;

/// The most games in a tournament, whose records are all kept in memory.
const MAX_GAMES: u64 = 1_000_000;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The number of games that each pair plays, which must be even
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u64).range(1..=MAX_GAMES))]
    games: u64,
    /// Derive Blue's starting arrangement from Red's by reflection instead of a 180-degree rotation
    #[arg(long)]
    reflect: bool,
    /// Save the records to FILE, which must not exist [default: ewn-tournament-N.txt, with the first N that is free]
    #[arg(short, long, visible_alias = "records", value_name = "FILE")]
    output: Option<PathBuf>,
    /// Text, or one line of JSON
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Reuse an outside program for further games, and restart it only after a fault
    #[arg(long)]
    keep_running: bool,
    #[command(flatten)]
    players: EntrantArgs,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let guard = args.players.search.resources.guard();
    let (records, out) =
        (args.output.as_deref().map(|path| guard.create_on_commit(path)).transpose()?, guard.stdout()?);
    let (entrants, conditions) = (&args.players.entrants()?, &args.players.conditions(args.keep_running)?);
    let pairing = options::pairing(args.reflect);
    let tournament = Tournament { entrants, conditions, starts: args.games / 2, pairing, seed: args.players.seed };
    if args.games % 2 == 1 {
        return Err(Error::usage("--games must be even, as each start is played twice"));
    } else if entrants.len() < 2 {
        return Err(Error::usage("a tournament needs two players or more"));
    } else if tournament.games() > MAX_GAMES {
        return Err(Error::usage(format!("that makes {} games, and the limit is {MAX_GAMES}", tournament.games())));
    }
    if records.is_none() {
        // The name is claimed only at the end, so that a tournament that is killed leaves no empty file. This
        // trial finds out now whether the folder can be written.
        Guard::new().create_numbered(default_name)?;
    }
    interrupt::kill_programs_on_signal()?;
    let games = args.players.threads.run(|| {
        let bar = progress::steps("games", tournament.games());
        tournament.play(|game| {
            game.fault.iter().for_each(|_| bar.suspend(|| say(title(game, entrants))));
            bar.inc(1);
        })
    })?;
    let standings = Standings::new(entrants.len(), &games);
    let records = records.map_or_else(|| guard.create_numbered(default_name), Ok);
    let saved = records.as_ref().map_or("", |records| records.name()).to_owned();
    let text: String = games.iter().map(|game| format!("# {}\n{}\n", title(game, entrants), game.record)).collect();
    // The table is worth having even if the records cannot be saved.
    let written = records.and_then(|records| deliver(records, text));
    let text = match args.format {
        Format::Json => printable_json(to_json(&standings, entrants, &games, &saved)) + "\n",
        Format::Text if written.is_err() => to_text(&standings, entrants),
        Format::Text => {
            format!("{}\n{} records are in {}\n", to_text(&standings, entrants), games.len(), printable(&saved))
        }
    };
    deliver(out, text).and(written)
}

fn default_name(number: u64) -> PathBuf {
    format!("ewn-tournament-{number}.txt").into()
}

fn title(game: &Game, entrants: &[Entrant]) -> String {
    let [red, blue] = game.players.map(|player| &entrants[player].name);
    printable(&format!("{red} (Red) against {blue} (Blue): {} wins by {}", game.winner, game.ending())).into_owned()
}

/// Each pair of entrants once, the higher ranked first.
fn pairs(order: &[usize]) -> impl Iterator<Item = [usize; 2]> {
    order.iter().enumerate().flat_map(|(place, &one)| order[place + 1..].iter().map(move |&other| [one, other]))
}

fn to_text(standings: &Standings, entrants: &[Entrant]) -> String {
    let (order, name) = (standings.order(), |player: usize| entrants[player].name.clone());
    let score = |one, other| format!("{}:{}", standings.wins(one, other), standings.wins(other, one));
    let mut cross = vec![row([&"rank", &"player"])];
    cross[0].extend(order.iter().map(|&player| name(player)));
    cross[0].extend(row([&"score", &"forfeits", &"win rate (95% interval)"]));
    for &player in &order {
        let mut cells = row([&standings.rank(player), &name(player)]);
        cells.extend(order.iter().map(|&other| if other == player { "-".into() } else { score(player, other) }));
        cells.extend(row([&standings.score(player), &standings.forfeits[player], &standings.rate(player)]));
        cross.push(cells);
    }
    let mut matches = vec![row([&"player", &"against", &"score", &"win rate (95% interval)"])];
    matches.extend(
        pairs(&order).map(|[one, other]| {
            row([&name(one), &name(other), &score(one, other), &standings.rate_against(one, other)])
        }),
    );
    table(&cross, 2) + &if order.len() > 2 { format!("\n{}", table(&matches, 2)) } else { String::new() }
}

fn to_json(standings: &Standings, entrants: &[Entrant], games: &[Game], saved: &str) -> Value {
    let (order, name) = (standings.order(), |player: usize| &entrants[player].name);
    let with_rate = |mut fields: Value, rate: WinRate| {
        (fields["wins"], fields["games"]) = (json!(rate.wins as u64), json!(rate.games));
        (fields["win_rate"], fields["interval"]) = (json!(rate.rate()), json!(rate.interval()));
        fields
    };
    let player = |&player: &usize| {
        let fields =
            json!({"rank": standings.rank(player), "name": name(player), "forfeits": standings.forfeits[player]});
        with_rate(fields, standings.rate(player))
    };
    let pair = |[one, other]: [usize; 2]| {
        with_rate(json!({"player": name(one), "against": name(other)}), standings.rate_against(one, other))
    };
    let game = |game: &Game| {
        let [red, blue] = game.players.map(name);
        let (first, winner) = (game.first.letter(), game.winner.letter());
        json!({"red": red, "blue": blue, "first": first, "winner": winner, "forfeit": game.fault})
    };
    json!({
        "players": order.iter().map(player).collect::<Vec<_>>(),
        "pairs": pairs(&order).map(pair).collect::<Vec<_>>(),
        "games": games.iter().map(game).collect::<Vec<_>>(),
        "records": saved,
    })
}
