//! Any bytes as a dump: no panic, and the same boards and fault by any route.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let [choice, bytes @ ..] = data {
        stonecount_fuzz::assert_same_as_scalar(&stonecount::Counter::new(), *choice, bytes);
    }
});
