//! The responses to a query.

use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_128;

use super::queue::Job;
use crate::board::Color;
use crate::go::engine::{FirstImpression, MoveInfo, Outlook, Snapshot};
use crate::go::network::Symmetry;
use crate::go::rules::{Game, PASS, Point, color_letter, rounded, sign};

const DIGITS: i32 = 8;
const OWNERSHIP_DIGITS: i32 = 4;

/// The response for a position that was terminated before its search began.
pub(super) fn without_results(job: &Job) -> Value {
    json!({"id": job.query.id, "isDuringSearch": false, "turnNumber": job.turn, "noResults": true})
}

pub(super) fn with_results(job: &Job, game: &Game, snapshot: &Snapshot, is_during_search: bool) -> Value {
    let (query, view) = (&job.query, View { job, game, side: job.query.settings.perspective.unwrap_or(game.to_move) });
    let visited = snapshot.moves.iter().filter(|info| info.outlook.visits > 0);
    let mut root = view.figures(&snapshot.root);
    view.raw_figures(snapshot.first_impression).into_iter().for_each(|(name, value)| root[name] = value.into());
    root["currentPlayer"] = color_letter(game.to_move).into();
    root["thisHash"] = format!("{:032X}", position_hash(game, Symmetry::ALL[0])).into();
    let symmetric = Symmetry::ALL.map(|symmetry| position_hash(game, symmetry)).into_iter().fold(u128::MAX, u128::min);
    root["symHash"] = format!("{symmetric:032X}").into();
    let mut response = json!({
        "id": query.id,
        "isDuringSearch": is_during_search,
        "turnNumber": job.turn,
        "moveInfos": visited.enumerate().map(|(order, info)| view.move_info(order, info)).collect::<Value>(),
        "rootInfo": root,
    });
    if query.includes.ownership {
        response["ownership"] = view.ownership(&snapshot.ownership);
    }
    if query.includes.policy {
        response["policy"] = snapshot.policy.iter().map(|prior| prior.map_or(-1.0, f64::from)).collect();
    }
    response
}

/// Writes values as one side sees them.
struct View<'a> {
    job: &'a Job,
    game: &'a Game,
    side: Color,
}

impl View<'_> {
    fn signed(&self, for_black: f32) -> f64 {
        rounded(sign(self.side) * for_black, DIGITS)
    }

    fn figures(&self, outlook: &Outlook) -> Value {
        json!({
            "visits": outlook.visits,
            "weight": rounded(outlook.weight, DIGITS),
            "winrate": rounded(outlook.standing.wins(self.side), DIGITS),
            "scoreLead": self.signed(outlook.standing.lead),
            "scoreSelfplay": self.signed(outlook.score_mean),
            "scoreStdev": rounded(outlook.score_stdev, DIGITS),
            "utility": self.signed(outlook.utility),
        })
    }

    fn raw_figures(&self, impression: FirstImpression) -> [(&'static str, f64); 8] {
        let [variance_time, value_error, score_error] = impression.uncertainty;
        [
            ("rawWinrate", rounded(impression.standing.wins(self.side), DIGITS)),
            ("rawLead", self.signed(impression.standing.lead)),
            ("rawScoreSelfplay", self.signed(impression.score_mean)),
            ("rawScoreSelfplayStdev", rounded(impression.score_stdev, DIGITS)),
            ("rawNoResultProb", rounded(impression.no_result, DIGITS)),
            // The value spans twice the range of a win probability.
            ("rawStWrError", rounded(0.5 * value_error, DIGITS)),
            ("rawStScoreError", rounded(score_error, DIGITS)),
            ("rawVarTimeLeft", rounded(variance_time, DIGITS)),
        ]
    }

    fn move_info(&self, order: usize, info: &MoveInfo) -> Value {
        let (query, mut json) = (&self.job.query, self.figures(&info.outlook));
        let pv = || info.pv.iter().take(query.settings.pv_len.saturating_add(1));
        for (copy, original) in [
            ("scoreMean", "scoreLead"),
            ("edgeVisits", "visits"),
            ("edgeWeight", "weight"),
            ("playSelectionValue", "weight"),
        ] {
            json[copy] = json[original].clone();
        }
        json["move"] = self.name(info.point).into();
        json["order"] = order.into();
        json["prior"] = rounded(info.prior, DIGITS).into();
        // Both bounds are the mover's worst case, whichever side they are reported for.
        json["lcb"] = rounded(if self.side == self.game.to_move { info.lcb } else { 1.0 - info.lcb }, DIGITS).into();
        json["utilityLcb"] = self.signed(sign(self.game.to_move) * info.utility_lcb).into();
        json["pv"] = pv().map(|&(point, _)| self.name(point)).collect();
        if query.includes.pv_visits {
            json["pvVisits"] = pv().map(|&(_, visits)| visits).collect();
            json["pvEdgeVisits"] = json["pvVisits"].clone();
        }
        if query.includes.moves_ownership {
            json["ownership"] = self.ownership(&info.ownership);
        }
        json
    }

    fn ownership(&self, ownership: &[f32]) -> Value {
        self.game.grid().points().map(|point| rounded(sign(self.side) * ownership[point], OWNERSHIP_DIGITS)).collect()
    }

    fn name(&self, point: Point) -> String {
        if point == PASS { "pass".into() } else { self.game.grid().name(point) }
    }
}

/// A hash of the stones, the ko and the side to move, as they stand after `symmetry`.
fn position_hash(game: &Game, symmetry: Symmetry) -> u128 {
    let (grid, ko) = (game.grid(), game.position.ko_ban(game.to_move));
    let mut cells = vec![0; grid.size.points()];
    for (index, point) in grid.points().enumerate() {
        cells[symmetry.apply(index, grid.size)] =
            if ko == Some(point) { u8::MAX } else { game.position.at(point) as u8 };
    }
    cells.extend([game.to_move as u8, grid.size.width() as u8]);
    xxh3_128(&cells)
}
