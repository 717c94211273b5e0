//! Any board of a packed file, without a scan.

use std::borrow::Cow;
use std::fs::File;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

#[cfg(feature = "compression")]
use super::frame_cache::FrameCache;
use crate::board::{Board, Sides, Size};
use crate::error::{Error, Result};
use crate::formats::packed::block::{self, BLOCK_BYTES, Block, HEADER_BYTES, Header};
#[cfg(feature = "compression")]
use crate::input::detect::Format;
use crate::kernels::Kernel;
use crate::system::file_bytes::FileBytes;
use crate::system::map::{self, Mapping};

/// An open `.stones` file. Each block is checked when it is first used.
///
/// The file may be compressed in small frames that record their lengths, as `stonecount convert` writes
/// `.stones.zst` and `.stones.gz`. Fetching a board then decompresses its frame, unless that was used recently.
pub struct PackedFile {
    name: String,
    content: Content,
    /// The length of the content.
    bytes: u64,
    kernel: Kernel,
    /// A bit for each block of a mapped file that has passed its checks.
    checked: Vec<AtomicU64>,
    /// The header of the last block.
    last: Header,
}

enum Content {
    Plain(FileBytes),
    #[cfg(feature = "compression")]
    Compressed(FrameCache),
}

impl Content {
    /// Returns the content of a file and its length.
    fn new(file: FileBytes) -> Result<(Content, u64)> {
        #[cfg(feature = "compression")]
        if matches!(Format::of(&file.read(0, HEADER_BYTES)?), Format::Compressed(_)) {
            let frames = FrameCache::new(file)?.ok_or_else(|| {
                Error::data(
                    "is cut off, or not compressed in small frames; `stonecount convert IN -o OUT.stones.zst` makes a file for random access",
                )
            })?;
            let len = frames.content_bytes();
            return Ok((Content::Compressed(frames), len));
        }
        let len = file.len();
        Ok((Content::Plain(file), len))
    }

    #[inline]
    fn read(&self, block: u64, len: usize) -> Result<Cow<'_, [u8]>> {
        let start = block * BLOCK_BYTES as u64;
        Ok(match self {
            Content::Plain(file) => file.read(start, len)?,
            #[cfg(feature = "compression")]
            Content::Compressed(frames) => frames.read(start, len)?.into(),
        })
    }

    fn plain(&self) -> Option<&FileBytes> {
        match self {
            Content::Plain(file) => Some(file),
            #[cfg(feature = "compression")]
            Content::Compressed(_) => None,
        }
    }

    fn mapping(&self) -> Option<&Mapping> {
        self.plain()?.mapping()
    }

    /// Fails if the bytes that were read may not be the file's. A frame is checked when it is decompressed.
    fn check_intact(&self) -> std::io::Result<()> {
        self.plain().map_or(Ok(()), FileBytes::check_intact)
    }
}

impl PackedFile {
    /// Opens a packed file and checks its end.
    pub fn open(path: impl AsRef<Path>) -> Result<PackedFile> {
        let name = path.as_ref().to_string_lossy();
        Self::open_unnamed(path.as_ref(), &name).map_err(|error| error.in_file(name))
    }

    fn open_unnamed(path: &Path, name: &str) -> Result<PackedFile> {
        let not_packed = || Error::data("not a packed file; `stonecount convert IN -o OUT.stones` makes one");
        if crate::input::enclosing_archive(path).is_some() {
            return Err(Error::usage("random access needs a file of its own; convert this member to a .stones file"));
        }
        if !path.metadata()?.is_file() {
            return Err(not_packed());
        }
        let (content, bytes) = Content::new(FileBytes::new(File::open(path)?)?)?;
        if !block::has_magic(&content.read(0, HEADER_BYTES)?) {
            return Err(not_packed());
        }
        let blocks = bytes.div_ceil(BLOCK_BYTES as u64);
        let checked = content.mapping().map_or(0, |_| blocks.div_ceil(64));
        let mut packed = PackedFile {
            name: name.into(),
            content,
            bytes,
            kernel: Kernel::default(),
            checked: (0..checked).map(|_| AtomicU64::new(0)).collect(),
            last: Header::peek(&[0; HEADER_BYTES]),
        };
        packed.last = packed.with_block(blocks - 1, |block| block.header)?;
        if !packed.last.last {
            let place = block::describe(blocks, blocks, packed.last.end(), None);
            return Err(Error::data(format!("{place}: the file is cut off before this block")));
        }
        Ok(packed)
    }

    /// The number of boards.
    pub fn len(&self) -> u64 {
        self.last.end()
    }

    /// Whether there are no boards.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// What the two planes stand for.
    pub fn sides(&self) -> Sides {
        self.last.sides
    }

    /// The board at `index`, counted from 0.
    pub fn board(&self, index: u64) -> Result<Board> {
        map::ensure_guarded();
        self.with_board(index, Board::from_planes)
    }

    pub(crate) fn with_board<T>(&self, index: u64, take: impl FnOnce(Size, &[u8]) -> T) -> Result<T> {
        let found = self.find_block(index).and_then(|block| {
            self.with_block(block, |block| {
                let mut offset = usize::try_from(index.checked_sub(block.header.first)?).ok()?;
                let (size, planes) = block.runs().find(|(size, planes)| {
                    offset.checked_sub(planes.len() / size.board_bytes()).map(|rest| offset = rest).is_none()
                })?;
                Some(take(size, &planes[offset * size.board_bytes()..][..size.board_bytes()]))
            })
        });
        let misplaced = || {
            Error::data(format!(
                "board {} is not where it should be: blocks are damaged, missing or out of order",
                index + 1
            ))
        };
        found.and_then(|found| found.ok_or_else(misplaced)).map_err(|error| error.in_file(&self.name))
    }

    /// Prefetches the memory that fetching a board will touch if all boards have `size`.
    #[cfg(feature = "python")]
    pub(crate) fn prefetch(&self, index: u64, size: Size) {
        let (Some(mapping), per_block @ 1..) = (self.content.mapping(), self.boards_a_block()) else { return };
        let block = mapping.as_ptr().wrapping_add(((index / per_block) as usize).wrapping_mul(BLOCK_BYTES));
        let board = HEADER_BYTES + (index % per_block) as usize * size.board_bytes();
        for offset in [0, board, board + size.plane_bytes(), board + size.board_bytes() - 1, BLOCK_BYTES - 1] {
            crate::kernels::prefetch(block.wrapping_add(offset));
        }
    }

    /// Returns the mean number of boards in a full block, or 0 if there are none.
    fn boards_a_block(&self) -> u64 {
        self.last.first / ((self.bytes - 1) / BLOCK_BYTES as u64).max(1)
    }

    /// Bisects the blocks. The first probe hits if all boards have one size.
    fn find_block(&self, index: u64) -> Result<u64> {
        if index >= self.len() {
            return Err(Error::usage(format!(
                "there is no board {}: the file has {}",
                index.saturating_add(1),
                self.len()
            )));
        }
        let (mut low, mut high) = (0, (self.bytes - 1) / BLOCK_BYTES as u64);
        let mut probe = index.checked_div(self.boards_a_block()).unwrap_or(0).min(high);
        while low < high {
            let header = self.content.read(probe, HEADER_BYTES)?.first_chunk().map_or(self.last, Header::peek);
            if index < header.first {
                high = probe.saturating_sub(1).max(low);
            } else if index >= header.end() {
                low = (probe + 1).min(high);
            } else {
                return Ok(probe);
            }
            probe = low + (high - low) / 2;
        }
        Ok(low)
    }

    fn with_block<T>(&self, index: u64, take: impl FnOnce(Block) -> T) -> Result<T> {
        let bytes = self.content.read(index, BLOCK_BYTES)?;
        let (word, bit) = (self.checked.get((index / 64) as usize), 1 << (index % 64));
        let known = word.filter(|word| word.load(Ordering::Relaxed) & bit != 0).and_then(|_| Block::trust(&bytes));
        let note_checked = |_: &Block| _ = word.map(|word| word.fetch_or(bit, Ordering::Relaxed));
        let block = known.map_or_else(|| self.check(&bytes).inspect(note_checked), Ok);
        let result = block.map(take).map_err(|cause| {
            let claimed = bytes.first_chunk().map_or(self.last, Header::peek);
            Error::data(format!(
                "{}: {cause}",
                block::describe(index, index, claimed.first.min(u64::MAX - 1), Some(claimed.end()))
            ))
        });
        self.content.check_intact()?;
        result
    }

    fn check<'b>(&self, bytes: &'b [u8]) -> Result<Block<'b>, String> {
        let block = Block::parse(bytes)?;
        if block.header.len < bytes.len() {
            return Err("found more data after the last block".into());
        }
        block.count(self.kernel, &mut Vec::new()).map(|()| block)
    }
}

impl std::fmt::Debug for PackedFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PackedFile").field("name", &self.name).field("len", &self.len()).finish_non_exhaustive()
    }
}
