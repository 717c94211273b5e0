use std::sync::atomic::{AtomicUsize, Ordering};

use super::*;
use crate::formats::records::find_game;
use crate::go::classic::fit::species::{BUDGET, minimize, minimize_simply};
use crate::go::classic::labels::Labels;
use crate::go::classic::params::Fitted;
use crate::go::classic::ratings::{Contests, Ratings};

#[test]
fn both_algorithms_find_a_minimum_within_the_same_budget() {
    let calls = AtomicUsize::new(0);
    let loss = |genes: &[f32]| {
        calls.fetch_add(1, Ordering::Relaxed);
        f64::from((genes[0] - 3.0).powi(2) + 10.0 * (genes[0] + genes[1] - 1.0).powi(2))
    };
    for search in [minimize, minimize_simply] {
        let (_, genes) = search(&[[-10.0, 10.0]; 2], &mut Random::new(1), &loss);
        assert!((genes[0] - 3.0).abs() < 0.05 && (genes[1] + 2.0).abs() < 0.05, "{genes:?}");
        assert_eq!(calls.swap(0, Ordering::Relaxed), BUDGET);
    }
}

#[test]
fn ratings_recover_the_odds_of_a_contest() {
    let (mut contests, mut random) = (Contests::default(), Random::new(1));
    for _ in 0..20_000 {
        let winner = usize::from(random.below(4) == 0);
        for feature in [winner, 1 - winner] {
            contests.add_feature(feature);
            contests.end_team(1.0);
        }
        contests.end_contest();
    }
    let mut ratings = Ratings::new(2, 0.16);
    ratings.learn(&[contests]);
    assert!(((ratings.all[0].value - ratings.all[1].value).exp() - 3.0).abs() < 0.3);
}

const VERSION_1: &str = include_str!("../../../../tests/fixtures/v1-go-params.json");
const VERSION_2: &str = include_str!("../../../../tests/fixtures/v2-go-params.json");

/// The error about `text` after an edit, or nothing.
fn fault(text: &str, from: &str, to: &str) -> String {
    Params::from_bytes(text.replacen(from, to, 1).as_bytes()).err().map(|error| error.to_string()).unwrap_or_default()
}

#[test]
fn parameters_survive_their_file_and_bad_ones_are_refused() {
    let text = &Params::default().to_json();
    assert_eq!(text, include_str!("../params/shipped.json"));
    assert_eq!(fault(text, "{", "\u{feff}{\r\n"), "");
    assert!(fault(text, "\"version\": 2", "\"version\": 3").contains("version 3"));
    assert!(fault(text, "\"transmission\": ", "\"transmission\": 7").contains("`transmission` is not between"));
    assert!(fault(text, "\"transmission\"", "\"carry\"").contains("unknown field `carry`"));
    assert!(fault(text, "\"block\"", "\"blocks\"").contains("line 10 column"));
}

#[test]
fn a_parameter_file_of_version_1_has_the_values_of_its_twin_of_version_2() {
    let [old, new] = [VERSION_1, VERSION_2].map(|text| Params::from_bytes(text.as_bytes()).unwrap());
    assert_eq!(new.to_json(), VERSION_2);
    // The older fixture has no opening values.
    assert_eq!(*old.fitted, Fitted { opening: Default::default(), ..Fitted::clone(&new.fitted) });
}

#[test]
fn errors_about_a_parameter_file_of_version_1_name_its_own_keys() {
    for (from, to, expected) in [
        ("\"carry\": ", "\"carry\": 7", "`carry` is not between 0.1 and 0.9"),
        ("\"dissent\": ", "\"dissent\": 7", "`dissent` is not between"),
        ("\"rings\": {", "\"rings\": {\"65535\": 99,", "under `reflexes`"),
        ("\"block\"", "\"carry\"", "duplicate field `carry` at line 10"),
        ("\"carry\"", "\"transmission\"", "unknown field `transmission`, expected one of `carry`, `carry_second_line`"),
        ("\"chance\"", "\"chances\"", "`opening`, `chance`, `reflexes` at line 158"),
        (VERSION_1.lines().find(|line| line.contains("optimism")).unwrap(), "", "missing field `optimism`"),
    ] {
        let message = fault(VERSION_1, from, to);
        assert!(message.contains(expected) && !message.contains("column"), "{message}");
    }
}

#[test]
fn the_level_of_a_game_is_the_mean_of_its_ranks() {
    for (black, white, level) in [
        ("9p", "4p", Some(7)),
        ("9d, Honinbo", "P9段", Some(9)),
        ("10d", "10d", Some(9)),
        ("5k", "3 dan", Some(2)),
        ("Meijin", "9p", None),
        ("2p & 9p", "3p & 9p", None),
        ("9p", "", None),
    ] {
        let sgf = format!("(;BR[{black}]WR[{white}];B[aa])");
        assert_eq!(find_game(sgf.as_bytes(), "", 1).unwrap().record.level(), level, "{sgf}");
    }
}
