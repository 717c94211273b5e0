//! Fits influence and safety to a teacher's ownership, in positions of counted games.

use super::genetic::{Population, ranges};
use crate::error::Result;
use crate::go::classic::analyst::{AnalysisBudget, Analyst};
use crate::go::classic::judgment::groups::GroupMap;
use crate::go::classic::judgment::{Judgment, PlayoutEvidence};
use crate::go::classic::labels::Labels;
use crate::go::classic::params::{Blend, Genome, Influence, Level, Model, Params, PointValues, Safety};
use crate::go::classic::teacher::{Teacher, Verdict};
use crate::go::maths::mean;
use crate::go::rules::{Assumed, Game, game_after};
use crate::go::work::Work;
use crate::random::Random;
use crate::record::GameRecord;

const POPULATION: usize = 32;
/// Each generation is evaluated on a new batch of this many positions.
const BATCH_SIZE: usize = 240;
/// The weight of one point of error in the lead, against the squared error of one point's control.
const LEAD_WEIGHT: f32 = 1.0;
/// Besides the last position, each game gives one from each of these parts, given as a start and a length.
const SAMPLED_PARTS: [[f64; 2]; 3] = [[0.15, 0.3], [0.45, 0.2], [0.65, 0.3]];
/// The spread of the first generation, as a share of each parameter's range.
const INITIAL_SPREAD: f32 = 0.08;
/// The blend has few parameters, and gets this many times fewer generations.
const BLEND_GENERATIONS_DIVISOR: usize = 6;

pub struct Sample {
    group_map: GroupMap,
    playout_ownership: Vec<f32>,
    area_to_tie: f32,
    verdict: Verdict,
}

pub fn samples(
    records: &[GameRecord],
    games: usize,
    params: &Params,
    teacher: &dyn Teacher,
    work: &Work,
) -> Result<Vec<Sample>> {
    const STAGE: &str = "counted games";
    // Only these games have a finished position, whose dead stones have to be right.
    let is_counted = |record: &GameRecord| record.outcome().is_some_and(|outcome| outcome.lead.is_some());
    let counted = work.pick(STAGE, records, games, |record| is_counted(record) && teacher.can_judge(record.size));
    let analyst = || Analyst::new(params.clone(), Level::default());
    let by_game = work.gather(STAGE, &counted, analyst, |analyst, record, random| {
        vec![samples_of_game(analyst, teacher, record, random)]
    });
    let mut samples: Vec<_> = by_game.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    work.random(STAGE, 0).shuffle(&mut samples);
    Ok(samples)
}

fn samples_of_game(
    analyst: &mut Analyst,
    teacher: &dyn Teacher,
    record: &GameRecord,
    random: &mut Random,
) -> Result<Vec<Sample>> {
    let shares = SAMPLED_PARTS.map(|[first, span]| first + span * random.unit()).into_iter().chain([1.0]);
    let game_at = |share| game_after(record, (share * record.move_count() as f64) as usize, Assumed::default());
    let games: Vec<Game> = shares.map(game_at).collect();
    let sample = |(game, verdict): (&Game, Verdict)| {
        let analysis = analyst.analyze(game, AnalysisBudget::DEFAULT);
        let (group_map, playout_ownership) = (analysis.group_map, analysis.ownership);
        Sample { group_map, playout_ownership, area_to_tie: game.area_to_tie(), verdict }
    };
    Ok(games.iter().zip(teacher.judge(&games)?).map(sample).collect())
}

/// The squared error of each point's control, plus the error of the lead, which keeps the points' errors from all
/// favouring one side.
fn loss(sample: &Sample, model: &Model, blended: bool) -> f64 {
    let evidence = if blended { PlayoutEvidence::Ownership(&sample.playout_ownership) } else { PlayoutEvidence::None };
    let judgment = Judgment::new(&sample.group_map, evidence, model);
    let errors = judgment.control.iter().zip(&sample.verdict.ownership).map(|(control, owner)| control - owner);
    let lead = judgment.lead_terms(&sample.group_map, None).expected_area(&PointValues::default()) - sample.area_to_tie;
    f64::from(errors.map(|error| error * error).sum::<f32>() + LEAD_WEIGHT * (lead - sample.verdict.lead).abs())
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
