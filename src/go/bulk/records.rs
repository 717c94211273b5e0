//! Reads one game, one position or all records of an input.

use std::sync::Arc;

use super::boards::{GameDefaults, GameMaker, InputBoard};
use crate::batch::{Origin, Run, Severity};
use crate::error::{Error, Result, plural};
use crate::formats::records::{LoadedGame, MAX_RECORD_BYTES, find_game};
use crate::go::rules::refuse_long_record;
use crate::input::Input;
use crate::pipeline::CONTINUE;
use crate::record::{GameRecord, Terms};
use crate::scan::{Counter, Observer, Scan};
use crate::settings::{GameDetail, Needs, OnError};

fn not_records(origin: &Origin) -> Error {
    Error::data("it holds boards, not game records").in_file(&origin.file)
}

fn loaded(origin: &Origin) -> Option<LoadedGame> {
    let (number, record) = (origin.game.as_ref()?.number, Arc::clone(origin.record()?));
    Some(LoadedGame { record, file: origin.file.clone(), number })
}

/// A run that stops at one game reports nothing of it, so its doubts are passed on here.
fn warn_of(game: &LoadedGame, observer: &dyn Observer) {
    game.warnings().iter().for_each(|warning| observer.report(Severity::Warning, warning));
}

/// Reads as far as one case. Only faults in that case itself are fatal, and no others are reported.
fn find<T: Send>(input: Input, case: u64, needs: Needs, take: impl Fn(Run) -> Result<T> + Sync) -> Result<T> {
    let (name, on_error) = (input.name.clone(), if case > 1 { OnError::SkipGames } else { OnError::Stop });
    Counter::new()
        .threads(1)
        .scan([input])
        .on_error(on_error)
        .find_case(case, needs, take)
        .map_err(|it| it.in_file(name))
}

/// Returns the game that is case number `case`, with its SGF text if it has one.
pub fn load_game(input: Input, case: u64, observer: &dyn Observer) -> Result<LoadedGame> {
    // A plain file of records is parsed directly. Archives, compressed files and `.games` need the pipeline.
    let small_file = input.local_path().filter(|_| input.file_len().is_some_and(|len| len <= MAX_RECORD_BYTES as u64));
    let bytes = small_file.and_then(|path| std::fs::read(path).ok()).unwrap_or_default();
    let needs = Needs { sources: true, ..Needs::games(GameDetail::Record) };
    let game = match find_game(&bytes, &input.name, case) {
        Some(game) => game,
        None => find(input, case, needs, |run| loaded(run.origin).ok_or_else(|| not_records(run.origin)))?,
    };
    warn_of(&game, observer);
    refuse_long_record(&game.record).map_err(|error| error.in_game(game.number, None).in_file(&game.file))?;
    Ok(game)
}

/// Returns the board of one case: for a record, the position before move `number`, or else the last.
pub fn load_board(
    input: Input,
    case: u64,
    number: Option<u64>,
    defaults: GameDefaults,
    observer: &dyn Observer,
) -> Result<InputBoard> {
    let mut maker = GameMaker::new(defaults, observer);
    maker.guessed_mover = "that Black is to move";
    find(input, case, Needs::whole_boards(), |run| one_board(run, number, &maker))
}

pub(super) fn one_board(run: Run, number: Option<u64>, maker: &GameMaker) -> Result<InputBoard> {
    loaded(run.origin).inspect(|game| warn_of(game, maker.observer));
    let mut found = None;
    maker.boards(before_move(run, number)?, |board| {
        found = Some(board);
        Ok(())
    })?;
    found.ok_or_else(|| not_records(run.origin))
}

/// Turns a game's last board into the one before move `number`, if that is given.
pub(crate) fn before_move(run: Run<'_>, number: Option<u64>) -> Result<Run<'_>> {
    let Some(number) = number else { return Ok(run) };
    if run.origin.game.is_none() || number > run.first_move + 1 {
        let moves = plural(run.first_move, "move");
        let error = Error::usage(format!("there is no position before move {number}: the input has {moves}"));
        let error = run.origin.game.iter().fold(error, |error, game| error.in_game(game.number, None));
        return Err(error.in_file(&run.origin.file));
    }
    Ok(Run { first_move: number - 1, ..run })
}

/// The name of a game's file, and its number there.
pub type GamePlace = (Arc<str>, u64);

/// Visits each game of a scan. Those that are too long for an engine are reported and left out.
pub(crate) fn for_each_record(scan: &Scan, needs: Needs, mut visit: impl FnMut(Run, LoadedGame) + Send) -> Result<()> {
    let needs = needs.and(Needs { terms: Terms::KomiAndRules, ..Needs::games(GameDetail::Record) });
    let visit = &mut |run: Run| {
        let game = loaded(run.origin).ok_or_else(|| not_records(run.origin))?;
        match refuse_long_record(&game.record) {
            _ if run.len() == 0 => {}
            Ok(()) => visit(run, game),
            Err(error) => {
                let error = error.in_game(game.number, None).in_file(&game.file);
                scan.observer.report(Severity::Skipped, &error.with_note("the game is skipped"));
            }
        }
        CONTINUE
    };
    scan.for_each_run(needs, visit).map(drop)
}

/// Returns all records of a scan, and where each is from.
pub fn read_records(scan: &Scan) -> Result<(Vec<GameRecord>, Vec<GamePlace>)> {
    let mut records = (Vec::new(), Vec::new());
    let keep =
        |_: Run, game: LoadedGame| records.extend([(Arc::unwrap_or_clone(game.record), (game.file, game.number))]);
    for_each_record(scan, Needs::default(), keep).map(|()| records)
}
