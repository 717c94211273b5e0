//! Any position of a `.games` file, without a scan.

use std::fs::File;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::board::Size;
use crate::error::{Error, Result};
use crate::formats::games::{self, Block, HEADER_BYTES, Header, UNIT_BYTES};
#[cfg(feature = "go")]
use crate::record::GameRecord;
use crate::system::file_bytes::FileBytes;

/// An open `.games` file, whose positions are those after each move. Each block is checked when it is first used.
pub(crate) struct GamesFile {
    name: String,
    bytes: FileBytes,
    /// For each unit, the block that it lies in, once a search has needed it.
    blocks: Vec<OnceLock<BlockPlace>>,
    positions: u64,
}

struct BlockPlace {
    first_unit: u64,
    len: u32,
    moves_before: u64,
    is_checked: AtomicBool,
}

impl GamesFile {
    /// Opens the file and checks its end. Returns `None` if it is not an uncompressed `.games` file.
    pub fn open(path: &Path) -> Result<Option<GamesFile>> {
        let name = path.to_string_lossy();
        let open = || {
            let bytes = FileBytes::new(File::open(path)?)?;
            if !games::has_magic(&bytes.read(0, HEADER_BYTES)?) {
                return Ok(None);
            }
            let blocks = (0..bytes.len().div_ceil(UNIT_BYTES as u64)).map(|_| OnceLock::new()).collect();
            let mut file = GamesFile { name: name.to_string(), bytes, blocks, positions: 0 };
            file.positions = file.check_end()?;
            Ok(Some(file))
        };
        if path.is_file() { open().map_err(|error: Error| error.in_file(&name)) } else { Ok(None) }
    }

    pub fn len(&self) -> u64 {
        self.positions
    }

    /// Hands `take` the planes of the position at `index`, counted from 0.
    pub fn with_board<T>(&self, index: u64, take: impl FnOnce(Size, &[u8]) -> T) -> Result<T> {
        self.at_move(index, |block, index| block.with_position(index, take))
    }

    /// Returns the record that the move at `index` belongs to, and the moves that it has before that one.
    #[cfg(feature = "go")]
    pub fn record(&self, index: u64) -> Result<(GameRecord, usize)> {
        self.at_move(index, |block, index| block.record(index))
    }

    /// Hands `take` the block of a move, and the move's index within it.
    fn at_move<T>(&self, index: u64, take: impl FnOnce(Block, usize) -> Result<T, String>) -> Result<T> {
        let found = self.find_block(index).and_then(|place| {
            self.with_block(place, |block| match index.checked_sub(block.header.before.moves) {
                Some(index) if index < block.header.moves() => take(block, index as usize),
                _ => Err(format!("position {} is not here: blocks are missing or out of order", index + 1)),
            })
        });
        found.map_err(|error| error.in_file(&self.name))
    }

    /// Returns the number of positions.
    fn check_end(&self) -> Result<u64> {
        self.with_block(self.place_of(self.blocks.len() - 1)?, |Block { header, .. }| {
            match (header.last, header.before.units * UNIT_BYTES as u64 + header.len as u64 == self.bytes.len()) {
                (true, true) => Ok(header.after().moves),
                (true, false) => Err("found more data after the last block".into()),
                (false, _) => Err("the file is cut off after this block".into()),
            }
        })
    }

    fn place_of(&self, unit: usize) -> Result<&BlockPlace> {
        if let Some(place) = self.blocks[unit].get() {
            return Ok(place);
        }
        let read = |offset| self.bytes.read(offset, HEADER_BYTES);
        let (header, offset) = (Header::find(unit as u64, read)?, (unit * UNIT_BYTES) as u64);
        self.bytes.check_intact()?;
        let Some(Header { before, len, .. }) = header else {
            let cause = Header::parse(&read(offset)?).err().unwrap_or_else(|| "the block is out of order".into());
            return Err(Error::data(format!("block at byte {offset}: {cause}")));
        };
        let (first_unit, moves_before, is_checked) = (before.units, before.moves, AtomicBool::new(false));
        Ok(self.blocks[unit].get_or_init(|| BlockPlace { first_unit, len: len as u32, moves_before, is_checked }))
    }

    /// Bisects the units for the last block that starts at or before the position.
    fn find_block(&self, index: u64) -> Result<&BlockPlace> {
        let (mut low, mut len) = (0, self.blocks.len());
        while len > 1 {
            let middle = low + len / 2;
            low = std::hint::select_unpredictable(self.place_of(middle)?.moves_before <= index, middle, low);
            len -= len / 2;
        }
        self.place_of(low)
    }

    fn with_block<T>(&self, place: &BlockPlace, take: impl FnOnce(Block) -> Result<T, String>) -> Result<T> {
        let offset = place.first_unit * UNIT_BYTES as u64;
        let bytes = self.bytes.read(offset, place.len as usize)?;
        // Bytes that are read anew must be checked anew.
        let is_known = self.bytes.mapping().is_some() && place.is_checked.load(Ordering::Relaxed);
        let check = || Block::parse(&bytes).inspect(|_| place.is_checked.store(true, Ordering::Relaxed));
        let result = is_known.then(|| Block::reopen(&bytes)).flatten().map_or_else(check, Ok).and_then(take);
        self.bytes.check_intact()?;
        result.map_err(|cause| Error::data(format!("block at byte {offset}: {cause}")))
    }
}
