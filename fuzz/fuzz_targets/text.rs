//! Reads any bytes as a dump. Every kernel and chunk size must give the same boards and the same error.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let [choice, bytes @ ..] = data {
        stonecount_fuzz::assert_same_as_scalar(&stonecount::Counter::new(), *choice, bytes);
    }
});
