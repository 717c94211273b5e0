//! Starts the reader for an array, which in Fortran order has to gather its boards.

use std::sync::Arc;

use super::chunked;
use super::detect::Format;
use super::open::{HEAD_BYTES, Place};
use super::source::{Opened, Region, Source};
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

pub(super) fn read<'a>(place: &Place<'a>, input: Opened<'a>, out: &mut Output<'a>) -> Result<()> {
    read_with_header(place, &Header::parse(&input.head)?, is_katago_array(&place.name), input, out)
}

#[cfg(feature = "archives")]
pub(super) fn read_katago<'a>(place: &Place<'a>, source: Source<'a>, out: &mut Output<'a>) -> Result<()> {
    let mut input = Opened::new(place.context, place.name.clone(), source, HEAD_BYTES);
    input.end.take_if(|end| end.is_err()).transpose()?;
    read_with_header(place, &Header::parse(&input.head)?, true, input, out)
}

#[cfg(feature = "python")]
pub(super) fn read_memory<'a>(place: &Place<'a>, header: &Header, data: &'a [u8], out: &mut Output<'a>) {
    let input = Opened::new(place.context, place.name.clone(), Source::from_memory(place.context, data), HEAD_BYTES);
    read_with_header(place, header, false, input, out).unwrap_or_else(|error| place.fail(error, out));
}

fn read_with_header<'a>(
    place: &Place<'a>,
    header: &Header,
    is_katago: bool,
    input: Opened<'a>,
    out: &mut Output<'a>,
) -> Result<()> {
    let options = &place.context.options;
    let arrays = if is_katago {
        ArrayOptions { layout: Some(ArrayLayout::Katago), ..ArrayOptions::default() }
    } else {
        options.settings.arrays
    };
    let array =
        match Array::new(options, &arrays, place.name.clone(), header, &input.head[header.len..], place.is_member()) {
            Err(Refusal::NoBoards(_)) if place.is_member() && !is_katago => {
                place.skip();
                return Ok(());
            }
            array => array?,
        };
    place.note(if arrays.layout == Some(ArrayLayout::Katago) { Format::KataGo } else { Format::Npy });
    input.len().or(place.declared_len).map_or(Ok(()), |len| array.check_len(len))?;
    if array.fortran_order {
        let mut region = input.rewind().into_region(place.context)?;
        array.check_len(region.len())?;
        region.split_off_front(array.data_start);
        Arc::new(Columns { place: place.clone(), places: array.fortran_places(), array, region }).deal(0, out);
    } else {
        chunked::decode(place.context, NpyReader::new(array), input, out);
    }
    Ok(())
}

/// An array that stores each element of a record for all boards in a row.
struct Columns<'a> {
    place: Place<'a>,
    array: Array<'a>,
    places: Vec<usize>,
    region: Region<'a>,
}

impl<'a> Columns<'a> {
    /// Leaves a task for the boards from `first` on, and one for the rest.
    fn deal(self: Arc<Self>, first: u64, out: &mut Output<'a>) {
        let most = (BYTES_A_TASK / self.array.record_bytes()).clamp(1, 1 << 13);
        let boards = (self.array.boards() - first).min(most as u64) as usize;
        if boards > 0 {
            let columns = self.clone();
            out.then(Task::new(BYTES_A_TASK, move |out| {
                columns.read(first, boards, out).unwrap_or_else(|error| columns.place.fail(error, out))
            }));
            out.then(Task::new(0, move |out| self.deal(first + boards as u64, out)));
        }
    }

    fn read(&self, first: u64, boards: usize, out: &mut Output) -> Result<()> {
        let (element, record) = (self.array.element_bytes(), self.array.record_bytes());
        let (mut records, mut column) = (self.place.context.buffers.take(boards * record), vec![0; boards * element]);
        for (index, &place) in self.places.iter().enumerate() {
            let mut rest = self.region.clone();
            rest.split_off_front((place as u64 * self.array.boards() + first) * element as u64);
            std::io::Read::read_exact(&mut rest, &mut column)?;
            let scatter = [scatter::<1>, scatter::<2>, scatter::<4>, scatter::<8>][element.ilog2() as usize];
            scatter(&column, &mut records[index * element..], self.places.len());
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
