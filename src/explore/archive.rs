//! The games that are served, and the answers about them.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use serde_json::{Map, Value, json};

use super::question::Question;
use crate::batch::{Origin, Run};
use crate::board::{Board, Goban, Size};
use crate::dataset::refuse_bare_boards;
use crate::error::{Error, Result};
use crate::formats::games::GamesWriter;
use crate::formats::sgf::SgfWriter;
use crate::output::plots::page::{changes, grid};
use crate::pipeline::CONTINUE;
use crate::record::{Field, Step};
use crate::settings::{GameDetail, Needs};
use crate::{Cancel, Column, Counter, Input, Matches, OnError, Positions, Scan};

const GAMES_A_PAGE: u64 = 12;
/// A game that a person steps through is far shorter.
const MAX_MOVES_SHOWN: usize = 10_000;

const OF_A_GAME: [Column; 8] = {
    use {Column::Meta, Field::*};
    [
        Column::File,
        Meta(BlackPlayer),
        Meta(BlackRank),
        Meta(WhitePlayer),
        Meta(WhiteRank),
        Meta(Date),
        Meta(Result),
        Meta(Event),
    ]
};

/// Games in the form of `.games`, which is the quickest to search.
enum Stored {
    Files(Vec<PathBuf>),
    Memory(Vec<u8>),
}

pub(crate) struct Archive {
    stored: Stored,
    /// The games of each size.
    sizes: BTreeMap<(usize, usize), u64>,
    threads: usize,
}

fn describe(origin: &Origin) -> Map<String, Value> {
    OF_A_GAME.iter().map(|column| (column.name().into(), column.of_origin(origin).to_json())).collect()
}

impl Archive {
    /// Reads the scan through. Unless that takes whole `.games` files, its games are then held in memory.
    pub fn open(scan: &Scan) -> Result<Archive> {
        let mut sizes = BTreeMap::new();
        let mut count = |run: &Run| {
            *sizes.entry((run.origin.size.width(), run.origin.size.height())).or_default() += run.len() as u64
        };
        let stored = match scan.whole_files_of_games() {
            Some(paths) => {
                scan.for_each_run(Needs::default(), &mut |run| {
                    count(&run);
                    CONTINUE
                })?;
                Stored::Files(paths)
            }
            None => {
                let mut writer = GamesWriter::new(Vec::new());
                scan.for_each_game(&[], |run| {
                    let (game, record) = run
                        .origin
                        .game
                        .as_ref()
                        .zip(run.origin.record())
                        .ok_or_else(|| refuse_bare_boards(&run.origin.file))?;
                    count(&run);
                    if record.is_skipped { Ok(()) } else { writer.push(&run.origin.file, game.number, record) }
                })?;
                Stored::Memory(writer.finish()?)
            }
        };
        sizes.retain(|_, games| *games > 0);
        if sizes.is_empty() {
            return Err(Error::data("found no game to explore"));
        }
        Ok(Archive { stored, sizes, threads: scan.settings.threads })
    }

    pub fn games(&self) -> u64 {
        self.sizes.values().sum()
    }

    /// What the page needs before its first question: the number of games, and their boards, the most frequent first.
    pub(super) fn overview(&self) -> Value {
        let mut sizes: Vec<_> = self.sizes.iter().collect();
        sizes.sort_by_key(|&(_, games)| std::cmp::Reverse(games));
        let grids: Value =
            sizes.into_iter().filter_map(|(&(width, height), _)| Size::new(width, height)).map(grid).collect();
        json!({ "games": self.games(), "games_a_page": GAMES_A_PAGE, "grids": grids })
    }

    fn scan(&self, cancel: &Cancel) -> Scan<'_> {
        let inputs = match &self.stored {
            Stored::Files(paths) => paths.iter().map(Input::path).collect(),
            Stored::Memory(bytes) => vec![Input::bytes(bytes)],
        };
        // Any damage was reported, or has ended the command, when the archive was opened.
        Counter::new().threads(self.threads).scan(inputs).on_error(OnError::KeepGoing).cancelled_by(cancel)
    }

    /// The position before the first move counts too, so that an empty board shows the first moves.
    fn matches(&self, question: &Question, cancel: &Cancel) -> Result<Matches<'_>> {
        Ok(self
            .scan(cancel)
            .positions(Positions::Between(0, u32::MAX.into()))
            .filter(question.filter()?)
            .find(&question.pattern()?))
    }

    /// The summary of the matches, and one page of them.
    pub(super) fn answer(&self, question: &Question, cancel: &Cancel) -> Result<Value> {
        let (matches, mut seen, mut listed) = (self.matches(question, cancel)?, 0, Vec::new());
        let (summary, _) = matches.summarize(&OF_A_GAME, |run, hit| {
            if seen / GAMES_A_PAGE == question.page {
                let place = [
                    ("case", json!(run.first_case)),
                    ("move", json!(hit.played)),
                    ("corners", json!(matches.search().corners(hit.fit))),
                ];
                listed.push(Value::from_iter(
                    describe(run.origin).into_iter().chain(place.map(|(name, value)| (name.into(), value))),
                ));
            }
            seen += 1;
        })?;
        Ok(Value::from_iter(summary.to_json().into_iter().chain([("listed".into(), listed.into())])))
    }

    /// A game's information, and what each of its moves changes on the board.
    pub(super) fn game(&self, case: u64, cancel: &Cancel) -> Result<Value> {
        self.scan(cancel).find_case(case, Needs::games(GameDetail::Record), |run| {
            let record = run.origin.record().ok_or_else(|| refuse_bare_boards(&run.origin.file))?;
            let (mut goban, mut shown) = (Goban::new(record.size, true), Board::new(record.size));
            let mut position = |goban: &Goban, step: Option<Step>| {
                let before = std::mem::replace(&mut shown, Board::from_planes(record.size, goban.planes()));
                let at = step.and_then(|step| if let Step::Move(_, point) = step { Some(point) } else { None });
                json!({ "changes": changes(&before, &shown), "at": at, "color": step.and_then(Step::mover).map(|color| color.name()) })
            };
            let mut positions = Vec::new();
            for &step in &record.steps {
                match step {
                    _ if positions.len() > MAX_MOVES_SHOWN => break,
                    Step::Setup(stone, first, last) => goban.set_rectangle(first, last, stone),
                    Step::Turn(_) => {}
                    Step::Move(..) | Step::Pass(_) => {
                        positions.extend(positions.is_empty().then(|| position(&goban, None)));
                        if let Step::Move(color, [column, row]) = step {
                            goban.play(column.into(), row.into(), color);
                        }
                        positions.push(position(&goban, Some(step)));
                    }
                }
            }
            positions.extend(positions.is_empty().then(|| position(&goban, None)));
            Ok(Value::from_iter(describe(run.origin).into_iter().chain([("grid".into(), grid(record.size)), ("positions".into(), positions.into())])))
        })
    }

    /// Writes all matching games as one collection.
    pub(super) fn write_sgf(&self, question: &Question, cancel: &Cancel, out: &mut (dyn Write + Send)) -> Result<()> {
        let write = |run: Run, _| {
            Ok(run.origin.record().iter().try_for_each(|record| out.write_all(SgfWriter::write(record).as_bytes()))?)
        };
        self.matches(question, cancel)?.for_each(&[Column::Moves], write).map(drop)
    }
}
