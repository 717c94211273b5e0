//! `stonecount info`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::reading::{Findings, ReadArgs, Reading};
use super::{Status, deliver};
use crate::batch::Batch;
use crate::board::Sides;
use crate::error::{Result, printable};
use crate::output::Guard;
use crate::pipeline::CONTINUE;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The inputs, each read to its end and described on its own; none or `-` is stdin
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// text, or a line of JSON for each input
    #[arg(long, value_parser = ["text", "json", "jsonl"], default_value = "text")]
    format: String,
    #[command(flatten)]
    read: ReadArgs,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let guard = Guard::new().reads(&args.files);
    let (stdin, mut status) = (["-".into()], Status::Done);
    for (index, path) in if args.files.is_empty() { &stdin } else { &args.files[..] }.iter().enumerate() {
        let options = args.read.options().switch(|switches| switches.mixed_sides = true);
        let (facts, own_status) = describe(Reading::new(std::slice::from_ref(path), options))?;
        status = status.max(own_status);
        let gap = if index > 0 { "\n" } else { "" };
        deliver(
            guard.stdout()?,
            if args.format == "text" { gap.to_owned() + &to_text(&facts) } else { format!("{}\n", Value::from(facts)) },
        )?;
    }
    Ok(status)
}

#[derive(Default)]
struct Holdings {
    by_size: BTreeMap<(usize, usize), u64>,
    by_sides: [u64; 2],
    games: u64,
    last_game: Option<(Arc<str>, u64)>,
}

impl Holdings {
    fn add(&mut self, batch: &Batch) {
        for run in batch.runs() {
            let origin = run.origin;
            *self.by_size.entry((origin.size.width(), origin.size.height())).or_default() += run.len() as u64;
            self.by_sides[origin.sides as usize] += run.len() as u64;
            let game = origin.game.as_ref().map(|game| (origin.file.clone(), game.number));
            self.games += u64::from(game.is_some() && game != self.last_game);
            self.last_game = game;
        }
    }
}

fn describe(reading: Reading) -> Result<(Map<String, Value>, Status)> {
    let (path, mut holdings) = (&reading.paths[0], Holdings::default());
    let Findings { status, inventory, .. } = reading.run_with_findings(&|batch| batch, &mut |batch| {
        holdings.add(&batch);
        CONTINUE
    })?;
    let counted = |pairs: Vec<(String, u64)>| {
        pairs.into_iter().filter(|pair| pair.1 > 0).map(|(name, count)| (name, count.into())).collect::<Map<_, _>>()
    };
    let facts = [
        ("file", json!(path.to_string_lossy())),
        ("format", json!(inventory.layers.iter().rev().map(|layer| layer.name()).collect::<Vec<_>>().join(" in "))),
        ("bytes", json!(path.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len()))),
        (
            "files",
            counted(inventory.files.iter().map(|(format, &files)| (format.name().into(), files)).collect()).into(),
        ),
        ("skipped_files", json!(inventory.skipped)),
        ("games", json!(Some(holdings.games).filter(|&games| games > 0))),
        ("boards", json!(holdings.by_sides.iter().sum::<u64>())),
        (
            "sizes",
            counted(
                holdings
                    .by_size
                    .iter()
                    .rev()
                    .map(|((width, height), &boards)| (format!("{width}x{height}"), boards))
                    .collect(),
            )
            .into(),
        ),
        (
            "sides",
            counted(
                [Sides::Colors, Sides::Movers]
                    .map(|sides| (sides.names().join(" and "), holdings.by_sides[sides as usize]))
                    .into(),
            )
            .into(),
        ),
    ];
    Ok((facts.into_iter().map(|(name, value)| (name.into(), value)).collect(), status))
}

fn to_text(facts: &Map<String, Value>) -> String {
    let line = |(name, value): (&String, &Value)| {
        let text = match value {
            Value::Null => return None,
            Value::String(text) => printable(text).into_owned(),
            Value::Object(counts) => {
                counts.iter().map(|(kind, count)| format!("{kind} ({count})")).collect::<Vec<_>>().join(", ")
            }
            number => number.to_string(),
        };
        Some(format!("{:<15}{text}\n", name.replace('_', " ")))
    };
    facts.iter().filter_map(line).collect()
}
