//! `stonecount go learn`.

use std::path::PathBuf;

use super::engines::NetworkArgs;
use super::records::StudyArgs;
use crate::cli::console::Console;
use crate::cli::{Status, remark};
use crate::error::{Result, plural};
use crate::go::EngineBuilder;
use crate::go::classic::library::PHASE_NAMES;
use crate::go::classic::player::training::{Learning, learn_library};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    study: StudyArgs,
    /// Write the library to FILE, which is replaced only on success
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The most games to learn from [default: all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    games: Option<u32>,
    /// The parameters that the player will judge by [default: the built-in ones]
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,
    /// Keep the shapes of this library, and fit only the weights of a move's values
    #[arg(long, value_name = "FILE")]
    shapes: Option<PathBuf>,
    #[command(flatten)]
    teacher: NetworkArgs,
}

pub(super) fn run(args: &Args, console: &Console) -> Result<Status> {
    let models = EngineBuilder { params: args.params.clone(), library: args.shapes.clone(), ..args.teacher.builder() };
    let mut destination = args.study.guard().reads_files(models.files()).open(Some(&args.output))?;
    let learning = Learning {
        games: args.games.map_or(usize::MAX, |games| games as usize),
        params: &models.load_params()?,
        teacher: &models.load_network()?,
        shapes: args.shapes.as_ref().map(|_| models.load_library()).transpose()?,
    };
    let library = args.study.run(console, |records, work| learn_library(records, learning, work))?;

    remark(format_args!("{}, {} bytes", plural(library.shape_count() as u64, "shape"), library.bytes().len()));
    for (phase, name) in PHASE_NAMES.iter().enumerate() {
        let [shape, territory, strategic, follow_up, target] = library.weights(phase);
        remark(format_args!(
            "weights in the {name}: shape {shape}, territory {territory}, strategic {strategic}, follow-up {follow_up}, target {target}"
        ));
    }
    destination.put(library.bytes())?;
    console.conclude([destination])
}
