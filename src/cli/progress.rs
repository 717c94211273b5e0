//! A progress bar on a terminal, for runs that take a while.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Shorter runs show no bar.
const DELAY: Duration = Duration::from_millis(500);

/// Whether `--quiet` was given. Like stderr itself, it belongs to the whole process.
static QUIET: AtomicBool = AtomicBool::new(false);

pub(super) fn set_quiet(quiet: bool) {
    QUIET.store(quiet, Ordering::Relaxed);
}

pub(super) fn is_quiet() -> bool {
    QUIET.load(Ordering::Relaxed)
}

#[derive(Default)]
pub(super) struct Progress {
    /// When the bar is due, if ever.
    due: Option<Instant>,
    total_bytes: Option<u64>,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub fn new(total_bytes: Option<u64>) -> Progress {
        Progress {
            due: (io::stderr().is_terminal() && !is_quiet()).then(|| Instant::now() + DELAY),
            total_bytes,
            bar: None,
        }
    }

    #[cfg(feature = "go")]
    pub fn showing(bar: ProgressBar) -> Progress {
        Progress { bar: Some(bar), ..Progress::default() }
    }

    pub fn set(&mut self, bytes: u64) {
        if self.due.take_if(|due| Instant::now() >= *due).is_some() {
            let (bar, template) = match self.total_bytes {
                Some(total) => {
                    (ProgressBar::new(total), "{wide_bar} {bytes} of {total_bytes}, {bytes_per_sec}, {eta} left")
                }
                None => (ProgressBar::no_length(), "{spinner} {bytes}, {bytes_per_sec}"),
            };
            let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
            let bar = bar.with_style(style).with_position(bytes).with_finish(ProgressFinish::AndClear);
            bar.reset_eta();
            self.bar = Some(bar);
        }
        if let Some(bar) = &self.bar {
            bar.set_position(bytes);
        }
    }

    /// Lets `print` write above the bar.
    pub fn suspend(&self, print: impl FnOnce()) {
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

/// A bar for work of `total` steps. It shows only on a terminal.
#[cfg(any(feature = "go", feature = "ewn"))]
pub(super) fn steps(label: &str, total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos} of {len}, {eta} left");
    if is_quiet() { ProgressBar::hidden() } else { ProgressBar::new(total) }
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(label.to_owned())
        .with_finish(ProgressFinish::AndClear)
}

/// A running count, for work of unknown length. It shows only on a terminal.
#[cfg(feature = "go")]
pub(super) fn tally(things: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {human_pos} {msg}, {per_sec}");
    steps(things, 0).with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
}
