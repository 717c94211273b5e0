//! A genetic algorithm with competing species, known as multi-level species compete-and-die-out. Populations evolve
//! separately, the weaker half of them is dropped, and the survivors seed the next round.

use super::genetic::{Genes, Population};
use crate::random::Random;

const SPECIES_SIZE: usize = 10;
const GENERATIONS_PER_ROUND: usize = 12;
/// The number of species in each round.
const SPECIES: [usize; 4] = [8, 4, 2, 1];
/// The number of evaluations of the loss in a whole run.
pub const BUDGET: usize = SPECIES_SIZE * GENERATIONS_PER_ROUND * SPECIES[0] * SPECIES.len();
/// The size of a mutation in the first round, as a share of each range. Each round divides it by four.
const INITIAL_MUTATION: f32 = 0.08;

/// Returns the lowest loss found, and its genes.
pub fn minimize(ranges: &[[f32; 2]], random: &mut Random, loss: &(impl Fn(&[f32]) -> f64 + Sync)) -> (f64, Genes) {
    let mut all: Vec<Population> =
        (0..SPECIES[0]).map(|_| Population::anywhere(ranges, SPECIES_SIZE, random)).collect();
    for (round, &count) in SPECIES.iter().enumerate() {
        let scale = INITIAL_MUTATION / (1 << (2 * round)) as f32;
        all.truncate(count);
        for species in all.iter_mut().filter(|_| round > 0) {
            // Each surviving species doubles, which keeps the total population the same.
            let offspring = Population::around(ranges, &species.best().1, 2.0 * scale, species.members.len(), random);
            species.members.extend(offspring.members);
        }
        for species in &mut all {
            for generation in 0..GENERATIONS_PER_ROUND {
                if generation > 0 {
                    species.breed(scale, random);
                }
                species.rank(loss);
            }
        }
        all.sort_by(|a, b| a.best().0.total_cmp(&b.best().0));
    }
    all[0].best().clone()
}

/// Minimizes by the simple genetic algorithm with as many evaluations, for comparison.
pub fn minimize_simply(
    ranges: &[[f32; 2]],
    random: &mut Random,
    loss: &(impl Fn(&[f32]) -> f64 + Sync),
) -> (f64, Genes) {
    const SIZE: usize = 40;
    let mut population = Population::anywhere(ranges, SIZE, random);
    population.evolve(BUDGET / SIZE, random, &|| {}, &|_, genes| loss(genes));
    population.best().clone()
}
