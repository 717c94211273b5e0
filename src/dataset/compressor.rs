//! Compresses an output in independent frames, on all cores.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::mpsc::{Receiver, channel};

use crate::formats::frames::writer::FrameEncoder;
use crate::system::threads::{thread_count, thread_pool};

/// Frames all have the same content length, so the bytes do not depend on the threads or on how the content arrives.
pub(super) struct Compressor<W> {
    out: W,
    new_encoder: fn() -> io::Result<FrameEncoder>,
    frame_bytes: usize,
    threads: usize,
    /// The threads start with the first full frame. Without them the caller's thread compresses.
    pool: Option<rayon::ThreadPool>,
    filling: Job,
    /// The frames that are being compressed, in order.
    running: VecDeque<Receiver<io::Result<Job>>>,
    /// The stored and the content length of each frame that has been written.
    lengths: Vec<[u32; 2]>,
}

/// The buffers and the encoder for one frame. They are used again for later ones.
struct Job {
    encoder: FrameEncoder,
    content: Vec<u8>,
    frame: Vec<u8>,
}

impl Job {
    fn new(encoder: FrameEncoder) -> Job {
        Job { encoder, content: Vec::new(), frame: Vec::new() }
    }

    fn compress(&mut self) -> io::Result<()> {
        self.encoder.encode(&self.content, &mut self.frame)
    }

    fn write_to(&mut self, out: &mut impl Write, lengths: &mut Vec<[u32; 2]>) -> io::Result<()> {
        lengths.push([self.frame.len() as u32, self.content.len() as u32]);
        self.content.clear();
        out.write_all(&self.frame)
    }
}

impl<W: Write> Compressor<W> {
    /// `threads` is 0 for all cores.
    pub fn new(
        out: W,
        new_encoder: fn() -> io::Result<FrameEncoder>,
        frame_bytes: usize,
        threads: usize,
    ) -> io::Result<Self> {
        // Each thread holds a frame, so threads beyond the cores would only cost memory.
        let threads = thread_count(threads).min(thread_count(0));
        let (filling, running, lengths) = (Job::new(new_encoder()?), VecDeque::new(), Vec::new());
        Ok(Compressor { out, new_encoder, frame_bytes, threads, pool: None, filling, running, lengths })
    }

    /// Writes the remaining frames and the trailer.
    pub fn finish(mut self) -> io::Result<W> {
        self.filling.compress()?;
        while self.write_oldest()?.is_some() {}
        self.filling.write_to(&mut self.out, &mut self.lengths)?;
        self.out.write_all(&self.filling.encoder.trailer(&self.lengths))?;
        Ok(self.out)
    }

    fn start_frame(&mut self) -> io::Result<()> {
        if self.threads > 1 && self.lengths.is_empty() && self.pool.is_none() {
            self.pool = thread_pool(self.threads).ok();
        }
        // A second frame for each thread keeps it busy while the oldest frame is written.
        let finished = if self.running.len() >= 2 * self.threads { self.write_oldest()? } else { None };
        let Some(pool) = &self.pool else {
            self.filling.compress()?;
            return self.filling.write_to(&mut self.out, &mut self.lengths);
        };
        let next = finished.map_or_else(|| (self.new_encoder)().map(Job::new), Ok)?;
        let (mut job, (sender, receiver)) = (std::mem::replace(&mut self.filling, next), channel());
        // Nobody receives the result if the output has failed meanwhile.
        pool.spawn_fifo(move || _ = sender.send(job.compress().map(|()| job)));
        self.running.push_back(receiver);
        Ok(())
    }

    /// Waits for the oldest running frame and writes it. Returns its job, or `None` if none is running.
    fn write_oldest(&mut self) -> io::Result<Option<Job>> {
        let Some(receiver) = self.running.pop_front() else { return Ok(None) };
        let mut job = receiver.recv().map_err(io::Error::other)??;
        job.write_to(&mut self.out, &mut self.lengths)?;
        Ok(Some(job))
    }
}

impl<W: Write> Write for Compressor<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.filling.content.len() == self.frame_bytes && !bytes.is_empty() {
            self.start_frame()?;
        }
        let room = self.frame_bytes - self.filling.content.len();
        self.filling.content.reserve_exact(room);
        self.filling.content.write(&bytes[..room.min(bytes.len())])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
