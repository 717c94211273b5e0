//! `stonecount convert`.

use std::path::PathBuf;

use super::count::choose_format;
use super::progress::Progress;
use super::reading::{ReadArgs, Reading, conclude};
use super::{Status, say};
use crate::batch::{Batch, Collector, Run};
use crate::dataset::{Chooser, Criteria, Filter, Repeats, Sink, Target};
use crate::error::{Error, Result, plural};
use crate::input::Cancel;
use crate::output::tables::columns::{Column, Rows};
use crate::output::tables::table::{Table, TableFormat, TableWriter};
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
    /// text, stones or npy, with .gz or .zst after it if wanted [default: by the ending of OUT]
    #[arg(long, value_name = "FORMAT")]
    to: Option<String>,
    /// Keep the boards that meet all conditions, as in 'lead>=5,stones<200,size=19'
    ///
    /// The fields are lead, stones, black, white, mover, opponent, leader, size, width, height, case, game and move.
    #[arg(long = "where", value_name = "CONDITIONS")]
    filters: Vec<Filter>,
    /// Keep only the first of equal boards; needs up to 40 bytes of memory for each distinct board
    #[arg(long)]
    unique: bool,
    /// With --unique, take the 8 rotations and reflections of a board as equal
    #[arg(long, requires = "unique")]
    symmetries: bool,
    /// Keep N boards drawn at random, in their order; needs about 200 bytes of memory for each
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
    fn criteria(&self) -> Criteria {
        let repeats = match (self.unique, self.symmetries) {
            (false, _) => Repeats::Keep,
            (true, false) => Repeats::Drop,
            (true, true) => Repeats::DropSymmetric,
        };
        Criteria { filter: self.filters.iter().cloned().collect(), repeats, sample: self.sample, seed: self.seed }
    }
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let target = Target::choose(args.to.as_deref(), args.output.as_deref())?;
    let guard = Guard::new().reads(&args.files);
    let (destination, overlap) = guard.open_for_boards(args.output.as_deref())?;
    if target.is_binary() && destination.is_terminal() {
        return Err(Error::usage("this format is not for a terminal; give -o FILE or a pipe"));
    }
    let options = args
        .read
        .options()
        .switch(|switches| (switches.planes, switches.games) = (true, GameDetail::info_if(args.meta)));
    let show_progress = !destination.is_terminal();
    let reading = Reading { show_progress, ..Reading::new(&args.files, options.clone()) };
    let mut index_file = guard.open_optional(args.index.as_deref())?;
    if let Some(Overlap::InFolder(path)) = &overlap {
        say(Error::usage("the output is in this folder already, so its boards are read with the others")
            .in_file(format_args!("warning: {}", path.parent().unwrap_or(path).display())));
    }
    let format = choose_format(None, args.index.as_deref()).filter(|format| *format != TableFormat::Cases);
    let table = Table::new(format.unwrap_or(TableFormat::Csv), Column::list(true, args.meta));
    let mut index = index_file.as_mut().map(|file| Index {
        table: &table,
        writer: table.writer(file),
        rows: Collector::default(),
        written: 0,
    });

    let (criteria, mut sink) = (args.criteria(), Sink::new(target, destination)?);
    let mut chooser = Chooser::new(&criteria);
    let mut keep = |run: Run| sink.push(&run).and_then(|()| index.as_mut().map_or(Ok(()), |index| index.push(run)));
    let status = reading
        .run(&|batch: Batch| criteria.judge(batch), &mut |judged| chooser.choose(&judged, &mut keep).and(CONTINUE))?;
    chooser.finish(keep)?;
    index.map(Index::finish).transpose()?;
    if !criteria.keeps_all() {
        let (read, memory) = chooser.cost();
        let held = if memory >= 1 << 16 {
            format!(", using {:.1} MiB of memory to choose them", memory as f64 / 1048576.0)
        } else {
            String::new()
        };
        say(format_args!("kept {} of {}{held}", sink.boards, plural(read, "board")));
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
    writer: TableWriter<'a>,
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
