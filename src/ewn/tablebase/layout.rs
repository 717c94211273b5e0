//! The place of each position in a table.
//!
//! Armies are grouped by their number of pieces and their *potential*, the sum of the files and ranks that their pieces
//! have left to go. A block holds one group of waiting armies, as rows, against one group of movers, as columns. Every
//! move lowers the sum of the two potentials, so a block depends only on blocks with a lower sum.

use std::collections::BTreeMap;

use super::extent::{Extent, numberings};
use crate::ewn::rules::{Army, GOAL, State, steps_left};

/// The entry of a certain win. As a power of 6, it keeps games that end within 12 rolls free of rounding.
pub(crate) const CERTAIN: u32 = 6u32.pow(12);

/// The mover's win probability times [`CERTAIN`], little-endian.
pub(super) type Entry = [u8; 4];

/// The armies of one size and potential. Pairs of mirror images come first, and then the symmetric armies. An army's
/// *rank* is its index here.
pub(super) struct Group {
    pub armies: Vec<Army>,
    pairs: usize,
    pieces: usize,
    potential: usize,
}

impl Group {
    /// Only the first army of a pair has a row.
    pub fn rows(&self) -> usize {
        self.armies.len() - self.pairs
    }

    pub fn rank_of_row(&self, row: usize) -> usize {
        row + row.min(self.pairs)
    }

    #[inline]
    pub fn mirrored(&self, rank: usize) -> usize {
        rank ^ usize::from(rank < 2 * self.pairs)
    }
}

pub(super) struct Block {
    pub waiting: usize,
    pub moving: usize,
    pub potential: usize,
    pub entries: usize,
}

pub(super) struct Layout {
    pub groups: Vec<Group>,
    pub blocks: Vec<Block>,
    /// Where each block starts, by its two groups.
    block_starts: Vec<usize>,
    /// Where the codes of each set of numbers start.
    code_starts: [usize; 64],
    /// For each army's code, its rank times 256 plus the index of its group.
    places: Vec<u32>,
}

impl Layout {
    pub fn new(extent: Extent) -> Layout {
        let (mut code_starts, mut codes) = ([0; 64], 0);
        let mut sorted = BTreeMap::<(usize, usize), [Vec<Army>; 2]>::new();
        for set in (1..=extent.more).flat_map(numberings) {
            code_starts[set.index()] = codes;
            codes += 24usize.pow(set.count() as u32);
            each_placing(Army::default(), &set.iter().collect::<Vec<_>>(), &mut |army| {
                let image = army.mirrored().renumbered();
                if army == army.renumbered() && army <= image {
                    let potential = army.pieces().flat_map(|(_, spot)| steps_left(spot)).map(usize::from).sum();
                    let [paired, single] = sorted.entry((set.count(), potential)).or_default();
                    if army == image { single.push(army) } else { paired.extend([army, image]) }
                }
            });
        }
        let group = |((pieces, potential), [paired, single]): (_, [Vec<Army>; 2])| Group {
            pairs: paired.len() / 2,
            armies: [paired, single].concat(),
            pieces,
            potential,
        };
        let groups: Vec<Group> = sorted.into_iter().map(group).collect();
        let blocks = blocks(&groups, extent);
        let (mut block_starts, mut start) = (vec![0; groups.len() * groups.len()], 0);
        for block in &blocks {
            block_starts[block.waiting * groups.len() + block.moving] = start;
            start += block.entries;
        }
        let mut places = vec![0; codes];
        for (index, group) in (0..).zip(&groups) {
            (0..).zip(&group.armies).for_each(|(rank, &army)| places[code(&code_starts, army)] = rank << 8 | index);
        }
        Layout { groups, blocks, block_starts, code_starts, places }
    }

    /// An army's group, and its rank there.
    #[inline]
    fn place(&self, army: Army) -> (usize, usize) {
        let place = self.places[code(&self.code_starts, army.renumbered())] as usize;
        (place & 0xff, place >> 8)
    }

    /// Returns where the row of a waiting army starts against a group of movers, and whether that row belongs to the
    /// army's mirror image.
    #[inline]
    pub fn row(&self, waiting: Army, moving: usize) -> (usize, bool) {
        let (group, rank) = self.place(waiting);
        let pairs = self.groups[group].pairs;
        let (row, mirrored) = if rank < 2 * pairs { (rank / 2, rank % 2 == 1) } else { (rank - pairs, false) };
        (self.block_starts[group * self.groups.len() + moving] + row * self.groups[moving].armies.len(), mirrored)
    }

    /// The entry of an unfinished position within the extent.
    #[inline]
    pub fn index(&self, state: State) -> usize {
        let (moving, rank) = self.place(state.own);
        let (start, mirrored) = self.row(state.other, moving);
        start + if mirrored { self.groups[moving].mirrored(rank) } else { rank }
    }
}

fn blocks(groups: &[Group], extent: Extent) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (waiting, rows) in groups.iter().enumerate() {
        for (moving, columns) in groups.iter().enumerate() {
            if extent.includes(rows.pieces, columns.pieces) {
                let (potential, entries) = (rows.potential + columns.potential, rows.rows() * columns.armies.len());
                blocks.push(Block { waiting, moving, potential, entries });
            }
        }
    }
    blocks.sort_by_key(|block| block.potential);
    blocks
}

/// Calls `visit` with every way to add `pieces` to an army, on any spot but the goal.
fn each_placing(army: Army, pieces: &[u8], visit: &mut impl FnMut(Army)) {
    let [piece, rest @ ..] = pieces else { return visit(army) };
    for spot in (GOAL + 1..=25).filter(|&spot| !army.holds(spot)) {
        each_placing(army.with(*piece, spot), rest, visit);
    }
}

#[inline]
fn code(starts: &[usize; 64], army: Army) -> usize {
    starts[army.alive().index()] + army.pieces().fold(0, |code, (_, spot)| 24 * code + usize::from(spot - GOAL - 1))
}
