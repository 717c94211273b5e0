//! Starts the right reader for an input, unwrapping it as often as it takes.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::detect::{self, Format, Naming};
use super::source::{Opened, Source};
use super::{Context, array, chunked};
use crate::batch::Severity;
use crate::error::{Error, Result, excerpt};
use crate::formats::leela::LeelaReader;
use crate::formats::packed::PackedReader;
use crate::formats::sgf::{self, SgfReader};
use crate::formats::text::TextReader;
use crate::formats::text::sniff::{Likeness, likeness};
use crate::formats::{Decoder, Resume};
use crate::pipeline::{Output, Task};

/// Enough to tell the format, and all of most small files.
pub(super) const HEAD_BYTES: usize = 64 << 10;
/// Archives and compression within each other.
const MAX_NESTING: u8 = 8;
/// What a task that opens files may take before its results are weighed.
pub(super) const OPENING_WEIGHT: usize = 1 << 20;

/// A file's name, and how it was come upon.
#[derive(Clone)]
pub(super) struct Place<'a> {
    pub context: &'a Context,
    pub name: Arc<str>,
    /// The length that an archive gives for a member that is read as a stream.
    pub declared_len: Option<u64>,
    nesting: u8,
    decompressed: bool,
    /// For a member of a folder or archive: whether any member so far was in a known format.
    any_data: Option<Arc<AtomicBool>>,
}

impl<'a> Place<'a> {
    pub fn new(context: &'a Context, name: Arc<str>, is_member: bool) -> Self {
        Place {
            context,
            name,
            declared_len: None,
            nesting: 0,
            decompressed: false,
            any_data: is_member.then(Arc::default),
        }
    }

    pub fn member(&self, name: &str) -> Self {
        let name = [self.name.trim_end_matches('/'), "/", name.trim_start_matches("./")].concat().into();
        Place { name, declared_len: None, decompressed: false, any_data: self.any_data.clone(), ..*self }
    }

    pub fn with_len(self, len: u64) -> Self {
        Place { declared_len: Some(len), ..self }
    }

    /// Whether the file lies in a folder or archive, where not every file need hold boards.
    pub fn is_member(&self) -> bool {
        self.any_data.is_some()
    }

    pub fn fail(&self, error: impl Into<Error>, out: &mut Output) {
        self.note_data();
        out.fault(error.into().in_file(&self.name), Severity::Damage, 0);
    }

    /// Counts a member that holds no boards.
    pub fn skip(&self) {
        self.context.inventory().skip(&self.name);
    }

    /// Counts a link within an archive, whose target cannot be read a second time.
    #[cfg(feature = "archives")]
    pub fn skip_link(&self, out: &mut Output) {
        self.skip();
        if Naming::of(&self.name, false) != Naming::Document {
            out.fault(Error::data("a link in an archive is not followed").in_file(&self.name), Severity::Warning, 0);
        }
    }

    fn note_data(&self) {
        if let Some(any_data) = self.any_data.as_ref().filter(|any_data| !any_data.load(Ordering::Relaxed)) {
            any_data.store(true, Ordering::Relaxed);
        }
    }

    pub fn note(&self, format: Format) {
        self.context.inventory().note(format, self.any_data.is_none());
        if format.holds_boards() {
            self.note_data();
        }
    }

    /// Lets `list` leave the tasks for the members of a folder or archive. The outermost one must
    /// have some member that holds boards.
    pub fn enter(&self, format: Format, out: &mut Output<'a>, list: impl FnOnce(Place<'a>, &mut Output<'a>)) {
        self.note(format);
        let any_data = self.any_data.clone().unwrap_or_default();
        list(Place { any_data: Some(any_data.clone()), ..self.clone() }, out);
        if self.any_data.is_none() {
            let place = self.clone();
            let check = move |out: &mut Output| {
                if !any_data.load(Ordering::Relaxed) {
                    place.fail(
                        Error::data(format!("found no boards: no file in this {} is in a known format", format.name())),
                        out,
                    );
                }
            };
            out.then(Task::new(0, check).when_first());
        }
    }

    pub fn read(&self, source: Source<'a>, out: &mut Output<'a>) {
        if let Err(error) = self.try_read(source, out) {
            self.fail(error, out);
        }
    }

    /// Reads a range of a file whose format is known.
    pub fn resume(&self, source: Source<'a>, resume: &Resume, out: &mut Output<'a>) {
        let (options, file) = (&self.context.options, self.name.clone());
        let input = Opened::new(self.context, file.clone(), source, HEAD_BYTES);
        match *resume {
            Resume::Text { ref at, last } => {
                self.decode(Format::Text, TextReader::resume(options, file, at.as_ref(), last), input, out)
            }
            Resume::Packed { block, boards_before, last } => {
                self.decode(Format::Packed, PackedReader::resume(options, file, block, boards_before, last), input, out)
            }
        }
    }

    fn try_read(&self, source: Source<'a>, out: &mut Output<'a>) -> Result<()> {
        let (context, options, file) = (self.context, &self.context.options, self.name.clone());
        let input = Opened::new(context, file.clone(), source, HEAD_BYTES);
        let format = Format::of(&input.head);
        if self.nesting >= MAX_NESTING && !format.holds_boards() {
            return Err(Error::data(format!("archives and compression are nested more than {MAX_NESTING} deep")));
        }
        let inner = || Place { nesting: self.nesting + 1, declared_len: None, ..self.clone() };
        match format {
            Format::Utf16 { big_endian } => {
                self.note(format);
                let utf8 = DecodeReaderBytesBuilder::new()
                    .encoding(Some(detect::utf16_encoding(big_endian)))
                    .build(input.into_stream());
                inner().read(Source::Stream(Box::new(utf8)), out);
            }
            #[cfg(feature = "compression")]
            Format::Compressed(codec) => {
                self.note(format);
                let stream = super::decompress::decoder(codec, input.into_stream())?;
                Place { decompressed: true, ..inner() }.read(Source::Stream(stream), out);
            }
            #[cfg(feature = "archives")]
            Format::Tar => inner().enter(format, out, |place, out| super::tar::read(place, input.rewind(), out)),
            #[cfg(feature = "archives")]
            Format::Zip => super::zip::read(&inner(), input.rewind(), out)?,
            Format::Packed => self.decode(format, PackedReader::new(options, file), input, out),
            Format::Sgf => self.decode(format, SgfReader::new(options, file), input, out),
            Format::Leela => self.decode(format, LeelaReader::new(options, file), input, out),
            Format::Npy => array::read(self, input, out)?,
            Format::Text => return self.read_text(input, out),
            _ => return Err(Error::usage(format!("this build cannot read {}: a cargo feature is off", format.name()))),
        }
        Ok(())
    }

    fn decode(&self, format: Format, decoder: impl Decoder + 'a, input: Opened<'a>, out: &mut Output<'a>) {
        self.note(format);
        chunked::decode(self.context, decoder, input, out);
    }

    fn read_text(&self, mut input: Opened<'a>, out: &mut Output<'a>) -> Result<()> {
        let naming = Naming::of(&self.name, self.decompressed);
        let (options, file) = (&self.context.options, self.name.clone());
        // A record may follow a mail's header, say. In a README or within a sentence it is only an example.
        let has_record =
            !(self.is_member() && naming == Naming::Document) && sgf::has_record(&input.head, self.is_member());
        if (has_record || naming == Naming::Sgf) && likeness(&input.head) != Likeness::Clear {
            self.decode(Format::Sgf, SgfReader::new(options, file), input, out);
            return Ok(());
        }
        if self.is_member() && !detect::is_dump(&input.head, naming) {
            // A file that could not even be read to the end of its head may be anything.
            input.end.take().transpose()?;
            self.skip();
            return Ok(());
        }
        if naming == Naming::Format && likeness(&input.head) == Likeness::None {
            input.end.take().transpose()?;
            let found = if input.head.is_empty() { "an empty file".into() } else { excerpt(&input.head) };
            return Err(Error::data(format!("found {found}, expected the format that the name's ending stands for")));
        }
        self.decode(Format::Text, TextReader::new(options, file), input, out);
        Ok(())
    }
}

/// Leaves a task that reads `members` in order. Small files share a task, and a large one hands the
/// rest on, so that another thread can start on them.
pub(super) fn read_members<'a, T: Send + 'a>(
    mut members: std::vec::IntoIter<T>,
    weight: usize,
    read: impl Fn(T, &mut Output<'a>) + Send + 'a,
    out: &mut Output<'a>,
) {
    if members.len() > 0 {
        out.then(Task::new(weight + OPENING_WEIGHT, move |out| {
            while !out.should_yield()
                && let Some(member) = members.next()
            {
                read(member, out);
            }
            read_members(members, weight, read, out);
        }));
    }
}
