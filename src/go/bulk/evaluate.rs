//! The jobs that let an engine judge each board of a scan.

use super::boards::{GameDefaults, GameMaker, InputBoard};
use super::either_side::{mean_assessment, mean_evaluation, turns};
use super::records::one_board;
use super::rounds::judge_all;
use crate::batch::Severity;
use crate::error::Result;
use crate::go::engine::{Assessment, Engine, Evaluation, Purpose};
use crate::go::rules::Game;
use crate::output::tables::{Cell, ColumnType};
use crate::record::Field;
use crate::scan::Scan;
use crate::settings::{Needs, OnError};

/// What [`evaluate`] assumes and computes.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct EvaluateOptions {
    defaults: GameDefaults,
    ownership: bool,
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
    let check = |board: &InputBoard| engine.check_size(board.game.grid().size).map_err(|error| board.locate(error));
    let judge = |engine: &mut dyn Engine, boards: &[InputBoard]| {
        let games: Vec<_> = boards.iter().filter(|board| check(board).is_ok()).flat_map(turns).collect();
        let mut evaluations = engine.evaluate(&games, options.ownership, scan.cancel.flag())?.into_iter();
        let mut of_board =
            |knows_mover| evaluations.by_ref().take(if knows_mover { 1 } else { 2 }).reduce(mean_evaluation);
        Ok(boards.iter().map(|board| check(board).map(|()| of_board(board.knows_mover))).collect())
    };
    // The boards of one game or file share their size, and so one message serves them all.
    let mut last_refused = None;
    judge_all(scan, engine, (options.defaults, None), judge, |board, result| {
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
        visit(Evaluated { board, evaluation })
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
        let mut assess =
            |game: &Game| engine.assess(game, Purpose::Explain).map_err(|error| error.in_file(&board.file));
        let first = assess(&board.game)?;
        turns(board).skip(1).try_fold(first, |first, game| Ok(mean_assessment(&board.game, first, assess(game)?)))
    };
    let Some(case) = case else {
        let judge = |engine: &mut dyn Engine, boards: &[_]| boards.iter().map(|board| assess(engine, board)).collect();
        return judge_all(scan, engine, (defaults, number), judge, visit);
    };
    let maker = GameMaker::new(defaults, scan.observer);
    let board = scan.find(case, Needs::whole_boards(), |run| one_board(run, number, &maker))?;
    let assessment = assess(&mut *engine.fork(), &board)?;
    visit(board, assessment)
}

impl Evaluated {
    /// The komi has a column already.
    fn meta_fields(meta: bool) -> impl Iterator<Item = Field> {
        Field::META.iter().copied().filter(move |&field| meta && field != Field::Komi)
    }

    #[doc(hidden)]
    pub fn columns(meta: bool) -> Vec<(&'static str, ColumnType)> {
        let more = Evaluated::meta_fields(meta).map(|field| (field.name(), ColumnType::Text));
        InputBoard::COLUMNS.into_iter().chain([("best_move", ColumnType::Text)]).chain(more).collect()
    }

    /// Its row in the table of `stonecount go evaluate`. `meta` adds the players, ranks, date and result.
    pub fn cells(&self, meta: bool) -> Vec<Cell<'_>> {
        let (InputBoard { game, info, .. }, evaluation) = (&self.board, self.evaluation.as_ref());
        let mut cells = self.board.row(evaluation.map(|it| it.standing));
        cells.push(evaluation.filter(|_| self.board.knows_mover).map(|it| game.name(it.best)).into());
        cells.extend(Evaluated::meta_fields(meta).map(|field| info.as_ref().and_then(|info| info.text(field)).into()));
        cells
    }
}
