//! For this crate's own command, benchmarks and fuzz targets. No part of it is stable.

mod floor;
#[cfg(not(doc))]
pub mod jobs;

pub use floor::Floor;

pub use crate::system::map::Mapping;

use crate::batch::{Boards, Collector, Origin, Run};
use crate::board::{Counts, Sides, Size};
use crate::output::tables::cases::render_cases;
use crate::pipeline::BufferPool;
use crate::settings::ReadSettings;

/// Formats `counts` as judge cases numbered from `first`, and hands the text to `write`.
pub fn format_cases(counts: &[Counts], first: u64, mut write: impl FnMut(&[u8])) {
    let (mut collector, buffers) = (Collector::default(), BufferPool::default());
    collector
        .push(Run { counts, ..Run::new(&Origin::new(&"".into(), Size::STANDARD, Sides::Colors), &Boards::default()) });
    let mut numbering =
        crate::pipeline::Numbering::new(&ReadSettings { cases_before: first - 1, ..ReadSettings::default() });
    for mut batch in collector.take() {
        numbering.number(&mut batch);
        write(&render_cases(&batch, &buffers));
    }
}

/// Inference with KataGo's networks.
#[cfg(feature = "go")]
pub mod network {
    use std::sync::Arc;

    pub use crate::go::network::*;
    use crate::go::protocols::queries::Server;
    use crate::go::protocols::settings::{Protocol, Settings};
    use crate::go::search::Search;

    /// The responses of `go serve` to `queries`, with two visits where a query names none.
    pub fn serve(network: &Arc<Network>, mut queries: &[u8]) -> crate::Result<Vec<u8>> {
        let (new_analyzer, mut responses) = (|threads| Box::new(Search::new(network, threads, 1)) as _, Vec::new());
        let mut settings = Settings::new(Protocol::Queries);
        settings.budget.visits = Some(2);
        let server = Server { new_analyzer: &new_analyzer, threads: 1, settings, network, finishes_queries: true };
        server.serve(&mut queries, &mut responses).map(|()| responses)
    }
}

/// Ways into the Go engine.
#[cfg(feature = "go")]
pub mod go {
    use std::path::Path;

    use crate::go::protocols::gtp;
    use crate::go::protocols::settings::{Protocol, Settings};
    use crate::go::rules::{Assumed, game_after};
    use crate::go::solver::{Certainty, Fight, Goal, Limits, Region, Solver};
    use crate::go::{Analyst, Level, Library, Params, Player};
    use crate::input::Input;
    use crate::record::GameRecord;
    use crate::{Error, Result, Scan};

    /// All games of an input.
    pub fn records(input: Input) -> Result<Vec<GameRecord>> {
        crate::go::bulk::read_records(&Scan::new([input])).map(|(records, _)| records)
    }

    fn last_record(input: Input) -> Result<GameRecord> {
        records(input)?.pop().ok_or_else(|| Error::data("no record"))
    }

    /// The code that a GTP question such as `owl_attack A1` gets and the steps that it took, if it is proved in `steps`.
    pub fn read(path: &Path, question: &str, with_zones: bool, steps: u64) -> Result<Option<(u8, u64)>> {
        let position = game_after(&last_record(Input::path(path))?, usize::MAX, Assumed::default()).position;
        let target = question.rsplit(' ').next().and_then(|name| position.grid.parse(name));
        let region = target.filter(|_| question.starts_with("owl")).map(|target| Region::around(&position, target));
        let fight = target.and_then(|it| Fight::new(&position, it, region.as_ref().map_or(Goal::Capture, Goal::Kill)));
        let fight = fight.ok_or_else(|| Error::usage("no stone"))?;
        let mover = if question.contains("attack") { fight.attacker() } else { fight.defender };
        let mut solver = if with_zones { Solver::default() } else { Solver::without_zones() };
        let reading = solver.read(&position, fight, mover, Limits::complete(steps));
        Ok((reading.certainty == Certainty::Proved).then_some((reading.result as u8, solver.steps())))
    }

    /// Stands in for the disk: every file holds these bytes, and nothing is saved.
    struct OneRecord<'a>(&'a [u8]);

    impl gtp::Files for OneRecord<'_> {
        fn load(&self, _: &Path) -> Result<GameRecord> {
            last_record(Input::bytes(self.0))
        }

        fn save(&self, _: &Path, _: &str) -> Result<()> {
            Ok(())
        }
    }

    /// The replies of the lowest level to GTP `commands`, where every file holds `record`.
    pub fn converse(mut commands: &[u8], record: &[u8]) -> Result<Vec<u8>> {
        let player =
            Player::new(Analyst::new(Params::default(), Level::new(1).unwrap_or_default()), Library::default(), 1);
        let (files, mut replies) = (OneRecord(record), Vec::new());
        let mut session = gtp::Session::new(Box::new(player), Settings::new(Protocol::Gtp), Assumed::default(), &files);
        gtp::serve(&mut session, &mut commands, &mut replies)?;
        Ok(replies)
    }
}
