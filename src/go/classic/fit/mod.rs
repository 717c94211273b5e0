//! Fits the parameters to game records.

mod control;
mod genetic;
mod outcome;
mod reflexes;
pub(super) mod species;

use super::params::{Fitted, Level, Params};
use super::work::Work;
use crate::error::{Error, Result, plural};
use crate::go::classic::labels::Labels;
use crate::record::GameRecord;

/// Fewer counted games than this would fit their accidents.
const MIN_COUNTED: usize = 10;

/// How much a fit takes on.
#[derive(Clone, Copy)]
pub struct Scope {
    /// The most games whose results are used. A sixth as many counted ones give the owners of points.
    pub games: usize,
    pub generations: usize,
}

/// New parameters, and lines that say how they came about.
pub struct Fit {
    pub params: Params,
    pub report: Vec<String>,
}

fn check(records: &[GameRecord]) -> Result<()> {
    let counted = records
        .iter()
        .filter(|record| record.is_even() && record.outcome().is_some_and(|outcome| outcome.lead.is_some()))
        .count();
    if counted < MIN_COUNTED {
        let found = plural(counted as u64, "even game");
        return Err(Error::data(format!(
            "found {found} with a counted result such as RE[B+3.5]; a fit needs {MIN_COUNTED}"
        )));
    }
    Ok(())
}

/// Fits everything, and owes nothing to the shipped parameters.
pub fn fit_all(records: &[GameRecord], scope: Scope, work: &Work) -> Result<Fit> {
    check(records)?;
    let mut fitted = Fitted { reflexes: reflexes::fit(records, work), ..Fitted::default() };
    let positions =
        control::samples(records, scope.games.div_ceil(6).max(MIN_COUNTED), &Params::new(fitted.clone()), work);
    if positions.is_empty() {
        return Err(Error::data("no counted game ends in a position that agrees with its result"));
    }
    fitted.model = control::fit(&positions, scope.generations, work);
    let mut report = vec![format!("influence and safety: {}", plural(positions.len() as u64, "position"))];
    drop(positions);
    let results = outcome::samples(records, scope.games, &Params::new(fitted.clone()), work);
    let levels = outcome::fit_levels(&results, work);
    fitted.levels = levels.map(|(worth, _)| worth);
    report.extend((1..).zip(&levels).map(|(dan, (worth, count))| level_line(dan, worth.thickness, *count)));
    let (chance, comparison) = outcome::fit_chance(&results, &fitted.levels, work);
    fitted.chance = chance;
    let list = |losses: &[f64]| losses.iter().map(|loss| format!("{loss:.6}")).collect::<Vec<_>>().join(", ");
    report.push(format!("win probability: {} positions, {} evaluations a run", results.len(), species::BUDGET));
    report.push(format!("log loss by species: {}", list(&comparison.species)));
    report.push(format!("log loss by the simple genetic algorithm: {}", list(&comparison.simple)));
    Ok(Fit { params: Params::new(fitted), report })
}

/// Fits the set of one level, and keeps the rest of `base`.
pub fn fit_level(records: &[GameRecord], base: &Params, level: Level, scope: Scope, work: &Work) -> Result<Fit> {
    check(records)?;
    let mut fitted = Fitted::clone(&base.fitted);
    let results = outcome::samples(records, scope.games, base, work);
    let (worth, count) = outcome::fit_level(&results, &fitted.levels[level.index()], work);
    fitted.levels[level.index()] = worth;
    Ok(Fit { params: Params::new(fitted), report: vec![level_line(level.index() + 1, worth.thickness, count)] })
}

fn level_line(dan: usize, added: f32, positions: usize) -> String {
    format!("level {dan}: {}, added value of thickness {added:+.2}", plural(positions as u64, "position"))
}
