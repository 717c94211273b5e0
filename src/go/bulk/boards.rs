//! Boards of any input, as games to judge.

use std::sync::{Arc, Once};

use super::columns::EvaluationColumn;
use crate::batch::{Boards, Origin, Run, Severity};
use crate::board::{Board, Color, Sides};
use crate::error::{Error, Result, message, setting};
use crate::go::engine::{Evaluation, Standing};
use crate::go::rules::{Assumed, Game, PASS, Replay, refuse_long_record, usual_komi};
use crate::output::tables::values::RunValues;
use crate::output::tables::{Cell, Column};
use crate::record::{GameInfo, GameRecord, Rules};
use crate::scan::Observer;

/// Returns the record that boards come from, or `None` if they are from no game.
fn record_of(origin: &Origin) -> Option<Result<GameRecord>> {
    let game = origin.game.as_ref()?;
    let record = game.record.as_deref()?;
    let checked = refuse_long_record(record).map_err(|error| error.in_game(game.number, None).in_file(&origin.file));
    Some(checked.map(|()| record.clone()))
}

/// A board of a scan, as a game that an engine can judge.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct InputBoard {
    /// The position. One from a record has its prisoners, ko and last moves.
    pub game: Game,
    /// False for a board of black and white that has no side to move. It is judged for both, whatever `game` says.
    pub knows_mover: bool,
    /// For such a board, the game with White to move.
    pub(super) other_turn: Option<Box<Game>>,
    /// The board's number in the scan, from 1.
    pub case: u64,
    /// The name of its input.
    pub file: Arc<str>,
    /// The number of the game in its file, and the moves played.
    pub in_game: Option<[u64; 2]>,
    /// What the game's record says.
    pub info: Option<Arc<GameInfo>>,
    /// Whether it is the last position of a record that was won by points.
    pub(super) was_counted: bool,
    /// The values of the columns of the input that were asked for.
    pub(super) cells: Vec<Cell<'static>>,
}

impl InputBoard {
    /// Says in one line where the board is from.
    pub fn caption(&self) -> String {
        let place = self.in_game.map(|[game, moves]| format!(", game {game}, move {moves}")).unwrap_or_default();
        format!("Case #{}: {}{place}", self.case, self.file)
    }

    /// The columns with which a table of analysed boards begins.
    pub(crate) const COLUMNS: &[EvaluationColumn] = EvaluationColumn::DEFAULT.split_at(8).0;

    /// The values of those.
    pub(crate) fn row(&self, standing: Standing) -> Vec<Cell<'static>> {
        let [game, moves] = [0, 1].map(|index| self.in_game.map(|place| place[index]).into());
        let evaluation = Evaluation { standing, best: PASS, policy: Vec::new(), ownership: Vec::new() };
        let judged = InputBoard::COLUMNS[4..].iter().map(|column| column.cell(self, Some(&evaluation)));
        [self.case.into(), self.file.to_string().into(), game, moves].into_iter().chain(judged).collect()
    }

    /// Adds the board's file and game to an error.
    pub(crate) fn locate(&self, error: Error) -> Error {
        self.in_game.into_iter().fold(error, |error, [game, _]| error.in_game(game, None)).in_file(&self.file)
    }
}

/// What to assume where an input does not say.
#[derive(Clone, Copy, Debug, Default)]
pub struct GameDefaults {
    /// The side to move. Without one, a board is judged for both sides, and the mean is given.
    pub to_move: Option<Color>,
    /// The komi. Without one, the usual komi for the rules, handicap and year is taken, with a warning.
    pub komi: Option<f32>,
    /// The rules.
    pub rules: Rules,
}

/// Says what is assumed of an input that lacks its komi, its side to move or both. `None` if it lacks neither.
pub fn guess_warning(guessed_komi: Option<f32>, guessed_mover: Option<&str>) -> Option<Error> {
    let mover = guessed_mover.map(|guess| message![guess, " (", setting("to_move"), ")"]);
    let komi = guessed_komi.map(|komi| message![format!("the usual komi, here {komi} ("), setting("komi"), ")"]);
    let guesses = mover.into_iter().chain(komi).reduce(|mover, komi| message![mover, " and ", komi])?;
    Some(Error::usage(message![
        "assuming ",
        guesses,
        " wherever the input does not say; a wrong guess changes the lead"
    ]))
}

/// Makes games of boards.
pub(crate) struct GameMaker<'a> {
    assumed: Assumed,
    to_move: Option<Color>,
    pub observer: &'a dyn Observer,
    has_warned: Once,
    /// Whether a guess at the komi or the side to move goes without a warning.
    pub is_quiet: bool,
    /// What the caller makes of a board without a side to move.
    pub guessed_mover: &'static str,
    /// The columns whose values each board gets.
    pub columns: Vec<Column>,
}

impl<'a> GameMaker<'a> {
    pub fn new(GameDefaults { to_move, komi, rules }: GameDefaults, observer: &'a dyn Observer) -> Self {
        GameMaker {
            assumed: Assumed { komi, rules },
            to_move,
            observer,
            has_warned: Once::new(),
            is_quiet: false,
            guessed_mover: "no side to move",
            columns: Vec::new(),
        }
    }

    fn warn(&self, warning: Error) {
        self.observer.report(Severity::Warning, &warning);
    }

    /// Hands each board of `run` to `take`.
    pub fn boards(&self, run: Run, mut take: impl FnMut(InputBoard) -> Result<()>) -> Result<()> {
        let warn = |error: Error| self.warn(error.with_note("its boards are judged as if they had no record"));
        let record = record_of(run.origin).and_then(|record| record.map_err(warn).ok());
        let mut replay = record.as_ref().map(|record| Replay::new(record, self.assumed));
        let stated_komi = run.origin.info().and_then(|info| info.komi).map(|komi| komi as f32).or(self.assumed.komi);
        let values = RunValues::new(run);
        for index in 0..run.len() {
            let (in_game, to_move) = (run.origin.game.as_ref().zip(run.move_number(index)), run.side_to_move(index));
            let replay = replay.as_mut().zip(in_game).map(|(replay, (_, moves))| {
                replay.go_to(moves as usize);
                &*replay
            });
            let stated_mover = replay.map_or(to_move, |replay| replay.knows_mover().then_some(replay.game.to_move));
            let game_with = |to_move: Color| match replay {
                Some(replay) => {
                    let mut game = replay.game.clone();
                    game.to_move = to_move;
                    game
                }
                None => self.bare_board(&run, index, to_move, stated_komi),
            };
            let game = game_with(stated_mover.or(self.to_move).unwrap_or(Color::Black));
            let knows_mover = stated_mover.or(self.to_move).is_some() || run.origin.sides == Sides::Movers;
            let other_turn = (!knows_mover).then(|| game_with(Color::White).into());
            if !self.is_quiet
                && !self.has_warned.is_completed()
                && let Some(warning) = guess_warning(
                    stated_komi.is_none().then_some(game.komi),
                    (!knows_mover).then_some(self.guessed_mover),
                )
            {
                self.has_warned.call_once(|| self.warn(warning.in_file(&run.origin.file)));
            }
            let in_game = in_game.map(|(game, moves)| [game.number, moves]);
            let (file, info) = (run.origin.file.clone(), run.origin.info().cloned());
            let cells = match run.origin.sides {
                _ if self.columns.is_empty() => Vec::new(),
                Sides::Colors => self.cells(&values, index),
                Sides::Movers => self.cells_in_colors(run.slice(index..index + 1), game.to_move),
            };
            let is_last = replay.is_some_and(|replay| replay.played > 0 && replay.next_move().is_none());
            take(InputBoard {
                was_counted: is_last && info.as_ref().and_then(|info| info.outcome()?.lead()).is_some(),
                cells,
                game,
                knows_mover,
                other_turn,
                case: run.first_case + index as u64,
                file,
                in_game,
                info,
            })?;
        }
        Ok(())
    }

    fn cells(&self, values: &RunValues, index: usize) -> Vec<Cell<'static>> {
        self.columns.iter().map(|&column| values.get(column, index).to_static()).collect()
    }

    /// The values of one board of mover and opponent, in the colours that it is judged as.
    fn cells_in_colors(&self, run: Run, to_move: Color) -> Vec<Cell<'static>> {
        let board = colored(&run, 0, to_move);
        let boards = Boards { counts: vec![board.counts()], planes: board.planes().into(), to_move: Vec::new() };
        let origin = Origin { sides: Sides::Colors, ..run.origin.clone() };
        self.cells(&RunValues::new(Run { first_case: run.first_case, ..Run::new(&origin, &boards) }), 0)
    }

    fn bare_board(&self, run: &Run, index: usize, to_move: Color, komi: Option<f32>) -> Game {
        let komi = komi.unwrap_or(usual_komi(self.assumed.rules, false, None));
        Game::from_board(&colored(run, index, to_move), to_move, komi).with_rules(self.assumed.rules)
    }
}

/// Returns a board of `run` in black and white. If it holds a mover's stones, they get the colour `to_move`.
fn colored(run: &Run, index: usize, to_move: Color) -> Board {
    let (mut planes, size) = (run.board(index).to_vec(), run.origin.size);
    if run.origin.sides == Sides::Movers && to_move == Color::White {
        planes.rotate_left(size.plane_bytes());
    }
    Board::from_planes(size, &planes)
}
