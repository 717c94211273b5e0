//! The judge's output: a case number and a leader.

use std::sync::OnceLock;

use super::text_cursor::{Endings, append};
use crate::batch::Batch;
use crate::pipeline::{Buffer, BufferPool};

/// `Case #`, 20 digits, and the longest leader.
const MAX_CASE_BYTES: usize = 40;

pub(crate) fn render_cases<'p>(batch: &Batch, buffers: &'p BufferPool) -> Buffer<'p> {
    static ENDINGS: [OnceLock<Endings>; 2] = [const { OnceLock::new() }; 2];
    let mut text = buffers.take(0);
    for run in batch.runs() {
        let endings = ENDINGS[run.origin.sides as usize].get_or_init(|| {
            let lines = run.origin.sides.leaders().map(|leader| format!(":\n{leader}\n"));
            Endings::new(lines.each_ref().map(String::as_str))
        });
        append(&mut text, run.len() * MAX_CASE_BYTES, |cursor| {
            cursor.numbered_choices("Case #", run.first_case, run.counts, endings, |counts| counts.leader_index());
        });
    }
    text
}
