//! The fast path for a small file of one sound game, which is what most archives consist of.

use std::cell::RefCell;
use std::sync::Arc;

use super::format::RecordFormat;
use crate::batch::{Boards, Collector};
use crate::formats::draft::{Draft, Playback, Scanned};
use crate::settings::{GameDetail, ReadSettings};

thread_local! {
    /// These are too large for the allocator's quick path, so each thread keeps its own.
    static SCRATCH: RefCell<(Draft, Boards)> = RefCell::default();
}

/// Reads `bytes`, a whole file, without copying them. Returns false, with nothing done, if it needs the general reader.
pub(crate) fn read_small_file(
    format: RecordFormat,
    bytes: &[u8],
    file: &Arc<str>,
    settings: &ReadSettings,
    out: &mut Collector,
) -> bool {
    // All positions of a long game must be handed on in steps, and the scalar kernel stands for no fast path.
    if settings.positions.are_many() || settings.kernel.is_scalar() {
        return false;
    }
    SCRATCH.with_borrow_mut(|(draft, boards)| {
        (draft.keeps_source, draft.book) = (settings.needs.sources, None);
        let scanned = format.scan(bytes, true, settings.needs.games >= GameDetail::Info, draft);
        let is_one_game = matches!(scanned, Ok(Scanned::Game(len)) if bytes[len..].trim_ascii().is_empty());
        if !is_one_game || draft.fault.is_some() {
            return false;
        }
        if let Some(playback) = &mut Playback::start(draft, file, 1, settings, out) {
            while !playback.step(draft, boards, settings, out) {}
        }
        true
    })
}
