//! The JSON of the Online Go Server: one game, an array of games, or a game a line.

use std::num::NonZeroU32;

use memchr::memmem;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::handicap::{self, ThirdStone};
use super::text::complete_draft;
use crate::board::{Color, Size};
use crate::formats::draft::{Draft, NeedMore, Scanned, without_bom};
use crate::record::{Coordinates, Field, GameInfo, Step, coordinate};

/// OGS numbers ranks from 30 kyu, which is 0, and professional ranks from this one up.
const FIRST_DAN: i64 = 30;
const FIRST_PROFESSIONAL: i64 = 37;

/// Information that does not place stones is kept as `Value`, so that an odd type does not cost the game.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Game {
    /// The server's API puts the game under this key of its reply.
    gamedata: Option<Box<Game>>,
    width: Option<usize>,
    height: Option<usize>,
    handicap: Option<u32>,
    free_handicap_placement: Option<bool>,
    initial_player: Option<Color>,
    initial_state: Option<InitialState>,
    moves: Option<Vec<Move>>,
    komi: Value,
    rules: Value,
    game_name: Value,
    players: Value,
    black_player_id: Value,
    white_player_id: Value,
    winner: Value,
    outcome: Value,
    start_time: Value,
}

/// Points as pairs of SGF letters, without separators.
#[derive(Default, Deserialize)]
#[serde(default)]
struct InitialState {
    black: Option<String>,
    white: Option<String>,
}

/// The column, the row, the time taken, the colour of an edited stone, and further details. A pass is at -1, -1.
#[derive(Deserialize)]
struct Move(i64, i64, #[serde(default)] IgnoredAny, #[serde(default)] Option<u32>, #[serde(default)] Value);

pub(crate) fn starts_file(head: &[u8]) -> bool {
    let head = without_bom(head).trim_ascii_start();
    let has_key = |key: &str| memmem::find(head, format!("\"{key}\"").as_bytes()).is_some();
    // Other JSON has a key of this name too, but not with lists of numbers.
    let lists_points = |at: usize| {
        let mut rest = head[at + "\"moves\"".len()..].iter().filter(|byte| !byte.is_ascii_whitespace()).copied();
        let start: [_; 4] = std::array::from_fn(|_| rest.next().unwrap_or(0));
        matches!(start, [b':', b'[', b']', _] | [b':', b'[', b'[', b'-' | b'0'..=b'9'])
    };
    head.strip_prefix(b"[").unwrap_or(head).trim_ascii_start().starts_with(b"{")
        && ["width", "initial_state", "initial_player", "game_id"].into_iter().any(has_key)
        && memmem::find_iter(head, "\"moves\"").any(lists_points)
}

pub(crate) fn scan(bytes: &[u8], complete: bool, with_info: bool, draft: &mut Draft) -> Result<Scanned, NeedMore> {
    // The brackets and commas of an array are passed like the line ends between games, and so is a byte order mark.
    let between = bytes.iter().take_while(|byte| byte.is_ascii_whitespace() || b"[,]\x1a\xEF\xBB\xBF".contains(byte));
    if let len @ 1.. = between.count() {
        return Ok(Scanned::Other(len));
    }
    draft.clear();
    let error = match first_value::<Game>(bytes) {
        Ok((game, len)) => {
            read_game(game.gamedata.as_deref().unwrap_or(&game), with_info, draft);
            return Ok(Scanned::Game(len));
        }
        Err(error) => error,
    };
    // A game of the wrong form ends where its JSON does. After broken JSON, the next line that opens an object is read.
    let len = match first_value::<IgnoredAny>(bytes) {
        Ok((_, len)) if bytes[0] == b'{' => len,
        Err(error) if error.is_eof() && !complete => return Err(NeedMore),
        _ => memmem::find(bytes, b"\n{").or(complete.then_some(bytes.len())).ok_or(NeedMore)?,
    };
    draft.fail(None, format!("the game's JSON is damaged or cut off: {error}"));
    Ok(Scanned::Game(len))
}

/// Returns the JSON value with which `bytes` start, and its length.
fn first_value<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> serde_json::Result<(T, usize)> {
    let mut values = serde_json::Deserializer::from_slice(bytes).into_iter();
    let value = values.next().unwrap_or_else(|| serde_json::from_slice(bytes))?;
    Ok((value, values.byte_offset()))
}

fn read_game(game: &Game, with_info: bool, draft: &mut Draft) {
    let [width, height] = [game.width, game.height].map(|side| side.unwrap_or(Size::STANDARD.width()));
    match Size::new(width, height) {
        None => draft.fail(None, format!("found a board of {width}x{height}, expected sides of 1 to 52")),
        size => draft.size = size,
    }
    draft.handicap = game.handicap;
    let (first_mover, free_stones) = set_up(game, draft);
    match &game.moves {
        Some(moves) => play(moves, first_mover, free_stones, draft),
        None => draft.fail(None, "found an object without `moves`, expected a game".into()),
    }
    complete_draft(draft, with_info, |info| read_info(game, info));
}

/// Places the first stones. Returns the side that moves first, and the handicap stones that it plays as moves.
fn set_up(game: &Game, draft: &mut Draft) -> (Color, u32) {
    let state = game.initial_state.as_ref();
    for (color, points) in
        [(Color::Black, state.map(|state| &state.black)), (Color::White, state.map(|state| &state.white))]
    {
        for letters in points.and_then(Option::as_deref).unwrap_or_default().as_bytes().chunks(2) {
            match [0, 1].map(|axis| coordinate(*letters.get(axis)?)) {
                [Some(column), Some(row)] => {
                    draft.steps.push(Step::Setup(Some(color), [column, row], [column, row]));
                }
                _ => draft.fail(None, "found a damaged `initial_state`, expected two letters a point".into()),
            }
        }
    }
    let (stones, size) = (game.handicap.unwrap_or(0), draft.size());
    let has_star_points = size.width() == size.height() && matches!(size.width(), 9 | 13 | 19) && stones <= 9;
    // Where the record does not say, stones that are neither listed nor fixed by the rules were played freely.
    let is_free_by_default =
        state.is_some() || !has_star_points || matches!(game.rules.as_str(), Some("chinese" | "ing" | "nz"));
    let is_free = game.free_handicap_placement.unwrap_or(draft.steps.is_empty() && is_free_by_default);
    if is_free {
        return (game.initial_player.unwrap_or(Color::Black), stones);
    }
    if stones > 1 && draft.steps.is_empty() {
        handicap::place(draft, stones, ThirdStone::BottomRight);
        return (Color::White, 0);
    }
    (game.initial_player.unwrap_or(if stones > 1 { Color::White } else { Color::Black }), 0)
}

fn play(moves: &[Move], mut to_move: Color, free_stones: u32, draft: &mut Draft) {
    let size = draft.size();
    for Move(column, row, _, edit, details) in moves {
        let on_board = |at: i64, side: usize| u8::try_from(at).ok().filter(|&at| usize::from(at) < side);
        let point: Option<Coordinates> =
            on_board(*column, size.width()).zip(on_board(*row, size.height())).map(Into::into);
        match point {
            Some(point) if details["edited"] == true => {
                let stone = edit
                    .and_then(NonZeroU32::new)
                    .map(|color| if color.get() == 1 { Color::Black } else { Color::White });
                draft.steps.push(Step::Setup(stone, point, point));
                continue;
            }
            Some(point) => draft.push_move(Step::Move(to_move, point)),
            None if (*column, *row) == (-1, -1) => draft.push_move(Step::Pass(to_move)),
            None => return draft.fail(Some(draft.moves + 1), format!("[{column}, {row}] is off the {size} board")),
        }
        if draft.moves >= u64::from(free_stones) {
            to_move = to_move.opposite();
        }
    }
}

fn read_info(game: &Game, info: &mut GameInfo) {
    let text = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    info.read_komi(&text(&game.komi), false);
    info.set_text(Field::Rules, &text(&game.rules));
    info.set_text(Field::Event, &text(&game.game_name));
    let day = game.start_time.as_i64().and_then(|seconds| chrono::DateTime::from_timestamp(seconds, 0));
    info.set_text(Field::Date, &day.map(|time| time.date_naive().to_string()).unwrap_or_default());
    let sides = [
        ("black", 'B', &game.black_player_id, Field::BlackPlayer, Field::BlackRank),
        ("white", 'W', &game.white_player_id, Field::WhitePlayer, Field::WhiteRank),
    ];
    for (side, letter, id, name, rank) in sides {
        let player = &game.players[side];
        info.set_text(name, &text(&player["username"]));
        info.set_text(rank, &rank_text(player).unwrap_or_default());
        if !game.winner.is_null() && (game.winner == *id || game.winner == player["id"] || game.winner == side) {
            info.set_text(Field::Result, &format!("{letter}+{}", manner(&text(&game.outcome))));
        }
    }
}

fn rank_text(player: &Value) -> Option<String> {
    let rank = player["rank"].as_f64().filter(|rank| (0.0..100.0).contains(rank))? as i64;
    Some(match rank {
        FIRST_PROFESSIONAL.. if player["professional"] == true => format!("{}p", rank - FIRST_PROFESSIONAL + 1),
        FIRST_DAN.. => format!("{}d", rank - FIRST_DAN + 1),
        _ => format!("{}k", FIRST_DAN - rank),
    })
}

/// Returns what SGF writes after the `+` for one of OGS's outcomes.
fn manner(outcome: &str) -> &str {
    match outcome {
        "Resignation" | "resign" | "r" => "R",
        "Timeout" | "Stone Removal Timeout" => "T",
        "Disconnection" | "Abandonment" | "Disqualification" => "F",
        _ => outcome.split(' ').next().filter(|margin| margin.parse::<f64>().is_ok()).unwrap_or_default(),
    }
}
