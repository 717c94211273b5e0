//! Multi-level species compete-and-die-out: populations evolve apart, the weaker half dies, and the
//! survivors seed the next level.

use super::genetic::{Genes, Population};
use crate::contest::Random;

const SPECIES_SIZE: usize = 10;
const GENERATIONS_A_LEVEL: usize = 12;
/// The species at each level.
const SPECIES: [usize; 4] = [8, 4, 2, 1];
/// The evaluations of a whole run.
pub const BUDGET: usize = SPECIES_SIZE * GENERATIONS_A_LEVEL * SPECIES[0] * SPECIES.len();

/// The lowest loss found, and its genes.
pub fn minimize(ranges: &[[f32; 2]], random: &mut Random, loss: &(impl Fn(&[f32]) -> f64 + Sync)) -> (f64, Genes) {
    let mut all: Vec<Population> =
        (0..SPECIES[0]).map(|_| Population::anywhere(ranges, SPECIES_SIZE, random)).collect();
    for (level, &count) in SPECIES.iter().enumerate() {
        // Each level searches more finely than the one before.
        let scale = 0.08 / (1 << (2 * level)) as f32;
        all.truncate(count);
        for species in all.iter_mut().filter(|_| level > 0) {
            // The survivors grow into the room that the dead have left.
            let offspring = Population::around(ranges, &species.best().1, 2.0 * scale, species.members.len(), random);
            species.members.extend(offspring.members);
        }
        for species in &mut all {
            for generation in 0..GENERATIONS_A_LEVEL {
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

/// The simple genetic algorithm, with as many evaluations.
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
