//! Takes the problems of a scan.

use std::sync::Arc;

use crate::batch::Run;
use crate::board::Color;
use crate::error::Result;
use crate::go::bulk::{GameDefaults, GameMaker, InputBoard, before_move};
use crate::pipeline::CONTINUE;
use crate::record::{GameRecord, Step};
use crate::scan::Scan;
use crate::settings::Needs;

/// A board to solve, with the record that it is from.
pub struct Posed {
    pub board: InputBoard,
    pub record: Option<Arc<GameRecord>>,
}

/// Whether a record begins with stones of both colours, so that its moves are somebody's answer.
fn begins_with_problem(record: &GameRecord) -> bool {
    let setup = || record.steps.iter().take_while(|step| !step.is_move());
    [Color::Black, Color::White]
        .iter()
        .all(|&color| setup().any(|step| matches!(step, Step::Setup(Some(it), ..) if *it == color)))
}

/// Visits each board: of a record the one before move `number`, or else the problem, or else the last.
pub fn for_each_problem(
    scan: &Scan,
    number: Option<u64>,
    mut visit: impl FnMut(Posed) -> Result<()> + Send,
) -> Result<()> {
    let mut maker = GameMaker::new(GameDefaults::default(), scan.observer);
    maker.is_quiet = true;
    let visit = &mut |run: Run| {
        if run.len() > 0 {
            let record = run.origin.record().cloned();
            let number = number.or(record.as_deref().is_some_and(begins_with_problem).then_some(1));
            maker.boards(before_move(run, number)?, |board| visit(Posed { board, record: record.clone() }))?;
        }
        CONTINUE
    };
    scan.for_each_run(Needs { sources: true, ..Needs::whole_boards() }, visit).map(drop)
}
