//! For this crate's own benchmarks. No part of it is stable.

pub use crate::floor::Floor;
pub use crate::input::map::Mapping;

use crate::batch::{Boards, Collector, Origin, Run};
use crate::board::{Counts, Sides, Size};
use crate::options::Options;
use crate::pipeline::BufferPool;
use crate::reports::cases::render_cases;

/// Formats `counts` as judge cases numbered from `first`, and hands the text to `write`.
pub fn format_cases(counts: &[Counts], first: u64, mut write: impl FnMut(&[u8])) {
    let (mut collector, buffers) = (Collector::default(), BufferPool::default());
    collector
        .push(Run { counts, ..Run::new(&Origin::new(&"".into(), Size::STANDARD, Sides::Colors), &Boards::default()) });
    let mut numbering = crate::pipeline::Numbering::new(&Options { first_case: first, ..Options::default() });
    for mut batch in collector.take() {
        numbering.number(&mut batch);
        write(&render_cases(&batch, &buffers));
    }
}
