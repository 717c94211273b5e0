//! Shows what the library reports on stderr, and remembers the worst of it for the exit status.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::progress::{Progress, is_quiet};
use super::{Status, say};
use crate::error::{Interface, Result, Topic};
use crate::output::Destination;
use crate::pipeline::lock;
use crate::{Error, Observer, Severity};

/// So many warnings of each kind are shown, and the others only counted.
const WARNINGS_SHOWN: u64 = 3;

#[derive(Default)]
pub(super) struct Console(Mutex<State>);

#[derive(Default)]
struct State {
    status: Status,
    hides_bytes: bool,
    progress: Progress,
    warnings: BTreeMap<Topic, u64>,
}

impl Console {
    /// Shows no progress where results scroll by on the terminal themselves.
    pub fn hide_progress_if(&self, is_hidden: bool) {
        lock(&self.0).hides_bytes = is_hidden;
    }

    /// Shows a count of boards instead of bytes, for work that takes far longer than reading.
    #[cfg(feature = "go")]
    pub fn count_boards(&self, results: &Destination) -> indicatif::ProgressBar {
        let bar =
            if results.is_terminal() { indicatif::ProgressBar::hidden() } else { super::progress::tally("boards") };
        let mut state = lock(&self.0);
        (state.hides_bytes, state.progress) = (true, Progress::showing(bar.clone()));
        bar
    }

    pub fn status(&self) -> Status {
        lock(&self.0).status
    }

    /// Commits the outputs of a run that came to the end of its input.
    pub fn conclude(&self, outputs: impl IntoIterator<Item = Destination>) -> Result<Status> {
        Destination::commit_all(outputs, self.status() != Status::Done).map(|()| self.status())
    }

    /// Says how many warnings were not shown.
    pub fn count_warnings(&self) {
        for (topic, count) in std::mem::take(&mut lock(&self.0).warnings) {
            if count > WARNINGS_SHOWN {
                say(format_args!("warning: {}", topic.and_more(count - WARNINGS_SHOWN)));
            }
        }
    }

    /// Takes the bar off the screen.
    pub fn clear(&self) {
        lock(&self.0).progress = Progress::default();
    }
}

impl Observer for Console {
    fn report(&self, severity: Severity, message: &Error) {
        if is_quiet() && !severity.is_error() {
            return;
        }
        let mut state = lock(&self.0);
        if let Some(topic) = message.topic() {
            let count = state.warnings.entry(topic).or_default();
            *count += 1;
            if *count > WARNINGS_SHOWN {
                return;
            }
        }
        let text = message.text_for(Interface::Command);
        let label = if severity == Severity::Warning { "warning: " } else { "" };
        state.progress.suspend(|| say(format_args!("{label}{text}")));
        if severity.is_error() {
            state.status = state.status.max(Status::of(message));
        }
    }

    fn begin(&self, total_bytes: Option<u64>) {
        let mut state = lock(&self.0);
        if !state.hides_bytes {
            state.progress = Progress::new(total_bytes);
        }
    }

    fn advance(&self, bytes: u64) {
        let mut state = lock(&self.0);
        if !state.hides_bytes {
            state.progress.set(bytes);
        }
    }

    fn end(&self) {
        if !lock(&self.0).hides_bytes {
            self.clear();
        }
    }
}
