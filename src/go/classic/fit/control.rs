//! Fits influence and safety to who had each point at the end of counted games.

use super::genetic::{Population, ranges};
use crate::contest::Random;
use crate::go::classic::analyst::{Analysis, Analyst, Care};
use crate::go::classic::judgment::survey::Survey;
use crate::go::classic::judgment::{Evidence, Judgment};
use crate::go::classic::labels::Labels;
use crate::go::classic::maths::mean;
use crate::go::classic::params::{Blend, Genome, Influence, Level, Model, Params, Safety, Worth};
use crate::go::classic::work::Work;
use crate::go::rules::{Assumed, Game, game_after};
use crate::record::GameRecord;

const POPULATION: usize = 32;
/// Each generation is judged on so many positions, and the next on others.
const BATCH: usize = 240;
/// A count that misses the recorded result by more has misjudged a group, and teaches nothing.
const MAX_MISCOUNT: f32 = 4.0;

/// What a point of error in the lead weighs against the squared error of one point's control.
const RESULT_WEIGHT: f32 = 8.0;

pub struct Sample {
    survey: Survey,
    ownership: Vec<f32>,
    /// Who had each point at the end.
    owners: Vec<f32>,
    area_to_tie: f32,
    /// Black's lead at the end.
    result: f32,
}

pub fn samples(records: &[GameRecord], games: usize, params: &Params, work: &Work) -> Vec<Sample> {
    const STAGE: &str = "counted games";
    let counted =
        work.pick(STAGE, records, games, |record| record.outcome().is_some_and(|outcome| outcome.lead.is_some()));
    let analyst = || Analyst::new(params.clone(), Level::default());
    let mut samples = work.gather(STAGE, &counted, analyst, |analyst, record, random| {
        of_game(analyst, record, random).unwrap_or_default()
    });
    work.random(STAGE, 0).shuffle(&mut samples);
    samples
}

fn of_game(analyst: &mut Analyst, record: &GameRecord, random: &mut Random) -> Option<Vec<Sample>> {
    let (moves, lead) = (record.move_count(), record.outcome()?.lead?);
    let end = game_after(record, moves, Assumed::default());
    let analysis = analyst.analyze(&end, Care::USUAL);
    let owners = analysis.count.owners.clone();
    if (analysis.count.lead - lead).abs() > MAX_MISCOUNT {
        return None;
    }
    let sample = |game: &Game, analysis: Analysis| Sample {
        survey: analysis.survey,
        ownership: analysis.ownership,
        owners: owners.clone(),
        area_to_tie: game.area_to_tie(),
        result: lead,
    };
    let mut samples = vec![sample(&end, analysis)];
    for [first, span] in [[0.15, 0.3], [0.45, 0.2], [0.65, 0.3]] {
        let game = game_after(record, ((first + span * random.unit()) * moves as f64) as usize, Assumed::default());
        samples.push(sample(&game, analyst.analyze(&game, Care::USUAL)));
    }
    Some(samples)
}

/// Errors point by point say what is where. That of the sum keeps them from leaning all one way.
fn loss(sample: &Sample, model: &Model, blended: bool) -> f64 {
    let evidence = if blended { Evidence::Ownership(&sample.ownership) } else { Evidence::None };
    let judgment = Judgment::new(&sample.survey, evidence, model);
    let squares: f32 =
        judgment.control.iter().zip(&sample.owners).map(|(control, owner)| (control - owner) * (control - owner)).sum();
    let balance = judgment.balance(&sample.survey, None);
    f64::from(
        squares
            + RESULT_WEIGHT
                * balance.miss(balance.expected_area(&Worth::default()) - sample.area_to_tie, sample.result),
    )
}

/// First influence and safety alone, so that they are sound without continuations; then the blend.
pub fn fit(samples: &[Sample], generations: usize, work: &Work) -> Model {
    let evolve =
        |stage, ranges: &[[f32; 2]], start: &[f32], generations, blended, model: &(dyn Fn(&[f32]) -> Model + Sync)| {
            let mut random = work.random(stage, 0);
            let mut population = Population::around(ranges, start, 0.08, POPULATION, &mut random);
            work.watcher.begin(stage, generations);
            population.evolve(generations, &mut random, &|| work.watcher.tick(), &|generation, genes| {
                let (model, batch) = (
                    model(genes),
                    (0..BATCH.min(samples.len())).map(|index| (generation * BATCH + index) % samples.len()),
                );
                mean(batch.map(|index| loss(&samples[index], &model, blended)))
            });
            model(&population.consensus())
        };
    let start = Model::default();
    let (all_ranges, genes) = (
        [ranges::<Influence>(), ranges::<Safety>()].concat(),
        [start.influence.genes(), start.safety.genes()].concat(),
    );
    let judged = evolve("influence", &all_ranges, &genes, generations, false, &|genes| {
        let (influence, safety) = genes.split_at(Influence::RANGES.len());
        Model { influence: Influence::from_genes(influence), safety: Safety::from_genes(safety), ..start }
    });
    let blended = |genes: &[f32]| Model { blend: Blend::from_genes(genes), ..judged };
    evolve("blend", &ranges::<Blend>(), &start.blend.genes(), generations.div_ceil(6), true, &blended)
}
