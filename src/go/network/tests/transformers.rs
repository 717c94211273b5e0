//! Published transformers against the answers that were recorded from KataGo 1.17.2.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::needs;
use super::session::Session;
use crate::go::network::{Evaluator, FinalPass, Kernel, Network, Precision, Symmetry};
use crate::go::rules::sign;

/// The largest differences in the policy, the win probability, the lead and the ownership.
fn largest_differences(path: &Path, precision: Precision) -> Option<[f32; 4]> {
    let file = std::fs::File::open(needs::shared("transformers/answers.jsonl.gz")?).unwrap();
    let answers = BufReader::new(flate2::read::GzDecoder::new(file)).lines();
    let answers = answers.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    let network = Arc::new(Network::load(path).unwrap().with_precision(precision).unwrap());
    let (mut evaluator, mut largest, mut positions) = (Evaluator::new(network.clone()), [0f32; 4], 0);
    for answer in answers.filter(|answer| path.ends_with(answer["network"].as_str().unwrap())) {
        let commands: Vec<String> = serde_json::from_value(answer["commands"].clone()).unwrap();
        let symmetry = commands.last().unwrap().strip_prefix("kata-raw-nn ").unwrap().parse::<usize>().unwrap();
        let game = Session::of(&commands.join(";")).game;
        let features = network.encode(&game, Symmetry::ALL[symmetry], FinalPass::AsRuled).unwrap();
        let ours = evaluator.evaluate(&[features], Evaluator::ROOT_OPTIMISM).unwrap().remove(0);
        let for_white = -sign(game.to_move);
        let fields: [(&[&str], Vec<f32>); 4] = [
            (&["policy", "policyPass"], ours.policy.iter().map(|prior| prior.unwrap_or(0.0)).collect()),
            (&["whiteWin"], vec![if for_white > 0.0 { ours.win } else { ours.loss }]),
            (&["whiteLead"], vec![for_white * ours.lead]),
            (&["whiteOwnership"], ours.ownership.iter().map(|owner| for_white * owner).collect()),
        ];
        for ((names, ours), largest) in fields.into_iter().zip(&mut largest) {
            let values = |name: &&str| answer[name].as_array().map_or(std::slice::from_ref(&answer[name]), |it| it);
            let theirs: Vec<_> = names.iter().flat_map(values).map(|it| it.as_f64().unwrap()).collect();
            assert_eq!(ours.len(), theirs.len(), "{names:?}");
            let pairs = ours.into_iter().zip(theirs);
            *largest = pairs.map(|(ours, theirs)| (ours - theirs as f32).abs()).fold(*largest, f32::max);
        }
        positions += 1;
    }
    println!("{} in {}, {positions} positions: {largest:?}", network.name(), precision.word());
    assert!(positions >= 24);
    Some(largest)
}

#[track_caller]
fn assert_agrees(path: &Path, precision: Precision, bounds: [f32; 4]) {
    let Some(largest) = largest_differences(path, precision) else { return };
    assert!(largest.iter().zip(bounds).all(|(&difference, bound)| difference <= bound), "{largest:?}");
}

const ROUNDING: [f32; 4] = [2e-4, 2e-4, 5e-3, 1e-3];

#[test]
fn the_small_transformers_agree_with_katago() {
    for name in ["b7c96h3tfrs-test5-cnorm", "b7c96h6kv3qk32v16tflrs-fson-bnh"] {
        let Some(path) = needs::shared(&format!("transformers/{name}.bin.gz")) else { return };
        assert_agrees(&path, Precision::F32, ROUNDING);
    }
}

#[test]
#[ignore = "needs the network of KaTrain 1.20 in STONECOUNT_TEST_TRANSFORMER"]
fn b10c384h6nbttflrs_agrees_with_katago_and_stays_near_it_in_lower_precision() {
    let path = std::env::var_os("STONECOUNT_TEST_TRANSFORMER").unwrap();
    assert_agrees(path.as_ref(), Precision::F32, ROUNDING);
    for (precision, bounds) in [(Precision::Bf16, [0.05, 0.05, 0.6, 0.1]), (Precision::Int8, [0.3, 0.2, 4.0, 0.5])] {
        match Kernel::fastest().with_precision(precision) {
            Some(_) => assert_agrees(path.as_ref(), precision, bounds),
            None => needs::say_skipped(&format!("this CPU has no instructions for {}", precision.word())),
        }
    }
}
