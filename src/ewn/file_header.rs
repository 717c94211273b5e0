//! The header of tablebase and weight files, which gives their content, version, length and checksum.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use xxhash_rust::xxh3::Xxh3;

use crate::error::{Error, Result};

pub(crate) const HEADER_BYTES: usize = 32;
const MAGIC: &[u8; 8] = b"\x89EWN\r\n\x1a\n";
const VERSION: u16 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Tablebase = 1,
    Dense = 2,
    Ntuple = 3,
    Cnn = 4,
}

impl Content {
    fn description(code: u16) -> &'static str {
        match code {
            1 => "a tablebase",
            2 => "the dense network",
            3 => "the n-tuple network",
            4 => "the convolutional network",
            _ => "something unknown",
        }
    }
}

pub(crate) struct Header {
    /// A tablebase's numbers of pieces, or a network's number of weights.
    pub shape: u32,
    pub body_bytes: u64,
    bytes: [u8; HEADER_BYTES],
}

pub(crate) fn header_for(content: Content, shape: u32, body: &[u8]) -> Vec<u8> {
    let codes = [VERSION, content as u16].map(u16::to_le_bytes).concat();
    let fields = [&MAGIC[..], &codes, &shape.to_le_bytes(), &(body.len() as u64).to_le_bytes()].concat();
    [&fields[..], &checksum(&fields, body).to_le_bytes()].concat()
}

fn checksum(fields: &[u8], body: &[u8]) -> u64 {
    let mut hasher = Xxh3::new();
    hasher.update(fields);
    hasher.update(body);
    hasher.digest()
}

impl Header {
    pub fn read(input: &mut impl Read, content: Content) -> Result<Header> {
        let (mut start, wanted) = (Vec::new(), Content::description(content as u16));
        input.take(HEADER_BYTES as u64).read_to_end(&mut start)?;
        let bytes: Option<[u8; HEADER_BYTES]> = start.try_into().ok();
        let bytes = bytes.filter(|bytes| bytes.starts_with(MAGIC));
        let bytes = bytes.ok_or_else(|| Error::data(format!("this is not {wanted} of stonecount ewn")))?;
        let (version, code) = (little_endian_number(&bytes[8..10]), little_endian_number(&bytes[10..12]) as u16);
        if version != u64::from(VERSION) {
            return Err(Error::data(format!("the file has version {version}, and this program reads {VERSION}")));
        }
        if code != content as u16 {
            return Err(Error::data(format!("the file holds {}, not {wanted}", Content::description(code))));
        }
        Ok(Header {
            shape: little_endian_number(&bytes[12..16]) as u32,
            body_bytes: little_endian_number(&bytes[16..24]),
            bytes,
        })
    }

    /// Reads the body that follows this header, refusing one over `max_bytes`, and checks its length and checksum.
    pub fn read_body(&self, input: impl Read, max_bytes: u64) -> Result<Vec<u8>> {
        if self.body_bytes > max_bytes {
            return Err(Error::data("the file is damaged: its header gives an impossible length"));
        }
        let mut body = Vec::new();
        body.try_reserve_exact(self.body_bytes as usize + 1).map_err(|_| out_of_memory(self.body_bytes))?;
        input.take(self.body_bytes + 1).read_to_end(&mut body)?;
        if body.len() as u64 != self.body_bytes {
            let fault = if (body.len() as u64) < self.body_bytes { "is cut short of" } else { "runs past" };
            return Err(Error::data(format!("the file {fault} its {} bytes", self.body_bytes + HEADER_BYTES as u64)));
        }
        if checksum(&self.bytes[..24], &body) != little_endian_number(&self.bytes[24..]) {
            return Err(Error::data("the file is damaged: its checksum does not match"));
        }
        Ok(body)
    }
}

fn little_endian_number(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |little_endian_number, &byte| little_endian_number << 8 | u64::from(byte))
}

pub(crate) fn out_of_memory(bytes: u64) -> Error {
    Error::usage(format!("there is not enough memory for {bytes} bytes"))
}

/// Runs `read` on a file, and names the file in any error.
pub(crate) fn open<T>(path: &Path, read: impl FnOnce(File) -> Result<T>) -> Result<T> {
    File::open(path).map_err(Error::from).and_then(read).map_err(|error| error.in_file(path.display()))
}
