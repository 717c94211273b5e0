//! A query: a game, the turns to analyse, and what to report of each.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::fields::{Complaint, Fields};
use crate::board::{Color, Size};
use crate::error::excerpt;
use crate::go::engine::Restrictions;
use crate::go::protocols::config::first_komi;
use crate::go::protocols::settings::{Settings, as_text};
use crate::go::rules::{Game, Grid, MAX_STEPS, PASS, Point, color_named};
use crate::record::Rules;

const MAX_SIDE: usize = 19;

pub(super) struct Query {
    pub id: String,
    start: Game,
    moves: Vec<(Color, Point)>,
    /// Each turn to analyse, with its priority.
    pub turns: Vec<(usize, i64)>,
    pub settings: Settings,
    /// The time until the first report during the search, and between the others.
    pub report_times: Option<[Duration; 2]>,
    pub restrictions: Restrictions,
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
    until_depth: usize,
}

impl Query {
    /// Returns the query, and warnings about the parts of it that are ignored.
    pub fn parse(id: String, mut fields: Fields, usual: &Settings) -> Result<(Query, Vec<Complaint>), Complaint> {
        let (start, moves) = read_game(&mut fields)?;
        let (settings, mut warnings) = read_settings(&mut fields, usual.clone())?;
        let mut time = |name| Ok(fields.take_within(name, 0.001..=1e6)?.map(Duration::from_secs_f64));
        let (first, interval) = (time("firstReportDuringSearchAfter")?, time("reportDuringSearchEvery")?);
        let query = Query {
            id,
            turns: read_turns(&mut fields, moves.len())?,
            settings,
            report_times: first.or(interval).map(|first| [first, interval.unwrap_or(Duration::MAX)]),
            restrictions: read_restrictions(&mut fields, start.grid())?,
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
        Ok((query, warnings))
    }

    /// The game after `turn` moves.
    pub fn game_at(&self, turn: usize) -> Game {
        let mut game = self.start.clone();
        self.moves[..turn].iter().for_each(|&(color, point)| game.force(point, color));
        game
    }
}

/// Applies the query's overrides, and returns warnings about those that are ignored.
fn read_settings(fields: &mut Fields, mut settings: Settings) -> Result<(Settings, Vec<Complaint>), Complaint> {
    const OVERRIDES: &str = "overrideSettings";
    let mut warnings = Vec::new();
    let overrides: Map<String, Value> = fields.take(OVERRIDES)?.unwrap_or_default();
    for (name, value) in overrides.iter().filter(|(_, value)| !value.is_null()) {
        let is_known = settings.set(name, &as_text(value));
        // A setting that is false asks for nothing.
        if !is_known.map_err(|cause| Complaint::new(OVERRIDES, format!("{name}: {cause}")))? && *value != false {
            warnings.push(Complaint::new(OVERRIDES, format!("{name} is not supported, and is ignored")));
        }
    }
    if let Some(visits) = fields.take_within("maxVisits", 1..=u64::MAX)? {
        settings.budget.visits = Some(visits.try_into().unwrap_or(u32::MAX));
    }
    settings.pv_len = fields.take("analysisPVLen")?.unwrap_or(settings.pv_len);
    Ok((settings, warnings))
}

/// Returns the game before its first move, and the moves, which can all be played.
fn read_game(fields: &mut Fields) -> Result<(Game, Vec<(Color, Point)>), Complaint> {
    let mut side =
        |name| fields.take_within(name, 2..=MAX_SIDE)?.ok_or_else(|| Complaint::new(name, "the field is missing"));
    let size = Size::new(side("boardXSize")?, side("boardYSize")?).unwrap_or(Size::STANDARD);
    let rules = read_rules(fields)?;
    let komi = fields.take_within("komi", -Game::MAX_KOMI..=Game::MAX_KOMI)?.unwrap_or(first_komi(rules));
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
        game.check_tolerantly(point, color).map_err(illegal)?;
        game.force(point, color);
    }
    Ok((start, moves))
}

fn read_rules(fields: &mut Fields) -> Result<Rules, Complaint> {
    let unknown = |field, text: &str| Complaint::new(field, format!("{} is not known", excerpt(text.as_bytes())));
    let name = as_text(&fields.require("rules")?);
    let rules = Rules::parse(&name).ok_or_else(|| unknown("rules", &name))?;
    let Some(bonus) = fields.take("whiteHandicapBonus")?.as_ref().map(as_text) else { return Ok(rules) };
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

fn read_restrictions(fields: &mut Fields, grid: Grid) -> Result<Restrictions, Complaint> {
    let mut restrictions = Restrictions::default();
    for (field, avoids) in [("avoidMoves", true), ("allowMoves", false)] {
        for Restriction { player, moves, until_depth } in fields.take::<Vec<_>>(field)?.unwrap_or_default() {
            let listed = moves.iter().map(|name| point(field, name, grid)).collect::<Result<Vec<_>, _>>()?;
            match color(field, &player)? {
                color if avoids => restrictions.avoid(color, listed, until_depth),
                color => restrictions.allow_only(color, grid, &listed, until_depth),
            }
        }
    }
    Ok(restrictions)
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
