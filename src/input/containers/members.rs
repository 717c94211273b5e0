//! Schedules the members of a folder or archive.

use crate::input::location::{Location, OPENING_WEIGHT};
use crate::input::sources::Source;
use crate::pipeline::{Output, Task};

/// Reads one member, of any format. A container is given this function by its caller, because a
/// member may be a container again.
pub(in crate::input) type ReadFile<'a> = fn(&Location<'a>, Source<'a>, &mut Output<'a>);

/// Schedules a task that reads `members` in order. Small files share a task. After a large one the
/// rest go into a new task, so that another thread can start on them.
pub(super) fn read_members<'a, T: Send + 'a>(
    mut members: std::vec::IntoIter<T>,
    weight: usize,
    read: impl Fn(T, &mut Output<'a>) + Send + 'a,
    out: &mut Output<'a>,
) {
    if members.len() > 0 {
        out.then(Task::new(weight + OPENING_WEIGHT, move |out| {
            while !out.should_yield()
                && let Some(member) = members.next()
            {
                read(member, out);
            }
            read_members(members, weight, read, out);
        }));
    }
}
