//! What a game or match does on Ctrl-C, SIGTERM or a closed terminal: it kills outside programs and saves the game.

use std::sync::{Arc, Mutex};

use crate::contest::kill_all_programs;
use crate::error::Result;
use crate::output::Destination;
use crate::pipeline::lock;
use crate::system::os::processes::before_forced_exit;

/// Makes sure that no outside program outlives a signal that ends us. Call it before starting the first one.
///
/// The programs run in process groups of their own, so the terminal does not send Ctrl-C to them.
pub(super) fn kill_programs_on_signal() -> Result<()> {
    Ok(before_forced_exit(kill_all_programs)?)
}

/// Saves the record of an interactive game however the game ends: normally, by an error or by a signal.
pub(super) struct GameSaver(Arc<Mutex<Option<UnsavedGame>>>);

struct UnsavedGame {
    file: Destination,
    record: String,
}

impl GameSaver {
    /// Takes the record of the game before its first move. Without a `file`, nothing is saved.
    pub fn new(file: Option<Destination>, record: String) -> Result<GameSaver> {
        let has_file = file.is_some();
        let game = Arc::new(Mutex::new(file.map(|file| UnsavedGame { file, record })));
        if has_file {
            let game = Arc::clone(&game);
            before_forced_exit(move || save_or_warn(&game))?;
        }
        Ok(GameSaver(game))
    }

    /// Replaces the record. Call it after each move and each undo.
    pub fn update(&self, record: String) {
        if let Some(game) = &mut *lock(&self.0) {
            game.record = record;
        }
    }

    /// Leaves no file, for a game that could not start.
    pub fn discard(&self) {
        lock(&self.0).take();
    }

    /// Writes the latest record.
    pub fn finish(self) -> Result<()> {
        save(&self.0)
    }
}

impl Drop for GameSaver {
    fn drop(&mut self) {
        save_or_warn(&self.0);
    }
}

/// Writes the game unless it is written already. The lock is held throughout, so that neither the main thread nor
/// the signal thread exits while the other is writing.
fn save(game: &Mutex<Option<UnsavedGame>>) -> Result<()> {
    let mut game = lock(game);
    let Some(UnsavedGame { mut file, record }) = game.take() else { return Ok(()) };
    file.put(record.as_bytes())?;
    file.commit()
}

fn save_or_warn(game: &Mutex<Option<UnsavedGame>>) {
    if let Err(error) = save(game) {
        super::say(error);
    }
}
