//! Reads changes of 7z archives.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| stonecount_fuzz::read_past_errors(data));
