//! Any bytes as the content of a `.games` block, with right checksums so that the checks behind them are reached.
#![no_main]

use stonecount::{Counter, Input, Positions};

const HEADER_BYTES: usize = 64;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [choice, bytes @ ..] = data else { return };
    let mut file = bytes.to_vec();
    if file.len() >= HEADER_BYTES && choice % 16 != 0 {
        let len = file.len() as u32;
        file[..8].copy_from_slice(b"\x89GOGAMES");
        file[40..44].copy_from_slice(&len.to_le_bytes());
        let header = crc32fast::hash(&file[12..60]);
        file[60..64].copy_from_slice(&header.to_le_bytes());
        let block = crc32fast::hash(&file[12..]);
        file[8..12].copy_from_slice(&block.to_le_bytes());
    }
    let positions = [Positions::Final, Positions::All, Positions::After(2)][usize::from(*choice) % 3];
    let counter = Counter::new().threads(1).positions(positions);
    stonecount_fuzz::assert_same_as_scalar(&counter, *choice, &file);
    // A search trusts the stored captures, and must still not panic at wrong ones.
    let pattern = ["X O", "--\n| X ."][usize::from(*choice >> 7)].parse().unwrap();
    _ = counter.scan([Input::bytes(&file)]).find(&pattern).summary();
    // Counting from the stored captures must agree with the replay wherever that succeeds.
    let (counted, (replayed, error)) =
        (counter.counts([Input::bytes(&file)]), stonecount_fuzz::outcome(&counter, &file));
    let totals = counter.totals([Input::bytes(&file)]);
    if error.is_none() {
        // A file can contradict itself in ways that only one of the two readings notices.
        assert!(totals.is_err() || totals.is_ok_and(|totals| totals.boards == replayed.len() as u64));
        assert_eq!(counted.unwrap(), replayed.iter().map(stonecount::Board::counts).collect::<Vec<_>>());
    }
});
