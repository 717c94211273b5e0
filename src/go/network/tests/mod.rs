//! Tests of whole networks. KataGo is the oracle, either running or through answers recorded from it.

mod agreement;
mod batches;
mod files;
mod inputs;
mod katago;
#[path = "../../../../tests/support/needs.rs"]
pub(super) mod needs;
mod session;
mod transformers;

use std::sync::Arc;

use super::{Evaluator, Network, RandomNetwork};

/// The channels fill no whole line, so that padding is tested too.
fn tiny(version: usize) -> RandomNetwork {
    RandomNetwork { version, channels: 20, binary: true }
}

fn evaluator_of(network: RandomNetwork) -> Evaluator {
    Evaluator::new(Arc::new(Network::read(network.to_bytes().as_slice()).unwrap()))
}
