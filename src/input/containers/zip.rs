//! Reads the members of a zip archive without unpacking it.

use std::io::{self, Read};
use std::sync::Arc;

use rawzip::{CompressionMethod, ReaderAt, ZipArchive, ZipArchiveEntryWayfinder, ZipLocator};

use super::members::{ReadFile, read_members};
use super::npz;
use super::zip_names::Names;
use crate::error::{Error, Result};
use crate::input::array::{self, is_katago_array};
use crate::input::detect::{Codec, Format};
use crate::input::location::Location;
use crate::input::sources::decompress;
use crate::input::sources::{Region, Source, Stream};
use crate::pipeline::{Output, Task};

/// A longer directory is read in pages of this many members, so that their names are not all held.
const PAGE: usize = 1 << 15;
const MEMBERS_A_TASK: usize = 128;

struct Archive<'a> {
    region: Region<'a>,
    zip: ZipArchive<Region<'a>>,
    names: Names,
    read_file: ReadFile<'a>,
}

struct Member {
    name: Box<str>,
    wayfinder: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    crc: u32,
    encrypted: bool,
    is_link: bool,
}

impl ReaderAt for Region<'_> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        self.peek(offset, buffer)
    }
}

fn damaged(error: rawzip::Error) -> Error {
    let message = format!("the zip archive is damaged or cut off: {error}");
    match error.into_kind() {
        rawzip::ErrorKind::IO(error) if error.kind() != io::ErrorKind::UnexpectedEof => error.into(),
        _ => Error::data(message),
    }
}

pub(in crate::input) fn read<'a>(
    location: &Location<'a>,
    source: Source<'a>,
    read_file: ReadFile<'a>,
    out: &mut Output<'a>,
) -> Result<()> {
    // The directory is at the end.
    let region = source.into_region(location.context)?;
    let mut buffer = location.context.buffers.take(rawzip::RECOMMENDED_BUFFER_SIZE);
    let zip = ZipLocator::new()
        .locate_in_reader(region.clone(), &mut buffer, region.len())
        .map_err(|(_, error)| damaged(error))?;
    buffer.resize(rawzip::MAX_CENTRAL_DIRECTORY_RECORD_SIZE);
    let names = Names::survey(&zip, &mut buffer).map_err(damaged)?;
    let archive = Arc::new(Archive { region, zip, names, read_file });
    let (page, more) = archive.page(location, 0)?;
    let is_npz = page.iter().any(|member| member.name.ends_with(".npy") || is_katago_array(&member.name));
    let names: Vec<&str> = page.iter().map(|member| &*member.name).collect();
    let katago_rows = names.iter().position(|name| is_katago_array(name) && !name.contains('/'));
    let may_hold_boards = |place: usize, is_named| {
        let member = location.member(names[place]);
        archive.open(&page[place]).is_ok_and(|stream| array::may_hold_boards(&member, Source::Stream(stream), is_named))
    };
    let chosen = match &location.context.settings.array_name {
        _ if !is_npz || location.search.is_some() => None,
        Some(name) => Some(npz::find(&names, name)?),
        None if katago_rows.is_none() && npz::is_one_data_set(&location.name, &names) => {
            npz::choose(&names, may_hold_boards)?
        }
        None => None,
    };
    if let Some(member) = chosen.map(|place| &page[place]) {
        let location = location.member(&member.name).with_len(member.wayfinder.uncompressed_size_hint());
        let result = archive.open(member).and_then(|stream| array::read_chosen(&location, Source::Stream(stream), out));
        return result.map_err(|error| error.in_file(&location.name));
    }
    // KataGo's other arrays hold training targets, not boards. Its rows are named after the whole file.
    if let Some(rows) = katago_rows.filter(|_| location.search.is_none()).map(|place| &page[place]) {
        let location = location.clone().with_len(rows.wayfinder.uncompressed_size_hint());
        return array::read_katago(&location, Source::Stream(archive.open(rows)?), out);
    }
    location.enter(Format::Zip, out, |location, out| archive.schedule(location, page.into_iter(), more, out));
    Ok(())
}

impl<'a> Archive<'a> {
    /// Returns the files from entry `first` on, and the entry at which the next page starts.
    fn page(&self, location: &Location, first: usize) -> Result<(Vec<Member>, Option<usize>)> {
        let mut buffer = location.context.buffers.take(rawzip::MAX_CENTRAL_DIRECTORY_RECORD_SIZE);
        let mut entries = self.zip.entries(&mut buffer);
        let (mut page, mut index, mut stored, mut name_bytes) = (Vec::new(), 0, 0u64, 0);
        let mut first_offset = u64::MAX;
        while let Some(entry) = entries.next_entry().map_err(damaged)? {
            first_offset = first_offset.min(entry.local_header_offset());
            stored = stored.saturating_add(entry.compressed_size_hint());
            if stored > self.region.len() {
                return Err(Error::data("the zip archive's members claim more data than it has"));
            }
            if page.len() == PAGE || name_bytes > PAGE * 128 {
                return Ok((page, Some(index)));
            }
            if index >= first
                && !entry.is_dir()
                && let Some(name) = self.names.of(&entry, index)
            {
                name_bytes += name.len();
                let (encrypted, is_link) = (entry.flags().is_encrypted(), entry.mode().is_symlink());
                page.push(Member {
                    name: name.into(),
                    wayfinder: entry.wayfinder(),
                    method: entry.compression_method(),
                    crc: entry.crc32(),
                    encrypted,
                    is_link,
                });
            }
            index += 1;
        }
        if index > 0 && first_offset > 0 {
            return Err(Error::data(
                "the zip archive's directory leaves out its first members; zip archives cannot be joined with `cat`",
            ));
        }
        // Old zip writers store the number of members modulo 65,536.
        if index as u16 != self.zip.entries_hint() as u16 && self.zip.entries_hint() != u64::from(u16::MAX) {
            return Err(Error::data(format!(
                "the zip archive's directory lists {index} of its {} members",
                self.zip.entries_hint()
            )));
        }
        Ok((page, None))
    }

    /// Schedules a task for the next few members, and one for the rest.
    fn schedule(
        self: Arc<Self>,
        location: Location<'a>,
        mut page: std::vec::IntoIter<Member>,
        more: Option<usize>,
        out: &mut Output<'a>,
    ) {
        let len = (page.len() / 16).clamp(1, MEMBERS_A_TASK);
        let (group, archive, outer) = (page.by_ref().take(len).collect::<Vec<_>>(), self.clone(), location.clone());
        let read = move |member: Member, out: &mut Output<'a>| {
            let Some(location) = outer.wanted_member(&member.name) else { return };
            let location = location.with_len(member.wayfinder.uncompressed_size_hint());
            match archive.open(&member) {
                _ if member.is_link => location.skip_link(out),
                Ok(stream) => (archive.read_file)(&location, Source::Stream(stream), out),
                Err(error) => location.fail(error, out),
            }
        };
        read_members(group.into_iter(), 0, read, out);
        if page.len() > 0 {
            out.then(Task::new(page.len() * 128, move |out| self.schedule(location, page, more, out)));
        } else if let Some(first) = more {
            out.then(Task::new(0, move |out| match self.page(&location, first) {
                Ok((page, more)) => self.schedule(location, page.into_iter(), more, out),
                Err(error) => location.fail(error, out),
            }));
        }
    }

    fn open(&self, member: &Member) -> Result<Stream<'a>> {
        if member.encrypted {
            return Err(Error::data("the zip member is encrypted; unpack the archive"));
        }
        let (start, end) = self.zip.get_entry(member.wayfinder).map_err(damaged)?.compressed_data_range();
        let mut rest = self.region.clone();
        rest.split_off_front(start);
        let stored: Stream = Box::new(rest.split_off_front(end - start));
        let content = match member.method {
            CompressionMethod::STORE => stored,
            CompressionMethod::DEFLATE => decompress::inflate(stored),
            CompressionMethod::BZIP2 => decompress::decoder(Codec::Bzip2, stored)?,
            CompressionMethod::ZSTD => decompress::decoder(Codec::Zstd, stored)?,
            CompressionMethod::XZ => decompress::decoder(Codec::Xz, stored)?,
            method => {
                return Err(Error::data(format!("zip compression method {method} cannot be read; unpack the archive")));
            }
        };
        Ok(Box::new(Checked {
            content,
            hasher: crc32fast::Hasher::new(),
            crc: member.crc,
            remaining: member.wayfinder.uncompressed_size_hint(),
        }))
    }
}

/// A member's content, which must have the length and checksum that the directory gives.
struct Checked<'a> {
    content: Stream<'a>,
    hasher: crc32fast::Hasher,
    crc: u32,
    remaining: u64,
}

impl Read for Checked<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.content.read(buffer)?;
        self.hasher.update(&buffer[..len]);
        let ended = len == 0 && !buffer.is_empty();
        match self.remaining.checked_sub(len as u64) {
            Some(remaining) if !ended || remaining == 0 && self.hasher.clone().finalize() == self.crc => {
                self.remaining = remaining;
                Ok(len)
            }
            _ => Err(Error::data("the zip member is damaged: its length or checksum is wrong").into()),
        }
    }
}
