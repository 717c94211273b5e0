//! Loads one game for an engine.

use std::ops::ControlFlow;
use std::path::Path;

use crate::batch::{Batch, Run};
use crate::error::{Error, Result};
use crate::formats::records::{LoadedGame, MAX_RECORD_BYTES, find_game};
use crate::input::{Context, Input};
use crate::pipeline::CONTINUE;
use crate::settings::{GameDetail, Options, Settings};
use crate::system::os::files::portable_name;

/// Returns the game that is case number `case` of the file at `path`.
///
/// A plain file of records is parsed directly. Archives, compressed files and `.games` need the pipeline.
pub(crate) fn load_game(path: &Path, case: u64) -> Result<LoadedGame> {
    let is_small_file = path.metadata().is_ok_and(|file| file.is_file() && file.len() <= MAX_RECORD_BYTES as u64);
    let bytes = is_small_file.then(|| std::fs::read(path).ok()).flatten().unwrap_or_default();
    let name = portable_name(path);
    find_game(&bytes, &name, case)
        .map_or_else(|| load_game_from(Input::path(path), case), Ok)
        .map_err(|error| error.in_file(name))
}

/// Returns the game that is case number `case` of any input. Only the first case must follow no skipped game.
pub(crate) fn load_game_from(input: Input, case: u64) -> Result<LoadedGame> {
    let options = Options::from(Settings { threads: 1, ..Settings::default() }).switch(|switches| {
        (switches.games, switches.sources, switches.skip_games) = (GameDetail::Record, true, case > 1)
    });
    let (mut found, mut boards) = (None, 0);
    Context::new(options).run(vec![input], &|batch| batch, &mut |batch: Batch| {
        for Run { origin, .. } in batch.runs() {
            let game = origin.game.as_ref().and_then(|game| Some((game.record.clone()?, game.number)));
            let (record, number) =
                game.ok_or_else(|| Error::data("it holds boards, not game records").in_file(&origin.file))?;
            boards += 1;
            if boards == case {
                found = Some(LoadedGame { record, file: origin.file.clone(), number });
                return Ok(ControlFlow::Break(()));
            }
        }
        CONTINUE
    })?;
    found.ok_or_else(|| Error::no_such_case(case, Some(boards)))
}
