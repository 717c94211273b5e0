//! The komi that a game most likely had, where its input does not say.

use crate::record::{GameRecord, Rules, Scoring};

/// The komi of a new game.
pub const USUAL_KOMI: f32 = 6.5;
const HANDICAP_KOMI: f32 = 0.5;
const NEW_ZEALAND_KOMI: f32 = 7.0;
/// The komi of even games from each year on, newest first. Before these years there was none.
const TERRITORY_KOMI: &[(u32, f32)] = &[(2003, USUAL_KOMI), (1965, 5.5), (1939, 4.5)];
const AREA_KOMI: &[(u32, f32)] = &[(2002, 7.5), (1950, 5.5)];

/// Returns the usual komi. A game without a year is taken to be of today.
pub fn usual_komi(rules: Rules, has_handicap: bool, year: Option<u32>) -> f32 {
    let history = if rules.scoring == Scoring::Area { AREA_KOMI } else { TERRITORY_KOMI };
    match history.iter().find(|&&(since, _)| year.is_none_or(|year| year >= since)) {
        None => 0.0,
        Some(_) if has_handicap => HANDICAP_KOMI,
        Some(_) if rules == Rules::NewZealand => NEW_ZEALAND_KOMI,
        Some(&(_, komi)) => komi,
    }
}

/// Returns the usual komi for a record's handicap and year, under these rules.
pub(super) fn usual_for(record: &GameRecord, rules: Rules) -> f32 {
    usual_komi(rules, record.handicap() > 0, record.info.date().map(|date| date.year))
}
