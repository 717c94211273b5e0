//! Chooses the reader for a file, after removing any compression and opening any archive.

use std::io::{self, BufReader};
use std::path::Path;

use encoding_rs::Encoding;

#[cfg(feature = "archives")]
use super::containers::{seven_zip, tar, zip};
use super::detect::{Format, Naming};
use super::location::{Location, OPENING_WEIGHT};
use super::member_path::{MemberSearch, enclosing_archive};
#[cfg(feature = "compression")]
use super::sources::decompress::frame_range;
use super::sources::text::decode_text;
use super::sources::{HEAD_BYTES, Opened, Source, Stream};
use super::text_kind::{TextKind, sure_alphabet};
use super::{array, chunked, table};
use crate::board::Size;
use crate::error::{Error, Result};
use crate::formats::diagrams::DiagramReader;
use crate::formats::games::GamesReader;
use crate::formats::leela::{self, LeelaReader};
use crate::formats::packed::{PackedReader, block};
use crate::formats::records::{MAX_RECORD_BYTES, RecordFormat, RecordReader, read_small_file};
use crate::formats::servers::ogs;
use crate::formats::text::{Alphabet, TextReader};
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
        Resume::Text { ref at, last, ref symbols } => {
            let alphabet = symbols.clone().map_or_else(Alphabet::judges, Alphabet::new);
            let format = Format::of_dump(alphabet.is_judges());
            decode(
                location,
                format,
                TextReader::new(settings, file, alphabet.into()).resume(at.as_ref(), last),
                input,
                out,
            )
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
            location.note(format);
            read_marked_text(location, input, out);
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
        #[cfg(feature = "archives")]
        Format::SevenZip => {
            let members = Source::Stream(seven_zip::as_tar(input.rewind().into_region(context)?)?);
            location.nested().enter(format, out, |location, out| tar::read(location, members, read, out))
        }
        Format::Unreadable(name) => return Err(Error::data(format!("the format {name} is not read; unpack the file"))),
        #[cfg(feature = "parquet")]
        Format::Table(syntax) => table::read_binary(location, syntax, input, out)?,
        Format::Packed => {
            let format = if block::has_turns(&input.head) { Format::PackedWithTurns } else { format };
            decode(location, format, PackedReader::new(settings, file), input, out)
        }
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

/// Reads text that starts with a byte order mark as plain UTF-8.
fn read_marked_text<'a>(location: &Location<'a>, input: Opened<'a>, out: &mut Output<'a>) {
    read(&location.nested(), Source::Stream(Box::new(decode_text(input.into_stream()))), out);
}

fn read_text<'a>(location: &Location<'a>, mut input: Opened<'a>, out: &mut Output<'a>) -> Result<()> {
    let naming = Naming::of(&location.name, location.decompressed);
    let (settings, file) = (&location.context.settings, location.name.clone());
    let mut kind = match Encoding::for_bom(&input.head) {
        None => TextKind::of(&input.head, naming, location.is_member(), settings),
        Some(_) => match sure_alphabet(&input.head, &file, location.is_member(), settings) {
            Some(alphabet) => Ok(TextKind::Dump(alphabet)),
            None => {
                read_marked_text(location, input, out);
                return Ok(());
            }
        },
    };
    if matches!(kind, Ok(TextKind::Other | TextKind::Dump(_)) | Err(_)) && ogs::starts_with_object(&input.head) {
        // The keys of JSON come in any order, so a game's moves may lie far behind its start.
        if input.end.is_none() {
            input = Opened::new(location.context, file.clone(), Source::Stream(input.into_stream()), MAX_RECORD_BYTES);
        }
        if ogs::starts_file(&input.head) || input.end.is_some() && ogs::is_broken_game(&input.head) {
            kind = Ok(TextKind::Records(RecordFormat::Ogs));
        }
    }
    if matches!(kind, Ok(TextKind::Other) | Err(_)) {
        // A file that could not even be read to the end of its head may be anything.
        input.end.take().transpose()?;
    }
    match kind? {
        TextKind::Dump(alphabet) => decode(
            location,
            Format::of_dump(alphabet.is_judges()),
            TextReader::new(settings, file, alphabet),
            input,
            out,
        ),
        TextKind::Diagrams => {
            location.note(Format::Diagrams);
            read_diagrams(
                location.clone(),
                DiagramReader::new(settings, file, BufReader::new(input.into_stream())),
                out,
            );
        }
        TextKind::Table(kind) => table::read_text(location, kind, input, out)?,
        TextKind::Records(format) => {
            decode(location, Format::Records(format), RecordReader::new(format, settings, file), input, out)
        }
        TextKind::Other => location.skip(),
    }
    Ok(())
}

fn read_diagrams<'a>(
    location: Location<'a>,
    mut reader: DiagramReader<'a, BufReader<Stream<'a>>>,
    out: &mut Output<'a>,
) {
    match reader.read_some(out) {
        Ok(true) => out.then(Task::new(OPENING_WEIGHT, move |out| read_diagrams(location, reader, out))),
        Ok(false) => {}
        Err(error) => location.fail(error, out),
    }
}
