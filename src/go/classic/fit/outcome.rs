//! Fits each level's point values, and the win probability, to the results of games.

use super::genetic::{Population, ranges};
use super::species;
use crate::board::Color;
use crate::go::classic::analyst::{AnalysisBudget, Analyst};
use crate::go::classic::judgment::{LeadTerms, black_win_probability};
use crate::go::classic::labels::{Labels, Outcome};
use crate::go::classic::params::{Genome, Level, Params, PointValues, WinModel};
use crate::go::maths::{log_loss, mean};
use crate::go::rules::{Assumed, Replay};
use crate::go::work::Work;
use crate::record::GameRecord;

/// The strength of the L2 penalty that holds a level's values near those fitted to all levels together.
const LEVEL_REGULARIZATION: f64 = 1000.0;
/// The strength of the penalty that holds those common values near their defaults.
const DEFAULT_REGULARIZATION: f64 = 30.0;
const POPULATION: usize = 32;
const GENERATIONS: usize = 80;
/// The spread of the first generation, as a share of each parameter's range.
const INITIAL_SPREAD: f32 = 0.1;

pub struct Sample {
    lead_terms: LeadTerms,
    area_to_tie: f32,
    level: Option<usize>,
    outcome: Outcome,
}

impl Sample {
    fn lead(&self, point_values: &PointValues) -> f32 {
        self.lead_terms.expected_area(point_values) - self.area_to_tie
    }
}

/// Draws one position from each half of each game that was counted or resigned.
pub fn samples(records: &[GameRecord], games: usize, params: &Params, work: &Work) -> Vec<Sample> {
    const STAGE: &str = "results";
    // Handicap games are left out, because their players differ in strength, which the position does not show.
    let decided = work.pick(STAGE, records, games, |record| record.outcome().is_some() && record.is_even());
    work.gather(
        STAGE,
        &decided,
        || Analyst::new(params.clone(), Level::default()),
        |analyst, record, random| {
            let (moves, mut replay) = (record.move_count() + 1, Replay::new(record, Assumed::default()));
            let sample = |half: usize| {
                replay.go_to((half * moves + random.below(moves)) / 2);
                let lead_terms = analyst.analyze(&replay.game, AnalysisBudget::DEFAULT).lead_terms;
                Some(Sample {
                    lead_terms,
                    area_to_tie: replay.game.area_to_tie(),
                    level: record.level(),
                    outcome: record.outcome()?,
                })
            };
            (0..2).filter_map(sample).collect()
        },
    )
}

/// Fits the values to `samples`, and holds them near `common` if that is given.
fn fit_point_values(samples: &[&Sample], common: Option<&PointValues>, step: usize, work: &Work) -> PointValues {
    let counted: Vec<_> = samples.iter().filter_map(|sample| Some((*sample, sample.outcome.lead?))).collect();
    let (ranges, start) = (ranges::<PointValues>(), common.copied().unwrap_or_default().genes());
    let mut random = work.random("levels", step);
    let mut population = Population::around(&ranges, &start, INITIAL_SPREAD, POPULATION, &mut random);
    population.evolve(GENERATIONS, &mut random, &|| {}, &|_, genes| {
        let point_values = PointValues::from_genes(genes);
        let errors = counted
            .iter()
            .map(|(sample, lead)| f64::from(sample.lead_terms.lead_error(sample.lead(&point_values), *lead)));
        let deviations = genes
            .iter()
            .zip(&start)
            .zip(&ranges)
            .map(|((gene, start), [low, high])| f64::from((gene - start) / (high - low)));
        errors.sum::<f64>()
            + if common.is_some() { LEVEL_REGULARIZATION } else { DEFAULT_REGULARIZATION }
                * deviations.map(|deviation| deviation * deviation).sum::<f64>()
    });
    work.reporter.tick();
    PointValues::from_genes(&population.best().1)
}

/// Fits each level's values to the games of its rank, and returns them with the number of positions used.
pub fn fit_levels(samples: &[Sample], work: &Work) -> [(PointValues, usize); Level::COUNT] {
    work.reporter.begin("levels", Level::COUNT + 1);
    let common = fit_point_values(&samples.iter().collect::<Vec<_>>(), None, 0, work);
    std::array::from_fn(|index| {
        let own: Vec<_> =
            samples.iter().filter(|sample| sample.level == Some(index + 1) && sample.outcome.lead.is_some()).collect();
        (fit_point_values(&own, Some(&common), index + 1, work), own.len())
    })
}

/// Fits one level's values to all the games, whatever their players' ranks.
pub fn fit_level(samples: &[Sample], start: &PointValues, work: &Work) -> (PointValues, usize) {
    work.reporter.begin("level", 1);
    let counted: Vec<_> = samples.iter().filter(|sample| sample.outcome.lead.is_some()).collect();
    (fit_point_values(&counted, Some(start), 0, work), counted.len())
}

/// The mean log loss that each algorithm reached, from the same seeds and with as many evaluations.
pub struct Comparison {
    pub species: Vec<f64>,
    pub simple: Vec<f64>,
}

pub fn fit_win_model(samples: &[Sample], levels: &[PointValues; Level::COUNT], work: &Work) -> (WinModel, Comparison) {
    const STAGE: &str = "win probability";
    const RUNS: usize = 3;
    let forecast = |sample: &Sample| {
        let level = sample.level.and_then(Level::new).unwrap_or_default();
        (sample.lead(&levels[level.index()]), sample.lead_terms.undecided, sample.outcome.winner == Color::Black)
    };
    let forecasts: Vec<_> = samples.iter().map(forecast).collect();
    let loss = |genes: &[f32]| {
        let win_model = WinModel::from_genes(genes);
        mean(
            forecasts
                .iter()
                .map(|&(lead, undecided, won)| log_loss(black_win_probability(lead, undecided, &win_model), won)),
        )
    };
    work.reporter.begin(STAGE, RUNS);
    let run = |run| {
        let by_species = species::minimize(&ranges::<WinModel>(), &mut work.random(STAGE, run), &loss);
        let simply = species::minimize_simply(&ranges::<WinModel>(), &mut work.random(STAGE, run), &loss);
        work.reporter.tick();
        (by_species, simply.0)
    };
    let (mut by_species, simple): (Vec<_>, Vec<_>) = (0..RUNS).map(run).unzip();
    let comparison = Comparison { species: by_species.iter().map(|(loss, _)| *loss).collect(), simple };
    by_species.sort_by(|a, b| a.0.total_cmp(&b.0));
    (WinModel::from_genes(&by_species[0].1), comparison)
}
