//! Reads any text as a record or position of EinStein würfelt nicht!. What is accepted must print and read back equal.
#![no_main]

use stonecount::ewn::{Die, Position, Record, Side};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for text in [text, &format!("a5 b5 c5 a4 b4 a3 e1 d1 c1 e2 d2 e3, 1. {text}")] {
        if let Ok(record) = text.parse::<Record>() {
            assert_eq!(record.to_string().parse::<Record>().unwrap(), record);
        }
    }
    if let Ok(position) = text.parse::<Position>() {
        for (side, die) in Die::ALL.into_iter().flat_map(|die| [(Side::Red, die), (Side::Blue, die)]) {
            for legal in position.moves(side, die) {
                let next = position.play(side, die, legal).unwrap();
                assert_eq!(next.to_string().parse::<Position>().unwrap(), next);
            }
        }
    }
});
