//! Chooses the array of an `.npz` that holds its boards.

use crate::error::{Error, Result, message, setting};

const MAX_LISTED: usize = 20;

fn array_name(member: &str) -> &str {
    member.trim_end_matches(".npy")
}

fn listed<'n>(members: impl Iterator<Item = &'n str>) -> String {
    members.map(array_name).take(MAX_LISTED).collect::<Vec<_>>().join(", ")
}

/// Returns the place of the member that holds the array of this name.
pub(super) fn find(members: &[&str], name: &str) -> Result<usize> {
    members
        .iter()
        .position(|member| array_name(member) == array_name(name))
        .ok_or_else(|| Error::usage(format!("there is no array '{name}'; it has {}", listed(members.iter().copied()))))
}

/// Whether a zip archive is the arrays of one data set. A `.zip` is a folder of files, which are all read.
pub(super) fn is_one_data_set(archive_name: &str, members: &[&str]) -> bool {
    let are_arrays = members.iter().all(|member| member.ends_with(".npy") && !member.contains('/'));
    let name = archive_name.to_ascii_lowercase();
    name.ends_with(".npz") || are_arrays && !name.ends_with(".zip")
}

/// Returns the place of the member whose name says that it holds the boards. Without one, at most one may hold any.
///
/// `may_hold_boards` is given a member's place, and whether it has such a name.
pub(super) fn choose(members: &[&str], may_hold_boards: impl Fn(usize, bool) -> bool) -> Result<Option<usize>> {
    let is_named =
        |place: &usize| ["board", "boards"].iter().any(|name| array_name(members[*place]).eq_ignore_ascii_case(name));
    let candidates: Vec<_> = (0..members.len()).filter(|place| may_hold_boards(*place, is_named(place))).collect();
    match (&candidates.iter().copied().filter(is_named).collect::<Vec<_>>()[..], &candidates[..]) {
        (&[named], _) => Ok(Some(named)),
        (_, [] | [_]) => Ok(None),
        _ => {
            let names = listed(candidates.iter().map(|&place| members[place]));
            let cause = format!("several arrays have the shape of boards ({names}); name the one to read with ");
            Err(Error::usage(message![cause, setting("array")]))
        }
    }
}
