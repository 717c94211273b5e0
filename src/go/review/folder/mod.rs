//! The reviews of many games as a folder: a page for each, and an index.
//!
//! A page holds its game's summary and a hash of all that made it, so a run that was killed goes on where it was.

mod index;

use std::collections::HashSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::games::{Reviewer, Subject, in_rounds};
use super::report::{PAGE_MARK, short_name, stored_in_page};
use super::summary::Performance;
use crate::error::{Error, Result};
use crate::output::Guard;
use crate::scan::Observer;

const INDEX: &str = "index";
const MAX_NAME_CHARACTERS: usize = 50;
/// A page of another version is made again.
const PAGE_VERSION: u32 = 1;

/// What a page keeps for a later run.
#[derive(Deserialize, Serialize)]
struct Stored {
    version: u32,
    fingerprint: String,
    performances: Vec<Performance>,
}

pub struct Folder<'a> {
    pub path: &'a Path,
    /// That of the engine's settings.
    pub fingerprint: u64,
    pub observer: &'a dyn Observer,
    /// Is told the positions of each game whose page is kept.
    pub skip: &'a (dyn Fn(u64) + Sync),
}

/// A different name for each game's page, which is safe in a link and on a disk that ignores case.
fn page_names(subjects: &[Subject]) -> Vec<String> {
    let mut taken = HashSet::from([INDEX.to_owned()]);
    let name = |Subject { game, .. }: &Subject| {
        let stem = short_name(&game.file).split('.').next().unwrap_or_default().chars().take(MAX_NAME_CHARACTERS);
        let stem: String = stem.map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' }).collect();
        let first = format!("{stem}-{}", game.number);
        let copies = (2..).map(|copy| format!("{first}-{copy}"));
        [first.clone()].into_iter().chain(copies).find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
    };
    subjects.iter().map(name).collect()
}

/// Returns the page that an earlier run left. Any other file is an error, since it would be lost.
fn earlier_page(path: &Path) -> Result<Option<String>> {
    let foreign = || Error::usage("this is no page of a review, and would be overwritten; give another folder");
    let page = match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Ok(metadata) if !metadata.is_file() => Err(foreign()),
        _ => std::fs::read(path).map_err(Error::from).and_then(|bytes| {
            String::from_utf8(bytes).ok().filter(|page| page.contains(PAGE_MARK)).ok_or_else(foreign)
        }),
    };
    page.map(Some).map_err(|error| error.in_file(path.display()))
}

fn write(path: &Path, page: &str) -> Result<()> {
    let mut file = Guard::new().open(Some(path))?;
    file.put(page.as_bytes())?;
    file.commit()
}

impl Folder<'_> {
    fn path_of(&self, name: &str) -> PathBuf {
        self.path.join(format!("{name}.html"))
    }

    /// Writes the pages that are missing or out of date, and then the index, whose path it returns.
    pub fn fill(
        &self,
        subjects: &[Subject],
        reviewer: &Reviewer,
        mut deliver: impl FnMut(&Subject, &[Performance]) -> Result<()>,
    ) -> Result<PathBuf> {
        std::fs::create_dir_all(self.path).map_err(|error| Error::from(error).in_file(self.path.display()))?;
        let (names, mut performances) = (page_names(subjects), Vec::new());
        names.iter().map(String::as_str).chain([INDEX]).try_for_each(|it| earlier_page(&self.path_of(it)).map(drop))?;
        in_rounds(
            subjects,
            |index, subject| self.page(&self.path_of(&names[index]), subject, reviewer),
            |subject, sides| deliver(subject, &sides).map(|()| performances.push(sides)),
        )?;
        let games = subjects.iter().zip(&names).zip(&performances);
        let entries =
            games.flat_map(|((subject, page), sides)| sides.iter().map(|side| index::Entry { subject, page, side }));
        write(&self.path_of(INDEX), &index::to_html(entries.collect())).map(|()| self.path_of(INDEX))
    }

    fn page(&self, path: &Path, subject: &Subject, reviewer: &Reviewer) -> Result<Vec<Performance>> {
        let (record, tree) = (&subject.game.record, subject.tree(self.observer));
        let made_of = format!("{:?} {:?} {}", reviewer.assumed, reviewer.scope(subject), tree.to_sgf(record));
        let fingerprint = format!("{:016x}", xxh3_64_with_seed(made_of.as_bytes(), self.fingerprint));
        let earlier =
            earlier_page(path)?.and_then(|page| serde_json::from_value::<Stored>(stored_in_page(&page)?).ok());
        if let Some(stored) = earlier.filter(|it| it.version == PAGE_VERSION && it.fingerprint == fingerprint) {
            (self.skip)(subject.positions());
            return Ok(stored.performances);
        }
        let report = reviewer.report(subject)?;
        let stored = Stored { version: PAGE_VERSION, fingerprint, performances: report.review.performances() };
        write(path, &report.to_html(&tree, Some(serde_json::json!(stored)))).map(|()| stored.performances)
    }
}
