//! Boards of any input, as games to judge.

use std::sync::{Arc, Once};

use crate::batch::{Origin, Run, Severity};
use crate::board::{Board, Color, Sides};
use crate::error::{Error, Result, message, setting};
use crate::go::engine::Standing;
use crate::go::rules::{Assumed, Game, Replay, color_name, refuse_long_record, rounded, usual_komi};
use crate::output::tables::{Cell, ColumnType};
use crate::record::{GameInfo, GameRecord, Rules};
use crate::scan::Observer;

/// Returns the record that boards come from, or `None` if they are from no game.
pub(super) fn record_of(origin: &Origin) -> Option<Result<GameRecord>> {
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
}

impl InputBoard {
    /// Says in one line where the board is from.
    pub fn caption(&self) -> String {
        let place = self.in_game.map(|[game, moves]| format!(", game {game}, move {moves}")).unwrap_or_default();
        format!("Case #{}: {}{place}", self.case, self.file)
    }

    /// The columns with which each table of judged boards begins.
    pub(crate) const COLUMNS: [(&str, ColumnType); 8] = [
        ("case", ColumnType::Integer),
        ("file", ColumnType::Text),
        ("game", ColumnType::Integer),
        ("move", ColumnType::Integer),
        ("to_move", ColumnType::Text),
        ("komi", ColumnType::Real),
        ("lead", ColumnType::Real),
        ("win_probability", ColumnType::Real),
    ];

    pub(crate) fn row(&self, standing: Option<Standing>) -> Vec<Cell<'static>> {
        let [game, moves] = [0, 1].map(|index| self.in_game.map(|place| place[index]).into());
        let (to_move, komi) =
            (self.knows_mover.then(|| color_name(self.game.to_move)).into(), rounded(self.game.komi, 3).into());
        let (lead, wins) = standing.map(|it| (rounded(it.lead, 2), rounded(it.black_wins, 4))).unzip();
        vec![self.case.into(), self.file.to_string().into(), game, moves, to_move, komi, lead.into(), wins.into()]
    }

    /// Adds the board's file and game to an error.
    pub(super) fn locate(&self, error: Error) -> Error {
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
pub(super) struct GameMaker<'a> {
    assumed: Assumed,
    to_move: Option<Color>,
    pub observer: &'a dyn Observer,
    has_warned: Once,
    /// What the caller makes of a board without a side to move.
    pub guessed_mover: &'static str,
}

impl<'a> GameMaker<'a> {
    pub fn new(GameDefaults { to_move, komi, rules }: GameDefaults, observer: &'a dyn Observer) -> Self {
        GameMaker {
            assumed: Assumed { komi, rules },
            to_move,
            observer,
            has_warned: Once::new(),
            guessed_mover: "no side to move",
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
            if !self.has_warned.is_completed()
                && let Some(warning) = guess_warning(
                    stated_komi.is_none().then_some(game.komi),
                    (!knows_mover).then_some(self.guessed_mover),
                )
            {
                self.has_warned.call_once(|| self.warn(warning.in_file(&run.origin.file)));
            }
            let in_game = in_game.map(|(game, moves)| [game.number, moves]);
            let (file, info) = (run.origin.file.clone(), run.origin.info().cloned());
            take(InputBoard {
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

    fn bare_board(&self, run: &Run, index: usize, to_move: Color, komi: Option<f32>) -> Game {
        let (mut planes, size) = (run.board(index).to_vec(), run.origin.size);
        if run.origin.sides == Sides::Movers && to_move == Color::White {
            planes.rotate_left(size.plane_bytes());
        }
        let komi = komi.unwrap_or(usual_komi(self.assumed.rules, false, None));
        Game::from_board(&Board::from_planes(size, &planes), to_move, komi).with_rules(self.assumed.rules)
    }
}
