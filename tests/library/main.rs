//! The library, through its public interface.

mod api;
mod damaged_text;
mod diagrams;
mod frames;
mod other_symbols;
mod packed;
mod properties;
mod scan;
mod sgf;
#[path = "../support/mod.rs"]
mod support;
mod tables;
mod training;
mod untidy_text;

use std::ops::ControlFlow;

use stonecount::{Counter, Counts, Error, Input, Kernel};

/// The counts before the first fault, and the fault.
fn outcome(counter: &Counter, input: Input) -> (Vec<Counts>, Option<Error>) {
    let mut counts = Vec::new();
    let result = counter.for_each([input.named("dump")], |case| {
        counts.push(case.counts());
        assert_eq!(case.number(), counts.len() as u64);
        ControlFlow::Continue(())
    });
    (counts, result.err())
}

/// The outcome for `bytes`, which must be the same however it is read.
fn read(bytes: impl AsRef<[u8]>) -> (Vec<Counts>, Option<Error>) {
    read_with(&Counter::new(), bytes.as_ref())
}

fn read_with(counter: &Counter, bytes: &[u8]) -> (Vec<Counts>, Option<Error>) {
    let plain = outcome(&counter.clone().kernel("scalar".parse().unwrap()).threads(1), Input::bytes(bytes));
    for (kernel, chunk) in Kernel::available().into_iter().zip([1000, 4096, 777, 20_000, 64, 300]) {
        let counter = counter.clone().kernel(kernel).threads(3).chunk_bytes(chunk);
        for input in [Input::bytes(bytes), Input::reader(bytes)] {
            let other = outcome(&counter, input);
            assert_eq!(other.1.map(|error| error.to_string()), plain.1.as_ref().map(Error::to_string), "{kernel}");
            assert_eq!(other.0, plain.0, "{kernel}");
        }
    }
    plain
}

/// Checks the place of each stone too, by the same boards read from judge text.
#[track_caller]
fn assert_boards(counter: &Counter, text: &str, dump: &support::Dump, what: &str) {
    let (counts, error) = read_with(counter, text.as_bytes());
    assert_eq!((error.map(|error| error.to_string()), counts), (None, dump.counts()), "{what}");
    let boards = |counter: &Counter, text: &str| {
        let mut boards = Vec::new();
        let visit = |_: stonecount::Case, board| {
            boards.push(board);
            ControlFlow::Continue(())
        };
        counter.for_each_board([Input::bytes(text.as_bytes())], visit).map(|()| boards).unwrap()
    };
    assert!(boards(&counter.clone().chunk_bytes(30_000), text) == boards(&Counter::new(), &dump.text()), "{what}");
}

#[track_caller]
fn assert_counts(bytes: impl AsRef<[u8]>, expected: &[Counts], what: &str) {
    let (counts, error) = read(bytes);
    assert_eq!(error.map(|error| error.to_string()), None, "{what}");
    assert_eq!(counts, expected, "{what}");
}

/// Checks that reading fails after `good` boards, with a message that has each of `parts`.
#[track_caller]
fn assert_fault(bytes: impl AsRef<[u8]>, good: usize, parts: &[&str]) {
    let (counts, error) = read(bytes);
    let error = error.expect("the damage went unseen");
    assert_eq!(error.kind(), stonecount::ErrorKind::Data, "{error}");
    assert!(parts.iter().all(|part| error.to_string().contains(part)), "{parts:?} not in: {error}");
    assert_eq!(counts.len(), good, "{error}");
}
