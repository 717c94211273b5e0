//! `stonecount explore`.

use std::path::PathBuf;

use super::console::Console;
use super::reading::{WhereArgs, inputs};
use super::threads::ThreadArgs;
use super::{Status, remark};
use crate::error::{Result, plural};
use crate::explore::{Archive, Server};
use crate::{Counter, OnError};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Files, folders or archives of games; `-` is stdin. Those that are not .games are first read into memory
    #[arg(value_name = "INPUT", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    conditions: WhereArgs,
    /// The port on 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, and do not open the browser
    #[arg(long)]
    no_open: bool,
    /// Report damage and go on with the games that can be read
    #[arg(long)]
    keep_going: bool,
    #[command(flatten)]
    threads: ThreadArgs,
}

pub(super) fn run(args: &Args, console: &Console) -> Result<Status> {
    let scan = args.conditions.apply(Counter::new().threads(args.threads.count()).scan(inputs(&args.files)));
    let scan = scan.on_error(if args.keep_going { OnError::KeepGoing } else { OnError::SkipGames }).observer(console);
    let (mut out, server) = (scan.guard().stdout()?, Server::bind(args.port.unwrap_or(0))?);
    let archive = Archive::open(&scan)?;
    console.count_warnings();
    out.put(format!("{}\n", server.address()).as_bytes())?;
    remark(format_args!("serving {}; press Ctrl-C to stop", plural(archive.games(), "game")));
    if !args.no_open && open::that_detached(server.address()).is_err() {
        remark("found no browser to open; go to that address in one");
    }
    server.serve(archive).map(|()| Status::Done)
}
