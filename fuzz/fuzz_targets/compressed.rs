//! Any bytes behind the header of bzip2, whose decoder is our own, or of gzip, whose members we walk.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [form, bytes @ ..] = data else { return };
    let header: &[u8] = if form % 2 == 0 { b"BZh1" } else { b"\x1f\x8b\x08\0" };
    stonecount_fuzz::outcome(&stonecount::Counter::new(), &[header, bytes].concat());
});
