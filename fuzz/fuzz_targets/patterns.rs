//! Parses any text as a pattern. One that parses must print as itself, and be found alike by each kernel.
#![no_main]

use stonecount::{Counter, Input, Kernel, Pattern};

const GAMES: &[u8] = include_bytes!("../../tests/fixtures/v1.games");

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(pattern) = text.parse::<Pattern>() else { return };
    assert_eq!(pattern.to_string().parse::<Pattern>().unwrap(), pattern);
    let summary =
        |kernel| Counter::new().threads(1).kernel(kernel).scan([Input::bytes(GAMES)]).find(&pattern).summary().unwrap();
    assert_eq!(summary(Kernel::default()), summary("scalar".parse().unwrap()));
});
