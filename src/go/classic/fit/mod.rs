//! Fits the parameters to game records.

mod control;
mod genetic;
mod opening;
mod outcome;
mod rollout_policy;
pub(super) mod species;

use super::params::{Fitted, Level, Params};
use crate::error::{Error, Result, plural};
use crate::go::classic::labels::Labels;
use crate::go::classic::teacher::Teacher;
use crate::go::work::Work;
use crate::record::GameRecord;

/// With fewer counted games than this, a fit would only learn noise.
const MIN_COUNTED: usize = 10;
/// The teacher judges one counted game for this many games whose results are used.
const GAMES_PER_OWNERSHIP_GAME: usize = 6;
/// It judges one even opening, and one with a handicap, for this many.
const GAMES_PER_OPENING_GAME: usize = 12;

/// The limits of a fit.
#[derive(Clone, Copy)]
pub struct FitLimits {
    /// The most games whose results are used.
    pub games: usize,
    pub generations: usize,
}

/// The new parameters, and the lines of a report on the fit.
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

/// Fits all parameters from scratch, without using the shipped ones.
pub fn fit_all(records: &[GameRecord], fit_limits: FitLimits, teacher: &dyn Teacher, work: &Work) -> Result<Fit> {
    check(records)?;
    let mut fitted = Fitted { rollout_policy: rollout_policy::fit(records, work), ..Fitted::default() };
    let positions = control::samples(
        records,
        fit_limits.games.div_ceil(GAMES_PER_OWNERSHIP_GAME).max(MIN_COUNTED),
        &Params::new(fitted.clone()),
        teacher,
        work,
    )?;
    // Where all boards are too large for the teacher, the starting values stay.
    if !positions.is_empty() {
        fitted.model = control::fit(&positions, fit_limits.generations, work);
    }
    let mut report = vec![format!("influence and safety: {}", plural(positions.len() as u64, "position"))];
    drop(positions);
    let results = outcome::samples(records, fit_limits.games, &Params::new(fitted.clone()), work);
    let levels = outcome::fit_levels(&results, work);
    fitted.levels = levels.map(|(point_values, _)| point_values);
    report
        .extend((1..).zip(&levels).map(|(dan, (point_values, count))| level_line(dan, point_values.thickness, *count)));
    let (win_model, comparison) = outcome::fit_win_model(&results, &fitted.levels, work);
    fitted.win_model = win_model;
    let list = |losses: &[f64]| losses.iter().map(|loss| format!("{loss:.6}")).collect::<Vec<_>>().join(", ");
    report.push(format!("win probability: {} positions, {} evaluations a run", results.len(), species::BUDGET));
    report.push(format!("log loss by species: {}", list(&comparison.species)));
    report.push(format!("log loss by the simple genetic algorithm: {}", list(&comparison.simple)));
    let openings = opening::samples(
        records,
        fit_limits.games.div_ceil(GAMES_PER_OPENING_GAME),
        &Params::new(fitted.clone()),
        teacher,
        work,
    )?;
    if !openings.is_empty() {
        fitted.opening = opening::fit(&openings, work);
    }
    report.push(format!("opening: {}", plural(openings.len() as u64, "position")));
    Ok(Fit { params: Params::new(fitted), report })
}

/// Fits the set of one level, and keeps the rest of `base`.
pub fn fit_level(
    records: &[GameRecord],
    base: &Params,
    level: Level,
    fit_limits: FitLimits,
    work: &Work,
) -> Result<Fit> {
    check(records)?;
    let mut fitted = Fitted::clone(&base.fitted);
    let results = outcome::samples(records, fit_limits.games, base, work);
    let (point_values, count) = outcome::fit_level(&results, &fitted.levels[level.index()], work);
    fitted.levels[level.index()] = point_values;
    Ok(Fit { params: Params::new(fitted), report: vec![level_line(level.index() + 1, point_values.thickness, count)] })
}

fn level_line(dan: usize, added: f32, positions: usize) -> String {
    format!("level {dan}: {}, added value of thickness {added:+.2}", plural(positions as u64, "position"))
}
