//! Keeps some boards or games, in their order: by conditions, then without repeats, then as a sample.

use std::collections::HashSet;
use std::sync::Arc;

use super::criteria::{Assessed, Criteria, Repeats};
use super::games::{Duplicates, GameRow, refuse_bare_boards};
use super::kept_games::KeptGames;
use super::sample::Sample;
use crate::batch::{Fault, Run};
use crate::error::{Error, Result};

pub(crate) struct Chooser {
    /// Whether games that could not be read are kept, so that a copy lists the same games as its source.
    pub keeps_skipped: bool,
    /// Many small sets, so that growing one never holds two large tables at once.
    seen: Vec<HashSet<u128>>,
    sample: Option<Sample>,
    duplicates: Duplicates,
    kept_games: KeptGames,
    /// Whether the game that was announced last meets the conditions on games, and its fingerprint.
    game_passes: bool,
    game_fingerprint: Option<u128>,
    /// Whether any board was from a game, and the first file whose boards were not.
    has_games: bool,
    bare_boards: Option<Arc<str>>,
    /// The boards read so far.
    pub read: u64,
}

impl Chooser {
    pub fn new(criteria: &Criteria) -> Self {
        Chooser {
            keeps_skipped: criteria.keeps_all(),
            seen: vec![HashSet::new(); 256],
            sample: criteria.sample.map(|size| Sample::new(size, criteria.seed, criteria.whole_games)),
            duplicates: Duplicates::default(),
            kept_games: KeptGames::default(),
            game_passes: true,
            game_fingerprint: None,
            has_games: false,
            bare_boards: None,
            read: 0,
        }
    }

    /// Hands `keep` each stretch of boards that is certain to be kept. A skipped game comes as a run of no boards.
    ///
    /// It takes the warnings of all other games out of `faults`.
    pub fn choose(
        &mut self,
        criteria: &Criteria,
        assessed: Assessed,
        faults: &mut Vec<Fault>,
        mut keep: impl FnMut(Run) -> Result<()>,
    ) -> Result<()> {
        let (mut verdicts, mut games) =
            (&assessed.verdicts[..], assessed.games.into_iter().flat_map(|games| games.rows));
        for run in assessed.batch.runs() {
            self.note_kind(criteria, &run)?;
            self.read += run.len() as u64;
            if run.len() == 0 {
                games.next().map_or(Ok(()), |game| self.begin_game(criteria, game))?;
                if self.keeps_skipped && run.origin.record().is_some_and(|record| record.is_skipped) {
                    keep(run)?;
                }
            } else if criteria.keeps_all() {
                keep(run)?;
            } else {
                self.choose_boards(criteria, run, verdicts.split_off(..run.len()).unwrap_or_default(), &mut keep)?;
            }
        }
        if let Some(sample) = &mut self.sample {
            sample.hold_warnings(faults);
        } else if !criteria.keeps_all() {
            self.kept_games.sift(faults);
        }
        Ok(())
    }

    /// Returns the warnings of the games that the sample has drawn from.
    pub fn sample_warnings(&mut self) -> impl Iterator<Item = Error> {
        self.sample.iter_mut().flat_map(Sample::take_warnings).map(|fault| fault.error)
    }

    /// Fails if the conditions need games and no input had any. Returns a warning if only some had none.
    pub fn check_games(&self, criteria: &Criteria) -> Result<Option<Error>> {
        let lacking = self.bare_boards.as_ref().filter(|_| criteria.filter.needs_games()).map(|file| {
            Error::usage("its boards are from no game, so none of them meets a condition on a game or move")
                .in_file(file)
        });
        if self.has_games { Ok(lacking) } else { lacking.map_or(Ok(None), Err) }
    }

    /// Hands `keep` the sample.
    pub fn finish(&mut self, keep: impl FnMut(Run) -> Result<()>) -> Result<()> {
        self.sample.as_mut().map_or(Ok(()), |sample| sample.finish(keep))
    }

    /// About the memory that repeats and the sample have taken.
    pub fn heap_bytes(&self) -> usize {
        let seen: usize = self.seen.iter().map(|set| set.capacity() * 8 / 7 * (size_of::<u128>() + 1)).sum();
        seen + self.sample.as_ref().map_or(0, Sample::heap_bytes)
    }

    fn note_kind(&mut self, criteria: &Criteria, run: &Run) -> Result<()> {
        if run.origin.game.is_some() {
            self.has_games = true;
        } else if criteria.whole_games {
            return Err(refuse_bare_boards(&run.origin.file));
        } else {
            self.bare_boards.get_or_insert_with(|| run.origin.file.clone());
            self.game_passes = !criteria.filter.needs_records();
        }
        criteria.filter.check(run)
    }

    fn begin_game(&mut self, criteria: &Criteria, mut game: GameRow) -> Result<()> {
        if criteria.filter.needs_duplicates() {
            game.look_up(&mut self.duplicates)?;
        }
        (self.game_passes, self.game_fingerprint) = (criteria.filter.accepts_game(&game), game.fingerprint);
        Ok(())
    }

    fn choose_boards(
        &mut self,
        criteria: &Criteria,
        run: Run,
        verdicts: &[Option<u128>],
        mut keep: impl FnMut(Run) -> Result<()>,
    ) -> Result<()> {
        if !self.game_passes {
            return Ok(());
        }
        let mut start = 0;
        for (index, &verdict) in verdicts.iter().enumerate() {
            let passes = match verdict {
                Some(_) if criteria.whole_games => {
                    self.game_fingerprint.map_or(Ok(true), |game| self.is_new(criteria, game))?
                }
                Some(board) => self.is_new(criteria, board)?,
                None => false,
            };
            if passes && let Some(sample) = &mut self.sample {
                sample.offer(&run, index)?;
            } else if passes {
                self.kept_games.add(run.origin);
            }
            if !passes || self.sample.is_some() {
                (start < index).then(|| keep(run.slice(start..index))).transpose()?;
                start = index + 1;
            }
        }
        if start < run.len() { keep(run.slice(start..run.len())) } else { Ok(()) }
    }

    fn is_new(&mut self, criteria: &Criteria, fingerprint: u128) -> Result<bool> {
        if criteria.repeats == Repeats::Keep {
            return Ok(true);
        }
        let (set, noun) = (&mut self.seen[fingerprint as u8 as usize], criteria.noun());
        set.try_reserve(1).map_err(|_| {
            Error::usage(format!("out of memory: dropping repeats takes up to 40 bytes for each distinct {noun}"))
        })?;
        Ok(set.insert(fingerprint))
    }
}
