//! KataGo's analysis protocol: queries and responses as lines of JSON, answered in any order.

mod fields;
mod query;
mod queue;
mod response;

use std::io::{BufRead, Read, Write};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Map, Value, json};

use self::fields::{Complaint, Fields};
use self::query::Query;
use self::queue::{Job, Queue};
use super::KATAGO_VERSION;
use super::settings::Settings;
use crate::error::{Result, printable_json};
use crate::go::engine::{AnalysisOptions, Analyzer, Limits, Reports, Snapshot};
use crate::go::network::Network;
use crate::pipeline::lock;

/// This is several times the query of the longest game that is taken.
const MAX_LINE_BYTES: u64 = 2 << 20;
/// The visits of a search that nothing else limits.
pub const USUAL_VISITS: u32 = 200;

pub struct Server<'a> {
    /// Makes a search that uses so many threads.
    pub new_analyzer: &'a (dyn Fn(usize) -> Box<dyn Analyzer> + Sync),
    pub threads: usize,
    /// What holds unless a query overrides it.
    pub settings: Settings,
    pub network: &'a Network,
    /// Whether the queries that are open at the end of the input are answered in full.
    pub finishes_queries: bool,
}

/// What the threads of a server share.
struct Connection<'a> {
    queue: Queue,
    /// The output, and the first failure of a write or a search.
    output: Mutex<(&'a mut (dyn Write + Send), Result<()>)>,
}

impl Connection<'_> {
    fn send(&self, response: impl Into<Value>) {
        let written = lock(&self.output).0.write_all((printable_json(response.into()) + "\n").as_bytes());
        self.check(written.map_err(Into::into));
    }

    /// Ends all work if `result` is an error.
    fn check(&self, result: Result<()>) {
        if result.is_err() {
            let outcome = &mut lock(&self.output).1;
            *outcome = std::mem::replace(outcome, Ok(())).and(result);
            self.queue.terminate(|_| true);
        }
    }

    fn has_failed(&self) -> bool {
        lock(&self.output).1.is_err()
    }
}

impl Server<'_> {
    /// Answers queries until the input has ended and all are done.
    pub fn serve(&self, input: &mut dyn BufRead, output: &mut (dyn Write + Send)) -> Result<()> {
        let connection = Connection { queue: Queue::default(), output: Mutex::new((output, Ok(()))) };
        thread::scope(|scope| {
            // One more position than threads is searched at a time, so that an endless search never holds up the others.
            let start = |_| thread::Builder::new().spawn_scoped(scope, || self.work(&connection)).map(drop);
            let started = (0..=self.threads).try_for_each(start).map_err(Into::into);
            connection.check(started.and_then(|()| self.read(input, &connection)));
            if !self.finishes_queries {
                connection.queue.terminate(|_| true);
            }
            connection.queue.close();
        });
        std::mem::replace(&mut lock(&connection.output).1, Ok(()))
    }

    fn read(&self, input: &mut dyn BufRead, connection: &Connection) -> Result<()> {
        let mut line = Vec::new();
        while input.take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? > 0 && !connection.has_failed() {
            if line.len() as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") {
                input.skip_until(b'\n')?;
                connection.send(json!({"error": format!("a query may have up to {} MiB", MAX_LINE_BYTES >> 20)}));
            } else if !line.trim_ascii().is_empty() {
                match serde_json::from_slice(&line) {
                    Ok(request) => self.accept(request, connection),
                    Err(error) => connection.send(json!({"error": format!("expected a JSON object: {error}")})),
                }
            }
            line.clear();
        }
        Ok(())
    }

    fn accept(&self, request: Map<String, Value>, connection: &Connection) {
        let Some(id) = request.get("id").and_then(Value::as_str).map(String::from) else {
            return connection.send(json!({"error": "a query needs a string in the field \"id\""}));
        };
        let accepted = if request.contains_key("action") {
            self.act(request, connection)
        } else {
            Query::parse(id.clone(), Fields::new(request), &self.settings).and_then(|(query, mut warnings)| {
                if query.settings.advantage.is_some_and(|it| it != 0.0) && !self.network.knows_advantage() {
                    let text = "playoutDoublingAdvantage is ignored, since this network was not trained with it";
                    warnings.push(Complaint::new("overrideSettings", text));
                }
                warnings.into_iter().for_each(|warning| connection.send(warning.to_json("warning", &id)));
                connection.queue.push(Arc::new(query))
            })
        };
        if let Err(error) = accepted {
            connection.send(error.to_json("error", &id));
        }
    }

    /// Carries out an action, and sends it back with any fields of its answer.
    fn act(&self, mut request: Map<String, Value>, connection: &Connection) -> Result<(), Complaint> {
        let (mut fields, mut dropped) = (Fields::new(request.clone()), Vec::new());
        match &*fields.require::<String>("action")? {
            "query_version" => {
                let build = concat!("stonecount ", env!("CARGO_PKG_VERSION"));
                request.extend([("version".into(), KATAGO_VERSION.into()), ("git_hash".into(), build.into())]);
            }
            "query_models" => {
                let (name, version) = (self.network.name(), self.network.version());
                let model =
                    json!({"name": name, "internalName": name, "version": version, "usesHumanSLProfile": false});
                request.insert("models".into(), json!([model]));
            }
            // No evaluation is kept from one search to the next.
            "clear_cache" => {}
            action @ ("terminate" | "terminate_all") => {
                let id = (action == "terminate").then(|| fields.require::<String>("terminateId")).transpose()?;
                let turns = fields.take::<Vec<usize>>("turnNumbers")?;
                dropped = connection.queue.terminate(|job| {
                    id.as_ref().is_none_or(|id| *id == job.query.id)
                        && turns.as_ref().is_none_or(|it| it.contains(&job.turn))
                });
            }
            _ => {
                let known = "query_version, query_models, clear_cache, terminate or terminate_all";
                return Err(Complaint::new("action", format!("expected {known}")));
            }
        }
        connection.send(request);
        dropped.iter().for_each(|job| connection.send(response::without_results(job)));
        Ok(())
    }

    fn work(&self, connection: &Connection) {
        while let Some((job, unfinished)) = connection.queue.start_next() {
            // Threads gain more on positions of their own, so they share a tree only where there are too few.
            let mut analyzer = (self.new_analyzer)((self.threads / unfinished).max(1));
            connection.check(analyze(&mut *analyzer, &job, connection));
            connection.queue.finish(&job);
        }
    }
}

fn analyze(analyzer: &mut dyn Analyzer, job: &Job, connection: &Connection) -> Result<()> {
    let (query, game) = (&job.query, job.query.game_at(job.turn));
    let report = |snapshot: &Snapshot| connection.send(response::with_results(job, &game, snapshot, true));
    let options = AnalysisOptions {
        restrictions: Some(&query.restrictions),
        stance: query.settings.analysis_stance(game.to_move),
        wide_root: query.settings.wide_root,
        ownership: query.includes.ownership,
        move_ownership: query.includes.moves_ownership,
        reports: query.report_times.map(|[first_after, interval]| Reports { first_after, interval, send: &report }),
        ..AnalysisOptions::default()
    };
    let limits = Limits { stop: Some(&job.stop), ..query.settings.budget.limits(USUAL_VISITS, None) };
    let snapshot = analyzer.analyze(&game, limits, options)?;
    connection.send(response::with_results(job, &game, &snapshot, false));
    Ok(())
}
