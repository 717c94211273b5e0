//! Cuts files into parts, and puts parts together into numbered splits.

use std::ops::ControlFlow;

use super::content::{Content, Request, Stored};
use super::split::{Meaning, Part, Split, VERSION};
use super::storage::{FileRef, Storage};
use super::{games, packed, text};
use crate::batch::Batch;
use crate::error::{Error, Result};
use crate::formats::Resume;
use crate::input::detect::{self, Format};
use crate::input::{Cancel, Context};
use crate::settings::Options;

/// Enough to tell the format and to see the first boards.
const HEAD_BYTES: u64 = 64 << 10;
/// Positions of whole games compress about 200 times. A file that is smaller than a split by this factor is not
/// searched for frames, unless it has to be read anyway.
const MAX_USUAL_EXPANSION: u64 = 1 << 10;
/// A split must fit on a command line.
const MAX_LINE_BYTES: usize = 100_000;
/// Opening and decompressing make a whole file cost more than its bytes say.
const WHOLE_FILE_COST: u64 = 64 << 10;

#[derive(Clone)]
pub(crate) struct Planner<'a> {
    pub storage: &'a dyn Storage,
    pub options: Options,
    /// The length to aim at.
    pub bytes: u64,
    /// Whether splits get case numbers, for which files that go whole must be counted first.
    pub numbered: bool,
    /// Whether all text is read through instead of being taken as regular.
    pub scan: bool,
    /// Whether a wrong header is looked into now, because no merge will follow.
    pub check_headers: bool,
    pub cancel: Cancel,
}

impl Planner<'_> {
    /// The splits of a run, all planned here.
    pub fn splits(&self, files: &[FileRef]) -> Result<Vec<Split>> {
        assemble(self.parts(files, true)?, self.bytes, &self.options)
    }

    /// The parts of some files. If they end the run, the last one need not be counted.
    pub fn parts(&self, files: &[FileRef], ends_run: bool) -> Result<Vec<Part>> {
        self.options.settings.check()?;
        let mut parts = Vec::new();
        for (index, file) in files.iter().enumerate() {
            self.cancel.check()?;
            parts.extend(
                self.parts_of(file, ends_run && index + 1 == files.len()).map_err(|error| error.in_file(&file.file))?,
            );
        }
        Ok(parts)
    }

    fn parts_of(&self, file: &FileRef, is_last: bool) -> Result<Vec<Part>> {
        let may_exceed_split = file.bytes > self.bytes / MAX_USUAL_EXPANSION;
        let parts =
            if (may_exceed_split || self.numbered) && !file.is_archive_member() { self.cut(file)? } else { None };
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

    /// Cuts judge text or packed boards.
    fn cut_boards(&self, content: &dyn Content, file: &FileRef, head: &[u8]) -> Result<Option<Vec<Part>>> {
        match Format::of(head) {
            Format::Packed => packed::parts(content, file, head, self.bytes),
            Format::Text if detect::is_surely_dump(head, &file.file, file.in_folder) => {
                text::parts(self.request(), content, file, head).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn request(&self) -> Request<'_> {
        let Planner { ref options, bytes, scan, check_headers, ref cancel, .. } = *self;
        Request { options, bytes, scan, check_headers, cancel }
    }

    /// Cuts a `.games` file at its blocks. Parts whose boards the headers do not tell are counted, if numbers are wanted.
    fn games(&self, file: &FileRef) -> Result<Option<Vec<Part>>> {
        let parts = games::parts(self.storage, file, self.bytes, self.options.settings.positions)?;
        let complete =
            |part: Part| if self.numbered && part.boards.is_none() { self.counted(part, false) } else { Ok(part) };
        parts.map(|parts| parts.into_iter().map(complete).collect()).transpose()
    }

    /// Finds a whole file's sides and, unless nothing comes after it, its boards.
    fn counted(&self, mut part: Part, is_last: bool) -> Result<Part> {
        let (context, mut boards) = (Context::with_cancel(self.options.clone(), &self.cancel), 0);
        context.run(vec![part.input(self.storage)], &|batch| batch, &mut |batch: Batch| {
            boards += batch.len();
            part.sides = part.sides.or(batch.sides());
            Ok(if is_last && boards > 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok(Part { boards: (!is_last).then_some(boards), ..part })
    }
}

/// Groups small parts, and numbers the splits and their cases.
pub(crate) fn assemble(parts: Vec<Part>, bytes: u64, options: &Options) -> Result<Vec<Split>> {
    let mut with_sides =
        parts.iter().filter(|part| part.boards != Some(0)).filter_map(|part| Some((part.sides?, &part.source.file)));
    if let Some((earlier, _)) = with_sides.next()
        && let Some((sides, file)) = with_sides.find(|(sides, _)| *sides != earlier)
    {
        return Err(sides.refuse_after(earlier).in_file(file));
    }
    let meaning = Meaning::of(options);
    let plan = format!(
        "{:016x}",
        xxhash_rust::xxh3::xxh3_64(&serde_json::to_vec(&(&parts, &meaning)).map_err(std::io::Error::from)?)
    );
    let (mut splits, mut next_case) = (Vec::<Split>::new(), Some(1));
    let (mut cost, mut line) = (0, 0);
    for part in parts {
        let own_cost = match &part.resume {
            Some(Resume::Frames { frames, .. }) => frames.content_bytes,
            Some(_) => part.end - part.start,
            None => part.source.bytes + WHOLE_FILE_COST,
        };
        let (own_line, first_case) = (200 + 2 * (part.source.file.len() + part.source.path.len()), next_case);
        // The description of frames takes another 300 bytes or so.
        let own_line = own_line + if matches!(part.resume, Some(Resume::Frames { .. })) { 300 } else { 0 };
        let is_whole = |part: &Part| part.end - part.start == part.source.bytes;
        next_case = next_case.zip(part.boards).map(|(case, boards)| case + boards);
        (cost, line) = (cost + own_cost, line + own_line);
        match splits.last_mut() {
            Some(split) if is_whole(&part) && is_whole(&split.first) && cost <= bytes && line <= MAX_LINE_BYTES => {
                split.more.push(part)
            }
            _ => {
                (cost, line) = (own_cost, own_line);
                let (plan, index) = (plan.clone(), splits.len());
                splits.push(Split {
                    version: VERSION,
                    plan,
                    index,
                    splits: 0,
                    first_case,
                    first: part,
                    more: Vec::new(),
                    options: meaning.clone(),
                });
            }
        }
    }
    let count = splits.len();
    splits.iter_mut().for_each(|split| split.splits = count);
    if count == 0 { Err(Error::data("found no boards: there are no files")) } else { Ok(splits) }
}
