//! Which boards of a run meet some conditions.

use std::ops::Range;

pub(crate) enum Verdict {
    All(bool),
    Each(Vec<bool>),
}

impl Verdict {
    /// Joins two verdicts by `or` if `any`, and else by `and`. The second is asked for only if it matters.
    pub(super) fn join(self, any: bool, other: impl FnOnce() -> Verdict) -> Verdict {
        let mut each = match self {
            Verdict::All(passes) if passes == any => return self,
            Verdict::All(_) => return other(),
            Verdict::Each(each) => each,
        };
        match other() {
            Verdict::All(passes) if passes == any => return Verdict::All(any),
            Verdict::All(_) => {}
            Verdict::Each(other) => {
                each.iter_mut().zip(other).for_each(|(own, other)| *own = if any { *own | other } else { *own & other })
            }
        }
        Verdict::Each(each)
    }

    pub fn passes(&self, index: usize) -> bool {
        match self {
            Verdict::All(passes) => *passes,
            Verdict::Each(each) => each[index],
        }
    }

    /// The stretches of boards that pass, in a run of `len` boards. A run of none is one stretch if it passes.
    pub fn stretches(&self, len: usize) -> Vec<Range<usize>> {
        let Verdict::Each(each) = self else { return self.passes(0).then_some(0..len).into_iter().collect() };
        let mut end = 0;
        let locate = |alike: &[bool]| {
            end += alike.len();
            alike[0].then_some(end - alike.len()..end)
        };
        each.chunk_by(|one, next| one == next).filter_map(locate).collect()
    }
}
