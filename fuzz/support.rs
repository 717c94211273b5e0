//! What the fuzz targets share.

use std::ops::ControlFlow;

use stonecount::{Board, Counter, Input, Kernel, OnError};

/// Returns the boards before the first error, and that error.
pub fn outcome(counter: &Counter, bytes: &[u8]) -> (Vec<Board>, Option<String>) {
    let mut boards = Vec::new();
    let result = counter.clone().threads(1).for_each_board([Input::bytes(bytes)], |case, board| {
        assert_eq!(case.counts(), board.counts());
        boards.push(board);
        ControlFlow::Continue(())
    });
    (boards, result.err().map(|error| error.to_string()))
}

/// Checks that a kernel and a chunk size, both picked by `choice`, give what the scalar reader gives.
pub fn assert_same_as_scalar(counter: &Counter, choice: u8, bytes: &[u8]) {
    let (kernels, choice) = (Kernel::available(), usize::from(choice));
    let fast = counter.clone().kernel(kernels[choice % kernels.len()]).chunk_bytes(7 + choice * choice);
    assert_eq!(outcome(&fast, bytes), outcome(&counter.clone().kernel("scalar".parse().unwrap()), bytes));
}

/// Reads all that can be read. The counts of each board must be those of its stones.
pub fn read_past_errors(bytes: &[u8]) {
    let scan = Counter::new().threads(1).scan([Input::bytes(bytes)]).on_error(OnError::KeepGoing);
    let _ = scan.boards(|case, board| {
        assert_eq!(case.counts(), board.counts());
        ControlFlow::Continue(())
    });
}
