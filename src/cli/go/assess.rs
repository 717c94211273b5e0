//! `stonecount go assess`.

use std::path::PathBuf;

use super::engines::{ClassicArgs, NetworkArgs};
use super::records::StudyArgs;
use crate::cli::Status;
use crate::cli::console::Console;
use crate::error::Result;
use crate::go::classic::assess::{self, Calibration};
use crate::go::classic::player::lessons::points_lost;
use crate::go::classic::player::prediction::prediction_rates;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Subject {
    Lead,
    WinProbability,
    Moves,
    PointsLost,
}

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    study: StudyArgs,
    /// Measure only this
    #[arg(long, value_enum)]
    only: Option<Subject>,
    /// The most games for each measure [default: all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    games: Option<u32>,
    /// Plot the predicted win probability against the real share of wins
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    player: ClassicArgs,
    #[command(flatten)]
    teacher: NetworkArgs,
}

pub(super) fn run(args: &Args, console: &Console) -> Result<Status> {
    let (player, teacher) = (args.player.builder(), args.teacher.builder());
    let guard = args.study.guard().reads_files(player.files()).reads_files(teacher.files());
    let (mut destination, mut plot) = (guard.open(None)?, guard.open_optional(args.plot.as_deref())?);
    let (player, games) = (player.classic()?, args.games.map_or(usize::MAX, |games| games as usize));
    let teacher = teacher.load_network()?;
    let wanted = |subject| args.only.is_none_or(|only| only == subject);
    let parts = args.study.run(console, |records, work| {
        let mut parts = Vec::new();
        if wanted(Subject::Lead) {
            parts.push(assess::leads(records, games, &player.analyst, work));
        }
        if wanted(Subject::WinProbability) || plot.is_some() {
            let calibration = Calibration::measure(records, games, &player.analyst, work);
            plot.iter_mut().try_for_each(|plot| plot.put(calibration.to_svg().as_bytes()))?;
            parts.push(calibration.to_text());
        }
        if wanted(Subject::Moves) {
            parts.push(prediction_rates(records, games, &player, work));
        }
        if wanted(Subject::PointsLost) {
            parts.push(points_lost(records, games, &player, &teacher, work)?);
        }
        Ok(parts)
    })?;
    destination.put(parts.join("\n").as_bytes())?;
    console.conclude(plot)
}
