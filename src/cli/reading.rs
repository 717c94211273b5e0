//! What all commands that read boards share: the flags that make a scan.

use std::path::{Path, PathBuf};

use super::console::Console;
use super::threads::ThreadArgs;
use crate::error::{Error, Result};
use crate::settings::{self, ArrayOptions, ReadSettings};
use crate::{
    ArrayLayout, Color, Counter, Filter, Input, Kernel, OnError, PlaneAxis, Positions, Scan, Sides, Split, Symbols,
};

#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
pub(super) struct ReadArgs {
    /// Report each bad board and go on with the others; the exit status is still 1
    #[arg(long)]
    keep_going: bool,
    /// The side of the boards in text, 5 to 25 [default: found from the first rows]
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// What stands for each point in text and arrays, as in 1,2,0 [default: found from the content]
    #[arg(long, value_name = "BLACK,WHITE,EMPTY", allow_hyphen_values = true)]
    symbols: Option<Symbols>,
    /// The column of a table that holds its boards [default: board]
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// Which positions of a game to take: final, all, the one after move N, or those after moves A to B [default: final, but all for find]
    #[arg(long, value_name = "final|all|N|A..B")]
    positions: Option<Positions>,
    /// Read only the array of this name from each .npz
    #[arg(long, value_name = "NAME", help_heading = "Arrays")]
    array: Option<String>,
    /// What an array's planes hold: openspiel, minigo, pgx, pettingzoo, katago, or boards for no planes
    #[arg(long, value_name = "NAME", help_heading = "Arrays")]
    layout: Option<ArrayLayout>,
    /// For any other stack of planes: the two that hold the stones, from 0
    #[arg(long, value_name = "A,B", value_parser = settings::parse_planes, help_heading = "Arrays")]
    planes: Option<[usize; 2]>,
    /// What those planes, or 1 and -1, stand for: colors (black, white) or movers (mover, opponent)
    #[arg(long, value_name = "colors|movers", value_parser = settings::parse_sides, help_heading = "Arrays")]
    sides: Option<Sides>,
    /// Where the planes are among an array's axes [default: found from its shape]
    #[arg(long, value_name = "first|last", allow_negative_numbers = true, help_heading = "Arrays")]
    plane_axis: Option<PlaneAxis>,
    /// A plane that is all ones when this colour is to move, as in 16:black
    #[arg(long, value_name = "PLANE:COLOR", value_parser = settings::parse_color_plane, help_heading = "Arrays")]
    color_plane: Option<(usize, Color)>,
    #[command(flatten)]
    pub threads: ThreadArgs,
    /// The counting code to use: avx512, avx2, sse2, neon, portable or scalar [default: the fastest that the CPU has]
    #[arg(long, value_name = "NAME", help_heading = "Measuring")]
    kernel: Option<Kernel>,
    /// Always read files, and never map them into memory
    #[arg(long, help_heading = "Measuring")]
    no_mmap: bool,
}

impl ReadArgs {
    pub fn scan<'a>(&self, files: &[PathBuf], console: &'a Console) -> Scan<'a> {
        self.counter().scan(inputs(files)).observer(console)
    }

    pub fn counter(&self) -> Counter {
        let settings = ReadSettings {
            kernel: self.kernel.unwrap_or_default(),
            threads: self.threads.count(),
            no_mmap: self.no_mmap,
            on_error: if self.keep_going { OnError::KeepGoing } else { OnError::SkipGames },
            side: self.size,
            positions: self.positions.unwrap_or_default(),
            has_named_positions: self.positions.is_some(),
            arrays: ArrayOptions {
                layout: self.layout,
                planes: self.planes,
                sides: self.sides,
                plane_axis: self.plane_axis,
                color_plane: self.color_plane,
            },
            symbols: self.symbols.clone(),
            column: self.column.clone(),
            array_name: self.array.clone(),
            ..ReadSettings::default()
        };
        Counter { settings }
    }
}

#[derive(clap::Args)]
pub(super) struct WhereArgs {
    /// Keep the boards or games that meet these conditions, as in 'lead>=5,size=19' or 'player~Cho and year>1990'
    ///
    /// A field is any column of `count --columns`, or `player` for either side. The operators are = != < <= > >= and
    /// ~ for "contains". A comma means "and" and binds loosest; then come `or` and `and`, and brackets group. A value
    /// with a comma, a bracket, `and` or `or` needs quotes. No value stands for unknown: `problems=` keeps sound games.
    #[arg(long = "where", value_name = "CONDITIONS")]
    filters: Vec<Filter>,
}

impl WhereArgs {
    pub fn apply<'a>(&self, scan: Scan<'a>) -> Scan<'a> {
        scan.filter(self.filters().collect())
    }

    pub fn filters(&self) -> impl Iterator<Item = Filter> {
        self.filters.iter().cloned()
    }

    pub fn is_given(&self) -> bool {
        !self.filters.is_empty()
    }
}

#[derive(clap::Args)]
pub(super) struct SplitArgs {
    /// Read only this split, a line that `stonecount splits` printed
    #[arg(long, value_name = "JSON")]
    split: Option<String>,
}

impl SplitArgs {
    /// Narrows a scan of `files` to the split, if one is given. A split names its files itself.
    pub fn apply<'a>(&self, scan: Scan<'a>, files: &[PathBuf]) -> Result<Scan<'a>> {
        let Some(split) = self.split.as_deref().map(str::parse::<Split>).transpose()? else { return Ok(scan) };
        if !files.is_empty() && !files.iter().any(|path| split.lies_in(path)) {
            return Err(Error::usage("the split is not of these files; it names its own, so none need be given"));
        }
        Ok(scan.split(split))
    }
}

pub(super) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

pub(super) fn input(path: &Path) -> Input<'static> {
    if is_stdin(path) { Input::stdin() } else { Input::path(path) }
}

/// No files stand for stdin.
pub(super) fn inputs(files: &[PathBuf]) -> Vec<Input<'static>> {
    if files.is_empty() { vec![Input::stdin()] } else { files.iter().map(|path| input(path)).collect() }
}
