//! `stonecount convert`.

use std::path::PathBuf;

use super::progress::Progress;
use super::reading::{ReadArgs, Reading, conclude};
use super::{Status, say};
use crate::batch::{Batch, Collector, Run};
use crate::dataset::{Chooser, Criteria, Filter, Repeats, Sink, Target};
use crate::error::{Error, Result, plural};
use crate::input::Cancel;
use crate::output::tables::TableFormat;
use crate::output::tables::columns::{Column, Rows};
use crate::output::tables::table::{BoardTableWriter, Table};
use crate::output::{Guard, Overlap};
use crate::pipeline::CONTINUE;
use crate::settings::GameDetail;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The inputs, as one run of cases; none or `-` is stdin
    #[arg(value_name = "IN")]
    files: Vec<PathBuf>,
    /// Write to OUT, which is replaced only on success and may be an input; none or `-` is stdout
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// text, stones, npy, games or sgf, with .gz or .zst after it if wanted [default: by the ending of OUT]
    #[arg(long, value_name = "FORMAT")]
    to: Option<String>,
    /// Keep the boards or games that meet all conditions, as in 'lead>=5,size=19' or 'year>=1990,black_rank>=5d'
    ///
    /// The fields of a board are lead, stones, black, white, mover, opponent, leader, size, width, height, case, game
    /// and move. The fields of a game are the columns of `info --games`; `problems=` keeps the sound games.
    #[arg(long = "where", value_name = "CONDITIONS")]
    filters: Vec<Filter>,
    /// Keep only the first of equal boards, or of duplicate games; needs up to 40 bytes of memory for each one kept
    #[arg(long)]
    unique: bool,
    /// With --unique, take the 8 rotations and reflections of a board as equal
    #[arg(long, requires = "unique")]
    symmetries: bool,
    /// Keep N boards or games drawn at random, in their order; they are held in memory
    #[arg(long, value_name = "N")]
    sample: Option<u64>,
    /// The same seed draws the same sample
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Write a table with a row for each board of OUT: its file, game, move and side to move
    ///
    /// The table is CSV, unless FILE ends in .jsonl, .json or .parquet.
    #[arg(long, value_name = "FILE")]
    index: Option<PathBuf>,
    /// Add players, ranks, date, komi and result to the index
    #[arg(long, requires = "index")]
    meta: bool,
    #[command(flatten)]
    read: ReadArgs,
}

impl Args {
    fn criteria(&self, target: Target) -> Criteria {
        Criteria {
            filter: self.filters.iter().cloned().collect(),
            repeats: Repeats::new(self.unique, self.symmetries),
            sample: self.sample,
            seed: self.seed,
            whole_games: target.holds_games(),
        }
    }
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let target = Target::choose(args.to.as_deref(), args.output.as_deref())?;
    let guard = Guard::new().reads(&args.files);
    let (destination, overlap) = guard.open_for_boards(args.output.as_deref())?;
    if target.is_binary() && destination.is_terminal() {
        return Err(Error::usage("this format is not for a terminal; give -o FILE or a pipe"));
    }
    if let (Some(output), Some(_)) = (&args.output, &overlap) {
        target.check_in_place(output)?;
    }
    let criteria = args.criteria(target);
    let options = criteria.reading_options(args.read.options().switch(|switches| {
        // The side to move, which the index shows, comes with the planes.
        (switches.planes, switches.games) = (args.index.is_some(), GameDetail::info_if(args.meta));
    }))?;
    let show_progress = !destination.is_terminal();
    let reading = Reading { show_progress, ..Reading::new(&args.files, options.clone()) };
    let mut index_file = guard.open_optional(args.index.as_deref())?;
    if let Some(index) =
        index_file.as_ref().filter(|index| index.replaces_file() && overlap.is_some() && !target.holds_games())
    {
        let message = "the boards that are converted in place do not know their games, so the rows of this index would be lost; \
            give the index a new name, or keep the games as .games";
        return Err(Error::usage(message).in_file(index.name()));
    }
    if let Some(Overlap::InFolder(path)) = &overlap {
        say(Error::usage("the output is in this folder already, so its boards are read with the others")
            .in_file(format_args!("warning: {}", path.parent().unwrap_or(path).display())));
    }
    let format = TableFormat::choose(None, args.index.as_deref()).filter(|format| *format != TableFormat::Cases);
    let table = Table::new(format.unwrap_or(TableFormat::Csv), Column::list(true, args.meta));
    let mut index = index_file.as_mut().map(|file| Index {
        table: &table,
        writer: table.writer(file),
        rows: Collector::default(),
        written: 0,
    });

    let mut sink = Sink::new(target, destination, options.settings.threads)?;
    let mut chooser = Chooser::new(&criteria);
    let mut keep = |run: Run| sink.push(&run).and_then(|()| index.as_mut().map_or(Ok(()), |index| index.push(run)));
    let status = reading.run(&|batch: Batch| criteria.assess(batch), &mut |assessed| {
        chooser.choose(assessed, &mut keep).and(CONTINUE)
    })?;
    if let Some(warning) = chooser.finish(overlap.is_some(), keep)? {
        say(format_args!("warning: {warning}"));
    }
    index.map(Index::finish).transpose()?;
    if !criteria.keeps_all() {
        let memory = chooser.heap_bytes();
        let held = if memory >= 1 << 16 {
            format!(", using {:.1} MiB of memory to choose them", memory as f64 / 1048576.0)
        } else {
            String::new()
        };
        say(format_args!("kept {} of {}{held}", sink.written, plural(chooser.read, criteria.noun())));
    }

    let mut progress = None;
    let destination = sink.finish(&options, &Cancel::default(), |done, total| {
        progress.get_or_insert_with(|| Progress::new(|| Some(total), show_progress)).set(done)
    })?;
    conclude([destination].into_iter().chain(index_file), status)
}

/// The table that traces each board of the output.
struct Index<'a> {
    table: &'a Table,
    writer: BoardTableWriter<'a>,
    rows: Collector,
    written: u64,
}

impl Index<'_> {
    fn push(&mut self, run: Run) -> Result<()> {
        self.rows.push(Run { planes: &[], ..run });
        if self.rows.is_full() { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        self.rows.take().into_iter().try_for_each(|batch| {
            let renumbered_from = Some(self.written + 1);
            self.written += batch.len();
            self.writer.write(self.table.render(Rows { batch, renumbered_from }))
        })
    }

    fn finish(mut self) -> Result<()> {
        self.flush()?;
        self.writer.finish()
    }
}
