//! Checks the shipped networks and the format of weight files.

use super::set::{CNN, DENSE, NTUPLE};
use super::weights::Network;
use super::*;
use crate::ewn::file_header::{self, HEADER_BYTES};
use crate::ewn::rules::State;
use crate::ewn::rules::tests::random_positions;
use crate::ewn::search::{Evaluate, RetrogradeAnalysis, to_probability};
use crate::random::Random;

#[test]
fn the_shipped_networks_are_close_to_exact_values() {
    let exact = |state: State| {
        let retrograde = RetrogradeAnalysis::new(state, usize::MAX).unwrap();
        let value = |step| retrograde.value(0, state, step);
        (state, (0..6).map(|face| to_probability(value(state.best_step(face, value)))).sum::<f64>() as f32 / 6.0)
    };
    let solved: Vec<_> = random_positions(9000, 1)
        .filter(|state| (1e3..5e4).contains(&state.reachable_placements()))
        .take(200)
        .map(exact)
        .collect();
    let error = |estimate: &dyn Fn(State) -> f32| {
        solved.iter().map(|&(state, exact)| (estimate(state) - exact).abs()).sum::<f32>() / solved.len() as f32
    };
    assert!(error(&|_| 0.5) > 0.25);
    assert!(error(&|state| DENSE.win_probability(state)) < 0.08);
    assert!(error(&|state| CNN.forward(state).win_probability()) < 0.08);
    assert!(error(&|state| NTUPLE.win_probability(state)) < 0.13);
}

#[test]
fn the_ntuple_network_is_the_same_in_a_mirror() {
    for state @ State { own, other } in random_positions(360, 2) {
        let mirrored = State { own: own.mirrored(), other: other.mirrored() };
        assert!((NTUPLE.win_probability(state) - NTUPLE.win_probability(mirrored)).abs() < 1e-6);
    }
}

#[test]
fn weights_come_back_within_half_a_step() {
    let network = Dense::untrained(&mut Random::new(3));
    let file = weights::to_file(&network);
    let read: Dense = weights::read(&file[..]).unwrap();
    assert!(
        network.weights().iter().zip(read.weights()).all(|(a, b)| (a - b).abs() <= 0.5 / Dense::QUANTIZATION_SCALE)
    );
    assert!(weights::to_file(&read) == file);
}

#[test]
fn damaged_weights_are_refused() {
    let file = weights::to_file(&**CNN);
    let fault = |file: &[u8]| weights::read::<Cnn>(file).err().unwrap().to_string();
    for at in (0..HEADER_BYTES).chain([100, file.len() - 1]) {
        let mut damaged = file.clone();
        damaged[at] ^= 4;
        assert!(weights::read::<Cnn>(&damaged[..]).is_err(), "{at}");
    }
    assert!(fault(&file[..1000]).contains("cut short"));
    assert!(fault(&weights::to_file(&**DENSE)).contains("holds the dense network"));
    for body in [&[][..], &[0x80], &[0xfe, 0xff, 0xff, 0x7f, 1], &[0xff; 9]] {
        let sealed = [&file_header::header_for(Cnn::CONTENT, Cnn::WEIGHTS as u32, body), body].concat();
        assert!(fault(&sealed).contains("does not hold"));
    }
}
