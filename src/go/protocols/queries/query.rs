//! A query: a game, the turns to analyse, and what to report of each.

use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use super::fields::{Complaint, Fields};
use crate::board::{Color, Size};
use crate::error::excerpt;
use crate::go::rules::{Game, Grid, MAX_STEPS, PASS, Point, color_named};
use crate::record::{Rules, Scoring};

const MAX_SIDE: usize = 19;
/// The protocol's own default.
const WIDE_ROOT: f32 = 0.04;

pub(super) struct Query {
    pub id: String,
    start: Game,
    moves: Vec<(Color, Point)>,
    /// Each turn to analyse, with its priority.
    pub turns: Vec<(usize, i64)>,
    pub visits: u32,
    pub time: Option<Duration>,
    pub report_interval: Option<Duration>,
    pub wide_root: f32,
    /// For each colour, the first moves that are not searched.
    pub avoided: [Vec<Point>; 2],
    /// The side whose values are reported, or `None` for the side to move.
    pub perspective: Option<Color>,
    /// The most moves of a variation after its first.
    pub pv_len: usize,
    pub includes: Includes,
}

/// The optional parts of a response.
pub(super) struct Includes {
    pub ownership: bool,
    pub moves_ownership: bool,
    pub policy: bool,
    pub pv_visits: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Restriction {
    player: String,
    moves: Vec<String>,
    until_depth: u64,
}

impl Query {
    /// Returns the query, and warnings about the parts of it that are ignored.
    pub fn parse(id: String, mut fields: Fields, usual_visits: u32) -> Result<(Query, Vec<Complaint>), Complaint> {
        let (start, moves) = read_game(&mut fields)?;
        let (mut settings, mut warnings) =
            (Fields::new(fields.take("overrideSettings")?.unwrap_or_default()), Vec::new());
        let visits =
            fields.take_within("maxVisits", 1..=u64::MAX)?.or(settings.take_within("maxVisits", 1..=u64::MAX)?);
        let seconds = |seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        let perspective = match settings.take::<String>("reportAnalysisWinratesAs")? {
            Some(side) if side.eq_ignore_ascii_case("SIDETOMOVE") => None,
            side => Some(color("reportAnalysisWinratesAs", side.as_deref().unwrap_or("B"))?),
        };
        let pv_len = fields.take("analysisPVLen")?.or(settings.take("analysisPVLen")?);
        let query = Query {
            id,
            turns: read_turns(&mut fields, moves.len())?,
            visits: visits.map_or(usual_visits, |visits| visits.try_into().unwrap_or(u32::MAX)),
            time: settings.take_within("maxTime", 0.0..=1e20)?.map(seconds),
            report_interval: fields.take_within("reportDuringSearchEvery", 0.001..=1e6)?.map(seconds),
            wide_root: settings.take_within("wideRootNoise", 0.0..=5.0)?.unwrap_or(WIDE_ROOT),
            avoided: read_restrictions(&mut fields, start.grid(), &mut warnings)?,
            perspective,
            pv_len: pv_len.unwrap_or(usize::MAX),
            includes: Includes {
                ownership: fields.flag("includeOwnership")?,
                moves_ownership: fields.flag("includeMovesOwnership")?,
                policy: fields.flag("includePolicy")?,
                pv_visits: fields.flag("includePVVisits")?,
            },
            start,
            moves,
        };
        warnings
            .extend(fields.unused().map(|name| Complaint::new(&name, "the field is not supported, and is ignored")));
        let ignored = |name| Complaint::new("overrideSettings", format!("{name} is not supported, and is ignored"));
        warnings.extend(settings.unused().map(ignored));
        Ok((query, warnings))
    }

    /// The game after `turn` moves.
    pub fn game_at(&self, turn: usize) -> Game {
        let mut game = self.start.clone();
        self.moves[..turn].iter().for_each(|&(color, point)| game.force(point, color));
        game
    }
}

/// Returns the game before its first move, and the moves, which are legal.
fn read_game(fields: &mut Fields) -> Result<(Game, Vec<(Color, Point)>), Complaint> {
    let mut side =
        |name| fields.take_within(name, 2..=MAX_SIDE)?.ok_or_else(|| Complaint::new(name, "the field is missing"));
    let size = Size::new(side("boardXSize")?, side("boardYSize")?).unwrap_or(Size::STANDARD);
    let rules = read_rules(fields)?;
    let usual_komi = if rules.scoring == Scoring::Territory { 6.5 } else { 7.5 - 0.5 * f32::from(rules.button) };
    let komi = fields.take_within("komi", -Game::MAX_KOMI..=Game::MAX_KOMI)?.unwrap_or(usual_komi);
    let (mut start, grid) = (Game::new(size, komi).with_rules(rules), Grid::new(size));

    let stones = placements("initialStones", fields.take("initialStones")?.unwrap_or_default(), grid)?;
    if stones.iter().any(|&(_, point)| point == PASS) {
        return Err(Complaint::new("initialStones", "a pass is no stone"));
    }
    start.set_up(|board| {
        stones
            .iter()
            .map(|&(color, point)| (color, grid.place(point)))
            .for_each(|(color, (column, row))| board.set(column, row, Some(color)))
    });
    let moves = placements("moves", fields.require("moves")?, grid)?;
    let named = fields.take::<String>("initialPlayer")?.map(|name| color("initialPlayer", &name)).transpose()?;
    let by_handicap = if start.handicap() > 0 { Color::White } else { Color::Black };
    start.to_move = named.or(moves.first().map(|&(color, _)| color)).unwrap_or(by_handicap);

    let mut game = start.clone();
    for (index, &(color, point)) in moves.iter().enumerate() {
        // KaTrain tells this error from others by its first two words.
        let illegal = |reason| Complaint::new("moves", format!("Illegal move {index}: {} {reason}", grid.name(point)));
        game.check_leniently(point, color).map_err(illegal)?;
        game.force(point, color);
    }
    Ok((start, moves))
}

fn read_rules(fields: &mut Fields) -> Result<Rules, Complaint> {
    let text = |value: Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let unknown = |field, text: &str| Complaint::new(field, format!("{} is not known", excerpt(text.as_bytes())));
    let name = text(fields.require("rules")?);
    let rules = Rules::parse(&name).ok_or_else(|| unknown("rules", &name))?;
    let Some(bonus) = fields.take("whiteHandicapBonus")?.map(text) else { return Ok(rules) };
    rules.with_setting("whiteHandicapBonus", &bonus).ok_or_else(|| unknown("whiteHandicapBonus", &bonus))
}

fn read_turns(fields: &mut Fields, moves: usize) -> Result<Vec<(usize, i64)>, Complaint> {
    let turns: Vec<usize> = fields.take("analyzeTurns")?.unwrap_or(vec![moves]);
    if turns.iter().any(|&turn| turn > moves) {
        return Err(Complaint::new("analyzeTurns", format!("expected turns from 0 to {moves}")));
    }
    let priority = fields.take("priority")?.unwrap_or(0);
    let priorities: Vec<i64> = fields.take("priorities")?.unwrap_or_else(|| vec![priority; turns.len()]);
    if priorities.len() != turns.len() {
        return Err(Complaint::new("priorities", "expected one for each of analyzeTurns"));
    }
    let mut turns: Vec<_> = turns.into_iter().zip(priorities).collect();
    turns.sort_by_key(|&(turn, _)| turn);
    turns.dedup_by_key(|&mut (turn, _)| turn);
    Ok(turns)
}

fn read_restrictions(
    fields: &mut Fields,
    grid: Grid,
    warnings: &mut Vec<Complaint>,
) -> Result<[Vec<Point>; 2], Complaint> {
    let mut avoided = [Vec::new(), Vec::new()];
    for (field, avoids) in [("avoidMoves", true), ("allowMoves", false)] {
        for Restriction { player, moves, until_depth } in fields.take::<Vec<_>>(field)?.unwrap_or_default() {
            let listed = moves.iter().map(|name| point(field, name, grid)).collect::<Result<Vec<_>, _>>()?;
            let avoided = &mut avoided[color(field, &player)? as usize];
            let is_avoided = |point: &Point| avoided.contains(point) || listed.contains(point) == avoids;
            *avoided = grid.points().chain([PASS]).filter(is_avoided).collect();
            warnings.extend((until_depth != 1).then(|| Complaint::new(field, "only the first move is restricted")));
        }
    }
    Ok(avoided)
}

fn placements(field: &str, pairs: Vec<(String, String)>, grid: Grid) -> Result<Vec<(Color, Point)>, Complaint> {
    if pairs.len() > MAX_STEPS {
        return Err(Complaint::new(field, format!("expected at most {MAX_STEPS}")));
    }
    pairs.iter().map(|(player, name)| Ok((color(field, player)?, point(field, name, grid)?))).collect()
}

fn color(field: &str, name: &str) -> Result<Color, Complaint> {
    color_named(name)
        .ok_or_else(|| Complaint::new(field, format!("found {}, expected B or W", excerpt(name.as_bytes()))))
}

/// Reads a move as GTP names it, or as `(column,row)` from the top left.
fn point(field: &str, name: &str, grid: Grid) -> Result<Point, Complaint> {
    let by_numbers = || {
        let (column, row) = name.strip_prefix('(')?.strip_suffix(')')?.split_once(',')?;
        let (column, row) = (column.trim().parse().ok()?, row.trim().parse().ok()?);
        (column < grid.size.width() && row < grid.size.height()).then(|| grid.point(column, row))
    };
    let off_board =
        || Complaint::new(field, format!("{} is no point of a {} board", excerpt(name.as_bytes()), grid.size));
    grid.parse(name).or_else(by_numbers).ok_or_else(off_board)
}
