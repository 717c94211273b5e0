//! The jobs that let an engine judge each board of a scan.

use super::boards::{GameDefaults, GameMaker, InputBoard};
use super::columns::EvaluationColumn;
use super::either_side::{mean_assessment, mean_evaluation, turns};
use super::records::one_board;
use super::rounds::judge_all;
use crate::batch::Severity;
use crate::error::Result;
use crate::go::engine::{Assessment, Engine, Evaluation, Purpose};
use crate::go::rules::Game;
use crate::output::tables::Cell;
use crate::scan::Scan;
use crate::settings::{Needs, OnError};

/// What [`evaluate`] assumes and computes.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct EvaluateOptions {
    defaults: GameDefaults,
    ownership: bool,
    policy: bool,
    columns: Vec<EvaluationColumn>,
}

impl EvaluateOptions {
    /// Sets what to assume where an input does not say.
    pub fn defaults(self, defaults: GameDefaults) -> Self {
        EvaluateOptions { defaults, ..self }
    }

    /// Asks for the ownership of each point.
    pub fn ownership(self, ownership: bool) -> Self {
        EvaluateOptions { ownership, ..self }
    }

    /// Asks for the [cells](Evaluated::cells) of these columns. If none of them needs the engine, it is not run.
    pub fn columns(self, columns: &[EvaluationColumn]) -> Self {
        EvaluateOptions { columns: columns.into(), ..self }
    }

    /// Makes the engine run for its policy, whatever the columns.
    pub fn policy(self, policy: bool) -> Self {
        EvaluateOptions { policy, ..self }
    }
}

/// A board with an engine's judgment of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Evaluated {
    /// The board, and where it is from.
    pub board: InputBoard,
    /// `None` for a board that the engine does not take, in a scan that goes past errors. Its best move and
    /// policy mean nothing unless the board [knows its mover](InputBoard::knows_mover).
    pub evaluation: Option<Evaluation>,
    /// The values of the [columns](EvaluateOptions::columns) that were asked for.
    pub cells: Vec<Cell<'static>>,
}

/// Judges each board of `scan` on the scan's threads, and visits the results in order.
///
/// A result depends neither on the other boards nor on the threads. The boards before an error are visited.
pub fn evaluate(
    scan: &Scan,
    engine: &dyn Engine,
    options: EvaluateOptions,
    mut visit: impl FnMut(Evaluated) -> Result<()> + Send,
) -> Result<()> {
    let EvaluateOptions { defaults, columns, policy, .. } = &options;
    let ownership = options.ownership || columns.contains(&EvaluationColumn::Ownership);
    let needs_engine = ownership || *policy || columns.is_empty() || columns.iter().any(|column| column.needs_engine());
    let check = |board: &InputBoard| engine.check_size(board.game.grid().size).map_err(|error| board.locate(error));
    let judge = |engine: &mut dyn Engine, boards: &[InputBoard]| {
        if !needs_engine {
            return Ok(boards.iter().map(|_| Ok(None)).collect());
        }
        let games: Vec<_> = boards.iter().filter(|board| check(board).is_ok()).flat_map(turns).collect();
        let mut evaluations = engine.evaluate(&games, ownership, scan.cancel.flag())?.into_iter();
        let mut of_board =
            |knows_mover| evaluations.by_ref().take(if knows_mover { 1 } else { 2 }).reduce(mean_evaluation);
        Ok(boards.iter().map(|board| check(board).map(|()| of_board(board.knows_mover))).collect())
    };
    // The boards of one game or file share their size, and so one message serves them all.
    let mut last_refused = None;
    let mut maker = GameMaker::new(*defaults, scan.observer);
    maker.columns = columns.iter().filter_map(|column| column.input()).collect();
    judge_all(scan, engine, (maker, None), judge, |mut board, result| {
        let source = || (board.file.clone(), board.in_game.map(|[game, _]| game));
        let evaluation = match result {
            Ok(evaluation) => evaluation,
            Err(error) if scan.settings.on_error == OnError::Stop => return Err(error),
            Err(error) => {
                if last_refused.replace(source()) != Some(source()) {
                    scan.observer.report(Severity::Skipped, &error.with_note("such boards get empty cells"));
                }
                None
            }
        };
        let mut of_input = std::mem::take(&mut board.cells).into_iter();
        let cell = |column: &EvaluationColumn| {
            column.input().and_then(|_| of_input.next()).unwrap_or_else(|| column.cell(&board, evaluation.as_ref()))
        };
        let cells = columns.iter().map(cell).collect();
        visit(Evaluated { board, evaluation, cells })
    })
}

/// Explains each board of `scan`, or only one `case`. Of a record it takes the position before move `number`.
pub fn analyze(
    scan: &Scan,
    engine: &dyn Engine,
    defaults: GameDefaults,
    (case, number): (Option<u64>, Option<u64>),
    mut visit: impl FnMut(InputBoard, Assessment) -> Result<()> + Send,
) -> Result<()> {
    let assess = |engine: &mut dyn Engine, board: &InputBoard| {
        let mut assess = |game: &Game| {
            let assessment = engine.assess(game, Purpose::Explain)?;
            let lacks_count = board.was_counted && assessment.is_finished && assessment.count.is_none();
            Ok(if lacks_count { assessment.counted(engine.count(game)?) } else { assessment })
        };
        let both = assess(&board.game).and_then(|first| {
            turns(board).skip(1).try_fold(first, |first, game| Ok(mean_assessment(&board.game, first, assess(game)?)))
        });
        both.map_err(|error: crate::Error| error.in_file(&board.file))
    };
    let maker = GameMaker::new(defaults, scan.observer);
    let Some(case) = case else {
        let judge = |engine: &mut dyn Engine, boards: &[_]| boards.iter().map(|board| assess(engine, board)).collect();
        return judge_all(scan, engine, (maker, number), judge, visit);
    };
    let board = scan.find_case(case, Needs::whole_boards(), |run| one_board(run, number, &maker))?;
    let assessment = assess(&mut *engine.fork(), &board)?;
    visit(board, assessment)
}
