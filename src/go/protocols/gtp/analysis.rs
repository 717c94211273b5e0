//! The analysis commands of Leela Zero and KataGo, which write lines of results while the search runs.

use std::fmt::Write as _;
use std::io::{self, BufRead, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use super::arguments::{color, number, vertex};
use super::playing::Generation;
use super::protocol::{Reply, Request};
use super::session::Session;
use crate::board::Color;
use crate::error::{Result, excerpt};
use crate::go::engine::{AnalysisOptions, Limits, MoveInfo, Reports, Restrictions, Snapshot};
use crate::go::protocols::settings::Settings;
use crate::go::rules::{Game, Grid, PASS, Point, color_named, sign};
use crate::pipeline::lock;

pub const NEEDS_NETWORK: &str = "this command needs the network engine; start without the classic engine's flags";
const USUAL_INTERVAL: Duration = Duration::from_secs(1);

/// The form of the lines.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    LeelaZero,
    KataGo,
}

/// The arguments of an analysis command.
pub struct Analysis {
    dialect: Dialect,
    grid: Grid,
    side: Color,
    /// The side whose values are reported.
    viewer: Color,
    /// The most moves of a variation after its first.
    pv_len: usize,
    interval: Duration,
    min_moves: usize,
    max_moves: usize,
    restrictions: Restrictions,
    /// The keys of KataGo that were set to true, such as `ownership`.
    extras: Vec<String>,
}

impl Analysis {
    /// Reads `[COLOR] [INTERVAL] [KEY VALUE]...`.
    pub fn parse(dialect: Dialect, game: &Game, settings: &Settings, words: &[String]) -> Result<Analysis, String> {
        let (mut words, grid) = (words.iter().map(String::as_str).peekable(), game.grid());
        let side = words.next_if(|word| color_named(word).is_some()).and_then(color_named).unwrap_or(game.to_move);
        let (restrictions, extras) = Default::default();
        let mut analysis = Analysis {
            dialect,
            grid,
            side,
            viewer: settings.perspective.unwrap_or(side),
            pv_len: settings.pv_len,
            interval: USUAL_INTERVAL,
            min_moves: 0,
            max_moves: usize::MAX,
            restrictions,
            extras,
        };
        if let Some(word) = words.next_if(|word| word.starts_with(|c: char| c.is_ascii_digit())) {
            analysis.interval = centiseconds(word)?;
        }
        while let Some(key) = words.next() {
            let mut value =
                || words.next().ok_or_else(|| format!("syntax error: {} needs a value", excerpt(key.as_bytes())));
            match key {
                "interval" => analysis.interval = centiseconds(value()?)?,
                "minmoves" => analysis.min_moves = number(value()?)?,
                "maxmoves" => analysis.max_moves = number(value()?)?,
                "allow" | "avoid" => {
                    let (player, names, depth) = (color(value()?)?, value()?, number(value()?)?);
                    let listed = names.split(',').filter(|name| !name.is_empty()).map(|name| vertex(grid, name));
                    let listed: Vec<_> = listed.collect::<Result<_, _>>()?;
                    match key {
                        "avoid" => analysis.restrictions.avoid(player, listed, depth),
                        _ => analysis.restrictions.allow_only(player, grid, &listed, depth),
                    }
                }
                "ownership" | "movesOwnership" | "pvVisits" | "pvEdgeVisits" | "rootInfo"
                    if dialect == Dialect::KataGo =>
                {
                    analysis.extras.extend(number::<bool>(value()?)?.then(|| key.to_owned()));
                }
                _ => return Err(format!("syntax error: unknown key {}", excerpt(key.as_bytes()))),
            }
        }
        Ok(analysis)
    }

    fn wants(&self, extra: &str) -> bool {
        self.extras.iter().any(|key| key == extra)
    }

    fn options<'a>(&'a self, send: &'a (dyn Fn(&Snapshot) + Sync)) -> AnalysisOptions<'a> {
        AnalysisOptions {
            restrictions: Some(&self.restrictions),
            min_moves: self.min_moves,
            ownership: self.wants("ownership"),
            move_ownership: self.wants("movesOwnership"),
            reports: Some(Reports { first_after: self.interval, interval: self.interval, send }),
            ..AnalysisOptions::default()
        }
    }

    /// One line of results.
    fn line(&self, snapshot: &Snapshot) -> String {
        let moves = snapshot.moves.iter().take(self.max_moves.max(1)).enumerate();
        let mut line = moves.map(|(order, info)| self.move_info(order, info)).collect::<Vec<_>>().join(" ");
        if self.wants("rootInfo") {
            let (root, sign) = (snapshot.root, sign(self.viewer));
            let [variance_time, value_error, score_error] = snapshot.first_impression.uncertainty;
            let (utility, wins, lead) =
                (sign * root.utility, root.standing.wins(self.viewer), sign * root.standing.lead);
            let _ = write!(
                line,
                " rootInfo visits {} utility {utility:.6} winrate {wins:.6} scoreMean {lead:.4} scoreStdev {:.4} \
                 scoreLead {lead:.4} scoreSelfplay {:.4} weight {:.2} rawStWrError {value_error:.6} \
                 rawStScoreError {score_error:.4} rawVarTimeLeft {variance_time:.4}",
                root.visits,
                root.score_stdev,
                sign * root.score_mean,
                root.weight
            );
        }
        line + &self.ownership("ownership", &snapshot.ownership) + "\n"
    }

    fn move_info(&self, order: usize, info: &MoveInfo) -> String {
        let MoveInfo { prior, lcb, utility_lcb, outlook, .. } = info;
        let (sign, visits, wins) = (sign(self.viewer), outlook.visits, outlook.standing.wins(self.viewer));
        // Both bounds are the mover's worst case, whichever side they are reported for.
        let (lcb, utility_lcb) =
            if self.viewer == self.side { (*lcb, *utility_lcb) } else { (1.0 - lcb, -utility_lcb) };
        let pv = || info.pv.iter().take(self.pv_len.saturating_add(1));
        let (utility, lead, score) = (sign * outlook.utility, sign * outlook.standing.lead, sign * outlook.score_mean);
        let figures = match self.dialect {
            Dialect::LeelaZero => format!("winrate {:.0} prior {:.0} lcb {:.0}", 1e4 * wins, 1e4 * prior, 1e4 * lcb),
            Dialect::KataGo => format!(
                "edgeVisits {visits} utility {utility:.6} winrate {wins:.6} scoreMean {lead:.4} scoreStdev {:.4} \
                 scoreLead {lead:.4} scoreSelfplay {score:.4} prior {prior:.6} lcb {lcb:.6} utilityLcb {utility_lcb:.6} \
                 weight {:.2}",
                outlook.score_stdev, outlook.weight
            ),
        };
        let mut text = format!("info move {} visits {visits} {figures} order {order} pv", self.name(info.point));
        text.extend(pv().map(|&(point, _)| format!(" {}", self.name(point))));
        for key in ["pvVisits", "pvEdgeVisits"].into_iter().filter(|key| self.wants(key)) {
            text.extend([format!(" {key}")].into_iter().chain(pv().map(|(_, visits)| format!(" {visits}"))));
        }
        text + &self.ownership("movesOwnership", &info.ownership)
    }

    fn ownership(&self, key: &str, ownership: &[f32]) -> String {
        let owners = self.grid.points().map(|point| format!(" {:.4}", sign(self.viewer) * ownership[point]));
        if self.wants(key) { [format!(" {key}")].into_iter().chain(owners).collect() } else { String::new() }
    }

    /// Clients of these commands expect a pass in lower case.
    fn name(&self, point: Point) -> String {
        if point == PASS { "pass".into() } else { self.grid.name(point) }
    }
}

fn centiseconds(word: &str) -> Result<Duration, String> {
    let interval =
        Duration::try_from_secs_f64(number::<f64>(word)? / 100.0).map_err(|_| "syntax error: bad interval")?;
    Ok(if interval.is_zero() { USUAL_INTERVAL } else { interval })
}

/// The body of an answer that is written while a search runs. A failed write stops the search.
struct Stream<'a> {
    output: Mutex<(&'a mut (dyn Write + Send), io::Result<()>)>,
    stop: AtomicBool,
}

impl<'a> Stream<'a> {
    fn begin(request: &Request, output: &'a mut (dyn Write + Send)) -> Stream<'a> {
        let stream = Stream { output: Mutex::new((output, Ok(()))), stop: false.into() };
        stream.write(&request.opening());
        stream
    }

    fn write(&self, text: &str) {
        let (output, result) = &mut *lock(&self.output);
        if let Err(error) = output.write_all(text.as_bytes()) {
            *result = Err(error);
            self.stop.store(true, Ordering::Relaxed);
        }
    }

    fn end(self) -> io::Result<()> {
        self.write("\n");
        std::mem::replace(&mut lock(&self.output).1, Ok(()))
    }
}

impl Session<'_> {
    /// Searches until the next line of input begins, or the input ends.
    pub(super) fn analyze(
        &mut self,
        analysis: &Analysis,
        request: &Request,
        input: &mut dyn BufRead,
        output: &mut (dyn Write + Send),
    ) -> Result<()> {
        let Some(analyzer) = self.engine.analyzer() else { return Ok(()) };
        let (mut game, stream) = (self.game.clone(), Stream::begin(request, output));
        game.to_move = analysis.side;
        let send = |snapshot: &Snapshot| stream.write(&analysis.line(snapshot));
        let limits = Limits { stop: Some(&stream.stop), ..Limits::default() };
        let (wide_root, stance) = (self.settings.wide_root, self.settings.analysis_stance(game.to_move));
        let options = AnalysisOptions { wide_root, stance, ..analysis.options(&send) };
        thread::scope(|scope| {
            let search = || analyzer.analyze(&game, limits, options).map(|last| send(&last));
            let search = thread::Builder::new().spawn_scoped(scope, search)?;
            // An error of the input shows again when the next command is read.
            let _ = input.fill_buf();
            stream.stop.store(true, Ordering::Relaxed);
            search.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })?;
        Ok(stream.end()?)
    }

    /// Plays a move as `genmove` does, with lines of results before it.
    pub(super) fn generate_with_analysis(
        &mut self,
        analysis: &Analysis,
        request: &Request,
        output: &mut (dyn Write + Send),
    ) -> Result<()> {
        let stream = Stream::begin(request, output);
        let send = |snapshot: &Snapshot| stream.write(&analysis.line(snapshot));
        let chosen = self.choose_move(analysis.side, Generation::Play, analysis.options(&send))?;
        stream.write(&format!("play {}\n", chosen.map_or("resign".into(), |point| analysis.name(point))));
        Ok(stream.end()?)
    }

    /// Answers `kata-raw-nn SYMMETRY [OPTIMISM]`.
    pub(super) fn raw_outputs(&mut self, words: &[String]) -> Reply {
        let (symmetry, optimism) = match words {
            [symmetry] => (symmetry, None),
            [symmetry, optimism] => (symmetry, Some(number::<f32>(optimism)?)),
            _ => return Err("syntax error: expected a symmetry from 0 to 7, or all".into()),
        };
        let symmetries: Vec<usize> = (0..8).filter(|it| symmetry == "all" || *symmetry == it.to_string()).collect();
        if symmetries.is_empty() || optimism.is_some_and(|optimism| !(0.0..=1.0).contains(&optimism)) {
            return Err("syntax error: expected a symmetry from 0 to 7 or all, and an optimism from 0 to 1".into());
        }
        let stance = self.settings.stance(self.game.to_move);
        let (analyzer, mut text) = (self.engine.analyzer().ok_or(NEEDS_NETWORK)?, String::new());
        for symmetry in symmetries {
            text += &format!("symmetry {symmetry}\n");
            for (name, values) in
                analyzer.raw_outputs(&self.game, symmetry, optimism, stance).map_err(|it| it.to_string())?
            {
                text.extend([name, if values.len() == 1 { " " } else { "\n" }]);
                for row in values.chunks(self.game.grid().size.width()) {
                    let row: Vec<_> = row.iter().map(|value| format!("{value:.6}").to_uppercase()).collect();
                    text += &(row.join(" ") + "\n");
                }
            }
        }
        Ok(text)
    }
}
