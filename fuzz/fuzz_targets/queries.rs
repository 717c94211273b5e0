//! Sends any lines to the analysis server. Each response must be a line of JSON.
#![no_main]

use std::sync::Arc;

use stonecount::unstable::network::{Network, RandomNetwork, serve};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let network = Network::read(&*RandomNetwork { version: 15, channels: 2, binary: true }.to_bytes()).unwrap();
    let queries = [data, b"\n", br#"{"id":"last","action":"terminate_all"}"#].concat();
    let responses = String::from_utf8(serve(&Arc::new(network), &queries).unwrap()).unwrap();
    assert!(responses.lines().all(|line| line.starts_with('{') && line.ends_with('}')), "{responses}");
});
