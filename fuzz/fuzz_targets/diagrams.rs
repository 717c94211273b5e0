//! Reads changes of diagrams, with coordinates and in the form of Sensei's Library.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| stonecount_fuzz::read_past_errors(data));
