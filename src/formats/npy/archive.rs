//! Writes arrays into an `.npz`.

use std::io::{self, BufWriter, IntoInnerError, Write};

use flate2::Compression;
use flate2::write::DeflateEncoder;
use rawzip::{CompressionMethod, ZipArchiveWriter};

use crate::error::Result;

pub(crate) struct NpzWriter<W: Write>(ZipArchiveWriter<BufWriter<W>>);

fn failed(error: rawzip::Error) -> io::Error {
    match error.into_kind() {
        rawzip::ErrorKind::IO(error) => error,
        other => io::Error::other(other.to_string()),
    }
}

impl<W: Write> NpzWriter<W> {
    pub fn new(out: W) -> Self {
        NpzWriter(ZipArchiveWriter::new(BufWriter::new(out)))
    }

    /// Adds the array whose header and data `write` writes.
    pub fn add(&mut self, name: &str, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let name = format!("{name}.npy");
        let (mut entry, config) =
            self.0.new_file(&name).compression_method(CompressionMethod::DEFLATE).start().map_err(failed)?;
        let mut array = config.wrap(DeflateEncoder::new(&mut entry, Compression::new(2)));
        write(&mut array)?;
        let (encoder, descriptor) = array.finish().map_err(failed)?;
        encoder.finish()?;
        entry.finish(descriptor).map_err(failed)?;
        Ok(())
    }

    pub fn finish(self) -> Result<W> {
        Ok(self.0.finish().map_err(failed)?.into_inner().map_err(IntoInnerError::into_error)?)
    }
}
