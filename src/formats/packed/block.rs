//! One block of a packed file: its layout and its checks.

use super::turns::{self, Turn};
use crate::board::{Counts, Sides, Size, planes};
use crate::kernels::Kernel;

pub(crate) const MAGIC: [u8; 8] = *b"\x89STONES\n";
/// The newest version. A block without turns is still written as version 1.
const VERSION: u16 = 2;
/// The length of every block but the last.
pub(crate) const BLOCK_BYTES: usize = 16 << 10;
pub(crate) const HEADER_BYTES: usize = 32;
/// An entry of the table of sizes: width, height, and the number of boards.
pub(super) const SIZE_ENTRY_BYTES: usize = 4;
/// The checksum covers a block from here to its end.
const CHECKED_FROM: usize = 12;
const MAX_BOARDS: u64 = 1 << 48;

/// Whether `head` starts with the magic number, allowing for one damaged byte or a changed line end.
pub(crate) fn has_magic(head: &[u8]) -> bool {
    let same = head.iter().zip(MAGIC).filter(|&(&byte, magic)| byte == magic).count();
    head.first() == Some(&MAGIC[0]) && (same == head.len() || same >= 6) || same >= 7 && head.contains(&0)
}

/// Whether the block at the start of `bytes` says that it has sides to move or komi.
pub(crate) fn has_turns(bytes: &[u8]) -> bool {
    bytes.first_chunk().is_some_and(|header| Header::peek(header).has_turns)
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Header {
    pub has_turns: bool,
    pub last: bool,
    pub sides: Sides,
    /// The number of boards in all blocks before this one.
    pub first: u64,
    pub boards: usize,
    pub size_entries: usize,
    pub len: usize,
}

fn field<const N: usize>(header: &[u8; HEADER_BYTES], at: usize) -> [u8; N] {
    std::array::from_fn(|index| header[at + index])
}

impl Header {
    /// Reads the fields, unchecked.
    pub fn peek(header: &[u8; HEADER_BYTES]) -> Header {
        Header {
            has_turns: u16::from_le_bytes(field(header, 12)) == VERSION,
            last: header[14] == 1,
            sides: if header[15] == 1 { Sides::Movers } else { Sides::Colors },
            first: u64::from_le_bytes(field(header, 16)),
            boards: u16::from_le_bytes(field(header, 24)).into(),
            size_entries: u16::from_le_bytes(field(header, 26)).into(),
            len: u32::from_le_bytes(field(header, 28)) as usize,
        }
    }

    /// Returns the number of boards up to the end of this block.
    pub fn end(&self) -> u64 {
        self.first.saturating_add(self.boards as u64)
    }

    /// Writes the header into a block that is otherwise complete.
    pub(super) fn seal(&self, block: &mut [u8]) {
        block[..8].copy_from_slice(&MAGIC);
        block[12..14].copy_from_slice(&if self.has_turns { VERSION } else { 1 }.to_le_bytes());
        block[14] = self.last.into();
        block[15] = (self.sides == Sides::Movers).into();
        block[16..24].copy_from_slice(&self.first.to_le_bytes());
        block[24..26].copy_from_slice(&(self.boards as u16).to_le_bytes());
        block[26..28].copy_from_slice(&(self.size_entries as u16).to_le_bytes());
        block[28..32].copy_from_slice(&(self.len as u32).to_le_bytes());
        let checksum = crc32fast::hash(&block[CHECKED_FROM..]);
        block[8..12].copy_from_slice(&checksum.to_le_bytes());
    }
}

/// A block whose parts lie within it.
#[derive(Clone, Copy)]
pub(crate) struct Block<'a> {
    pub header: Header,
    /// The planes, any turns, and any padding.
    body: &'a [u8],
    sizes: &'a [[u8; SIZE_ENTRY_BYTES]],
}

impl<'a> Block<'a> {
    /// Checks the block at the start of `bytes`, except for its planes. The error is the cause.
    pub fn parse(bytes: &'a [u8]) -> Result<Block<'a>, String> {
        Block::parse_with(bytes, crc32fast::hash)
    }

    /// Does [`parse`](Self::parse) and [`count`](Self::count), in one pass if the block is full of 19x19 boards.
    /// Returns `None`, and appends nothing, if either would fail.
    pub fn parse_and_count(bytes: &'a [u8], kernel: Kernel, counts: &mut Vec<Counts>) -> Option<Block<'a>> {
        let start = counts.len();
        let is_usual = |block: &Block| block.header.len == BLOCK_BYTES && matches!(block.sizes, [[19, 19, _, _]]);
        let planes = Block::trust(bytes).filter(is_usual).and_then(|block| block.runs().next());
        let Some((checksum, is_valid)) =
            planes.and_then(|(_, planes)| kernel.checksum_and_count(&bytes[CHECKED_FROM..BLOCK_BYTES], planes, counts))
        else {
            return Block::parse(bytes).ok().filter(|block| block.count(kernel, counts).is_ok());
        };
        let block = Block::parse_with(bytes, |_| checksum).ok().filter(|_| is_valid);
        counts.truncate(start + block.map_or(0, |block| block.header.boards));
        block
    }

    fn parse_with(bytes: &'a [u8], checksum: impl FnOnce(&[u8]) -> u32) -> Result<Block<'a>, String> {
        let cut_off = |expected| format!("the file is cut off: found {} of the block's {expected} bytes", bytes.len());
        let raw: &[u8; HEADER_BYTES] = bytes.first_chunk().ok_or_else(|| cut_off(format!("{HEADER_BYTES} or more")))?;
        let (header, version) = (Header::peek(raw), u16::from_le_bytes(field(raw, 12)));
        if !raw.starts_with(&MAGIC) {
            return Err("the magic number is damaged".into());
        }
        if version > VERSION {
            return Err(format!(
                "found format version {version}, expected 1 or {VERSION}: a newer stonecount wrote it, or it is damaged"
            ));
        }
        if !(HEADER_BYTES..=BLOCK_BYTES).contains(&header.len) {
            return Err(format!("found a block length of {}, expected {HEADER_BYTES} to {BLOCK_BYTES}", header.len));
        }
        let checked = bytes.get(CHECKED_FROM..header.len).ok_or_else(|| cut_off(header.len.to_string()))?;
        let (found, expected) = (checksum(checked), u32::from_le_bytes(field(raw, 8)));
        if found != expected {
            return Err(format!("found checksum {found:08x}, expected {expected:08x}"));
        }
        let fields_fit = version > 0
            && raw[14] < 2
            && raw[15] < 2
            && header.first < MAX_BOARDS
            && (header.last || header.len == BLOCK_BYTES);
        let block = Block::trust(bytes).filter(|block| fields_fit && block.runs().count() == header.size_entries);
        let boards =
            |block: &Block| block.runs().map(|(size, planes)| planes.len() / size.board_bytes()).sum::<usize>();
        block
            .filter(|block| boards(block) == header.boards && (!header.has_turns || block.stored_turns().is_some()))
            .ok_or_else(|| "the header does not fit the content".into())
    }

    /// Returns a block without checking it. It must have passed [`parse`](Self::parse) before.
    pub fn trust(bytes: &'a [u8]) -> Option<Block<'a>> {
        let header = Header::peek(bytes.first_chunk()?);
        let content = bytes.get(HEADER_BYTES..header.len)?;
        let (body, sizes) = content.split_at(content.len().checked_sub(header.size_entries * SIZE_ENTRY_BYTES)?);
        Some(Block { header, body, sizes: sizes.as_chunks().0 })
    }

    /// Returns the planes of each run of boards of one size.
    pub fn runs(&self) -> impl Iterator<Item = (Size, &'a [u8])> + use<'a> {
        let mut body = self.body;
        self.sizes.iter().map_while(move |&[width, height, low, high]| {
            let size = Size::new(width.into(), height.into())?;
            Some((size, body.split_off(..usize::from(u16::from_le_bytes([low, high])) * size.board_bytes())?))
        })
    }

    /// As [`runs`](Self::runs), with the length of each run's planes and all of the block's body from their start on.
    pub fn open_runs(&self) -> impl Iterator<Item = (Size, usize, &'a [u8])> + use<'a> {
        self.runs().scan(self.body, |rest, (size, planes)| {
            Some((size, planes.len(), std::mem::replace(rest, &rest[planes.len()..])))
        })
    }

    fn stored_turns(&self) -> Option<impl Iterator<Item = Turn> + use<'a>> {
        let after_planes = self.body.get(self.runs().map(|(_, planes)| planes.len()).sum::<usize>()..)?;
        turns::read(after_planes, self.header.boards).filter(|_| self.header.has_turns)
    }

    /// Returns the turn of each board, or none at all for a block of version 1.
    pub fn turns(&self) -> impl Iterator<Item = Turn> + use<'a> {
        self.stored_turns().into_iter().flatten()
    }

    /// Appends the counts of all boards, or nothing if one of them is invalid.
    pub fn count(&self, kernel: Kernel, counts: &mut Vec<Counts>) -> Result<(), String> {
        let start = counts.len();
        if self.runs().all(|(size, planes)| kernel.count_planes(size, planes, counts)) {
            return Ok(());
        }
        counts.truncate(start);
        let flaws = self
            .runs()
            .flat_map(|(size, boards)| boards.chunks(size.board_bytes()).map(move |board| planes::flaw(size, board)));
        let flaw =
            (self.header.first + 1..).zip(flaws).find_map(|(board, flaw)| Some(format!("on board {board}, {}", flaw?)));
        Err(flaw.unwrap_or_else(|| "the block changed while it was being read".into()))
    }
}

/// Names blocks `first..=last` (from 0) and their boards, from 1. `end` is `None` if it is not known.
pub(crate) fn describe(first: u64, last: u64, boards_before: u64, end: Option<u64>) -> String {
    let blocks =
        if first == last { format!("block {}", first + 1) } else { format!("blocks {} to {}", first + 1, last + 1) };
    let boards = match end {
        Some(end) if end > boards_before => format!("boards {} to {end}", boards_before + 1),
        _ => format!("boards from {}", boards_before + 1),
    };
    format!("{blocks} at byte {} ({boards})", first * BLOCK_BYTES as u64)
}
