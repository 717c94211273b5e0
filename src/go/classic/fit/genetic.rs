//! A simple genetic algorithm with tournament selection, blend crossover, mutation and elitism.

use rayon::prelude::*;

use crate::go::classic::params::Genome;
use crate::go::rules::rounded;
use crate::random::Random;

/// This many of the best members pass into the next generation unchanged.
const ELITE: usize = 2;
/// A parent is the best of this many random members.
const TOURNAMENT_SIZE: usize = 3;
/// The standard deviation of a child's place on the line through its parents, which lie at 0 and 1.
const CROSSOVER_DEVIATION: f32 = 0.6;
/// The standard deviation of each gene's own offset from that place.
const GENE_CROSSOVER_DEVIATION: f32 = 0.3;
/// The probability that a child's gene mutates.
const MUTATION_RATE: f64 = 0.25;
/// The size of a mutation at the end of a run, as a share of the gene's range.
const FINAL_MUTATION: f32 = 0.005;
/// What is added to that at the start. It decays quadratically.
const EXTRA_INITIAL_MUTATION: f32 = 0.06;

pub type Genes = Vec<f32>;

/// Individuals with their losses, best first.
#[derive(Clone)]
pub struct Population {
    ranges: Vec<[f32; 2]>,
    pub members: Vec<(f64, Genes)>,
}

pub fn ranges<G: Genome>() -> Vec<[f32; 2]> {
    G::RANGES.iter().map(|(_, range)| *range).collect()
}

impl Population {
    /// Makes a population of `centre` and mutations of it. `scatter` is their size, as a share of each range.
    pub fn around(ranges: &[[f32; 2]], centre: &[f32], scatter: f32, size: usize, random: &mut Random) -> Population {
        let mut population = Population { ranges: ranges.to_vec(), members: vec![(f64::INFINITY, centre.to_vec())] };
        while population.members.len() < size {
            let genes = population.mutate(centre.to_vec(), 1.0, scatter, random);
            population.members.push((f64::INFINITY, genes));
        }
        population
    }

    /// Makes a population that is uniformly random over all ranges.
    pub fn anywhere(ranges: &[[f32; 2]], size: usize, random: &mut Random) -> Population {
        let mut genes = || ranges.iter().map(|[low, high]| low + (high - low) * random.unit() as f32).collect();
        Population { ranges: ranges.to_vec(), members: (0..size).map(|_| (f64::INFINITY, genes())).collect() }
    }

    /// Evaluates each member once, and sorts the best first. The loss may differ from one generation to the next.
    pub fn rank(&mut self, loss: &(impl Fn(&[f32]) -> f64 + Sync)) {
        self.members.par_iter_mut().for_each(|member| member.0 = loss(&member.1));
        self.members.sort_by(|a, b| a.0.total_cmp(&b.0));
    }

    /// Replaces all but the elite by children. `mutation` is a share of each range.
    pub fn breed(&mut self, mutation: f32, random: &mut Random) {
        let size = self.members.len();
        let mut next = self.members[..ELITE].to_vec();
        while next.len() < size {
            let [mother, father] = [0, 1]
                .map(|_| &self.members[(0..TOURNAMENT_SIZE).map(|_| random.below(size)).fold(size, usize::min)].1);
            // Moving all genes together along the parents' line follows correlated parameters, which independent steps
            // do not.
            let along = 0.5 + CROSSOVER_DEVIATION * random.normal() as f32;
            let blend = |(mother, father): (&f32, &f32)| {
                mother + (father - mother) * (along + GENE_CROSSOVER_DEVIATION * random.normal() as f32)
            };
            let child = mother.iter().zip(father).map(blend).collect();
            next.push((f64::INFINITY, self.mutate(child, MUTATION_RATE, mutation, random)));
        }
        self.members = next;
    }

    fn mutate(&self, mut genes: Genes, share: f64, scale: f32, random: &mut Random) -> Genes {
        for (gene, &[low, high]) in genes.iter_mut().zip(&self.ranges) {
            let step = if random.unit() < share { scale * (high - low) * random.normal() as f32 } else { 0.0 };
            *gene = (rounded(*gene + step, 4) as f32).clamp(low, high);
        }
        genes
    }

    pub fn best(&self) -> &(f64, Genes) {
        &self.members[0]
    }

    /// Returns the mean of the better half, which is less noisy than the best member when the loss comes from a sample.
    pub fn consensus(&self) -> Genes {
        let better = &self.members[..self.members.len() / 2];
        let mean = |gene: usize| better.iter().map(|member| member.1[gene]).sum::<f32>() / better.len() as f32;
        (0..self.ranges.len()).map(|gene| rounded(mean(gene), 4) as f32).collect()
    }

    /// Runs for `generations`, with less mutation as it goes. `loss` is given the generation.
    pub fn evolve(
        &mut self,
        generations: usize,
        random: &mut Random,
        tick: &dyn Fn(),
        loss: &(impl Fn(usize, &[f32]) -> f64 + Sync),
    ) {
        for generation in 0..generations {
            if generation > 0 {
                let left = 1.0 - generation as f32 / generations as f32;
                self.breed(FINAL_MUTATION + EXTRA_INITIAL_MUTATION * left * left, random);
            }
            self.rank(&|genes: &[f32]| loss(generation, genes));
            tick();
        }
    }
}
