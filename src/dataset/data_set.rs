//! Arranges the boards or games of a conversion: in parts, shuffled, and in shards.

use super::parts::{game_hash, is_for_validation};
use super::shape::Shape;
use super::shard::{Layout, Shard};
use super::shuffle::Shuffle;
use crate::batch::Run;
use crate::error::{Error, Result};
use crate::input::Cancel;
use crate::output::tables::values::RunValues;
use crate::output::{Destination, NamePattern, PARTS, Staging};
use crate::settings::{GameDetail, Needs};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Arrangement {
    pub shuffle: bool,
    pub valid_share: Option<f64>,
    pub shard_rows: Option<u64>,
    pub seed: u64,
}

impl Arrangement {
    /// A game's part follows from its record, and that of any other board from its stones.
    pub fn needs(&self) -> Needs {
        self.valid_share.map_or(Needs::default(), |_| Needs { planes: true, ..Needs::games(GameDetail::Record) })
    }
}

/// Where the files go.
pub(crate) enum Places {
    /// The one file, and its index.
    One(Option<(Destination, Option<Destination>)>),
    /// The names of the files and then of their indices.
    Many(Vec<NamePattern>, Staging),
}

pub(crate) struct DataSet {
    arrangement: Arrangement,
    shape: Shape,
    shuffle: Option<Shuffle>,
    shards: Shards,
    /// Says that boards were split one by one, if any were.
    split_warning: Option<Error>,
}

/// The open shard of each part.
struct Shards {
    layout: Layout,
    places: Places,
    shard_rows: u64,
    parts: [Part; PARTS.len()],
}

#[derive(Default)]
struct Part {
    open: Option<Shard>,
    shards: u64,
    rows: u64,
}

/// A data set whose files are whole, and have no names yet.
pub(crate) struct Finished {
    /// The rows of each part.
    pub rows: [u64; PARTS.len()],
    pub files: u64,
    /// The one file and its index, unless there are many.
    pub destinations: Vec<Destination>,
    pub staging: Option<Staging>,
}

impl DataSet {
    pub fn new(layout: Layout, arrangement: Arrangement, places: Places) -> Result<DataSet> {
        let folder = match &places {
            Places::One(files) => files.as_ref().map(|(destination, _)| destination.scratch_folder()),
            Places::Many(names, _) => names.first().map(NamePattern::scratch_folder),
        };
        let shuffle =
            folder.filter(|_| arrangement.shuffle).map(|folder| Shuffle::new(folder, arrangement.seed)).transpose()?;
        let mut shards = Shards {
            layout,
            places,
            shard_rows: arrangement.shard_rows.unwrap_or(u64::MAX),
            parts: Default::default(),
        };
        // Each part has a file, even an empty one. Opening it now shows early whether it can be written.
        (0..=usize::from(arrangement.valid_share.is_some())).try_for_each(|part| shards.with_room(part).map(drop))?;
        Ok(DataSet { arrangement, shape: Shape::default(), shuffle, shards, split_warning: None })
    }

    pub fn layout(&self) -> &Layout {
        &self.shards.layout
    }

    /// A run of no boards stands for a skipped game.
    pub fn push(&mut self, run: Run) -> Result<()> {
        self.shape.check(&self.shards.layout, &run)?;
        let Arrangement { valid_share, seed, .. } = self.arrangement;
        let Some(valid_share) = valid_share else { return self.push_to(0, run) };
        let part_of = |hash| usize::from(is_for_validation(game_hash(hash, seed), valid_share));
        if let Some(record) = run.origin.record() {
            return self.push_to(part_of(record.opening_hash()), run);
        }
        self.split_warning.get_or_insert_with(|| {
            let cause =
                "its boards do not know their games, so each goes to a part by itself, and one game may be in both";
            Error::usage(cause).in_file(&run.origin.file)
        });
        let values = RunValues::new(run);
        values
            .hashes()
            .iter()
            .enumerate()
            .try_for_each(|(index, &hash)| self.push_to(part_of(hash), run.slice(index..index + 1)))
    }

    fn push_to(&mut self, part: usize, mut run: Run) -> Result<()> {
        let Some(shuffle) = &mut self.shuffle else {
            loop {
                let (shard, layout, room) = self.shards.with_room(part)?;
                let len = run.len().min(room.try_into().unwrap_or(usize::MAX));
                shard.push(layout, run.slice(0..len))?;
                run = run.slice(len..run.len());
                if run.len() == 0 {
                    return Ok(());
                }
            }
        };
        self.shards.layout.store(run, part as u8, |item| shuffle.push(item))
    }

    pub fn take_warnings(&mut self) -> impl Iterator<Item = Error> + use<> {
        self.split_warning.take().into_iter().chain(self.shape.warning.take())
    }

    /// Writes what is left. `progress` gets the bytes done and to do.
    pub fn finish(mut self, cancel: &Cancel, mut progress: impl FnMut(u64, u64) + Send) -> Result<Finished> {
        if let Some(shuffle) = self.shuffle {
            let (total, mut done, mut items) = (shuffle.bytes(), 0, 0u64);
            shuffle.finish(&mut |item| {
                (done, items) = (done + item.len() as u64, items + 1);
                if items % 4096 == 0 {
                    cancel.check()?;
                    progress(done, total);
                }
                let (shard, layout, _) = self.shards.with_room(item[0].into())?;
                shard.push_stored(layout, &item[1..], self.shape.sides())
            })?;
        }
        let mut destinations = Vec::new();
        for part in 0..PARTS.len() {
            destinations.extend(self.shards.close(part, cancel, &mut progress)?);
        }
        let Shards { parts, places, .. } = self.shards;
        let staging = if let Places::Many(_, staging) = places { Some(staging) } else { None };
        Ok(Finished {
            rows: parts.each_ref().map(|part| part.rows),
            files: parts.iter().map(|part| part.shards).sum(),
            destinations,
            staging,
        })
    }
}

impl Shards {
    /// Returns a shard of this part that is not full, and the rows that it has room for.
    #[inline]
    fn with_room(&mut self, part: usize) -> Result<(&mut Shard, &Layout, u64)> {
        if self.parts[part].open.as_ref().is_none_or(|shard| shard.rows == self.shard_rows) {
            self.open_next(part)?;
        }
        let shard = self.parts[part].open.as_mut().expect("a shard has been opened");
        let room = self.shard_rows - shard.rows;
        Ok((shard, &self.layout, room))
    }

    fn open_next(&mut self, part: usize) -> Result<()> {
        self.close(part, &Cancel::default(), |_, _| {})?;
        let (destination, index) = match &mut self.places {
            Places::One(files) => files.take().expect("one file has one part, and no limit of rows"),
            Places::Many(names, _) => {
                let open = |name: &NamePattern| name.open(part, self.parts[part].shards);
                (open(&names[0])?, names.get(1).map(open).transpose()?)
            }
        };
        self.parts[part].shards += 1;
        self.parts[part].open = Some(Shard::new(&self.layout, destination, index)?);
        Ok(())
    }

    /// Completes the part's open shard. It returns the files that no staging has taken.
    fn close(
        &mut self,
        part: usize,
        cancel: &Cancel,
        progress: impl FnMut(u64, u64) + Send,
    ) -> Result<Vec<Destination>> {
        let Some(shard) = self.parts[part].open.take() else { return Ok(Vec::new()) };
        self.parts[part].rows += shard.rows;
        let mut files = shard.finish(cancel, progress)?;
        if let Places::Many(_, staging) = &mut self.places {
            files.drain(..).try_for_each(|file| staging.add(file))?;
        }
        Ok(files)
    }
}
