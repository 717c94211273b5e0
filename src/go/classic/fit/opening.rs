//! Fits the correction of the lead in the opening to a teacher's lead.
//!
//! Results cannot give it: an opening says little about a result, and a handicap is chosen to make a game close.

use super::genetic::{Population, ranges};
use crate::error::Result;
use crate::go::classic::analyst::{AnalysisBudget, Analyst};
use crate::go::classic::judgment::OpeningTerms;
use crate::go::classic::labels::Labels;
use crate::go::classic::params::{Genome, Level, OpeningValues, Params};
use crate::go::classic::teacher::Teacher;
use crate::go::maths::mean;
use crate::go::rules::{Assumed, game_after};
use crate::go::work::Work;
use crate::record::GameRecord;

const STAGE: &str = "openings";
const POPULATION: usize = 32;
const GENERATIONS: usize = 80;
/// The spread of the first generation, as a share of each parameter's range.
const INITIAL_SPREAD: f32 = 0.2;
/// A position has at most this many moves for each point of the board.
const MAX_MOVES_PER_POINT: f64 = 0.6;

pub struct Sample {
    terms: OpeningTerms,
    /// The teacher's lead minus the uncorrected one.
    shortfall: f32,
}

/// Draws one position each from up to `games` even games and as many others.
pub fn samples(
    records: &[GameRecord],
    games: usize,
    params: &Params,
    teacher: &dyn Teacher,
    work: &Work,
) -> Result<Vec<Sample>> {
    let pick =
        |even| work.pick(STAGE, records, games, |record| record.is_even() == even && teacher.can_judge(record.size));
    let analyst = || Analyst::new(params.clone(), Level::default());
    let samples = work.gather(STAGE, &[pick(true), pick(false)].concat(), analyst, |analyst, record, random| {
        // Squaring favours early positions, where the correction is largest.
        let moves = random.unit().powi(2) * MAX_MOVES_PER_POINT * record.size.points() as f64;
        let game = game_after(record, (moves as usize).min(record.move_count()), Assumed::default());
        let analysis = analyst.analyze_corrected(&game, AnalysisBudget::DEFAULT);
        let terms = OpeningTerms::new(&game, analysis.lead_terms.undecided, analysis.group_map.filled);
        vec![teacher.judge(&[game]).map(|verdicts| Sample { terms, shortfall: verdicts[0].lead - analysis.lead })]
    });
    samples.into_iter().collect()
}

pub fn fit(samples: &[Sample], work: &Work) -> OpeningValues {
    let (ranges, start) = (ranges::<OpeningValues>(), OpeningValues::default().genes());
    let mut random = work.random("opening values", 0);
    let mut population = Population::around(&ranges, &start, INITIAL_SPREAD, POPULATION, &mut random);
    population.evolve(GENERATIONS, &mut random, &|| {}, &|_, genes| {
        let values = OpeningValues::from_genes(genes);
        mean(samples.iter().map(|sample| f64::from(sample.terms.correction(&values) - sample.shortfall).powi(2)))
    });
    OpeningValues::from_genes(&population.best().1)
}
