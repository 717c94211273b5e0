//! Random numbers that are the same for the same seed on every machine.

#[cfg(feature = "go")]
use rand_distr::{Distribution, Gamma};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

#[derive(Clone, Debug)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// Returns one of many independent streams of a seed, so that results do not depend on which thread does the work.
    pub fn stream(seed: u64, stream: u64) -> Random {
        Random::new(xxhash_rust::xxh3::xxh3_64_with_seed(&stream.to_le_bytes(), seed))
    }

    /// Returns 64 random bits.
    #[inline]
    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Returns a uniform integer from 0 to `bound - 1`.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.word()) * bound as u128) >> 64) as usize
    }

    /// Returns a uniform number that is at least 0 and below 1.
    #[cfg(any(feature = "go", feature = "ewn"))]
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.word() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Returns a roughly standard normal number, as a sum of twelve uniform ones (Irwin-Hall). That needs no logarithm
    /// or cosine, whose rounding differs between systems.
    #[cfg(any(feature = "go", feature = "ewn"))]
    pub fn normal(&mut self) -> f64 {
        (0..12).map(|_| self.unit()).sum::<f64>() - 6.0
    }

    /// Returns an index with a chance in proportion to its weight.
    #[cfg(feature = "go")]
    pub fn weighted(&mut self, weights: &[f32]) -> usize {
        rand_distr::weighted::WeightedIndex::new(weights).map_or(0, |distribution| distribution.sample(&mut self.0))
    }

    /// Returns `len` shares that sum to 1, from a symmetric Dirichlet distribution with this total concentration.
    #[cfg(feature = "go")]
    pub fn dirichlet(&mut self, len: usize, concentration: f64) -> Vec<f32> {
        let gamma = Gamma::new(concentration / len as f64, 1.0).ok();
        let draws: Vec<f64> = (0..len).map(|_| gamma.map_or(1.0, |gamma| gamma.sample(&mut self.0))).collect();
        let sum = draws.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        draws.iter().map(|draw| (draw / sum) as f32).collect()
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).rev().for_each(|last| items.swap(last, self.below(last + 1)));
    }
}
