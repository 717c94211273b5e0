//! `stonecount go match`.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::records::on_threads;
use super::settings::BoardArgs;
use crate::cli::{Status, deliver, progress};
use crate::contest::Random;
use crate::contest::WinRate;
use crate::error::{Error, Result, plural, printable};
use crate::go::classic::{Analyst, Library};
use crate::go::play::referee::{Ending, Played, Terms};
use crate::output::Destination;
use crate::pipeline::lock;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The shell command of a GTP program, which has Black in the odd games
    #[arg(value_name = "FIRST")]
    first: String,
    /// That of its opponent
    #[arg(value_name = "SECOND")]
    second: String,
    /// The number of games; each opening is played twice, with the colours swapped
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    games: u32,
    #[command(flatten)]
    board: BoardArgs,
    /// The folder for the records [default: a new one, match-1 or the next number]
    #[arg(short, long, value_name = "FOLDER")]
    output: Option<PathBuf>,
    /// A GTP command whose final_score decides games that end by passes [default: our own count]
    #[arg(long, value_name = "COMMAND")]
    scorer: Option<String>,
    /// The moves of each game that are drawn by lot
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u16).range(..=200))]
    opening: u16,
    /// Chooses the openings
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// A program that takes longer over one command loses the game
    #[arg(long, value_name = "SECONDS", default_value_t = 120, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    /// The games that run at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    threads: Option<u32>,
}

fn record_path(folder: &Path, index: usize) -> PathBuf {
    folder.join(format!("game-{:03}.sgf", index + 1))
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let terms = Terms {
        start: args.board.game(false),
        opening: args.opening.into(),
        patience: Duration::from_secs(args.timeout.into()),
        scorer: args.scorer.clone(),
    };
    let unused = || {
        (1..).map(|number| PathBuf::from(format!("match-{number}"))).find(|folder| folder.symlink_metadata().is_err())
    };
    let (folder, games) = (args.output.clone().or_else(unused).unwrap_or_default(), args.games as usize);
    if let Some(taken) = (0..games).map(|index| record_path(&folder, index)).find(|path| path.exists()) {
        return Err(Error::usage("the match would overwrite this record; give another folder").in_file(taken.display()));
    }
    terms.try_out([&args.first, &args.second])?;
    std::fs::create_dir_all(&folder).map_err(|error| Error::from(error).in_file(folder.display()))?;
    let (bar, next, results) = (progress::steps("games", games as u64), AtomicUsize::new(0), Mutex::new(Vec::new()));
    let play = |index: usize, analyst: &mut Analyst| -> Result<()> {
        let commands =
            if index.is_multiple_of(2) { [&*args.first, &args.second] } else { [&*args.second, &args.first] };
        let opening =
            terms.draw_opening(&Library::default(), analyst, &mut Random::stream(args.seed, index as u64 / 2));
        let played = terms.play(opening, commands, analyst)?;
        deliver(Destination::open(Some(&record_path(&folder, index)))?, played.to_sgf(commands))?;
        lock(&results).push((index, Summary::of(index, &played)));
        bar.inc(1);
        Ok(())
    };
    let worker = |_: rayon::BroadcastContext| {
        let (mut analyst, indices) =
            (Analyst::default(), std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)));
        let outcome = indices.take_while(|&index| index < games).try_for_each(|index| play(index, &mut analyst));
        outcome.inspect_err(|_| next.store(games, Ordering::Relaxed))
    };
    on_threads(args.threads, || rayon::broadcast(worker).into_iter().collect::<Result<()>>())?;
    bar.finish_and_clear();
    let mut results = std::mem::take(&mut *lock(&results));
    results.sort_by_key(|(index, _)| *index);
    deliver(
        Destination::open(None)?,
        report(args, &folder, &results.into_iter().map(|(_, summary)| summary).collect::<Vec<_>>()),
    )
}

struct Summary {
    line: String,
    /// Of the first program: 1, a half or 0.
    score: f64,
    ending: Ending,
}

impl Summary {
    fn of(index: usize, played: &Played) -> Summary {
        let (side, lead) = if index.is_multiple_of(2) { ("Black", played.lead) } else { ("White", -played.lead) };
        let (verb, score) = if lead == 0.0 {
            ("draws", 0.5)
        } else if lead > 0.0 {
            ("wins", 1.0)
        } else {
            ("loses", 0.0)
        };
        let mut line = format!(
            "game {}: first {verb} as {side}, {}, {}",
            index + 1,
            played.result(),
            plural(played.game.moves.len() as u64, "move")
        );
        if let Ending::Forfeit(reason) = &played.ending {
            line += &format!(": {}", printable(reason));
        }
        Summary { line, score, ending: played.ending.clone() }
    }
}

fn report(args: &Args, folder: &Path, games: &[Summary]) -> String {
    let rate = WinRate { wins: games.iter().map(|game| game.score).sum(), games: games.len() as u64 };
    let [passes, resigned, limit] = [Ending::Passes, Ending::Resignation, Ending::MoveLimit]
        .map(|ending| games.iter().filter(|game| game.ending == ending).count());
    let mut lines: Vec<String> = games.iter().map(|game| game.line.clone()).collect();
    lines.extend([
        format!("first:  {}", printable(&args.first)),
        format!("second: {}", printable(&args.second)),
        format!("records: {}", printable(&folder.to_string_lossy())),
        format!(
            "ended by passes {passes}, resignation {resigned}, the move limit {limit}, forfeit {}",
            games.len() - passes - resigned - limit
        ),
        format!("first wins {} of {}: {rate}, with the 95% interval\n", rate.wins, rate.games),
    ]);
    lines.join("\n")
}
