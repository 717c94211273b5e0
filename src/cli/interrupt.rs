//! What a game or match does on Ctrl-C, SIGTERM or a closed terminal: it kills outside programs and saves the game.

use std::sync::{Arc, Mutex};
use std::thread;

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::contest::kill_all_programs;
use crate::error::Result;
use crate::output::Destination;
use crate::pipeline::lock;
use crate::system::signals::is_ignored;

/// Makes sure that no outside program outlives a signal that ends us. Call it before starting the first one.
///
/// The programs run in process groups of their own, so the terminal does not send Ctrl-C to them.
pub(super) fn kill_programs_on_signal() -> Result<()> {
    before_exit_by_signal(kill_all_programs)
}

/// Runs `clean_up` on a thread of its own when a signal asks us to exit, and then exits by that signal.
///
/// The result of `clean_up` lives until the exit, so a lock in it keeps other threads from going on. A command may
/// call this only once, because the first clean-up to finish ends the process.
fn before_exit_by_signal<T>(clean_up: impl FnOnce() -> T + Send + 'static) -> Result<()> {
    // A run under `nohup` must survive its terminal.
    let unless_ignored = [SIGHUP, SIGQUIT].into_iter().filter(|&signal| !is_ignored(signal));
    let mut signals = Signals::new([SIGINT, SIGTERM].into_iter().chain(unless_ignored))?;
    thread::Builder::new().spawn(move || {
        if let Some(signal) = signals.forever().next() {
            let _held = clean_up();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(())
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
            before_exit_by_signal(move || save_or_warn(&game))?;
        }
        Ok(GameSaver(game))
    }

    /// Replaces the record. Call it after each move and each undo.
    pub fn update(&self, record: String) {
        if let Some(game) = &mut *lock(&self.0) {
            game.record = record;
        }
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
