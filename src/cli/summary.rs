//! The outputs of a summary, which `count` and `merge` share.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::output::plots::{groups, heatmap, histogram};
use crate::output::summary::{Query, Statistics};
use crate::output::{Destination, Guard};
use crate::{Heatmap, SplitSummary, TableFormat};

#[derive(clap::Args, Default)]
pub(super) struct DrawingArgs {
    /// Draw the summary's histograms, or its groups, as SVG; implies a summary
    #[arg(long, value_name = "FILE.svg")]
    pub plot: Option<PathBuf>,
    /// Write each point's share of black and of white stones, as SVG or as an array of 2 x H x W; implies a summary
    #[arg(long, value_name = "FILE.svg|FILE.npy")]
    pub heatmap: Option<PathBuf>,
}

/// Where and how a summary is to be written. It is checked before the long run, so that a wrong flag fails early.
pub(super) struct SummaryWriter {
    format: TableFormat,
    output: Destination,
    plot: Option<Destination>,
    /// With whether it is an array.
    heatmap: Option<(Destination, bool)>,
}

fn is_earlier_heatmap(path: &Path) -> bool {
    let mut header = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(128).read_to_end(&mut header));
    read.is_ok() && String::from_utf8_lossy(&header).contains(Heatmap::NPY_MARK)
}

impl SummaryWriter {
    pub fn open(guard: &Guard, format: TableFormat, output: Option<&Path>, drawings: &DrawingArgs) -> Result<Self> {
        let open_heatmap = |path: &Path| {
            let destination = guard.open_over(Some(path), is_earlier_heatmap)?;
            match path.extension().map(|ending| ending.to_string_lossy().to_lowercase()).as_deref() {
                ending @ (None | Some("svg" | "npy")) => Ok((destination, ending == Some("npy"))),
                _ => Err(Error::usage("a heat map is written as .svg or .npy").in_file(path.display())),
            }
        };
        let (output, plot) = (guard.open(output)?, guard.open_optional(drawings.plot.as_deref())?);
        Ok(SummaryWriter { format, output, plot, heatmap: drawings.heatmap.as_deref().map(open_heatmap).transpose()? })
    }

    /// Fails unless the summary of a search can be written.
    pub fn check_search(&self) -> Result<()> {
        if self.plot.is_some() || self.heatmap.is_some() {
            return Err(Error::usage("the summary of a search has no plot and no heat map"));
        }
        self.output.check_terminal(self.format.is_text())
    }

    /// Fails unless the answer to `query` can be written.
    pub fn check(&self, query: &Query) -> Result<()> {
        if query.by.is_empty() && !self.format.is_text() {
            return Err(Error::usage(
                "a summary is text, csv or json, not parquet or arrow, unless it has groups (--by)",
            ));
        } else if self.heatmap.is_some() && !query.heatmap {
            return Err(Error::usage("the summaries have no heat map; count each split with --heatmap too"));
        }
        self.output.check_terminal(self.format.is_text())
    }

    pub fn write(&mut self, statistics: &Statistics) -> Result<()> {
        if let Some(continuations) = &statistics.continuations {
            return continuations.write(self.format, &mut self.output);
        }
        let summary = &statistics.summary;
        match (&statistics.groups, self.format) {
            (Some(groups), _) => groups.write(self.format, &mut self.output)?,
            (_, TableFormat::Cases) => {
                self.output.put((summary.to_text() + &histogram::to_text(summary)).as_bytes())?
            }
            (_, TableFormat::Csv) => self.output.put(summary.to_csv().as_bytes())?,
            _ => self.output.put(format!("{}\n", serde_json::Value::from(summary.to_json())).as_bytes())?,
        }
        self.draw(statistics)
    }

    /// As JSON, the summary of a split takes the form that can be merged.
    pub fn write_split(&mut self, summary: &SplitSummary) -> Result<()> {
        if !matches!(self.format, TableFormat::Json | TableFormat::Jsonl) {
            return self.write(&summary.statistics);
        }
        self.output.put(format!("{summary}\n").as_bytes())?;
        self.draw(&summary.statistics)
    }

    fn draw(&mut self, statistics: &Statistics) -> Result<()> {
        if let Some(plot) = &mut self.plot {
            plot.put(
                statistics
                    .groups
                    .as_ref()
                    .map_or_else(|| histogram::to_svg(&statistics.summary), groups::to_svg)
                    .as_bytes(),
            )?;
        }
        let Some(((out, is_array), shares)) = self.heatmap.as_mut().zip(statistics.heatmap.as_ref()) else {
            return Ok(());
        };
        out.put(&if *is_array { shares.to_npy() } else { heatmap::to_svg(shares).into() })
    }

    pub fn outputs(&self) -> impl Iterator<Item = &Destination> {
        [&self.output].into_iter().chain(&self.plot).chain(self.heatmap.iter().map(|(out, _)| out))
    }

    pub fn into_outputs(self) -> impl Iterator<Item = Destination> {
        [self.output].into_iter().chain(self.plot).chain(self.heatmap.map(|(out, _)| out))
    }
}
