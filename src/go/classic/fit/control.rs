//! Fits influence and safety to the final owner of each point in counted games.

use super::genetic::{Population, ranges};
use crate::contest::Random;
use crate::go::classic::analyst::{Analysis, AnalysisBudget, Analyst};
use crate::go::classic::judgment::groups::GroupMap;
use crate::go::classic::judgment::{Judgment, PlayoutEvidence};
use crate::go::classic::labels::Labels;
use crate::go::classic::maths::mean;
use crate::go::classic::params::{Blend, Genome, Influence, Level, Model, Params, PointValues, Safety};
use crate::go::rules::{Assumed, Game, game_after};
use crate::go::work::Work;
use crate::record::GameRecord;

const POPULATION: usize = 32;
/// Each generation is evaluated on a new batch of this many positions.
const BATCH_SIZE: usize = 240;
/// A game is left out if our count misses its recorded result by more than this, since a group is then misjudged.
const MAX_MISCOUNT: f32 = 4.0;

/// The weight of one point of error in the lead, against the squared error of one point's control.
const RESULT_WEIGHT: f32 = 8.0;
/// Besides the last position, each game gives one from each of these parts, given as a start and a length.
const SAMPLED_PARTS: [[f64; 2]; 3] = [[0.15, 0.3], [0.45, 0.2], [0.65, 0.3]];
/// The spread of the first generation, as a share of each parameter's range.
const INITIAL_SPREAD: f32 = 0.08;
/// The blend has few parameters, and gets this many times fewer generations.
const BLEND_GENERATIONS_DIVISOR: usize = 6;

pub struct Sample {
    group_map: GroupMap,
    ownership: Vec<f32>,
    /// The owner of each point at the end.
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
        samples_of_game(analyst, record, random).unwrap_or_default()
    });
    work.random(STAGE, 0).shuffle(&mut samples);
    samples
}

fn samples_of_game(analyst: &mut Analyst, record: &GameRecord, random: &mut Random) -> Option<Vec<Sample>> {
    let (moves, lead) = (record.move_count(), record.outcome()?.lead?);
    let end = game_after(record, moves, Assumed::default());
    let analysis = analyst.analyze(&end, AnalysisBudget::DEFAULT);
    let owners = analysis.count.owners.clone();
    if (analysis.count.lead - lead).abs() > MAX_MISCOUNT {
        return None;
    }
    let sample = |game: &Game, analysis: Analysis| Sample {
        group_map: analysis.group_map,
        ownership: analysis.ownership,
        owners: owners.clone(),
        area_to_tie: game.area_to_tie(),
        result: lead,
    };
    let mut samples = vec![sample(&end, analysis)];
    for [first, span] in SAMPLED_PARTS {
        let game = game_after(record, ((first + span * random.unit()) * moves as f64) as usize, Assumed::default());
        samples.push(sample(&game, analyst.analyze(&game, AnalysisBudget::DEFAULT)));
    }
    Some(samples)
}

/// The squared error of each point's control, plus the error of the lead, which keeps the points' errors from all
/// favouring one side.
fn loss(sample: &Sample, model: &Model, blended: bool) -> f64 {
    let evidence = if blended { PlayoutEvidence::Ownership(&sample.ownership) } else { PlayoutEvidence::None };
    let judgment = Judgment::new(&sample.group_map, evidence, model);
    let squares: f32 =
        judgment.control.iter().zip(&sample.owners).map(|(control, owner)| (control - owner) * (control - owner)).sum();
    let lead_terms = judgment.lead_terms(&sample.group_map, None);
    f64::from(
        squares
            + RESULT_WEIGHT
                * lead_terms
                    .lead_error(lead_terms.expected_area(&PointValues::default()) - sample.area_to_tie, sample.result),
    )
}

/// Fits influence and safety first, so that they work without playouts, and then their blend with playouts.
pub fn fit(samples: &[Sample], generations: usize, work: &Work) -> Model {
    let evolve =
        |stage, ranges: &[[f32; 2]], start: &[f32], generations, blended, model: &(dyn Fn(&[f32]) -> Model + Sync)| {
            let mut random = work.random(stage, 0);
            let mut population = Population::around(ranges, start, INITIAL_SPREAD, POPULATION, &mut random);
            work.reporter.begin(stage, generations);
            population.evolve(generations, &mut random, &|| work.reporter.tick(), &|generation, genes| {
                let (model, batch) = (
                    model(genes),
                    (0..BATCH_SIZE.min(samples.len())).map(|index| (generation * BATCH_SIZE + index) % samples.len()),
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
    let static_model = evolve("influence", &all_ranges, &genes, generations, false, &|genes| {
        let (influence, safety) = genes.split_at(Influence::RANGES.len());
        Model { influence: Influence::from_genes(influence), safety: Safety::from_genes(safety), ..start }
    });
    let blended = |genes: &[f32]| Model { blend: Blend::from_genes(genes), ..static_model };
    evolve(
        "blend",
        &ranges::<Blend>(),
        &start.blend.genes(),
        generations.div_ceil(BLEND_GENERATIONS_DIVISOR),
        true,
        &blended,
    )
}
