//! Records which formats a run has read, and which files it has skipped.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::detect::Format;
use crate::error::{plural, printable};

#[derive(Default)]
pub(crate) struct Inventory {
    /// The layers of the inputs themselves, outermost first.
    pub layers: Vec<Format>,
    /// The files that hold boards, by format.
    pub files: BTreeMap<Format, u64>,
    /// Whether an array had planes, of which boards are only a part.
    pub has_planes: bool,
    pub skipped: u64,
    /// The skipped file whose name sorts first, so that the example does not depend on the threads.
    example: Option<Arc<str>>,
}

impl Inventory {
    pub(super) fn note(&mut self, format: Format, outermost: bool) {
        if outermost && !self.layers.contains(&format) {
            self.layers.push(format);
        }
        if format.holds_boards() {
            *self.files.entry(format).or_default() += 1;
        }
    }

    pub(super) fn skip(&mut self, name: &Arc<str>) {
        self.skipped += 1;
        if self.example.as_ref().is_none_or(|example| name < example) {
            self.example = Some(name.clone());
        }
    }

    pub fn has_data(&self) -> bool {
        !self.files.is_empty()
    }

    /// Returns a message about the skipped files, if there are any.
    pub fn skipped_line(&self) -> Option<String> {
        let (example, such_as) = (printable(self.example.as_ref()?), if self.skipped > 1 { "such as " } else { "" });
        Some(format!("skipped {} without boards ({such_as}{example})", plural(self.skipped, "file")))
    }
}
