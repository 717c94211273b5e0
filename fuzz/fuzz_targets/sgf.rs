//! Reads any bytes as the rest of an SGF record, for its final position, all positions or one.
#![no_main]

use stonecount::{Counter, Positions};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let [choice, bytes @ ..] = data {
        let counter =
            Counter::new().positions([Positions::Final, Positions::All, Positions::After(2)][usize::from(*choice) % 3]);
        stonecount_fuzz::assert_same_as_scalar(&counter, *choice % 32, &[b"(;GM[1]", bytes].concat());
    }
});
