//! Fits the added values of each level, and the win probability, to the results of games.

use super::genetic::{Population, ranges};
use super::species;
use crate::board::Color;
use crate::go::classic::analyst::{Analyst, Care};
use crate::go::classic::judgment::{Balance, win_chance};
use crate::go::classic::labels::{Labels, Outcome};
use crate::go::classic::maths::{mean, surprise};
use crate::go::classic::params::{Chance, Genome, Level, Params, Worth};
use crate::go::classic::work::Work;
use crate::go::rules::{Assumed, Replay};
use crate::record::GameRecord;

/// A level's own set must explain about so many positions better before it strays far from the common one.
const COMMON_WEIGHT: f64 = 1000.0;

pub struct Sample {
    balance: Balance,
    area_to_tie: f32,
    level: Option<usize>,
    outcome: Outcome,
}

impl Sample {
    fn lead(&self, worth: &Worth) -> f32 {
        self.balance.expected_area(worth) - self.area_to_tie
    }
}

/// Two positions from anywhere in each game that was counted or resigned.
pub fn samples(records: &[GameRecord], games: usize, params: &Params, work: &Work) -> Vec<Sample> {
    const STAGE: &str = "results";
    // A handicap says that the players differ, which the position does not show.
    let decided = work.pick(STAGE, records, games, |record| record.outcome().is_some() && record.is_even());
    work.gather(
        STAGE,
        &decided,
        || Analyst::new(params.clone(), Level::default()),
        |analyst, record, random| {
            let (moves, mut replay) = (record.move_count() + 1, Replay::new(record, Assumed::default()));
            let sample = |half: usize| {
                replay.go_to((half * moves + random.below(moves)) / 2);
                let balance = analyst.analyze(&replay.game, Care::USUAL).balance;
                Some(Sample {
                    balance,
                    area_to_tie: replay.game.area_to_tie(),
                    level: record.level(),
                    outcome: record.outcome()?,
                })
            };
            (0..2).filter_map(sample).collect()
        },
    )
}

/// The set for `samples`, held near `common` if there is one.
fn fit_worth(samples: &[&Sample], common: Option<&Worth>, step: usize, work: &Work) -> Worth {
    let counted: Vec<_> = samples.iter().filter_map(|sample| Some((*sample, sample.outcome.lead?))).collect();
    let (ranges, start) = (ranges::<Worth>(), common.copied().unwrap_or_default().genes());
    let mut random = work.random("levels", step);
    let mut population = Population::around(&ranges, &start, 0.1, 32, &mut random);
    population.evolve(80, &mut random, &|| {}, &|_, genes| {
        let worth = Worth::from_genes(genes);
        let misses = counted.iter().map(|(sample, lead)| f64::from(sample.balance.miss(sample.lead(&worth), *lead)));
        let strays = genes
            .iter()
            .zip(&start)
            .zip(&ranges)
            .map(|((gene, start), [low, high])| f64::from((gene - start) / (high - low)));
        misses.sum::<f64>()
            + if common.is_some() { COMMON_WEIGHT } else { 30.0 } * strays.map(|stray| stray * stray).sum::<f64>()
    });
    work.watcher.tick();
    Worth::from_genes(&population.best().1)
}

/// Each level's set from the games of its rank, and how many positions those gave.
pub fn fit_levels(samples: &[Sample], work: &Work) -> [(Worth, usize); Level::COUNT] {
    work.watcher.begin("levels", Level::COUNT + 1);
    let common = fit_worth(&samples.iter().collect::<Vec<_>>(), None, 0, work);
    std::array::from_fn(|index| {
        let own: Vec<_> =
            samples.iter().filter(|sample| sample.level == Some(index + 1) && sample.outcome.lead.is_some()).collect();
        (fit_worth(&own, Some(&common), index + 1, work), own.len())
    })
}

/// One level's set from all the games, whatever their ranks.
pub fn fit_level(samples: &[Sample], start: &Worth, work: &Work) -> (Worth, usize) {
    work.watcher.begin("level", 1);
    let counted: Vec<_> = samples.iter().filter(|sample| sample.outcome.lead.is_some()).collect();
    (fit_worth(&counted, Some(start), 0, work), counted.len())
}

/// The mean log loss that each algorithm reached, from the same seeds and with as many evaluations.
pub struct Comparison {
    pub species: Vec<f64>,
    pub simple: Vec<f64>,
}

pub fn fit_chance(samples: &[Sample], levels: &[Worth; Level::COUNT], work: &Work) -> (Chance, Comparison) {
    const STAGE: &str = "win probability";
    const RUNS: usize = 3;
    let forecast = |sample: &Sample| {
        let level = sample.level.and_then(Level::new).unwrap_or_default();
        (sample.lead(&levels[level.index()]), sample.balance.open, sample.outcome.winner == Color::Black)
    };
    let forecasts: Vec<_> = samples.iter().map(forecast).collect();
    let loss = |genes: &[f32]| {
        let chance = Chance::from_genes(genes);
        mean(forecasts.iter().map(|&(lead, open, won)| surprise(win_chance(lead, open, &chance), won)))
    };
    work.watcher.begin(STAGE, RUNS);
    let run = |run| {
        let by_species = species::minimize(&ranges::<Chance>(), &mut work.random(STAGE, run), &loss);
        let simply = species::minimize_simply(&ranges::<Chance>(), &mut work.random(STAGE, run), &loss);
        work.watcher.tick();
        (by_species, simply.0)
    };
    let (mut by_species, simple): (Vec<_>, Vec<_>) = (0..RUNS).map(run).unzip();
    let comparison = Comparison { species: by_species.iter().map(|(loss, _)| *loss).collect(), simple };
    by_species.sort_by(|a, b| a.0.total_cmp(&b.0));
    (Chance::from_genes(&by_species[0].1), comparison)
}
