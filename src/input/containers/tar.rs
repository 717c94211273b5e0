//! Reads the members of a tar archive without unpacking it.
//!
//! The `tar` crate parses the headers. Its iterator is not used, because its members borrow the archive
//! and so cannot go to other threads.

use std::collections::HashSet;
use std::io::{self, Read};
use std::sync::{Arc, Mutex};

use ::tar::{EntryType, Header, PaxExtensions};
use encoding_rs::UTF_8;
use xxhash_rust::xxh3::xxh3_64;

use super::members::{ReadFile, read_members};
use crate::error::{Error, Result};
use crate::formats::charset::decode_name;
use crate::input::detect::{Naming, is_tar_header};
use crate::input::location::{Location, OPENING_WEIGHT};
use crate::input::sources::Source;
use crate::pipeline::{AdvanceOnDrop, Output, Task, Turn, lock};

const RECORD: u64 = 512;
const VOLUME_LABEL: u8 = b'V';
/// Members of a stream up to this size are held in memory, so that several can be read at once.
const MAX_HELD_MEMBER: u64 = 2 << 20;
const BYTES_A_TASK: u64 = 256 << 10;
/// The records to a multiple of which writers pad an archive. Nearly all take the first.
const BLOCKING_FACTORS: [u64; 9] = [20, 32, 64, 126, 128, 256, 512, 1024, 2048];
const MAX_EXTENDED_HEADER: u64 = 1 << 20;

struct Archive<'a> {
    location: Location<'a>,
    source: Source<'a>,
    read_file: ReadFile<'a>,
    /// The bytes of the last member, and its padding, that have yet to be skipped.
    unread: u64,
    /// The name of the last member, to say where damage lies.
    last: Option<Arc<str>>,
    /// The records read and the hashes of the names seen, both since the last end mark.
    records: u64,
    names: HashSet<u64>,
    /// A member's reader has reported that the archive is unreadable.
    broken: bool,
}

pub(in crate::input) fn read<'a>(
    location: Location<'a>,
    source: Source<'a>,
    read_file: ReadFile<'a>,
    out: &mut Output<'a>,
) {
    Archive { location, source, read_file, unread: 0, last: None, records: 0, names: HashSet::new(), broken: false }
        .schedule(out);
}

fn cut_off() -> Error {
    Error::data("the tar archive is cut off")
}

impl<'a> Archive<'a> {
    /// Schedules a task for the next few members, and one for the rest.
    fn schedule(mut self, out: &mut Output<'a>) {
        let (mut members, mut bytes) = (Vec::new(), 0);
        let next = self.collect_small_members(&mut members, &mut bytes);
        let weight = if matches!(self.source, Source::Stream(_)) { bytes as usize } else { 0 };
        let read_file = self.read_file;
        read_members(
            members.into_iter(),
            weight,
            move |(location, source), out| read_file(&location, source, out),
            out,
        );
        match next {
            Ok(Next::End) => {}
            Ok(Next::More) => out.then(Task::new(OPENING_WEIGHT, |out| self.schedule(out)).critical()),
            Ok(Next::Unread(location, member)) => {
                if member == Member::Link {
                    location.skip_link(out)
                } else {
                    location.refuse_repeat(out)
                }
                out.then(Task::new(OPENING_WEIGHT, |out| self.schedule(out)));
            }
            Ok(Next::Large(location, len)) => self.stream_member(location, len, out),
            Err(error) => self.location.fail(error, out),
        }
    }

    fn collect_small_members(
        &mut self,
        members: &mut Vec<(Location<'a>, Source<'a>)>,
        bytes: &mut u64,
    ) -> Result<Next<'a>> {
        while *bytes < BYTES_A_TASK {
            let (location, len) = match self.next_member()? {
                Some((location, Member::File(len))) => (location, len),
                Some((location, member)) => return Ok(Next::Unread(location, member)),
                None => return Ok(Next::End),
            };
            let source = match &mut self.source {
                Source::Stored(region) if region.len() < len => Err(cut_off()),
                Source::Stored(region) => Ok(Source::Stored(region.clone().split_off_front(len))),
                _ if len > MAX_HELD_MEMBER => return Ok(Next::Large(location, len)),
                _ => self.read_bytes(len).map(|bytes| Source::from_owned(location.context, bytes)),
            };
            let source = source.map_err(|error| error.in_file(&location.name))?;
            members.push((location, source));
            *bytes += len + RECORD;
        }
        Ok(Next::More)
    }

    /// Lets a large member read from the archive's stream, and resumes the archive once that is done.
    fn stream_member(self, location: Location<'a>, len: u64, out: &mut Output<'a>) {
        let read_file = self.read_file;
        let (shared, finished) = (Arc::new(Mutex::new(Some(self))), Turn::default());
        let member = StreamedMember { archive: shared.clone(), remaining: len, _finished: finished.on_drop() };
        out.then(Task::new(OPENING_WEIGHT, move |out| {
            read_file(&location.with_len(len), Source::Stream(Box::new(member)), out)
        }));
        let resume = move |out: &mut Output<'a>| {
            if let Some(archive) = lock(&shared).take().filter(|archive| !archive.broken) {
                archive.schedule(out);
            }
        };
        out.then(Task::new(OPENING_WEIGHT, resume).at_turn(&finished, 1));
    }

    /// Returns the next regular file or link. The source is then at its first byte.
    fn next_member(&mut self) -> Result<Option<(Location<'a>, Member)>> {
        let (mut long_name, mut long_len, mut sparse_name, mut is_sparse) = (None, None, None, false);
        while let Some(record) = self.next_header()? {
            let header = Header::from_byte_slice(&record);
            let kind = header.entry_type();
            // GNU tar leaves the size of a volume label empty.
            let is_label = kind.as_byte() == VOLUME_LABEL;
            let len = header.entry_size().or_else(|_| if is_label { Ok(0) } else { Err(self.damaged_header()) })?;
            let extends = matches!(
                kind,
                EntryType::GNULongName | EntryType::GNULongLink | EntryType::XHeader | EntryType::XGlobalHeader
            );
            let len = if extends { len } else { long_len.take().unwrap_or(len) };
            // Some writers give these the size that they had on disk, although no data follows.
            let is_bare = kind.is_dir() || kind.is_symlink() || kind.is_hard_link() || kind.is_fifo();
            let len = if is_bare { 0 } else { len };
            self.unread = len.checked_next_multiple_of(RECORD).ok_or_else(|| self.damaged_header())?;
            self.records = self.records.saturating_add(1 + self.unread / RECORD);
            if extends {
                let data =
                    if len <= MAX_EXTENDED_HEADER { self.read_bytes(len)? } else { return Err(self.damaged_header()) };
                if kind == EntryType::GNULongName {
                    long_name = data.split(|&byte| byte == 0).next().map(<[u8]>::to_vec);
                }
                for field in PaxExtensions::new(if kind == EntryType::XHeader { &data } else { &[] }).flatten() {
                    match field.key_bytes() {
                        b"path" => long_name = Some(field.value_bytes().to_vec()),
                        b"size" => long_len = field.value().ok().and_then(|len| len.parse().ok()),
                        b"GNU.sparse.name" => sparse_name = Some(field.value_bytes().to_vec()),
                        _ => {}
                    }
                    is_sparse |= field.key_bytes().starts_with(b"GNU.sparse.");
                }
                continue;
            }
            let name = sparse_name.take().or(long_name.take()).unwrap_or_else(|| header.path_bytes().into_owned());
            let (name, is_sparse) = (decode_name(&name, UTF_8), std::mem::take(&mut is_sparse));
            self.last = Some(self.location.member(&name).name);
            if is_label || kind.is_dir() || name.ends_with('/') {
                continue;
            }
            let Some(location) = self.location.wanted_member(&name) else { continue };
            match kind {
                _ if is_sparse || kind.is_gnu_sparse() => {
                    return Err(
                        Error::data("sparse tar members cannot be read; unpack the archive").in_file(&location.name)
                    );
                }
                EntryType::Regular | EntryType::Continuous => {
                    let is_new = self.names.insert(xxh3_64(location.name.as_bytes()));
                    let is_read = is_new || Naming::of(&name, false) == Naming::Document;
                    return Ok(Some((location, if is_read { Member::File(len) } else { Member::Repeat })));
                }
                EntryType::Link | EntryType::Symlink => return Ok(Some((location, Member::Link))),
                _ => location.skip(),
            }
        }
        Ok(None)
    }

    /// Reads on past the end mark, to find archives joined by `cat` and to reach a compressor's checksum.
    fn next_header(&mut self) -> Result<Option<[u8; RECORD as usize]>> {
        let passed = match &mut self.source {
            Source::Stored(region) => Ok(region.split_off_front(self.unread).len()),
            stream => io::copy(&mut stream.take(self.unread), &mut io::sink()),
        };
        let name = self.last.as_ref().unwrap_or(&self.location.name);
        if passed.map_err(|error| Error::from(error).in_file(name))? < std::mem::take(&mut self.unread) {
            return Err(cut_off().in_file(name));
        }
        let mut zeros = 0;
        loop {
            let mut record = [0; RECORD as usize];
            let len = io::copy(&mut (&mut self.source).take(RECORD), &mut &mut record[..])?;
            match (len, record == [0; RECORD as usize]) {
                (RECORD, true) => zeros += 1,
                (RECORD, false) if !is_tar_header(&record) => return Err(self.damaged_header()),
                (RECORD, false) if zeros == 0 => return Ok(Some(record)),
                (RECORD, false) => return self.pass_end_mark(zeros).map(|()| Some(record)),
                (_, true) if zeros > BLOCKING_FACTORS[0] + 1 => return self.pass_end_mark(zeros).map(|()| None),
                (_, true) if zeros > 0 => return Ok(None),
                _ => return Err(Error::data(format!("the tar archive is cut off {}", self.position()))),
            }
        }
    }

    /// Fails unless so many records of zeros are an end mark with the padding that a writer gives it.
    fn pass_end_mark(&mut self, zeros: u64) -> Result<()> {
        let records = std::mem::take(&mut self.records).saturating_add(zeros);
        self.names.clear();
        if BLOCKING_FACTORS.iter().any(|&factor| records.is_multiple_of(factor) && (2..factor + 2).contains(&zeros)) {
            return Ok(());
        }
        let (bytes, position) = (zeros * RECORD, self.position());
        Err(Error::data(format!("the tar archive has {bytes} zero bytes {position}, where members may have been")))
    }

    fn read_bytes(&mut self, len: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(len as usize);
        self.unread -= (&mut self.source).take(len).read_to_end(&mut bytes)? as u64;
        if (bytes.len() as u64) < len { Err(cut_off()) } else { Ok(bytes) }
    }

    fn position(&self) -> String {
        self.last.as_ref().map_or("at its start".into(), |last| format!("after {last}"))
    }

    fn damaged_header(&self) -> Error {
        Error::data(format!("the tar archive has a damaged header {}", self.position()))
    }
}

#[derive(PartialEq)]
enum Member {
    /// A regular file of this length.
    File(u64),
    Link,
    /// A file with the name of an earlier one.
    Repeat,
}

/// What follows a group of members.
enum Next<'a> {
    More,
    Unread(Location<'a>, Member),
    Large(Location<'a>, u64),
    End,
}

/// A member that reads from the archive's own stream.
struct StreamedMember<'a> {
    archive: Arc<Mutex<Option<Archive<'a>>>>,
    remaining: u64,
    _finished: AdvanceOnDrop,
}

impl Read for StreamedMember<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut archive = lock(&self.archive);
        let Some(archive) = archive.as_mut().filter(|_| self.remaining > 0 && !buffer.is_empty()) else { return Ok(0) };
        let len = match (&mut archive.source).take(self.remaining).read(buffer) {
            Ok(0) => Err(cut_off().into()),
            result => result,
        }
        .inspect_err(|error| archive.broken = error.kind() != io::ErrorKind::Interrupted)?;
        self.remaining -= len as u64;
        archive.unread -= len as u64;
        Ok(len)
    }
}
