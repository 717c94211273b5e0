//! Cuts files into the parts that splits consist of.

use std::ops::ControlFlow;

use super::assemble::Assembler;
use super::content::{Content, Request, Stored};
use super::split::{Part, Split};
use super::storage::{FileRef, Storage};
use super::{games, packed, text};
use crate::batch::Batch;
use crate::error::Result;
use crate::input::detect::Format;
use crate::input::text_kind::sure_alphabet;
use crate::input::{Cancel, Context};
use crate::settings::ReadSettings;

/// This many bytes show the format and the first boards.
const HEAD_BYTES: u64 = 64 << 10;
/// Positions of whole games compress about 200 times. A file that is smaller than a split by this factor is not
/// searched for frames, unless it has to be read anyway.
const MAX_USUAL_EXPANSION: u64 = 1 << 10;

#[derive(Clone)]
pub(crate) struct Planner<'a> {
    pub storage: &'a dyn Storage,
    pub settings: ReadSettings,
    /// The length to aim at.
    pub bytes: u64,
    /// Whether splits get case numbers, for which files that go whole must be counted first.
    pub numbered: bool,
    /// Whether all text is read through instead of being taken as regular.
    pub scan: bool,
    /// Whether a header that disagrees with the length is checked now, because no merge will follow.
    pub check_headers: bool,
    pub cancel: Cancel,
}

impl Planner<'_> {
    /// Plans all splits of a run. Memory does not grow with the number of files.
    pub fn splits<F: Iterator<Item = Result<FileRef>>>(
        &self,
        files: F,
    ) -> Result<impl Iterator<Item = Result<Split>> + use<F>> {
        let mut assembler = Assembler::new(self.bytes, &self.settings);
        self.for_each_part(files, true, |part| assembler.push(part))?;
        assembler.finish()
    }

    /// Visits the parts of some files. If they end the run, the last one need not be counted.
    pub fn for_each_part(
        &self,
        files: impl Iterator<Item = Result<FileRef>>,
        ends_run: bool,
        mut visit: impl FnMut(Part) -> Result<()>,
    ) -> Result<()> {
        self.settings.check()?;
        let mut files = files.peekable();
        while let Some(file) = files.next().transpose()? {
            self.cancel.check()?;
            let parts = self.parts_of(&file, ends_run && files.peek().is_none());
            parts.map_err(|error| error.in_file(&file.file))?.into_iter().try_for_each(&mut visit)?;
        }
        Ok(())
    }

    fn parts_of(&self, file: &FileRef, is_last: bool) -> Result<Vec<Part>> {
        let may_exceed_split = file.bytes > self.bytes / MAX_USUAL_EXPANSION;
        let is_cut =
            (may_exceed_split || self.numbered) && !file.is_archive_member() && self.storage.has_ranges(&file.path)?;
        let parts = if is_cut { self.cut(file)? } else { None };
        match parts {
            Some(parts) => Ok(parts),
            None if self.numbered => Ok(vec![self.counted(Part::whole(file), is_last)?]),
            None => Ok(vec![Part::whole(file)]),
        }
    }

    /// Returns `None` for a file that goes whole.
    fn cut(&self, file: &FileRef) -> Result<Option<Vec<Part>>> {
        let content = Stored(self.storage, file);
        let head = content.read(0..file.bytes.min(HEAD_BYTES))?;
        match Format::of(&head) {
            #[cfg(feature = "compression")]
            Format::Compressed(_) => {
                let cut_content = |content: &dyn Content, file: &FileRef| {
                    self.cut_boards(content, file, &content.read(0..file.bytes.min(HEAD_BYTES))?)
                };
                super::frames::FramePlanner { storage: self.storage, file, request: self.request() }.parts(&cut_content)
            }
            _ if file.bytes <= self.bytes && !self.numbered => Ok(None),
            Format::Games => self.games(file),
            _ => self.cut_boards(&content, file, &head),
        }
    }

    /// Cuts a dump or packed boards.
    fn cut_boards(&self, content: &dyn Content, file: &FileRef, head: &[u8]) -> Result<Option<Vec<Part>>> {
        match Format::of(head) {
            Format::Packed => packed::parts(content, file, head, self.bytes),
            Format::Text => sure_alphabet(head, &file.file, file.in_folder, &self.settings)
                .map(|alphabet| text::parts(self.request(), content, file, head, &alphabet))
                .transpose(),
            _ => Ok(None),
        }
    }

    fn request(&self) -> Request<'_> {
        let Planner { ref settings, bytes, scan, check_headers, ref cancel, .. } = *self;
        Request { settings, bytes, scan, check_headers, cancel }
    }

    /// Cuts a `.games` file at its blocks. Parts whose boards the headers do not tell are counted, if numbers are wanted.
    fn games(&self, file: &FileRef) -> Result<Option<Vec<Part>>> {
        let parts = games::parts(self.storage, file, self.bytes, self.settings.positions)?;
        let complete =
            |part: Part| if self.numbered && part.boards.is_none() { self.counted(part, false) } else { Ok(part) };
        parts.map(|parts| parts.into_iter().map(complete).collect()).transpose()
    }

    /// Finds a whole file's sides and, unless nothing comes after it, its boards.
    fn counted(&self, mut part: Part, is_last: bool) -> Result<Part> {
        let (context, mut boards) = (Context::with_cancel(self.settings.clone(), &self.cancel), 0);
        context.run(vec![part.input(self.storage)], &|batch| batch, &mut |batch: Batch| {
            boards += batch.len();
            part.sides = part.sides.or(batch.sides());
            Ok(if is_last && boards > 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok(Part { boards: (!is_last).then_some(boards), ..part })
    }
}
