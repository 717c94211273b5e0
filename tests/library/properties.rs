//! Results do not depend on the kernel, the threads or the chunks.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use stonecount::{Counter, Input, Kernel};

use crate::outcome;
use crate::support::Dump;

fn counters() -> impl Strategy<Value = Counter> {
    let chunks = prop_oneof![1..40usize, 40..3000usize, 3000..100_000usize];
    (select(Kernel::available()), 1..6usize, chunks)
        .prop_map(|(kernel, threads, chunk)| Counter::new().kernel(kernel).threads(threads).chunk_bytes(chunk))
}

/// A dump, and its text in one style with a few odd lines.
fn dumps() -> impl Strategy<Value = (Dump, Vec<u8>)> {
    let ends = || select(&["\n", "\r\n", "\r", " \n", "\n\n", "\n\r"][..]);
    let odd = prop::collection::vec((any::<Index>(), ends()), 0..4);
    (1..99usize, prop_oneof![Just(19), 5..=25usize], any::<u64>(), ends(), odd).prop_map(
        |(boards, side, seed, end, odd)| {
            let dump = Dump::random(boards, side, seed);
            let mut lines: Vec<_> = dump.lines().into_iter().map(|line| (line, end)).collect();
            odd.into_iter().for_each(|(line, end)| line.get_mut(&mut lines).1 = end);
            (dump, lines.into_iter().flat_map(|(line, end)| (line + end).into_bytes()).collect())
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn good_dumps_match_the_oracle((dump, text) in dumps(), counter in counters()) {
        prop_assert_eq!(counter.counts([Input::bytes(&text)]).unwrap(), dump.counts());
        prop_assert_eq!(counter.totals([Input::reader(&text[..])]).unwrap(), dump.counts().into_iter().collect());
    }

    #[test]
    fn damaged_dumps_match_the_scalar_reader(
        (_, mut text) in dumps(),
        counter in counters(),
        edits in prop::collection::vec((any::<Index>(), 0..25usize, "[#01\n\r x2.\x1a]{0,3}"), 1..4),
    ) {
        for (at, len, new) in edits {
            let start = at.index(text.len() + 1);
            text.splice(start..text.len().min(start + len), new.bytes());
        }
        let expected = outcome(&Counter::new().kernel("scalar".parse().unwrap()).threads(1), Input::bytes(&text));
        let found = outcome(&counter, Input::bytes(&text));
        prop_assert_eq!(found.1.map(|error| error.to_string()), expected.1.map(|error| error.to_string()));
        prop_assert_eq!(found.0, expected.0);
    }
}
