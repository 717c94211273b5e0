//! Any bytes spliced into a small model file. A network that loads must also run.
#![no_main]

use std::sync::Arc;

use stonecount::Size;
use stonecount::go::Game;
use stonecount::unstable::network::{Evaluator, Features, FinalPass, Network, RandomNetwork, Symmetry};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [form, low, high, removed, bytes @ ..] = data else { return };
    let mut file = RandomNetwork { version: 8 + usize::from(form % 10), channels: 2, binary: *form >= 128 }.to_bytes();
    let start = usize::from(u16::from_le_bytes([*low, *high])) % file.len();
    file.splice(start..file.len().min(start + usize::from(*removed)), bytes.iter().copied());
    for network in [file.as_slice(), bytes].map(Network::read).into_iter().flatten() {
        let game = Game::new(Size::new(4, 3).unwrap(), 7.5);
        let features = Features::encode(&game, Symmetry::default(), FinalPass::AsRuled).unwrap();
        if let Ok(evaluations) = Evaluator::new(Arc::new(network)).evaluate(&[features], 0.5) {
            assert!((evaluations[0].policy.iter().flatten().sum::<f32>() - 1.0).abs() < 1e-4);
        }
    }
});
