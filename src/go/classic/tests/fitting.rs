use std::sync::atomic::{AtomicUsize, Ordering};

use super::*;
use crate::go::classic::fit::species::{BUDGET, minimize, minimize_simply};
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

#[test]
fn parameters_survive_their_file_and_bad_ones_are_refused() {
    let text = Params::default().to_json();
    assert_eq!(text, include_str!("../params/shipped.json"));
    let fault = |from: &str, to: &str| {
        Params::from_bytes(text.replacen(from, to, 1).as_bytes())
            .err()
            .map(|error| error.to_string())
            .unwrap_or_default()
    };
    assert_eq!(fault("{", "\u{feff}{\r\n"), "");
    assert!(fault("\"version\": 1", "\"version\": 2").contains("version 2"));
    assert!(fault("\"carry\": ", "\"carry\": 7").contains("carry is not between"));
    assert!(fault("\"block\"", "\"blocks\"").contains("line"));
}
