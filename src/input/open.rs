//! Chooses the reader for a file, after removing any compression and opening any archive.

use std::io;
use std::path::Path;

#[cfg(feature = "archives")]
use super::containers::{tar, zip};
use super::detect::{self, Format, Naming};
use super::location::Location;
use super::member_path::{MemberSearch, enclosing_archive};
#[cfg(feature = "compression")]
use super::sources::decompress::frame_range;
use super::sources::text::decode_text;
use super::sources::{HEAD_BYTES, Opened, Source};
use super::{array, chunked};
use crate::board::Size;
use crate::error::{Error, Result, excerpt};
use crate::formats::games::GamesReader;
use crate::formats::leela::{self, LeelaReader};
use crate::formats::packed::PackedReader;
use crate::formats::records::{RecordFormat, RecordReader, read_small_file};
use crate::formats::sgf;
use crate::formats::text::TextReader;
use crate::formats::text::sniff::{Likeness, likeness};
use crate::formats::{Decoder, Resume};
use crate::pipeline::{Output, Task};

/// The most archives and compressed streams that may lie within each other.
const MAX_NESTING: u8 = 8;

/// Reads a file of any format. A failure becomes a fault in `out`.
pub(super) fn read<'a>(location: &Location<'a>, source: Source<'a>, out: &mut Output<'a>) {
    if let Err(error) = try_read(location, source, out) {
        location.fail(error, out);
    }
}

/// Reads the members that `path` names within an archive.
pub(super) fn read_member_path<'a>(location: &Location<'a>, path: &Path, out: &mut Output<'a>) {
    let archive_path = enclosing_archive(path).unwrap_or(path);
    let search = MemberSearch::new(location.name.clone(), path.strip_prefix(archive_path).unwrap_or(path));
    let mut archive = Location::new(location.context, archive_path.to_string_lossy().into(), false);
    archive.search = Some(search.clone());
    match Source::from_path(location.context, archive_path) {
        Ok(source) => read(&archive, source, out),
        Err(error) => return archive.fail(error, out),
    }
    let location = location.clone();
    let report = move |out: &mut Output| search.outcome.error().into_iter().for_each(|error| location.fail(error, out));
    out.then(Task::new(0, report).when_first());
}

/// Reads a range of a file whose format is known.
pub(super) fn resume<'a>(location: &Location<'a>, source: Source<'a>, resume: &Resume, out: &mut Output<'a>) {
    let (settings, file) = (&location.context.settings, location.name.clone());
    let input = Opened::new(location.context, file.clone(), source, HEAD_BYTES);
    match *resume {
        #[cfg(feature = "compression")]
        Resume::Frames { ref frames, ref content } => match frame_range(frames, input.into_stream()) {
            Ok(stream) => self::resume(location, Source::Stream(stream), content, out),
            Err(error) => location.fail(error, out),
        },
        #[cfg(not(feature = "compression"))]
        Resume::Frames { .. } => {
            location.fail(Error::usage("this build cannot decompress: a cargo feature is off"), out)
        }
        Resume::Text { ref at, last } => {
            decode(location, Format::Text, TextReader::resume(settings, file, at.as_ref(), last), input, out)
        }
        Resume::Games { before, last } => {
            decode(location, Format::Games, GamesReader::resume(settings, file, before, last), input, out)
        }
        Resume::Packed { block, boards_before, last } => decode(
            location,
            Format::Packed,
            PackedReader::resume(settings, file, block, boards_before, last),
            input,
            out,
        ),
    }
}

fn try_read<'a>(location: &Location<'a>, source: Source<'a>, out: &mut Output<'a>) -> Result<()> {
    let (context, settings, file) = (location.context, &location.context.settings, location.name.clone());
    let input = Opened::new(context, file.clone(), source, HEAD_BYTES);
    let format = Format::of(&input.head);
    if location.nesting >= MAX_NESTING && !format.holds_boards() {
        return Err(Error::data(format!("archives and compression are nested more than {MAX_NESTING} deep")));
    }
    if let Some(search) = location.search.as_ref().filter(|_| format.holds_boards()) {
        input.end.transpose()?;
        let message = format!("{} is neither a folder nor an archive", location.name);
        return Err(Error::from(io::Error::new(io::ErrorKind::NotADirectory, message)).in_file(&search.outcome.name));
    }
    match format {
        Format::Utf16 => {
            let encoding = detect::utf16_encoding(&input.head);
            location.note(format);
            let utf8 = decode_text(input.into_stream(), encoding);
            read(&location.nested(), Source::Stream(Box::new(utf8)), out);
        }
        #[cfg(feature = "compression")]
        Format::Compressed(codec) => {
            location.note(format);
            // Many members of an archive are open at a time, and each would hold a frame.
            let content = input.decompress(context, codec, location.nesting == 0)?;
            read(&location.after_decompression(), content, out);
        }
        #[cfg(feature = "archives")]
        Format::Tar => {
            location.nested().enter(format, out, |location, out| tar::read(location, input.rewind(), read, out))
        }
        #[cfg(feature = "archives")]
        Format::Zip => zip::read(&location.nested(), input.rewind(), read, out)?,
        Format::Packed => decode(location, format, PackedReader::new(settings, file), input, out),
        Format::Games => decode(location, format, GamesReader::new(settings, file), input, out),
        Format::Records(syntax) => {
            let is_small = matches!(input.end, Some(Ok(()))) && settings.chunk_bytes.is_none();
            if is_small && read_small_file(syntax, &input.head, &file, settings, out) {
                location.note(format);
            } else {
                decode(location, format, RecordReader::new(syntax, settings, file), input, out);
            }
        }
        Format::Leela => {
            let size = leela::chunk_size(&input.head).unwrap_or(Size::STANDARD);
            decode(location, format, LeelaReader::new(settings, file, size), input, out)
        }
        Format::Npy => array::read(location, input, out)?,
        Format::Text => return read_text(location, input, out),
        _ => return Err(Error::usage(format!("this build cannot read {}: a cargo feature is off", format.name()))),
    }
    Ok(())
}

fn decode<'a>(
    location: &Location<'a>,
    format: Format,
    decoder: impl Decoder + 'a,
    input: Opened<'a>,
    out: &mut Output<'a>,
) {
    location.note(format);
    chunked::decode(location.context, decoder, input, out);
}

fn read_text<'a>(location: &Location<'a>, mut input: Opened<'a>, out: &mut Output<'a>) -> Result<()> {
    let naming = Naming::of(&location.name, location.decompressed);
    let (settings, file) = (&location.context.settings, location.name.clone());
    // A record may follow a mail's header, say. In a README or within a sentence it is only an example.
    let has_record =
        !(location.is_member() && naming == Naming::Document) && sgf::has_record(&input.head, location.is_member());
    let named_format = if let Naming::Records(format) = naming { Some(format) } else { None };
    if let Some(format) = has_record.then_some(RecordFormat::Sgf).or(named_format)
        && likeness(&input.head) != Likeness::Clear
    {
        decode(location, Format::Records(format), RecordReader::new(format, settings, file), input, out);
        return Ok(());
    }
    if location.is_member() && !detect::is_dump(&input.head, naming) {
        // A file that could not even be read to the end of its head may be anything.
        input.end.take().transpose()?;
        location.skip();
        return Ok(());
    }
    if naming == Naming::Format && likeness(&input.head) == Likeness::None {
        input.end.take().transpose()?;
        let found = if input.head.is_empty() { "an empty file".into() } else { excerpt(&input.head) };
        return Err(Error::data(format!("found {found}, expected the format that the name's ending stands for")));
    }
    decode(location, Format::Text, TextReader::new(settings, file), input, out);
    Ok(())
}
