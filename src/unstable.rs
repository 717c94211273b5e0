//! For this crate's own benchmarks. No part of it is stable.

pub use crate::floor::Floor;
pub use crate::input::map::Mapping;

use crate::batch::{Collector, Origin};
use crate::board::{Counts, Sides, Size};
use crate::pipeline::BufferPool;
use crate::reports::rows::RowFormat;

/// Formats `counts` as judge cases numbered from `first`, and hands the text to `write`.
pub fn format_cases(counts: &[Counts], first: u64, mut write: impl FnMut(&[u8])) {
    let (mut collector, buffers) = (Collector::default(), BufferPool::default());
    collector.boards(&Origin::new(&"".into(), Size::STANDARD, Sides::Colors), counts, &[]);
    let mut numbering = crate::pipeline::Numbering::new(first, false);
    for mut batch in collector.take() {
        numbering.number(&mut batch);
        write(&RowFormat::Cases.render(&batch, &buffers));
    }
}
