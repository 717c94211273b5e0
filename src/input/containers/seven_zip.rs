//! Reads the members of a 7z archive without unpacking it.
//!
//! The library pushes members into a callback, one after another, while tasks pull. So a thread of its own turns the
//! archive into a tar stream, whose reader already shares members out among the cores in bounded memory.

use std::io::{self, BufWriter, Cursor, Read, Seek, Write};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use sevenz_rust2::{ArchiveEntry, ArchiveReader, Password};
use tar::{Builder, EntryType, Header};

use crate::error::{Error, Result};
use crate::input::sources::{Region, Stream};
use crate::system::panics::catch_quietly;

const PIECE_BYTES: usize = 256 << 10;
/// This is more than the dictionary of `7z -mx9`.
const MEMORY_LIMIT_KIB: usize = 1 << 20;

type Piece = Result<Vec<u8>>;

/// Returns the members of the archive as a tar stream.
pub(in crate::input) fn as_tar(region: Region) -> Result<Stream<'static>> {
    let (archive, (sender, pieces)) = (region.detach(), sync_channel(4));
    // The thread ends at its next write once the stream is dropped.
    std::thread::Builder::new().spawn(move || {
        let mut tar = Builder::new(BufWriter::with_capacity(PIECE_BYTES, Sending(sender.clone())));
        // A panic must not end the stream as if the archive were whole.
        let result = catch_quietly(|| unpack(archive, &mut tar)).unwrap_or(Err(sevenz_rust2::Error::FileNotFound));
        let _ = tar.get_mut().flush();
        if let Err(error) = result {
            let _ = sender.send(Err(explain(error)));
        }
    })?;
    Ok(Box::new(Receiving { pieces, piece: Cursor::default() }))
}

fn unpack(archive: impl Read + Seek, tar: &mut Builder<impl Write>) -> Result<(), sevenz_rust2::Error> {
    let mut reader = ArchiveReader::new_with_memory_limit(archive, Password::empty(), MEMORY_LIMIT_KIB)?;
    // More threads would each hold a whole block.
    reader.set_thread_count(1);
    reader.for_each_entries(|entry, content| {
        let mut header = Header::new_gnu();
        header.set_entry_type(entry_type(entry));
        header.set_size(entry.size);
        header.set_cksum();
        tar.append_pax_extensions([("path", entry.name.replace('\\', "/").as_bytes())])?;
        tar.append(&header, Exactly(content.take(entry.size)))?;
        Ok(true)
    })
}

fn entry_type(entry: &ArchiveEntry) -> EntryType {
    // On Unix the upper half of the attributes is the file's mode.
    let is_link = entry.has_windows_attributes && entry.windows_attributes >> 28 == 0o12;
    match (entry.is_directory || entry.is_anti_item, is_link) {
        (true, _) => EntryType::Directory,
        (_, true) => EntryType::Symlink,
        _ => EntryType::Regular,
    }
}

fn explain(error: sevenz_rust2::Error) -> Error {
    use sevenz_rust2::Error::*;
    Error::data(match error {
        Io(error, _) | MaybeBadPassword(error) if error.raw_os_error().is_some() => return error.into(),
        PasswordRequired => "the 7z archive is encrypted; unpack it".into(),
        UnsupportedCompressionMethod(method) if method.contains("AES") => {
            "the 7z archive is encrypted; unpack it".into()
        }
        UnsupportedCompressionMethod(method) => format!("the 7z method {method} cannot be read; unpack the archive"),
        MaxMemLimited { .. } => "the 7z archive needs over 1 GiB of memory to read; unpack it".to_owned(),
        _ => "the 7z archive is damaged or cut off".into(),
    })
}

/// A member that must not end before its stated length.
struct Exactly<R>(io::Take<R>);

impl<R: Read> Read for Exactly<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer)? {
            0 if self.0.limit() > 0 && !buffer.is_empty() => Err(io::ErrorKind::UnexpectedEof.into()),
            // A wrong checksum shows at the end, and must keep the member from seeming whole.
            len if self.0.limit() == 0 => self.0.get_mut().read(&mut [0]).map(|_| len),
            len => Ok(len),
        }
    }
}

struct Sending(SyncSender<Piece>);

impl Write for Sending {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.send(Ok(bytes.into())).map(|()| bytes.len()).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Receiving {
    pieces: Receiver<Piece>,
    piece: Cursor<Vec<u8>>,
}

impl Read for Receiving {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.piece.position() == self.piece.get_ref().len() as u64
            && let Ok(piece) = self.pieces.recv()
        {
            self.piece = Cursor::new(piece?);
        }
        self.piece.read(buffer)
    }
}
