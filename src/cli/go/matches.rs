//! `stonecount go match`.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::settings::BoardArgs;
use crate::cli::threads::ThreadArgs;
use crate::cli::{Status, deliver, interrupt, progress, say};
use crate::contest::WinRate;
use crate::error::{Error, Result, plural, printable};
use crate::go::play::referee::{Ending, Played, Referee};
use crate::go::{EngineBuilder, EngineKind, Player};
use crate::output::Guard;
use crate::pipeline::lock;
use crate::random::Random;
use crate::record::Field;

#[derive(clap::Args)]
#[command(mut_arg("threads", |arg| arg.help("The number of games that run at once [default: one for each core]")))]
pub(in crate::cli) struct Args {
    /// The shell command of a GTP program, which has Black in the odd games
    #[arg(value_name = "FIRST")]
    first: String,
    /// The shell command of its opponent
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
    /// A GTP program whose final_score decides games that end by passes [default: stonecount's own count]
    #[arg(long, value_name = "COMMAND")]
    scorer: Option<String>,
    /// The number of random moves that open each game
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u16).range(..=200))]
    opening: u16,
    /// The seed of the random openings
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// A program that takes longer over one command loses the game
    #[arg(long, value_name = "SECONDS", default_value_t = 120, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    #[command(flatten)]
    threads: ThreadArgs,
}

/// A later `attempt` is for a name that another match in the same folder has taken meanwhile.
fn record_path(folder: &Path, index: usize, attempt: u64) -> PathBuf {
    let suffix = if attempt > 1 { format!("-{attempt}") } else { String::new() };
    folder.join(format!("game-{:03}{suffix}.sgf", index + 1))
}

impl Args {
    fn refuse_earlier_records(&self) -> Result<()> {
        let mut paths =
            self.output.iter().flat_map(|folder| (0..self.games as usize).map(|index| record_path(folder, index, 1)));
        paths.find(|path| path.exists()).map_or(Ok(()), |taken| {
            Err(Error::usage("the match would overwrite this record; give another folder").in_file(taken.display()))
        })
    }

    fn create_folder(&self, guard: &Guard) -> Result<PathBuf> {
        let Some(folder) = &self.output else {
            return guard.create_numbered_folder(|number| format!("match-{number}").into());
        };
        std::fs::create_dir_all(folder).map_err(|error| Error::from(error).in_file(folder.display()))?;
        Ok(folder.clone())
    }

    /// Plays game `index` and saves it.
    fn play(&self, index: usize, referee: &Referee, folder: &Path, engine: &mut Player) -> Result<Played> {
        let commands =
            if index.is_multiple_of(2) { [&*self.first, &self.second] } else { [&*self.second, &self.first] };
        let mut random = Random::stream(self.seed, index as u64 / 2);
        let opening = engine.draw_opening(self.board.game(false), self.opening.into(), &mut random);
        let played = referee.play(opening, commands, &mut *EngineBuilder::new().kind(EngineKind::Classic).build()?)?;
        let players = [(Field::BlackPlayer, commands[0]), (Field::WhitePlayer, commands[1])];
        let mut sgf = played.game.to_sgf(&[players[0], players[1], (Field::Result, &played.result())]);
        played.remark().into_iter().for_each(|remark| sgf.property("C", &remark));
        deliver(Guard::new().create_numbered(|attempt| record_path(folder, index, attempt))?, sgf.finish())?;
        Ok(played)
    }
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let (guard, games) = (Guard::new(), args.games as usize);
    let referee = Referee { timeout: Duration::from_secs(args.timeout.into()), scorer: args.scorer.clone() };
    let out = guard.stdout()?;
    args.refuse_earlier_records()?;
    interrupt::kill_programs_on_signal()?;
    referee.try_out(&args.board.game(false), [&args.first, &args.second])?;
    let folder = args.create_folder(&guard)?;
    let (bar, next, results) = (progress::steps("games", games as u64), AtomicUsize::new(0), Mutex::new(Vec::new()));
    let play = |index: usize, engine: &mut Player| {
        let played = args.play(index, &referee, &folder, engine)?;
        lock(&results).push(Summary::of(index, &played));
        bar.inc(1);
        match played.lead {
            Err(error) if error.io_error().is_some() => return Err(error),
            Err(error) => bar.suspend(|| say(format_args!("game {}: {error}; it is saved unscored", index + 1))),
            Ok(_) => {}
        }
        Ok(())
    };
    let worker = |_: rayon::BroadcastContext| {
        let (mut engine, indices) =
            (Player::default(), std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)));
        let outcome = indices.take_while(|&index| index < games).try_for_each(|index| play(index, &mut engine));
        outcome.inspect_err(|_| next.store(games, Ordering::Relaxed))
    };
    let outcome = args.threads.run(|| rayon::broadcast(worker).into_iter().collect::<Result<()>>());
    bar.finish_and_clear();
    let mut results = std::mem::take(&mut *lock(&results));
    results.sort_by_key(|summary| summary.index);
    // The games that were finished are reported even if the match had to stop.
    if !results.is_empty() {
        deliver(out, report(args, &folder, &results))?;
    }
    outcome.map(|()| if results.iter().all(|game| game.score.is_some()) { Status::Done } else { Status::BadData })
}

struct Summary {
    index: usize,
    line: String,
    /// The first program's score: 1, a half or 0. An unscored game has none.
    score: Option<f64>,
    ending: Ending,
}

impl Summary {
    fn of(index: usize, played: &Played) -> Summary {
        let (side, sign) = if index.is_multiple_of(2) { ("Black", 1.0) } else { ("White", -1.0) };
        let (verb, score) = match played.lead.as_ref().map(|lead| sign * lead) {
            Err(_) => ("is unscored", None),
            Ok(0.0) => ("draws", Some(0.5)),
            Ok(0.0..) => ("wins", Some(1.0)),
            Ok(_) => ("loses", Some(0.0)),
        };
        let moves = plural(played.game.moves.len() as u64, "move");
        let remark = played.remark().map(|remark| format!(": {}", printable(&remark))).unwrap_or_default();
        let line = format!("game {}: first {verb} as {side}, {}, {moves}{remark}", index + 1, played.result());
        Summary { index, line, score, ending: played.ending.clone() }
    }
}

fn report(args: &Args, folder: &Path, games: &[Summary]) -> String {
    let scores = || games.iter().filter_map(|game| game.score);
    let rate = WinRate { wins: scores().fold(0.0, |sum, score| sum + score), games: scores().count() as u64 };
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
    ]);
    let unscored = games.len() as u64 - rate.games;
    if unscored > 0 {
        lines.push(format!("unscored, and left out of the tally: {}", plural(unscored, "game")));
    }
    let interval = if rate.games > 0 { format!(": {rate}, with the 95% interval") } else { String::new() };
    lines.push(format!("first wins {} of {}{interval}\n", rate.wins, rate.games));
    lines.join("\n")
}
