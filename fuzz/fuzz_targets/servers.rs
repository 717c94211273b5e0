//! Any bytes as a record of a Go server. The seeds begin as each format does.
#![no_main]

use stonecount::{Counter, Positions};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let [choice, bytes @ ..] = data {
        let positions = [Positions::Final, Positions::All][usize::from(*choice) % 2];
        stonecount_fuzz::assert_same_as_scalar(&Counter::new().positions(positions), *choice % 32, bytes);
    }
});
