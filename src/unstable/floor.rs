//! The read floor: all threads read every byte of a file and do nothing else.

use std::fs::File;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::kernels::Kernel;
use crate::system::map::Mapping;
use crate::system::os::files;

/// A way to bring a file's bytes to the CPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Floor {
    /// One mapping of the whole file.
    Mmap,
    /// As the counter maps: a mapping for each 16 MiB, and the same prefetching.
    Tuned,
    /// `pread` of 256 KiB.
    Pread,
}

const CACHE_LINE: usize = 64;

impl Floor {
    /// The ways that read every byte, with their names.
    pub const ALL: [(Floor, &str); 3] = [
        (Floor::Mmap, "read floor, mmap"),
        (Floor::Tuned, "map as the counter does"),
        (Floor::Pread, "read floor, pread"),
    ];

    /// Reads all of `file`. Returns the XOR of the bytes that were read.
    pub fn read(self, file: &File, threads: usize) -> io::Result<u8> {
        let (len, kernel, next) = (file.metadata()?.len(), Kernel::default(), AtomicU64::new(0));
        let unmappable = || io::Error::other("the file cannot be mapped");
        let map = |offset, len| Mapping::new(file, offset, len).ok_or_else(unmappable);
        let whole = if self == Floor::Mmap { Some(map(0, len as usize)?) } else { None };
        let step = if self == Floor::Pread { 256 << 10 } else { 16 << 20 };
        let work = || {
            let (mut sum, mut buffer) = (0, vec![0; if self == Floor::Pread { step + CACHE_LINE } else { CACHE_LINE }]);
            // Copies to an aligned place are faster.
            let aligned = buffer.as_ptr().addr().wrapping_neg() % CACHE_LINE;
            let buffer = &mut buffer[aligned..];
            loop {
                let offset = next.fetch_add(step as u64, Ordering::Relaxed);
                let part = len.saturating_sub(offset).min(step as u64) as usize;
                sum ^= match &whole {
                    _ if part == 0 => return Ok(sum),
                    Some(whole) => kernel.xor(&whole[offset as usize..][..part], false),
                    None if self == Floor::Tuned => kernel.xor(&map(offset, part)?, true),
                    None => files::read_exact_at(file, &mut buffer[..part], offset)
                        .map(|()| kernel.xor(&buffer[..part], false))?,
                };
            }
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(io::Error::other)?;
        pool.broadcast(|_| work()).into_iter().try_fold(0, |all, sum: io::Result<u8>| Ok(all ^ sum?))
    }
}
