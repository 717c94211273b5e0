//! Boards of any input, as games to judge.

use std::sync::{Arc, Once};

use super::settings::USUAL_KOMI;
use crate::batch::{Origin, Run};
use crate::board::{Board, Color, Sides};
use crate::cli::say;
use crate::error::{Error, Result, printable};
use crate::go::rules::{Assumed, Game, Replay, refuse_long_record};
use crate::record::GameRecord;

/// Returns the record that boards come from, or `None` if they are from no game.
pub(super) fn record_of(origin: &Origin) -> Option<Result<GameRecord>> {
    let game = origin.game.as_ref()?;
    let record = game.record.as_deref()?;
    let checked = refuse_long_record(record).map_err(|error| error.in_game(game.number, None).in_file(&origin.file));
    Some(checked.map(|()| record.clone()))
}

pub(super) struct Found {
    pub game: Game,
    pub case: u64,
    pub file: Arc<str>,
    /// The number of the game in its file, and the moves played.
    pub in_game: Option<[u64; 2]>,
}

impl Found {
    pub fn caption(&self) -> String {
        let place = self.in_game.map(|[game, moves]| format!(", game {game}, move {moves}")).unwrap_or_default();
        format!("Case #{}: {}{place}", self.case, self.file)
    }
}

/// Fills in what an input does not say, from the flags or else by default.
pub(super) struct Unknowns {
    assumed: Assumed,
    to_move: Option<Color>,
    warning: Once,
}

impl Unknowns {
    pub fn new(assumed: Assumed, to_move: Option<Color>) -> Unknowns {
        Unknowns { assumed, to_move, warning: Once::new() }
    }

    /// Warns, once in a run, that `file` lacks something which no flag gives either.
    fn warn(&self, file: &str, lacks_mover: bool, lacks_komi: bool) {
        let guesses = [
            (lacks_mover && self.to_move.is_none()).then(|| "that Black is to move (--to-move)".to_owned()),
            (lacks_komi && self.assumed.komi.is_none()).then(|| format!("a komi of {USUAL_KOMI} (--komi)")),
        ];
        if guesses.iter().any(Option::is_some) {
            self.warning.call_once(|| {
            let guesses = guesses.into_iter().flatten().collect::<Vec<_>>().join(" and ");
            let file = printable(file);
            say(format_args!("warning: {file}: assuming {guesses} wherever the input does not say; a wrong guess changes the lead"));
        });
        }
    }

    /// Hands each board of `run` to `take`. A board from a record comes with its prisoners, ko and last moves.
    pub fn boards(&self, run: Run, mut take: impl FnMut(Found) -> Result<()>) -> Result<()> {
        let warn =
            |error: &Error| say(format_args!("warning: {error}; its boards are judged as if they had no record"));
        let record = record_of(run.origin).and_then(|record| record.inspect_err(warn).ok());
        let mut replay = record.as_ref().map(|record| Replay::new(record, self.assumed));
        for index in 0..run.len() {
            let (in_game, to_move) = (run.origin.game.as_ref().zip(run.move_number(index)), run.side_to_move(index));
            let game = match (&mut replay, in_game) {
                (Some(replay), Some((_, moves))) => {
                    replay.go_to(moves as usize);
                    let mut game = replay.game.clone();
                    if !replay.knows_mover() {
                        self.warn(&run.origin.file, true, false);
                        game.to_move = self.to_move.unwrap_or(Color::Black);
                    }
                    game
                }
                _ => {
                    self.warn(&run.origin.file, to_move.is_none(), true);
                    self.bare_board(&run, index, to_move.or(self.to_move).unwrap_or(Color::Black))
                }
            };
            let in_game = in_game.map(|(game, moves)| [game.number, moves]);
            take(Found { game, case: run.first_case + index as u64, file: run.origin.file.clone(), in_game })?;
        }
        Ok(())
    }

    fn bare_board(&self, run: &Run, index: usize, to_move: Color) -> Game {
        let (mut planes, size) = (run.board(index).to_vec(), run.origin.size);
        if run.origin.sides == Sides::Movers && to_move == Color::White {
            planes.rotate_left(size.plane_bytes());
        }
        Game::from_board(&Board::from_planes(size, &planes), to_move, self.assumed.komi.unwrap_or(USUAL_KOMI))
            .with_rule_set(self.assumed.rules)
    }
}
