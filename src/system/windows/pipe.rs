//! Reads from a pipe, console or device without waiting for ever.

use std::fs::File;
use std::io::{self, BufRead, Cursor, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

const PIECE_BYTES: usize = 1 << 16;
const PIECES_AHEAD: usize = 16;

/// Windows cannot wait for an anonymous pipe, so a thread reads it. That ends with its first read after a drop.
pub struct PipeReader {
    pieces: Receiver<io::Result<Vec<u8>>>,
    current: Cursor<Vec<u8>>,
}

impl PipeReader {
    pub fn new(mut file: File) -> io::Result<PipeReader> {
        let (sender, pieces) = mpsc::sync_channel(PIECES_AHEAD);
        std::thread::Builder::new().spawn(move || {
            let mut buffer = vec![0; PIECE_BYTES];
            loop {
                let piece = file.read(&mut buffer).map(|len| buffer[..len].to_vec());
                let is_last = piece.as_ref().map_or(true, Vec::is_empty);
                if sender.send(piece).is_err() || is_last {
                    break;
                }
            }
        })?;
        Ok(PipeReader { pieces, current: Cursor::default() })
    }

    /// Returns `None` if nothing has come within `timeout`.
    pub fn read_within(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<Option<usize>> {
        if self.current.fill_buf()?.is_empty() {
            match self.pieces.recv_timeout(timeout) {
                Ok(piece) => self.current = Cursor::new(piece?),
                Err(RecvTimeoutError::Timeout) => return Ok(None),
                Err(RecvTimeoutError::Disconnected) => {}
            }
        }
        self.current.read(buffer).map(Some)
    }
}
