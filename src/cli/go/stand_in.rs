//! `stonecount gtp`, `analysis` and `version`, which take KataGo's own arguments, so that its clients can start them.

use std::ffi::OsString;
use std::path::PathBuf;

use super::{gtp, serve};
use crate::cli::console::Console;
use crate::cli::{Status, deliver, one_of, remark};
use crate::error::{Error, Result, printable};
use crate::go::protocols::KATAGO_VERSION;
use crate::go::protocols::config::{Config, first_komi};
use crate::go::protocols::settings::{Protocol, useful_threads};
use crate::go::rules::Assumed;
use crate::go::{EngineBuilder, Precision};
use crate::output::Guard;

#[derive(clap::Args)]
#[command(after_help = "Each flag may have one dash, as KataGo's have: -model FILE -config FILE")]
struct SharedArgs {
    /// A KataGo network [default: the file that STONECOUNT_NETWORK names, or the built-in network]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// A configuration of KataGo; the settings that have no effect here are listed at the start
    #[arg(long, value_name = "FILE")]
    config: Vec<PathBuf>,
    /// Settings that replace those of the configuration
    #[arg(long, value_name = "KEY=VALUE,...")]
    override_config: Vec<String>,
    /// The numbers in which a transformer multiplies; also a setting of the configuration [default: f32]
    #[arg(long, value_parser = one_of(&Precision::WORDS))]
    precision: Option<Precision>,
    #[arg(long, hide = true)]
    human_model: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(in crate::cli) struct GtpArgs {
    #[command(flatten)]
    shared: SharedArgs,
    /// The answer to `version`
    #[arg(long, value_name = "VERSION")]
    override_version: Option<String>,
    // A session has no work left when its input ends.
    #[arg(long, hide = true)]
    quit_without_waiting: bool,
}

#[derive(clap::Args)]
pub(in crate::cli) struct AnalysisArgs {
    #[command(flatten)]
    shared: SharedArgs,
    /// The same as the setting numAnalysisThreads
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    analysis_threads: Option<u16>,
    /// End with the input, and leave open queries unfinished
    #[arg(long)]
    quit_without_waiting: bool,
}

/// Gives KataGo's flags, such as `-model`, the second dash that the parser needs.
pub(in crate::cli) fn with_two_dashes(mut args: Vec<OsString>) -> Vec<OsString> {
    if args.get(1).is_some_and(|command| command == "gtp" || command == "analysis") {
        let is_long = |arg: &&mut OsString| matches!(arg.as_encoded_bytes(), [b'-', b'a'..=b'z', b'a'..=b'z', ..]);
        args.iter_mut().skip(2).filter(is_long).for_each(|arg| *arg = OsString::from_iter(["-".as_ref(), &**arg]));
    }
    args
}

impl SharedArgs {
    fn read(&self) -> Result<(Config, EngineBuilder)> {
        let files = self.model.iter().chain(&self.config).chain(&self.human_model);
        Guard::new().reads_files(files).stdout()?;
        if self.human_model.is_some() {
            return Err(Error::usage("-human-model: networks that need human-style inputs are not supported"));
        }
        let mut config = Config::new(&self.config, &self.override_config)?;
        let configured = config.take("precision", |text| text.parse().map_err(|error: Error| error.to_string()))?;
        let (network, precision) = (self.model.clone(), self.precision.or(configured));
        let mut builder = EngineBuilder { network, precision, ..EngineBuilder::new() };
        let network = builder.load_network()?;
        // LizGoban shows the size of the network from this line.
        remark(format_args!("Model name: {}", printable(network.name())));
        builder.loaded = Some(network);
        Ok((config, builder))
    }
}

fn list_ignored(config: Config) {
    let ignored = config.ignored();
    if !ignored.is_empty() {
        remark(format_args!("these settings are ignored: {}", ignored.join(", ")));
    }
}

pub(in crate::cli) fn gtp(args: &GtpArgs, console: &Console) -> Result<Status> {
    let (mut config, mut builder) = args.shared.read()?;
    let (settings, rules, size) =
        (config.take_settings(Protocol::Gtp)?, config.take_rules()?, config.take_board_size()?);
    builder.threads = settings.threads.map(useful_threads);
    let (assumed, files) = (Assumed { komi: Some(first_komi(rules)), rules }, config.files().to_vec());
    list_ignored(config);
    gtp::converse(&builder, settings, assumed, &files, console, |session| {
        session.stand_in_for_katago(size);
        if let Some(version) = &args.override_version {
            session.version = printable(version).into();
        }
    })
}

pub(in crate::cli) fn analysis(args: &AnalysisArgs) -> Result<Status> {
    let (mut config, mut builder) = args.shared.read()?;
    let settings = config.take_settings(Protocol::Queries)?;
    builder.threads = config.take_query_threads(args.analysis_threads.map(usize::from))?.map(useful_threads);
    list_ignored(config);
    serve::answer(&builder, settings, !args.quit_without_waiting)
}

pub(in crate::cli) fn version() -> Result<Status> {
    let line = format!("KataGo v{KATAGO_VERSION} stand-in: stonecount {}\n", env!("CARGO_PKG_VERSION"));
    deliver(Guard::new().stdout()?, line)
}
