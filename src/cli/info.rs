//! `stonecount info`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::reading::{Findings, ReadArgs, Reading, conclude};
use super::{Status, games};
use crate::batch::Batch;
use crate::board::Sides;
use crate::error::{Error, Result, printable};
use crate::output::Guard;
use crate::output::tables::TableFormat;
use crate::pipeline::CONTINUE;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The inputs, each read to its end and described on its own; none or `-` is stdin
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// List each game instead: its players, ranks, date, result, problems and duplicates
    #[arg(long)]
    games: bool,
    /// text or json; with --games, csv, jsonl, json or parquet [default: by the ending of --output, else text or csv]
    #[arg(long, value_enum)]
    format: Option<TableFormat>,
    /// Write to FILE, which is replaced only on success
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    read: ReadArgs,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let guard = Guard::new().reads(&args.files);
    let format = TableFormat::choose(args.format, args.output.as_deref());
    let mut destination = guard.open(args.output.as_deref())?;
    if args.games {
        return games::list(&args.files, args.read.options(), format.unwrap_or(TableFormat::Csv), destination);
    }
    let as_json = match format {
        None | Some(TableFormat::Cases) => false,
        Some(TableFormat::Json | TableFormat::Jsonl) => true,
        Some(_) => return Err(Error::usage("a description is text or json; for a table of games, pass --games")),
    };
    let (stdin, mut status) = (["-".into()], Status::Done);
    for (index, path) in if args.files.is_empty() { &stdin } else { &args.files[..] }.iter().enumerate() {
        let options = args.read.options().switch(|switches| switches.mixed_sides = true);
        let (facts, own_status) = describe(Reading::new(std::slice::from_ref(path), options))?;
        status = status.max(own_status);
        let gap = if index > 0 { "\n" } else { "" };
        let text = if as_json { format!("{}\n", Value::from(facts)) } else { gap.to_owned() + &to_text(&facts) };
        destination.put(text.as_bytes())?;
    }
    conclude([destination], status)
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
