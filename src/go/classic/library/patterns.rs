//! A pattern library in memory and as a file.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use super::features::{Context, FEATURES};
use crate::board::Color;
use crate::error::{Error, Result};
use crate::go::maths::{exp, ln};
use crate::go::rules::{Point, Position};
use crate::go::solver::Solver;

const MAGIC: &[u8; 8] = b"STONEPAT";
const VERSION: u32 = 2;
/// The header holds the magic number, the version, the checksum of all that follows the checksum, and the number of
/// shapes.
const HEADER_BYTES: usize = 20;
/// After the header come the weights of a move's values in each phase, and then the log strengths of the features.
const TABLE_BYTES: usize = 4 * (PHASES * WEIGHTS + FEATURES);
/// Each shape is stored as its key and its log strength.
const SHAPE_BYTES: usize = 5;
/// A shape's log strength is multiplied by this and stored as a signed byte.
const STRENGTH_SCALE: f32 = 32.0;
/// Shapes are looked up by this many leading bits of their keys.
const INDEX_BITS: u32 = 18;
/// A weight or log strength of this size marks a file as damaged.
const MAX_MAGNITUDE: f32 = 100.0;

pub const WEIGHTS: usize = 5;
/// The weights of a move's values: shape, territory, strategic value, follow-up, and the gain for the target.
pub type Weights = [f32; WEIGHTS];

pub const PHASES: usize = 3;
pub const PHASE_NAMES: [&str; PHASES] = ["opening", "middle game", "endgame"];
/// A phase ends when this share of the points holds a stone, which on 19x19 is near moves 50 and 150.
const PHASE_ENDS: [f32; PHASES - 1] = [0.14, 0.39];

pub fn phase(position: &Position) -> usize {
    let filled = 1.0 - position.empty_count() as f32 / position.grid.size.points() as f32;
    PHASE_ENDS.iter().filter(|&&end| filled >= end).count()
}

struct Contents {
    bytes: Cow<'static, [u8]>,
    weights: [Weights; PHASES],
    features: Vec<f32>,
    shapes_start: usize,
    /// Where the shapes begin whose keys start with each value of [`INDEX_BITS`] bits.
    index: Vec<u32>,
}

/// Shapes and features of moves, rated by how often players chose them. Clones share their memory.
#[derive(Clone)]
pub struct Library(Arc<Contents>);

fn read_u32(bytes: &[u8]) -> u32 {
    u32::from_le_bytes(std::array::from_fn(|index| bytes[index]))
}

impl Library {
    /// The size limit of a library file, which is ten times the most that `go learn` writes.
    pub(crate) const MAX_BYTES: u64 = 64 << 20;

    /// Reads a file that `stonecount go learn` wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Library> {
        Library::open(bytes.to_vec().into())
    }

    fn open(bytes: Cow<'static, [u8]>) -> Result<Library> {
        if bytes.len() < HEADER_BYTES || !bytes.starts_with(MAGIC) {
            return Err(Error::data("not a pattern library of `go learn`"));
        }
        let [version, checksum, shapes] = [8, 12, 16].map(|at| read_u32(&bytes[at..]));
        // Version 1 has one set of weights, which serves every phase.
        let phases = if version == 1 { 1 } else { PHASES };
        let table_bytes = TABLE_BYTES - 4 * (PHASES - phases) * WEIGHTS;
        let expected = (HEADER_BYTES + table_bytes) as u64 + u64::from(shapes) * SHAPE_BYTES as u64;
        if !(1..=VERSION).contains(&version) {
            return Err(Error::data(format!(
                "the library is of version {version}; this program reads up to version {VERSION}"
            )));
        } else if bytes.len() as u64 != expected {
            return Err(Error::data(format!("the library has {} bytes, expected {expected}", bytes.len())));
        } else if crc32fast::hash(&bytes[16..]) != checksum {
            return Err(Error::data("the library is damaged: its checksum does not match"));
        }
        let (table, shapes) = bytes[HEADER_BYTES..].split_at(table_bytes);
        let mut features: Vec<f32> = table.chunks_exact(4).map(|number| f32::from_bits(read_u32(number))).collect();
        let keys = || shapes.chunks_exact(SHAPE_BYTES).map(read_u32);
        if !features.iter().all(|number| number.abs() < MAX_MAGNITUDE) || !keys().is_sorted() {
            return Err(Error::data(
                "the library is damaged: a strength is out of range, or the shapes are out of order",
            ));
        }
        let weights =
            std::array::from_fn(|phase| std::array::from_fn(|index| features[phase % phases * WEIGHTS + index]));
        features.drain(..phases * WEIGHTS);
        let shapes_start = HEADER_BYTES + table_bytes;
        let mut index = vec![0; (1 << INDEX_BITS) + 1];
        keys().for_each(|key| index[(key >> (32 - INDEX_BITS)) as usize + 1] += 1);
        (1..index.len()).for_each(|bucket| index[bucket] += index[bucket - 1]);
        Ok(Library(Arc::new(Contents { bytes, weights, features, shapes_start, index })))
    }

    /// `shapes` are keys with the logarithms of their strengths, in any order.
    pub(super) fn assemble(
        weights: [Weights; PHASES],
        features: &[f32],
        mut shapes: Vec<(u32, f32)>,
    ) -> Result<Library> {
        shapes.sort_unstable_by_key(|&(key, _)| key);
        let mut body = (shapes.len() as u32).to_le_bytes().to_vec();
        body.extend(weights.iter().flatten().chain(features).flat_map(|number| number.to_le_bytes()));
        for (key, strength) in shapes {
            body.extend(key.to_le_bytes());
            body.push((strength * STRENGTH_SCALE).round() as i8 as u8);
        }
        Library::open(
            [&MAGIC[..], &VERSION.to_le_bytes(), &crc32fast::hash(&body).to_le_bytes(), &body].concat().into(),
        )
    }

    fn shapes(&self) -> &[[u8; SHAPE_BYTES]] {
        self.0.bytes[self.0.shapes_start..].as_chunks().0
    }

    pub(crate) fn with_weights(&self, weights: [Weights; PHASES]) -> Result<Library> {
        Library::assemble(
            weights,
            &self.0.features,
            self.shapes().iter().map(|shape| (read_u32(shape), strength(shape))).collect(),
        )
    }

    #[doc(hidden)]
    pub fn bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    #[doc(hidden)]
    pub fn shape_count(&self) -> usize {
        self.shapes().len()
    }

    pub(crate) fn weights(&self, phase: usize) -> Weights {
        self.0.weights[phase]
    }

    #[inline]
    fn shape(&self, key: u32) -> Option<f32> {
        let bucket = (key >> (32 - INDEX_BITS)) as usize;
        let shapes = &self.shapes()[self.0.index[bucket] as usize..self.0.index[bucket + 1] as usize];
        shapes.iter().find(|shape| read_u32(*shape) == key).map(strength)
    }

    /// Returns each move that the simple ko rule allows, with its log probability, the likeliest first.
    pub(crate) fn rank(
        &self,
        position: &Position,
        color: Color,
        recent: [Option<Point>; 2],
        solver: &mut Solver,
    ) -> Vec<(Point, f32)> {
        let mut context = Context::new(position, color, recent, solver);
        let rate = |point| {
            let mut sum = 0.0;
            context.features(point, |feature| sum += self.0.features[feature]);
            context.view.look_up(point, |key| self.shape(key).map(|strength| sum += strength).is_some());
            (point, sum)
        };
        let mut moves: Vec<_> =
            position.grid.points().filter(|&point| position.is_legal(point, color)).map(rate).collect();
        moves.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        let best = moves.first().map_or(0.0, |first| first.1);
        let total = best + ln(moves.iter().map(|(_, sum)| exp(sum - best)).sum());
        moves.iter_mut().for_each(|(_, sum)| *sum -= total);
        moves
    }
}

fn strength(shape: &[u8; SHAPE_BYTES]) -> f32 {
    f32::from(shape[4] as i8) / STRENGTH_SCALE
}

impl Default for Library {
    /// The shipped library.
    fn default() -> Library {
        static BYTES: &[u8] = include_bytes!("shipped.patterns");
        static SHIPPED: LazyLock<Library> =
            LazyLock::new(|| Library::open(BYTES.into()).expect("the tests open the shipped library"));
        SHIPPED.clone()
    }
}
