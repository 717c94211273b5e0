//! `stonecount go gtp`.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::Once;

use super::engines::EngineArgs;
use super::settings::{OpponentArgs, SeedArgs, TermsArgs};
use crate::cli::console::Console;
use crate::cli::reading::is_stdin;
use crate::cli::{Status, deliver, remark};
use crate::error::{Error, Result, printable};
use crate::go::EngineBuilder;
use crate::go::bulk::{guess_warning, load_game};
use crate::go::protocols::gtp::{self, Files, READY, Session};
use crate::go::protocols::settings::{Protocol, Settings};
use crate::go::rules::Assumed;
use crate::input::detect::Format;
use crate::input::{Input, decode_text};
use crate::output::Guard;
use crate::record::GameRecord;
use crate::{Observer, Severity};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    opponent: OpponentArgs,
    /// The answer to `name`
    #[arg(long, default_value = "stonecount")]
    name: String,
    #[command(flatten)]
    terms: TermsArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    seed: SeedArgs,
}

/// The files of a session. It knows which it has read, so that `printsgf` replaces none of them.
struct SessionFiles<'a> {
    console: &'a Console,
    assumed: Assumed,
    has_warned: Once,
    inputs: RefCell<BTreeSet<PathBuf>>,
}

impl SessionFiles<'_> {
    fn guard(&self) -> Guard {
        Guard::new().reads_stdin().reads_files(self.inputs.borrow().iter())
    }
}

/// A pipe or a device could keep the engine waiting for ever, or take its commands.
fn refuse_stream(path: &Path) -> Result<()> {
    if is_stdin(path) || path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(Error::usage("not a file").in_file(path.display()));
    }
    Ok(())
}

impl Files for SessionFiles<'_> {
    fn load(&self, path: &Path) -> Result<GameRecord> {
        refuse_stream(path)?;
        let game = load_game(Input::path(path), 1, self.console)?;
        if let Some(warning) = guess_warning(self.assumed.guessed_komi(&game.record), None) {
            self.has_warned.call_once(|| self.console.report(Severity::Warning, &warning.in_file(&game.file)));
        }
        self.inputs.borrow_mut().insert(path.into());
        Ok(Arc::unwrap_or_clone(game.record))
    }

    fn save(&self, path: &Path, sgf: &str) -> Result<()> {
        refuse_stream(path)?;
        deliver(self.guard().open_in_format(Some(path), Format::SGF)?, sgf).map(drop)
    }
}

pub(super) fn run(args: &Args, console: &Console) -> Result<Status> {
    let (builder, mut settings) =
        (args.opponent.adapt(args.engine.builder(args.seed.seed)), Settings::new(Protocol::Gtp));
    settings.budget = args.opponent.strength.map_or(builder.budget, |strength| strength.budget());
    settings.threads = Some(builder.search_threads());
    settings.resignation.threshold = args.opponent.resign;
    converse(&builder, settings, args.terms.assumed(), &[], console, |session| {
        session.name = printable(&args.name).to_string();
        session.opponent = args.opponent.opponent(args.seed.value());
    })
}

/// Runs a session on stdin and stdout, after `adjust` has seen it. `printsgf` replaces none of `other_inputs`.
pub(super) fn converse(
    builder: &EngineBuilder,
    settings: Settings,
    assumed: Assumed,
    other_inputs: &[PathBuf],
    console: &Console,
    adjust: impl FnOnce(&mut Session),
) -> Result<Status> {
    let inputs = RefCell::new(builder.files().into_iter().chain(other_inputs.iter().cloned()).collect());
    let files = SessionFiles { console, assumed, has_warned: Once::new(), inputs };
    let mut replies = files.guard().stdout()?;
    let mut session = Session::new(builder.build()?, settings, assumed, &files);
    adjust(&mut session);
    remark(READY);
    gtp::serve(&mut session, &mut decode_text(std::io::stdin().lock()), &mut replies)?;
    Ok(Status::Done)
}
