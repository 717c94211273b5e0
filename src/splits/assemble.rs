//! Groups parts into splits, and numbers the splits and their cases.

use std::io::{self, BufReader, BufWriter, Seek};

use tempfile::SpooledTempFile;
use xxhash_rust::xxh3::Xxh3;

use super::split::{Meaning, Part, Split, VERSION};
use crate::board::Sides;
use crate::error::{Error, Result};
use crate::formats::Resume;
use crate::settings::ReadSettings;
use crate::system::scratch::scratch_error;

/// A split must fit on a command line.
const MAX_LINE_BYTES: usize = 100_000;
/// About what a part takes on that line besides its names, and what the description of its frames adds.
const PART_JSON_BYTES: usize = 200;
const FRAMES_JSON_BYTES: usize = 300;
/// Opening and decompressing make a whole file cost more than its bytes say.
const WHOLE_FILE_COST: u64 = 64 << 10;
/// A larger plan waits in a temporary file.
const MAX_HELD_BYTES: usize = 4 << 20;

/// Takes the parts of a run in order. Every split states the number of splits and a hash of all parts,
/// so none is complete before the last part has come. Until then they are spooled.
pub(crate) struct Assembler {
    split_bytes: u64,
    meaning: Meaning,
    /// Of the JSON `[parts, meaning]`.
    hash: Xxh3,
    sides: Option<Sides>,
    next_case: Option<u64>,
    splits: usize,
    open: Option<OpenSplit>,
    spool: BufWriter<SpooledTempFile>,
}

/// The split that further small files may join.
struct OpenSplit {
    split: Split,
    cost: u64,
    line_bytes: usize,
}

fn spool_error(error: impl Into<io::Error>) -> Error {
    scratch_error(error, &std::env::temp_dir())
}

impl Assembler {
    pub fn new(split_bytes: u64, settings: &ReadSettings) -> Assembler {
        Assembler {
            split_bytes,
            meaning: Meaning::of(settings),
            hash: Xxh3::new(),
            sides: None,
            next_case: Some(1),
            splits: 0,
            open: None,
            spool: BufWriter::new(tempfile::spooled_tempfile(MAX_HELD_BYTES)),
        }
    }

    pub fn push(&mut self, part: Part) -> Result<()> {
        if let Some(sides) = part.sides.filter(|_| part.boards != Some(0)) {
            let earlier = *self.sides.get_or_insert(sides);
            if sides != earlier {
                return Err(sides.refuse_after(earlier).in_file(&part.source.file));
            }
        }
        self.hash.update(if self.splits == 0 { b"[[" } else { b"," });
        self.hash.update(&serde_json::to_vec(&part).map_err(io::Error::from)?);
        let (cost, field_bytes) = match &part.resume {
            Some(Resume::Frames { frames, .. }) => (frames.content_bytes, PART_JSON_BYTES + FRAMES_JSON_BYTES),
            Some(_) => (part.end - part.start, PART_JSON_BYTES),
            None => (part.source.bytes + WHOLE_FILE_COST, PART_JSON_BYTES),
        };
        let line_bytes = field_bytes + 2 * (part.source.file.len() + part.source.path.len());
        let first_case = self.next_case;
        self.next_case = first_case.zip(part.boards).map(|(case, boards)| case + boards);
        let is_whole = |part: &Part| part.end - part.start == part.source.bytes;
        if let Some(open) = &mut self.open
            && is_whole(&part)
            && is_whole(&open.split.first)
            && open.cost + cost <= self.split_bytes
            && open.line_bytes + line_bytes <= MAX_LINE_BYTES
        {
            open.split.more.push(part);
            (open.cost, open.line_bytes) = (open.cost + cost, open.line_bytes + line_bytes);
            return Ok(());
        }
        self.close_split()?;
        let split = Split {
            version: VERSION,
            plan: String::new(),
            index: self.splits,
            splits: 0,
            first_case,
            first: part,
            more: Vec::new(),
            options: self.meaning.clone(),
        };
        self.open = Some(OpenSplit { split, cost, line_bytes });
        self.splits += 1;
        Ok(())
    }

    fn close_split(&mut self) -> Result<()> {
        self.open.take().map_or(Ok(()), |open| serde_json::to_writer(&mut self.spool, &open.split).map_err(spool_error))
    }

    /// Returns the splits, which are read back one at a time.
    pub fn finish(mut self) -> Result<impl Iterator<Item = Result<Split>> + use<>> {
        if self.splits == 0 {
            return Err(Error::data("found no boards: there are no files"));
        }
        self.close_split()?;
        self.hash.update(format!("],{}]", serde_json::to_string(&self.meaning).map_err(io::Error::from)?).as_bytes());
        let (plan, splits) = (format!("{:016x}", self.hash.digest()), self.splits);
        let mut spool = self.spool.into_inner().map_err(|error| spool_error(error.into_error()))?;
        spool.rewind().map_err(spool_error)?;
        let spooled = serde_json::Deserializer::from_reader(BufReader::new(spool)).into_iter::<Split>();
        Ok(spooled.map(move |split| Ok(Split { plan: plan.clone(), splits, ..split.map_err(spool_error)? })))
    }
}
