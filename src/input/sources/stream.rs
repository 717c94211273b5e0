//! Bytes that can only be read in order.

use std::io::{self, Read};

pub(crate) type Stream<'a> = Box<dyn Read + Send + 'a>;

/// A stream that has no more bytes, but perhaps an error.
pub(super) struct Ended(pub Option<io::Error>);

impl Read for Ended {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}

/// A stream whose `read` is a closure.
#[cfg(feature = "compression")]
pub(crate) struct ReadWith<F>(pub F);

#[cfg(feature = "compression")]
impl<F: FnMut(&mut [u8]) -> io::Result<usize>> Read for ReadWith<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0(buffer)
    }
}
