//! `stonecount bench`.

use std::fmt::Write;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::{Status, deliver, remark};
use crate::board::{Size, Totals};
use crate::dataset::generate;
use crate::error::{Error, Result, printable};
use crate::kernels::Kernel;
use crate::output::Guard;
use crate::system::scratch::scratch_error;
use crate::system::threads::thread_count;
use crate::unstable::Floor;
use crate::{Counter, Input, TableFormat};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The file to time [default: a temporary one with --boards random boards]
    file: Option<PathBuf>,
    /// The number of boards in the temporary file
    #[arg(long, value_name = "N", default_value_t = 1_000_000, conflicts_with = "file")]
    boards: u64,
    /// The seed of those boards
    #[arg(long, value_name = "S", default_value_t = 0, conflicts_with = "file")]
    seed: u64,
    /// How often each row is timed; the best time counts
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
}

enum Work {
    Read(Floor),
    Count(Box<Counter>),
}

struct Row {
    name: String,
    threads: usize,
    work: Work,
    seconds: f64,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let out = Guard::new().reads_files(&args.file).stdout()?;
    if let Some(path) = &args.file {
        return deliver(out, table(path, args.runs).map_err(|error| error.in_file(path.display()))?);
    }
    remark(format_args!("writing {} boards to a temporary file", args.boards));
    let mut dump = tempfile::NamedTempFile::new().map_err(|error| scratch_error(error, &std::env::temp_dir()))?;
    generate(args.boards, Size::STANDARD, args.seed, &Default::default(), dump.as_file_mut())?;
    deliver(out, table(dump.path(), args.runs)?)
}

fn table(path: &Path, runs: u32) -> Result<String> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(Error::usage("the benchmark needs a regular file"));
    }
    // This also brings the file into the page cache.
    let expected = Counter::new().kernel("scalar".parse()?).totals([Input::path(path)])?;
    let (file, mut rows) = (File::open(path)?, rows());
    for row in &rows {
        if let Work::Count(counter) = &row.work
            && counter.totals([Input::path(path)])? != expected
        {
            return Err(Error::data(format!("{} disagrees with the scalar reader", row.name)));
        }
    }
    // Taking the rows in turn spreads the machine's noise over all of them.
    for _ in 0..runs {
        for row in &mut rows {
            let start = Instant::now();
            match &row.work {
                Work::Read(floor) => _ = floor.read(&file, row.threads)?,
                Work::Count(counter) => counter.scan([path]).write_table(
                    TableFormat::Cases,
                    &crate::Column::OF_COUNTS,
                    &mut std::io::sink(),
                )?,
            }
            row.seconds = row.seconds.min(start.elapsed().as_secs_f64());
        }
    }
    Ok(report(path, metadata.len(), &expected, &rows))
}

fn rows() -> Vec<Row> {
    let cores = thread_count(0);
    let mut rows = Vec::new();
    for threads in (0..).map(|power| 1 << power).take_while(|&threads| threads < cores).chain([cores]) {
        let mut add = |name, work| rows.push(Row { name, threads, work, seconds: f64::INFINITY });
        for (floor, name) in Floor::ALL {
            add(name.into(), Work::Read(floor));
        }
        for kernel in Kernel::available().into_iter().filter(|kernel| !kernel.is_scalar()) {
            add(kernel.name().into(), Work::Count(Counter::new().threads(threads).kernel(kernel).into()));
        }
        add(
            format!("{}, --no-mmap", Kernel::default()),
            Work::Count(Counter::new().threads(threads).mmap(false).into()),
        );
    }
    rows
}

fn report(path: &Path, bytes: u64, totals: &Totals, rows: &[Row]) -> String {
    let cpuinfo = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = cpuinfo.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    let mut text = format!(
        "CPU: {}\ninput: {}, {bytes} bytes, {} boards, read once before timing\n\n",
        model.map_or(std::env::consts::ARCH, |(_, name)| name),
        printable(&path.to_string_lossy()),
        totals.boards
    );
    let _ = writeln!(
        text,
        "{:<26} {:>7} {:>9} {:>7} {:>11} {:>8}",
        "kernel", "threads", "ms", "GB/s", "M boards/s", "x floor"
    );
    for Row { name, threads, seconds, .. } in rows {
        let floors = rows
            .iter()
            .filter(|row| row.threads == *threads && matches!(row.work, Work::Read(Floor::Mmap | Floor::Pread)));
        let floor = floors.map(|row| row.seconds).fold(f64::INFINITY, f64::min);
        let (rate, boards) = (bytes as f64 / seconds / 1e9, totals.boards as f64 / seconds / 1e6);
        let _ = writeln!(
            text,
            "{name:<26} {threads:>7} {:>9.1} {rate:>7.1} {boards:>11.1} {:>8.2}",
            seconds * 1e3,
            seconds / floor
        );
    }
    text
}
