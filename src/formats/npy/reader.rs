//! Reads an array's records as boards.

use std::sync::Arc;

use super::header::Header;
use super::plan::{Content, Plan, Refusal};
use super::{cells, katago};
use crate::batch::{Boards, Collector, Origin, Run, Severity};
use crate::board::Size;
use crate::error::{Error, Message, Result, plural};
use crate::formats::{Decoder, Guess, MAX_BOARDS_AHEAD, Records, distance_to_record, push_by_size, tally_size};
use crate::kernels::Layout;
use crate::settings::{ArrayOptions, ReadSettings};

/// An array whose layout is known.
pub(crate) struct Array<'a> {
    settings: &'a ReadSettings,
    file: Arc<str>,
    plan: Plan,
    layout: Layout,
    pub data_start: u64,
    pub fortran_order: bool,
}

#[derive(Default)]
pub(crate) struct Decoded {
    boards: Boards,
    sizes: Vec<(Size, usize)>,
}

impl<'a> Array<'a> {
    /// `data` is the start of the content. `among_others` says that the array is in a folder or archive.
    pub fn new(
        settings: &'a ReadSettings,
        arrays: &ArrayOptions,
        file: Arc<str>,
        header: &Header,
        data: &[u8],
        among_others: bool,
    ) -> Result<Self, Refusal> {
        let plan = Plan::new(header, data, arrays, settings.given_numbers(), among_others)?;
        Ok(Array {
            settings,
            file,
            layout: cells::layout(plan.size),
            plan,
            data_start: header.len as u64,
            fortran_order: header.fortran_order,
        })
    }

    pub fn has_planes(&self) -> bool {
        !matches!(self.plan.content, Content::Cells)
    }

    pub fn boards(&self) -> u64 {
        self.plan.boards
    }

    pub fn record_bytes(&self) -> usize {
        self.plan.record_bytes()
    }

    pub fn element_bytes(&self) -> usize {
        self.plan.dtype.size
    }

    /// Fails unless a file of `len` bytes holds just this array.
    pub fn check_len(&self, len: u64) -> Result<()> {
        let (found, expected) =
            (u128::from(len.saturating_sub(self.data_start)), u128::from(self.boards()) * self.record_bytes() as u128);
        let boards = plural(self.boards(), "board");
        match found.cmp(&expected) {
            std::cmp::Ordering::Less => Err(Error::data(format!(
                "cut off: the header claims {boards} in {expected} bytes, and the file has {found}"
            ))),
            std::cmp::Ordering::Greater => Err(Error::data(format!(
                "found more data after the {boards} that the header claims; a file holds one array"
            ))),
            std::cmp::Ordering::Equal => Ok(()),
        }
    }

    /// For each element of a record in C order, its place in Fortran order.
    pub fn fortran_places(&self) -> Vec<usize> {
        let mut stride = 1;
        self.plan.record.iter().fold(vec![0], |places, &side| {
            let step = stride;
            stride *= side;
            places.iter().flat_map(|place| (0..side).map(move |at| place + at * step)).collect()
        })
    }

    /// Appends the boards of `records` up to the first bad one.
    fn decode(&self, records: &[u8], out: &mut Decoded) -> Result<(), Message> {
        let (plan, Decoded { boards, sizes }) = (&self.plan, out);
        if matches!(plan.content, Content::KataGo) {
            return katago::read(plan.size, plan.record_bytes(), self.settings, records, boards, |size| {
                tally_size(sizes, size, 1)
            })
            .map_err(Message::from);
        }
        let result = cells::read(plan, &self.layout, self.settings, records, boards);
        tally_size(sizes, plan.size, boards.counts.len());
        result
    }

    fn push(&self, decoded: &Decoded, out: &mut Collector) {
        push_by_size(
            Run::new(&Origin::new(&self.file, self.plan.size, self.plan.sides), &decoded.boards),
            &decoded.sizes,
            out,
        );
    }

    /// Reads whole records in C order that follow `before` others. Returns whether to go on.
    pub fn read(&self, mut before: u64, mut records: &[u8], out: &mut Collector) -> bool {
        while !records.is_empty() {
            let mut decoded = Decoded::default();
            let result = self.decode(records, &mut decoded);
            self.push(&decoded, out);
            let Err(cause) = result else { break };
            let passed = decoded.boards.counts.len() + 1;
            (before, records) = (before + passed as u64, &records[passed * self.record_bytes()..]);
            out.fault(Error::data(cause).on_board(before).in_file(&self.file), Severity::Damage, 1);
            if !self.settings.keeps_going() {
                return false;
            }
        }
        true
    }
}

/// Reads a file whose array is in C order.
pub(crate) struct NpyReader<'a> {
    array: Arc<Array<'a>>,
    records: Records,
    offset: u64,
    boards: u64,
    stopped: bool,
}

impl<'a> NpyReader<'a> {
    pub fn new(array: Array<'a>) -> Self {
        NpyReader {
            records: Records::new(array.record_bytes()),
            array: Arc::new(array),
            offset: 0,
            boards: 0,
            stopped: false,
        }
    }

    fn check_len(&mut self, out: &mut Collector) {
        if !self.stopped
            && let Err(error) = self.array.check_len(self.offset)
        {
            out.fault(error.in_file(&self.array.file), Severity::Damage, 0);
            self.stopped = true;
        }
    }

    fn data_end(&self) -> u64 {
        self.array.boards().saturating_mul(self.array.record_bytes() as u64).saturating_add(self.array.data_start)
    }
}

impl<'a> Decoder for NpyReader<'a> {
    type Hint = Arc<Array<'a>>;
    type Ahead = Decoded;

    fn feed(&mut self, bytes: &[u8], out: &mut Collector) {
        let [start, end] = [self.array.data_start, self.data_end()]
            .map(|at| at.saturating_sub(self.offset).min(bytes.len() as u64) as usize);
        self.records.feed(&bytes[start..end], |records| {
            self.stopped = self.stopped || !self.array.read(self.boards, records, out);
            self.boards += (records.len() / self.array.record_bytes()) as u64;
        });
        self.offset += bytes.len() as u64;
        if end < bytes.len() {
            self.check_len(out);
        }
    }

    fn finish(&mut self, out: &mut Collector) {
        self.check_len(out);
    }

    fn stopped(&self) -> bool {
        self.stopped
    }

    fn hint(&self) -> Option<Self::Hint> {
        (!self.array.settings.kernel.is_scalar()).then(|| self.array.clone())
    }

    fn look_ahead(array: &Self::Hint, offset: u64, chunk: &[u8]) -> Option<Guess<Decoded>> {
        let (stride, mut decoded) = (array.record_bytes(), Decoded::default());
        let start = distance_to_record(offset.checked_sub(array.data_start)?, 0, stride);
        let whole = (chunk.len().checked_sub(start)? / stride).min(MAX_BOARDS_AHEAD);
        // The reader itself reports a bad record, when it gets there.
        let _ = array.decode(&chunk[start..start + whole * stride], &mut decoded);
        let range = start..start + decoded.boards.counts.len() * stride;
        (!range.is_empty()).then(|| Guess {
            range,
            heap_bytes: decoded.boards.heap_bytes() + 16 * decoded.sizes.len(),
            ahead: decoded,
        })
    }

    fn accept(&mut self, decoded: Decoded, len: usize, out: &mut Collector) -> bool {
        let fits = self.offset + len as u64 <= self.data_end();
        if fits {
            self.array.push(&decoded, out);
            self.offset += len as u64;
            self.boards += decoded.boards.counts.len() as u64;
        }
        fits
    }
}
