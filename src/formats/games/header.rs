//! The header of a block, which has a checksum of its own so that it can be trusted without the block.

use serde::{Deserialize, Serialize};

use crate::settings::Positions;

const MAGIC: [u8; 8] = *b"\x89GOGAMES";
const VERSION: u16 = 1;
/// Blocks start at multiples of this. A block takes one unit, unless a single game needs more.
pub(crate) const UNIT_BYTES: usize = 32 << 10;
pub(crate) const HEADER_BYTES: usize = 64;
pub(super) const MAX_BLOCK_BYTES: usize = 64 << 20;
/// Both checksums cover the bytes from here on.
const CHECKED_FROM: usize = 12;
const HEADER_CHECKSUM_AT: usize = 60;
/// Far above real use, and far below where sums could wrap.
const MAX_TOTAL: u64 = 1 << 48;

/// Whether `head` starts as such a file does, even if one byte of the magic number is damaged or the file is cut short.
pub(crate) fn has_magic(head: &[u8]) -> bool {
    let same = head.iter().zip(MAGIC).filter(|&(&byte, magic)| byte == magic).count();
    let starts_file = same > 1 && same == head.len() || same >= MAGIC.len() - 1 && head.contains(&0);
    starts_file || head.chunks(UNIT_BYTES).any(|unit| unit.starts_with(&MAGIC))
}

/// What a file holds before some block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Progress {
    pub units: u64,
    /// Skipped games are not among these.
    pub games: u64,
    pub moves: u64,
}

impl Progress {
    /// Returns the boards that the file gives up to here, if the totals tell.
    pub fn boards(self, positions: Positions) -> Option<u64> {
        match positions {
            Positions::Final | Positions::After(0) => Some(self.games),
            Positions::All => Some(self.moves),
            Positions::After(_) | Positions::Between(..) => None,
        }
    }

    /// Whether a block with these totals before it can come at or after `earlier`.
    pub fn can_follow(self, earlier: Progress) -> bool {
        self.units >= earlier.units && self.games >= earlier.games && self.moves >= earlier.moves
    }

    pub fn is_sound(self) -> bool {
        self.units.max(self.games).max(self.moves) < MAX_TOTAL
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Header {
    pub last: bool,
    pub before: Progress,
    pub len: usize,
    /// The games of the block, with and without the skipped ones.
    pub(super) entries: usize,
    pub(super) games: usize,
    pub(super) moves: usize,
    pub(super) text_bytes: usize,
}

/// Returns the `N` bytes at offset `at`.
pub(super) fn field<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    bytes[at..at + N].try_into().unwrap_or([0; N])
}

impl Header {
    /// Reads and checks the header at the start of `bytes`. Fails with the cause.
    pub fn parse(bytes: &[u8]) -> Result<Header, String> {
        let Some(raw) = bytes.first_chunk::<HEADER_BYTES>() else {
            return Err(format!(
                "the file is cut off: found {} of the block header's {HEADER_BYTES} bytes",
                bytes.len()
            ));
        };
        let version = u16::from_le_bytes(field(raw, 12));
        if !raw.starts_with(&MAGIC) {
            return Err("the magic number is damaged".into());
        }
        if version > VERSION {
            return Err(format!(
                "found format version {version}, expected {VERSION}: a newer stonecount wrote it, or it is damaged"
            ));
        }
        verify_checksum(&raw[CHECKED_FROM..HEADER_CHECKSUM_AT], field(raw, HEADER_CHECKSUM_AT))?;
        let header = Header::read_unchecked(raw);
        let has_length = (HEADER_BYTES..=MAX_BLOCK_BYTES).contains(&header.len)
            && (header.last || header.len.is_multiple_of(UNIT_BYTES));
        let is_sound = version > 0 && raw[14] < 2 && raw[15] == 0 && has_length && header.before.is_sound();
        is_sound.then_some(header).ok_or_else(|| "the header's fields are out of range".into())
    }

    /// Returns the header of the block that `unit` lies in, if that is sound. `read` gives the bytes at an offset.
    pub fn find<B: AsRef<[u8]>, E>(unit: u64, read: impl Fn(u64) -> Result<B, E>) -> Result<Option<Header>, E> {
        for first in (0..=unit).rev().take(MAX_BLOCK_BYTES / UNIT_BYTES) {
            if let Ok(header) = Header::parse(read(first * UNIT_BYTES as u64)?.as_ref()) {
                return Ok(Some(header).filter(|header| header.before.units == first && header.after().units > unit));
            }
        }
        Ok(None)
    }

    pub(super) fn read_unchecked(raw: &[u8; HEADER_BYTES]) -> Header {
        let [units, games, moves] = [16, 24, 32].map(|at| u64::from_le_bytes(field(raw, at)));
        let number = |at| u32::from_le_bytes(field(raw, at)) as usize;
        Header {
            last: raw[14] == 1,
            before: Progress { units, games, moves },
            len: number(40),
            entries: number(44),
            games: number(48),
            moves: number(52),
            text_bytes: number(56),
        }
    }

    #[cfg(feature = "python")]
    pub fn moves(&self) -> u64 {
        self.moves as u64
    }

    /// What the file holds up to the end of this block.
    pub fn after(&self) -> Progress {
        Progress {
            units: self.before.units + self.len.div_ceil(UNIT_BYTES) as u64,
            games: self.before.games + self.games as u64,
            moves: self.before.moves + self.moves as u64,
        }
    }

    /// Checks that `bytes` hold the whole block, undamaged.
    pub(super) fn verify_block(&self, bytes: &[u8]) -> Result<(), String> {
        let cut_off = || format!("the file is cut off: found {} of the block's {} bytes", bytes.len(), self.len);
        verify_checksum(bytes.get(CHECKED_FROM..self.len).ok_or_else(cut_off)?, field(bytes, 8))
    }

    /// Writes the header into a block that is otherwise complete.
    pub(super) fn write_to(&self, block: &mut [u8]) {
        let Progress { units, games, moves } = self.before;
        let mut fields = [VERSION.to_le_bytes(), [self.last.into(), 0]].concat();
        fields.extend([units, games, moves].map(u64::to_le_bytes).as_flattened());
        let sizes = [self.len, self.entries, self.games, self.moves, self.text_bytes];
        fields.extend(sizes.map(|size| (size as u32).to_le_bytes()).as_flattened());
        fields.extend(crc32fast::hash(&fields).to_le_bytes());
        block[CHECKED_FROM..HEADER_BYTES].copy_from_slice(&fields);
        let checksum = crc32fast::hash(&block[CHECKED_FROM..]);
        block[..CHECKED_FROM].copy_from_slice(&[&MAGIC[..], &checksum.to_le_bytes()].concat());
    }
}

fn verify_checksum(bytes: &[u8], stored: [u8; 4]) -> Result<(), String> {
    let (found, expected) = (crc32fast::hash(bytes), u32::from_le_bytes(stored));
    if found == expected { Ok(()) } else { Err(format!("found checksum {found:08x}, expected {expected:08x}")) }
}
