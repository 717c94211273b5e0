//! Turns the games of a block into boards, from their stored captures where counts are enough.

use std::sync::Arc;

use super::block::{Block, StoredGame};
use super::entry::{Kind, NOTE_TEXT};
use crate::batch::{Alternation, Boards, Collector, Origin, Run, Severity};
use crate::board::{Counts, Sides, Size};
use crate::formats::draft::{Draft, Playback, Replay};
use crate::patterns::Hit;
use crate::settings::{GameDetail, Positions, ReadSettings};

/// The progress through one block, and memory that is used again for each game.
#[derive(Default)]
pub(super) struct BlockPlayer {
    next_game: usize,
    /// The replay of an irregular game, while it has positions left.
    playback: Option<Playback>,
    draft: Draft,
    path: Vec<u8>,
    file: Arc<str>,
    changes: Vec<u32>,
    counts: Vec<Counts>,
    replayed: Boards,
    alternations: Vec<Alternation>,
}

/// Whether the run can take the positions of regular games as alternations.
pub(super) fn sums_positions(settings: &ReadSettings) -> bool {
    settings.needs.totals_only && settings.positions == Positions::All && !settings.kernel.is_scalar()
}

fn searches_stored(game: &StoredGame, settings: &ReadSettings) -> bool {
    game.entry.kind == Kind::Regular && settings.search.as_ref().is_some_and(|(search, _)| !search.is_plain())
}

/// Returns `None` if the game is unsound.
fn search_stored(game: &StoredGame, settings: &ReadSettings) -> Option<Option<Hit>> {
    let (search, positions) = settings.search.as_ref()?;
    settings.kernel.vectorize(
        #[inline(always)]
        || game.line.search(search, positions.of_game(game.line.moves as u64)),
    )
}

impl BlockPlayer {
    /// Hands on one game, or a part of a long one. Returns whether the block is done, or `None` if the game is unsound.
    /// After either, the player is ready for another block.
    pub fn step(
        &mut self,
        block: &Block,
        file: &Arc<str>,
        settings: &ReadSettings,
        out: &mut Collector,
    ) -> Option<bool> {
        if self.playback.is_none() {
            let mut index = std::mem::take(&mut self.next_game);
            if sums_positions(settings) && !settings.needs.totals_by_game {
                index = self.sum_games(block, index, file, out)?;
            }
            if index < block.header.entries {
                self.start(&block.game(index)?, settings, out)?;
                index += 1;
            }
            self.next_game = index;
        }
        self.playback.take_if(|playback| playback.step(&mut self.draft, &mut self.replayed, settings, out));
        let is_done = self.playback.is_none() && self.next_game == block.header.entries;
        if is_done {
            self.next_game = 0;
        }
        Some(is_done)
    }

    /// Hands on the regular games without a warning from `first` on. Returns the index of the first other game.
    fn sum_games(&mut self, block: &Block, first: usize, file: &Arc<str>, out: &mut Collector) -> Option<usize> {
        self.alternations.clear();
        let mut index = first;
        while let Some(game) =
            block.game(index).filter(|game| game.entry.kind == Kind::Regular && game.entry.texts[NOTE_TEXT] == 0)
        {
            game.line.alternations(&mut self.alternations)?;
            index += 1;
        }
        if !self.alternations.is_empty() {
            out.push_alternations(Origin::new(file, Size::STANDARD, Sides::Colors), &self.alternations);
        }
        Some(index)
    }

    fn start(&mut self, game: &StoredGame, settings: &ReadSettings, out: &mut Collector) -> Option<()> {
        // Without conditions, a game that does not match needs none of its texts.
        let mut hit = None;
        if settings.game_test.is_none()
            && settings.needs.games < GameDetail::EveryRecord
            && searches_stored(game, settings)
        {
            hit = search_stored(game, settings)?;
            if hit.is_none() {
                out.pass(&self.file, 1);
                return Some(());
            }
        }
        self.path.clear();
        game.path()?.iter().for_each(|part| self.path.extend_from_slice(part));
        if self.file.as_bytes() != self.path {
            self.file = str::from_utf8(&self.path).ok()?.into();
        }
        let (detail, is_regular) = (settings.needs.games, game.entry.kind == Kind::Regular);
        let replays = !is_regular || settings.needs.planes || settings.kernel.is_scalar();
        game.fill(&mut self.draft, !is_regular || detail >= GameDetail::Record, settings.needs.fields())?;
        if is_regular {
            return self.count_regular(game, hit, replays, settings, out);
        }
        // A skipped game was reported when the file was written, so it is no fault here.
        self.playback = Playback::start(&self.draft, &self.file, game.entry.number, settings, out);
        Some(())
    }

    fn count_regular(
        &mut self,
        game: &StoredGame,
        hit: Option<Hit>,
        replays: bool,
        settings: &ReadSettings,
        out: &mut Collector,
    ) -> Option<()> {
        let (number, detail) = (game.entry.number, settings.needs.games);
        let tag = self.draft.tag(number, settings.needs);
        let mut origin = Origin { game: Some(tag), ..Origin::new(&self.file, game.line.size, Sides::Colors) };
        if detail == GameDetail::EveryRecord {
            out.announce(&origin);
        }
        let is_wanted = match hit {
            _ if !searches_stored(game, settings) => {
                if settings.search.is_some() && detail < GameDetail::Record {
                    game.line.decode(&mut self.draft.steps)?;
                }
                settings.chooses(&mut origin, &self.draft.steps)
            }
            None => settings.may_want(&origin) && origin.set_hit(search_stored(game, settings)?),
            hit => origin.set_hit(hit),
        };
        if !is_wanted {
            out.pass(&self.file, self.draft.boards(settings));
            return Some(());
        }
        if sums_positions(settings) && settings.needs.totals_by_game {
            self.alternations.clear();
            game.line.alternations(&mut self.alternations)?;
            out.push_alternations(origin, &self.alternations);
        } else if settings.search.is_some() && detail < GameDetail::Record {
            // A search that wants no record wants no board of the game either, so an empty one stands in.
            self.replayed.clear();
            self.replayed.counts.push(Counts::default());
            self.replayed.planes.resize(if settings.needs.planes { game.line.size.board_bytes() } else { 0 }, 0);
            out.push(Run::new(&origin, &self.replayed));
        } else {
            self.push_positions(game, &origin, replays, settings, out)?;
        }
        for note in self.draft.take_warnings(settings) {
            out.fault(note.to_error(&self.file, number), Severity::Warning, 0);
        }
        Some(())
    }

    fn push_positions(
        &mut self,
        game: &StoredGame,
        origin: &Origin,
        replays: bool,
        settings: &ReadSettings,
        out: &mut Collector,
    ) -> Option<()> {
        game.line.count(&mut self.changes, &mut self.counts)?;
        let wanted = settings.positions.of_game(self.draft.moves);
        let (first_move, counts) = (wanted.start, &self.counts[wanted.start as usize..wanted.end as usize]);
        self.replayed.clear();
        // The quick replay goes to the end of the game, which one early position is not worth.
        let is_quick = replays && !settings.kernel.is_scalar() && !matches!(settings.positions, Positions::After(_));
        let mut replay_quickly = || {
            settings.kernel.vectorize(
                #[inline(always)]
                || game.line.append_boards(wanted.clone(), &mut self.replayed),
            )
        };
        if replays && !(is_quick && replay_quickly().is_some()) {
            self.replayed.clear();
            if settings.needs.games < GameDetail::Record {
                game.line.decode(&mut self.draft.steps)?;
            }
            Replay::new(&self.draft, settings).advance(&mut self.draft, usize::MAX, &mut self.replayed);
            (self.replayed.counts == counts).then_some(())?;
        }
        out.push(Run { first_move, counts, ..Run::new(origin, &self.replayed) });
        Some(())
    }
}
