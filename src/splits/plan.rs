//! Cuts files into parts, and puts parts together into numbered splits.

use std::ops::ControlFlow;

use super::split::{Meaning, VERSION};
use super::{FileRef, Part, Split, Storage, games, text};
use crate::batch::Batch;
use crate::error::{Error, Result};
use crate::formats::Resume;
use crate::formats::packed::block::{BLOCK_BYTES, Block, HEADER_BYTES, Header};
use crate::input::detect::{self, Format};
use crate::input::{Cancel, Context};
use crate::settings::Options;

/// Enough to tell the format and to see the first boards.
const HEAD_BYTES: u64 = 64 << 10;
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
        if file.bytes <= self.bytes && !self.numbered {
            return Ok(vec![Part::whole(file)]);
        }
        let is_member = self.storage.is_archive_member(&file.path);
        let head = if is_member { Vec::new() } else { self.storage.read(&file.path, 0..file.bytes.min(HEAD_BYTES))? };
        let parts = match Format::of(&head) {
            Format::Packed => self.packed(file, &head)?,
            Format::Games => self.games(file)?,
            Format::Text if detect::is_surely_dump(&head, &file.file, file.in_folder) => {
                Some(text::parts(self, file, &head)?)
            }
            _ => None,
        };
        match parts {
            Some(parts) => Ok(parts),
            None if self.numbered => Ok(vec![self.counted(Part::whole(file), is_last)?]),
            None => Ok(vec![Part::whole(file)]),
        }
    }

    /// Cuts at blocks, whose headers have the board numbers. Gives `None` for a file that is damaged there.
    fn packed(&self, file: &FileRef, head: &[u8]) -> Result<Option<Vec<Part>>> {
        let block = BLOCK_BYTES as u64;
        let tail = self.storage.read(&file.path, (file.bytes - 1) / block * block..file.bytes)?;
        let (Ok(first), Ok(last)) = (Block::parse(head), Block::parse(&tail)) else { return Ok(None) };
        let (mut parts, mut before) = (Vec::new(), 0);
        let step = (self.bytes / block).max(1) * block;
        for start in (0..file.bytes).step_by(step as usize) {
            let end = file.bytes.min(start + step);
            let next = if end < file.bytes {
                self.storage.read(&file.path, end..file.bytes.min(end + HEADER_BYTES as u64))?
            } else {
                Vec::new()
            };
            let until = next.first_chunk().map_or(last.header.end(), |header| Header::peek(header).first);
            if !(before..=last.header.end()).contains(&until) {
                return Ok(None);
            }
            let resume = Resume::Packed { block: start / block, boards_before: before, last: end == file.bytes };
            parts.push(Part {
                start,
                end,
                resume: Some(resume),
                boards: Some(until - before),
                sides: Some(first.header.sides),
                ..Part::whole(file)
            });
            before = until;
        }
        Ok(Some(parts))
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
        let own_cost = if part.resume.is_some() { part.end - part.start } else { part.source.bytes + WHOLE_FILE_COST };
        let (own_line, first_case) = (200 + 2 * (part.source.file.len() + part.source.path.len()), next_case);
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
