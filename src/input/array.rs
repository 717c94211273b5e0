//! Starts the reader for a NumPy array. An array in Fortran order is transposed first.

use std::sync::Arc;

use super::chunked;
use super::detect::Format;
use super::location::Location;
#[cfg(any(feature = "archives", feature = "python"))]
use super::sources::{HEAD_BYTES, Source};
use super::sources::{Opened, Region};
use crate::error::Result;
use crate::formats::npy::header::Header;
use crate::formats::npy::plan::Refusal;
use crate::formats::npy::{Array, KATAGO_ARRAY, NpyReader};
use crate::pipeline::{Output, Task};
use crate::settings::{ArrayLayout, ArrayOptions};

/// In Fortran order a task reads a short piece for each element of a record, so it takes many records.
const BYTES_A_TASK: usize = 2 << 20;

pub(super) fn is_katago_array(name: &str) -> bool {
    name.strip_suffix(".npy").unwrap_or(name).rsplit('/').next() == Some(KATAGO_ARRAY)
}

/// Why an array is read.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// It is an input, or was asked for by name.
    Named,
    /// It lies among other files, and is passed over if it holds no boards.
    Found,
    KataGo,
}

impl Role {
    fn of(name: &str, otherwise: Role) -> Role {
        if is_katago_array(name) { Role::KataGo } else { otherwise }
    }
}

pub(super) fn read<'a>(location: &Location<'a>, input: Opened<'a>, out: &mut Output<'a>) -> Result<()> {
    let role = Role::of(&location.name, if location.is_member() { Role::Found } else { Role::Named });
    read_with_header(location, &Header::parse(&input.head)?, role, input, out)
}

#[cfg(feature = "archives")]
pub(super) fn read_katago<'a>(location: &Location<'a>, source: Source<'a>, out: &mut Output<'a>) -> Result<()> {
    read_member(location, source, Role::KataGo, out)
}

/// Reads the array of an `.npz` that the user has named.
#[cfg(feature = "archives")]
pub(super) fn read_chosen<'a>(location: &Location<'a>, source: Source<'a>, out: &mut Output<'a>) -> Result<()> {
    read_member(location, source, Role::of(&location.name, Role::Named), out)
}

/// Whether an array of an `.npz` has a shape that boards can have. A damaged one is reported when it is read.
#[cfg(feature = "archives")]
pub(super) fn may_hold_boards<'a>(location: &Location<'a>, source: Source<'a>, is_named: bool) -> bool {
    let (settings, head) =
        (&location.context.settings, Opened::new(location.context, location.name.clone(), source, HEAD_BYTES).head);
    Header::parse(&head).is_ok_and(|header| {
        let array =
            Array::new(settings, &settings.arrays, location.name.clone(), &header, &head[header.len..], !is_named);
        !matches!(array, Err(Refusal::NoBoards(_)))
    })
}

#[cfg(feature = "archives")]
fn read_member<'a>(location: &Location<'a>, source: Source<'a>, role: Role, out: &mut Output<'a>) -> Result<()> {
    let mut input = Opened::new(location.context, location.name.clone(), source, HEAD_BYTES);
    input.end.take_if(|end| end.is_err()).transpose()?;
    read_with_header(location, &Header::parse(&input.head)?, role, input, out)
}

#[cfg(feature = "python")]
pub(super) fn read_memory<'a>(location: &Location<'a>, header: &Header, data: &'a [u8], out: &mut Output<'a>) {
    let input =
        Opened::new(location.context, location.name.clone(), Source::from_memory(location.context, data), HEAD_BYTES);
    read_with_header(location, header, Role::Named, input, out).unwrap_or_else(|error| location.fail(error, out));
}

fn read_with_header<'a>(
    location: &Location<'a>,
    header: &Header,
    role: Role,
    input: Opened<'a>,
    out: &mut Output<'a>,
) -> Result<()> {
    let settings = &location.context.settings;
    let arrays = if role == Role::KataGo {
        ArrayOptions { layout: Some(ArrayLayout::Katago), ..ArrayOptions::default() }
    } else {
        settings.arrays
    };
    let array = match Array::new(
        settings,
        &arrays,
        location.name.clone(),
        header,
        &input.head[header.len..],
        role == Role::Found,
    ) {
        Err(Refusal::NoBoards(_)) if role == Role::Found => {
            location.skip();
            return Ok(());
        }
        array => array?,
    };
    location.note(if arrays.layout == Some(ArrayLayout::Katago) { Format::KataGo } else { Format::Npy });
    location.context.inventory().has_planes |= array.has_planes();
    input.len().or(location.declared_len).map_or(Ok(()), |len| array.check_len(len))?;
    if array.fortran_order {
        let mut region = input.rewind().into_region(location.context)?;
        array.check_len(region.len())?;
        region.split_off_front(array.data_start);
        Arc::new(Columns { location: location.clone(), positions: array.fortran_places(), array, region })
            .schedule(0, out);
    } else {
        chunked::decode(location.context, NpyReader::new(array), input, out);
    }
    Ok(())
}

/// An array in Fortran order, which stores one element of all records before the next element.
struct Columns<'a> {
    location: Location<'a>,
    array: Array<'a>,
    positions: Vec<usize>,
    region: Region<'a>,
}

impl<'a> Columns<'a> {
    /// Schedules a task for the boards from `first` on, and one for the rest.
    fn schedule(self: Arc<Self>, first: u64, out: &mut Output<'a>) {
        let most = (BYTES_A_TASK / self.array.record_bytes()).clamp(1, 1 << 13);
        let boards = (self.array.boards() - first).min(most as u64) as usize;
        if boards > 0 {
            let columns = self.clone();
            out.then(Task::new(BYTES_A_TASK, move |out| {
                columns.read(first, boards, out).unwrap_or_else(|error| columns.location.fail(error, out))
            }));
            out.then(Task::new(0, move |out| self.schedule(first + boards as u64, out)));
        }
    }

    fn read(&self, first: u64, boards: usize, out: &mut Output) -> Result<()> {
        let (element, record) = (self.array.element_bytes(), self.array.record_bytes());
        let (mut records, mut column) =
            (self.location.context.buffers.take(boards * record), vec![0; boards * element]);
        for (index, &position) in self.positions.iter().enumerate() {
            let mut rest = self.region.clone();
            rest.split_off_front((position as u64 * self.array.boards() + first) * element as u64);
            std::io::Read::read_exact(&mut rest, &mut column)?;
            let scatter = [scatter::<1>, scatter::<2>, scatter::<4>, scatter::<8>][element.ilog2() as usize];
            scatter(&column, &mut records[index * element..], self.positions.len());
        }
        self.array.read(first, &records, out);
        Ok(())
    }
}

/// Copies the elements of `column` to every `step`-th element of `records`.
fn scatter<const BYTES: usize>(column: &[u8], records: &mut [u8], step: usize) {
    let slots = records.as_chunks_mut::<BYTES>().0.iter_mut().step_by(step);
    slots.zip(column.as_chunks().0).for_each(|(slot, element)| *slot = *element);
}
