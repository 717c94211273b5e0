//! Reviews the games of a scan.

use rayon::prelude::*;

use super::mistakes::{Review, Scope};
use super::report::Report;
use crate::batch::Severity;
use crate::board::Color;
use crate::error::{Error, Result, excerpt, message, setting};
use crate::formats::records::LoadedGame;
use crate::formats::sgf::GameTree;
use crate::go::bulk::{for_each_record, guess_warning};
use crate::go::engine::Engine;
use crate::go::rules::Assumed;
use crate::output::tables::{Cell, Column};
use crate::record::{Field, GameRecord};
use crate::scan::{Observer, Scan};
use crate::settings::Needs;

/// A round has this many games for each thread. Its end leaves threads idle, and its results wait in memory.
const GAMES_A_THREAD: usize = 8;

/// A game to review.
pub struct Subject {
    pub(crate) game: LoadedGame,
    /// The values of [`game_columns`].
    pub(super) cells: Vec<Cell<'static>>,
    /// The side whose mistakes are wanted, or `None` for both.
    side: Option<Color>,
}

/// The columns that say which game a row is of. A summary has the moves of one side in place of the game's.
pub(super) fn game_columns() -> Vec<Column> {
    [Column::Case].into_iter().chain(Column::OF_GAMES).filter(|&column| column != Column::Moves).collect()
}

pub(super) fn player(record: &GameRecord, color: Color) -> Option<&str> {
    record.info.text([Field::BlackPlayer, Field::WhitePlayer][color as usize])
}

/// Whose moves are reviewed.
#[derive(Clone, Default)]
pub struct Pupil {
    /// The whole name, in any case.
    pub name: Option<String>,
    pub color: Option<Color>,
}

impl Pupil {
    /// Returns `None` for a game in which the pupil has no part.
    fn subject(&self, game: LoadedGame, cells: Vec<Cell<'static>>) -> Option<Subject> {
        let plain = |name: &str| name.trim().to_lowercase();
        let [black, white] = [Color::Black, Color::White].map(|color| {
            self.color.is_none_or(|it| it == color)
                && self.name.as_deref().is_none_or(|name| player(&game.record, color).map(plain) == Some(plain(name)))
        });
        let side = (black != white).then_some(if black { Color::Black } else { Color::White });
        (black || white).then_some(Subject { game, cells, side })
    }

    /// Reads the pupil's games. It is an error if a name is in none of them.
    pub fn subjects(&self, scan: &Scan) -> Result<Vec<Subject>> {
        let (columns, mut subjects, mut similar) = (game_columns(), Vec::new(), None);
        for_each_record(scan, Needs { sources: true, ..Column::needs(&columns) }, |run, game| {
            let cell = |&column: &Column| match column {
                Column::Case => run.first_case.into(),
                _ => column.of_origin(run.origin).to_static(),
            };
            let names = [Color::Black, Color::White].into_iter().filter_map(|color| player(&game.record, color));
            let is_similar = |it: &&str| self.name.iter().any(|name| it.to_lowercase().contains(&name.to_lowercase()));
            similar = similar.take().or_else(|| { names }.find(is_similar).map(String::from));
            subjects.extend(self.subject(game, columns.iter().map(cell).collect()));
        })?;
        if subjects.is_empty() && self.name.is_some() { Err(self.not_found(similar.as_deref())) } else { Ok(subjects) }
    }

    /// A single game, whose row no summary can have.
    #[cfg(feature = "cli")]
    pub(crate) fn only(&self, game: LoadedGame) -> Result<Subject> {
        self.subject(game, Vec::new()).ok_or_else(|| self.not_found(None))
    }

    fn not_found(&self, similar: Option<&str>) -> Error {
        let name = excerpt(self.name.as_deref().unwrap_or_default().as_bytes());
        let side = self.color.map(|color| format!(" as {}", color.name())).unwrap_or_default();
        let hint = similar.map(|it| format!("; one has {}", excerpt(it.as_bytes()))).unwrap_or_default();
        Error::usage(message![setting("player"), format!(": no game has the player {name}{side}{hint}")])
    }
}

impl Subject {
    /// Returns the record's variations and comments, or with a warning only its main line.
    pub fn tree(&self, observer: &dyn Observer) -> GameTree {
        GameTree::of(&self.game.record).unwrap_or_else(|error| {
            let error = error.in_game(self.game.number, None).in_file(&self.game.file);
            observer.report(Severity::Warning, &error.with_note("the review has only its main line"));
            GameTree::of_main_line(&self.game.record)
        })
    }

    /// The times that a review of it ticks.
    pub fn positions(&self) -> u64 {
        self.game.record.move_count() as u64 + 1
    }
}

/// How games are reviewed.
pub struct Reviewer<'a> {
    pub engine: &'a dyn Engine,
    pub assumed: Assumed,
    /// The most turning points of a game.
    pub top: usize,
    /// Is called after each position, and may end the work.
    pub tick: &'a (dyn Fn() -> Result<()> + Sync),
}

impl Reviewer<'_> {
    /// Warns once if a game has no komi.
    pub fn warn_of_guesses(&self, subjects: &[Subject], observer: &dyn Observer) {
        let warning = |Subject { game, .. }: &Subject| {
            Some(guess_warning(self.assumed.guessed_komi(&game.record), None)?.in_file(&game.file))
        };
        subjects.iter().find_map(warning).inspect(|warning| observer.report(Severity::Warning, warning));
    }

    pub(super) fn scope(&self, subject: &Subject) -> Scope {
        Scope { count: self.top, side: subject.side }
    }

    pub fn report<'s>(&self, subject: &'s Subject) -> Result<Report<'s>> {
        let LoadedGame { record, file, number } = &subject.game;
        let review = Review::new(record, self.assumed, self.engine, self.scope(subject), self.tick);
        let review = review.map_err(|error| error.in_game(*number, None).in_file(file))?;
        Ok(Report { review, record, file, number: *number, guessed_komi: self.assumed.guessed_komi(record) })
    }
}

/// Does the `work` of each game on rayon's threads, and delivers the results in order.
pub fn in_rounds<T: Send>(
    subjects: &[Subject],
    work: impl Fn(usize, &Subject) -> Result<T> + Sync,
    mut deliver: impl FnMut(&Subject, T) -> Result<()>,
) -> Result<()> {
    for indices in Vec::from_iter(0..subjects.len()).chunks(GAMES_A_THREAD * rayon::current_num_threads()) {
        let results = indices.par_iter().with_max_len(1).map(|&index| work(index, &subjects[index]));
        let results = results.collect::<Result<Vec<_>>>()?;
        indices.iter().zip(results).try_for_each(|(&index, result)| deliver(&subjects[index], result))?;
    }
    Ok(())
}
