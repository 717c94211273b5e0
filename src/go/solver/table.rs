//! What a search remembers of each position.

use std::ops::Range;

use super::policy::RankedMove;
use super::search::{COMPLETE, THREATS};
use super::zone::Zone;
use crate::board::Color;
use crate::go::features::HashesMap;
use crate::go::rules::Point;

/// A table that has grown past this many positions is dropped, since clearing it would slow every later search.
const KEPT_POSITIONS: usize = 1 << 11;

/// A side's win against every move that was tried.
#[derive(Clone, Copy)]
pub struct Proof {
    pub zone: Zone,
    /// The winner's move, or the loser's that takes the longest proof.
    pub point: Point,
    /// The least balance of ko threats with which it holds.
    pub threats: i8,
    /// Every move of the loser that costs less than this more than its best one was tried.
    pub breadth: u8,
    /// The earliest ply whose position it takes to repeat.
    pub repeats: u16,
    /// The number of its positions.
    pub size: u32,
}

impl Proof {
    pub fn at_once(zone: Zone, point: Point) -> Proof {
        Proof { zone, point, threats: -THREATS, breadth: COMPLETE, repeats: u16::MAX, size: 1 }
    }

    /// Makes this depend on the answer to one more move of the loser.
    pub fn include(&mut self, answer: &Proof) {
        self.zone.join(&answer.zone);
        self.threats = self.threats.max(answer.threats);
        self.breadth = self.breadth.min(answer.breadth);
        self.repeats = self.repeats.min(answer.repeats);
        self.size = self.size.saturating_add(answer.size);
    }
}

/// With `threats` or fewer, a search finds no proof until its budget is at least `budget`.
#[derive(Clone, Copy, Default)]
pub struct Failure {
    pub threats: i8,
    pub budget: u16,
}

#[derive(Clone, Default)]
pub struct Entry {
    /// Its moves in [`Table::moves`], once they are ranked.
    pub moves: Range<u32>,
    /// For each colour, the place of its proof counted from 1.
    proofs: [u32; 2],
    pub failures: [Failure; 2],
    /// The move that last withstood the other side's search.
    pub refutation: Option<Point>,
    /// The ply and the balance of threats with which it is being searched.
    pub on_path: Option<(u16, i8)>,
}

#[derive(Default)]
pub struct Table {
    places: HashesMap<u64, u32>,
    pub entries: Vec<Entry>,
    pub moves: Vec<RankedMove>,
    proofs: Vec<Proof>,
}

impl Table {
    pub fn clear(&mut self) {
        if self.entries.len() > KEPT_POSITIONS {
            *self = Table::default();
        }
        self.places.clear();
        self.entries.clear();
        self.moves.clear();
        self.proofs.clear();
    }

    /// Returns the place of a key's entry, which is made if it is new.
    pub fn find(&mut self, key: u64) -> usize {
        let add = || {
            self.entries.push(Entry::default());
            self.entries.len() as u32 - 1
        };
        *self.places.entry(key).or_insert_with(add) as usize
    }

    pub fn proof(&self, entry: usize, winner: Color) -> Option<&Proof> {
        self.entries[entry].proofs[winner as usize].checked_sub(1).map(|place| &self.proofs[place as usize])
    }

    pub fn store(&mut self, entry: usize, winner: Color, proof: Proof) {
        match &mut self.entries[entry].proofs[winner as usize] {
            place @ 0 => {
                self.proofs.push(proof);
                *place = self.proofs.len() as u32;
            }
            place => self.proofs[*place as usize - 1] = proof,
        }
    }
}
