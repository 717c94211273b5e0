//! `stonecount info`.

use std::path::PathBuf;

use serde_json::{Map, Value};

use super::console::Console;
use super::reading::{ReadArgs, WhereArgs};
use super::{Status, one_of};
use crate::error::{Error, Result, printable, printable_json};
use crate::{Column, TableFormat};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The inputs, each read to its end and described on its own; none or `-` is stdin
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// List each game instead: its players, ranks, date, result, problems and duplicates
    #[arg(long)]
    games: bool,
    #[command(flatten)]
    conditions: WhereArgs,
    /// The columns of the list of games, among those of `count --columns`; a board's are the final position's
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', requires = "games")]
    columns: Option<Vec<Column>>,
    /// text or json; with --games, csv, jsonl, json, parquet or arrow [default: by the ending of --output, else text or csv]
    #[arg(long, value_parser = one_of(&[&[("text", TableFormat::Cases)], TableFormat::NAMED].concat()))]
    format: Option<TableFormat>,
    /// Write to FILE, which is replaced only on success
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    read: ReadArgs,
}

pub(super) fn run(args: &Args, console: &Console) -> Result<Status> {
    let scan = args.conditions.apply(args.read.scan(&args.files, console));
    let columns = args.columns.as_deref().unwrap_or(&Column::OF_GAMES);
    let format = args.format.or(args.output.as_deref().and_then(TableFormat::by_ending));
    let mut destination = scan.guard().open_table(args.output.as_deref(), columns.contains(&Column::Board))?;
    if args.games {
        let format = format.unwrap_or(TableFormat::Csv);
        destination.check_terminal(format.is_text())?;
        console.hide_progress_if(destination.is_terminal());
        scan.write_table_of_games(format, columns, &mut destination)?;
        return console.conclude([destination]);
    }
    let as_json = match format {
        None | Some(TableFormat::Cases) => false,
        Some(TableFormat::Json | TableFormat::Jsonl) => true,
        Some(_) => return Err(Error::usage("a description is text or json; for a table of games, pass --games")),
    };
    let stdin = ["-".into()];
    for (index, path) in if args.files.is_empty() { &stdin } else { &args.files[..] }.iter().enumerate() {
        let mut facts = Map::from_iter([("file".into(), path.to_string_lossy().into())]);
        facts.extend(args.conditions.apply(args.read.scan(std::slice::from_ref(path), console)).describe()?);
        let gap = if index > 0 { "\n" } else { "" };
        let text = if as_json { printable_json(Value::from(facts)) + "\n" } else { gap.to_owned() + &to_text(&facts) };
        destination.put(text.as_bytes())?;
    }
    console.conclude([destination])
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
