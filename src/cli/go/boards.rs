//! Boards of any input, as games to judge.

use std::sync::Arc;

use super::records::record_of;
use super::settings::USUAL_KOMI;
use crate::batch::Run;
use crate::board::{Board, Color, Sides};
use crate::cli::say;
use crate::error::{Error, Result};
use crate::go::rules::{Assumed, Game, Replay};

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

/// What the flags say for inputs that do not.
pub(super) struct Unknowns {
    pub assumed: Assumed,
    pub to_move: Color,
}

impl Unknowns {
    /// Hands each board of `run` to `take`. That of a record comes with its prisoners, ko and last moves.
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
                    game.to_move = if replay.knows_mover() { game.to_move } else { self.to_move };
                    game
                }
                _ => self.bare_board(&run, index, to_move.unwrap_or(self.to_move)),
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
