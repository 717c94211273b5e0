//! The JSON of the Online Go Server: one game, an array of games, or a game a line.

use memchr::memmem;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use serde_json::value::RawValue;

use super::handicap::{self, CornerOrder};
use super::ogs_moves::{self, Move};
use super::text::complete_draft;
use crate::board::{Color, Size};
use crate::formats::draft::{Draft, NeedMore, Scanned};
use crate::record::{Coordinates, Field, GameInfo, Step, coordinate};

/// OGS numbers ranks from 30 kyu, which is 0, and professional ranks from this one up.
const FIRST_DAN: i64 = 30;
const FIRST_PROFESSIONAL: i64 = 37;
/// OGS may add this to a professional's rank.
const PROFESSIONAL_OFFSET: i64 = 1000;
/// A parsed value takes many times its length in memory, and no real one is near this.
const MAX_INFO_BYTES: usize = 256 << 10;
/// Keys that tell a game of Go from other JSON.
const GO_KEYS: [&str; 5] = ["width", "komi", "handicap", "initial_state", "initial_player"];

/// Information that does not place stones is kept as text, so that an odd type does not cost the game.
#[derive(Default, Deserialize)]
#[serde(default, bound = "'de: 'a")]
struct Game<'a> {
    /// The server's API puts the game under this key of its reply.
    gamedata: Option<Box<Game<'a>>>,
    width: Option<usize>,
    height: Option<usize>,
    handicap: Option<u32>,
    free_handicap_placement: Option<bool>,
    /// It marks the games of the old server.
    ogs_import: Option<IgnoredAny>,
    initial_player: Option<Color>,
    initial_state: Option<InitialState>,
    moves: Option<&'a RawValue>,
    komi: Info<'a>,
    rules: Info<'a>,
    game_name: Info<'a>,
    players: Info<'a>,
    black_player_id: Info<'a>,
    white_player_id: Info<'a>,
    winner: Info<'a>,
    outcome: Info<'a>,
    start_time: Info<'a>,
}

type Info<'a> = Option<&'a RawValue>;

fn value(info: Info) -> Value {
    let text = info.map(RawValue::get).filter(|text| text.len() <= MAX_INFO_BYTES);
    text.and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default()
}

/// Points as pairs of SGF letters, without separators.
#[derive(Default, Deserialize)]
#[serde(default)]
struct InitialState {
    black: Option<String>,
    white: Option<String>,
}

/// Whether `head` starts as JSON with an object, alone or in an array.
pub(crate) fn starts_with_object(head: &[u8]) -> bool {
    let head = head.trim_ascii_start();
    head.strip_prefix(b"[").unwrap_or(head).trim_ascii_start().starts_with(b"{")
}

fn has_any_key(head: &[u8], keys: &[&str]) -> bool {
    keys.iter().any(|key| memmem::find(head, format!("\"{key}\"").as_bytes()).is_some())
}

pub(crate) fn starts_file(head: &[u8]) -> bool {
    if !starts_with_object(head) {
        return false;
    }
    let (is_go, has_id) = (has_any_key(head, &GO_KEYS), has_any_key(head, &["game_id"]));
    // Other JSON has a key of this name too, but not with points.
    let lists_points = |at: usize| {
        let mut rest = head[at + "\"moves\"".len()..].iter().filter(|byte| !byte.is_ascii_whitespace()).copied();
        let start: [_; 4] = std::array::from_fn(|_| rest.next().unwrap_or(0));
        match start {
            [b':', b'[', b']', ..] | [b':', b'[', b'[', b'-' | b'0'..=b'9', ..] => true,
            [b':', b'[', b'{', ..] => is_go && has_any_key(&head[at..head.len().min(at + 256)], &["x"]),
            [b':', b'"', b'"' | b'!', ..] | [b':', b'"', b'a'..=b'z' | b'.', b'a'..=b'z' | b'.'] => is_go,
            _ => false,
        }
    };
    (is_go || has_id) && memmem::find_iter(head, "\"moves\"").any(lists_points)
}

/// Whether `file`, which is whole, is the start of a game whose JSON breaks off or is damaged before its moves.
pub(crate) fn is_broken_game(file: &[u8]) -> bool {
    let has_own_key = has_any_key(file, &GO_KEYS[1..]) || has_any_key(file, &["game_id", "gamedata", "chat_log"]);
    let is_cut_game = |error: serde_json::Error| has_own_key || error.is_eof() && has_any_key(file, &GO_KEYS);
    starts_with_object(file) && first_value::<IgnoredAny>(file).is_err_and(is_cut_game)
}

pub(in crate::formats) fn scan(
    bytes: &[u8],
    complete: bool,
    with_info: bool,
    draft: &mut Draft,
) -> Result<Scanned, NeedMore> {
    if let Some(&bracket @ (b'[' | b']')) = bytes.first() {
        return Ok(Scanned::Bracket { opens: bracket == b'[' });
    }
    // The commas of an array are passed like the line ends between games, and so are the marks of joined files.
    let between = bytes.iter().take_while(|byte| byte.is_ascii_whitespace() || b",\x1a\xEF\xBB\xBF".contains(byte));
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
    match game.moves.map(|moves| ogs_moves::parse(moves.get())) {
        Some(Ok(moves)) => play(&moves, first_mover, free_stones, draft),
        Some(Err(cause)) => draft.fail(None, format!("the game's `moves` are damaged: {cause}")),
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
    let (rules, is_old) = (value(game.rules), game.ogs_import.is_some());
    let is_free_by_rules = matches!(rules.as_str(), Some("chinese" | "ing" | "nz")) && !is_old;
    let is_free_by_default = state.is_some() || !has_star_points || is_free_by_rules;
    let is_free = game.free_handicap_placement.unwrap_or(draft.steps.is_empty() && is_free_by_default);
    if is_free {
        return (game.initial_player.unwrap_or(Color::Black), stones);
    }
    if stones > 1 && draft.steps.is_empty() {
        handicap::place(draft, stones, if is_old { CornerOrder::OldOgs } else { CornerOrder::Ogs });
        return (Color::White, 0);
    }
    (game.initial_player.unwrap_or(if stones > 1 { Color::White } else { Color::Black }), 0)
}

fn play(moves: &[Move], mut to_move: Color, free_stones: u32, draft: &mut Draft) {
    let size = draft.size();
    for &Move { column, row, edit } in moves {
        let on_board = |at: i32, side: usize| u8::try_from(at).ok().filter(|&at| usize::from(at) < side);
        let point: Option<Coordinates> =
            on_board(column, size.width()).zip(on_board(row, size.height())).map(Into::into);
        match point {
            Some(point) if edit.is_some() => {
                draft.steps.push(Step::Setup(edit.flatten(), point, point));
                continue;
            }
            Some(point) => draft.push_move(Step::Move(to_move, point)),
            // Old games have a pass for White between two free handicap stones.
            None if (column, row) == (-1, -1) && draft.moves < u64::from(free_stones) && free_stones > 1 => continue,
            None if (column, row) == (-1, -1) => draft.push_move(Step::Pass(to_move)),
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
    info.read_komi(&text(&value(game.komi)), false);
    info.set_text(Field::Rules, &text(&value(game.rules)));
    info.set_text(Field::Event, &text(&value(game.game_name)));
    let day = value(game.start_time).as_i64().and_then(|seconds| chrono::DateTime::from_timestamp(seconds, 0));
    info.set_text(Field::Date, &day.map(|time| time.date_naive().to_string()).unwrap_or_default());
    let sides = [
        ("black", 'B', value(game.black_player_id), Field::BlackPlayer, Field::BlackRank),
        ("white", 'W', value(game.white_player_id), Field::WhitePlayer, Field::WhiteRank),
    ];
    let (players, winner) = (value(game.players), value(game.winner));
    for (side, letter, id, name, rank) in sides {
        let player = &players[side];
        info.set_text(name, &text(&player["username"]));
        info.set_text(rank, &rank_text(player).unwrap_or_default());
        if !winner.is_null() && (winner == id || winner == player["id"] || winner == side) {
            info.set_text(Field::Result, &format!("{letter}+{}", manner(&text(&value(game.outcome)))));
        }
    }
}

fn rank_text(player: &Value) -> Option<String> {
    let rank = player["rank"].as_f64()? as i64;
    let is_professional = rank > PROFESSIONAL_OFFSET || player["professional"] == true || player["pro"] == true;
    Some(match Some(rank % PROFESSIONAL_OFFSET).filter(|rank| (0..100).contains(rank))? {
        rank @ FIRST_PROFESSIONAL.. if is_professional => format!("{}p", rank - FIRST_PROFESSIONAL + 1),
        rank @ FIRST_DAN.. => format!("{}d", rank - FIRST_DAN + 1),
        rank => format!("{}k", FIRST_DAN - rank),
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
