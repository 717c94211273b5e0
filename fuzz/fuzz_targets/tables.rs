//! Reads changes of tables: CSV, JSON lines, Parquet and Arrow.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| stonecount_fuzz::read_past_errors(data));
