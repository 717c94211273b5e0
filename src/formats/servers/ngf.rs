//! WBaduk's `.ngf` records: a header whose lines are known by their place, and a `PM` line for each move.

use super::handicap::{self, ThirdStone};
use super::text::{GameText, Line, complete_draft, fail_as_cut_off, iso_date, raw_lines};
use crate::board::{Color, Size};
use crate::formats::draft::{Draft, NeedMore, Scanned};
use crate::record::{Field, GameInfo, Outcome, Step, WonBy};

/// The header's lines, counted from 0. The event is on the first.
struct HeaderLayout {
    /// What each line starts with.
    prefix: &'static str,
    size: usize,
    black: usize,
    white: usize,
    handicap: usize,
    komi: usize,
    date: usize,
    result: Option<usize>,
    /// The number of moves, on the header's last line.
    moves: usize,
}

const CURRENT: HeaderLayout = HeaderLayout {
    prefix: "",
    size: 1,
    white: 2,
    black: 3,
    handicap: 5,
    komi: 7,
    date: 8,
    result: Some(10),
    moves: 11,
};
const OLDER: HeaderLayout =
    HeaderLayout { prefix: "GI", white: 1, black: 2, date: 5, size: 6, handicap: 7, komi: 9, result: None, moves: 10 };

/// Reads `PM`, two letters that number the move, the colour, and the column and row as letters from `B`.
fn parse_move(line: &[u8]) -> Option<Step> {
    let [b'P', b'M', _, _, color @ (b'B' | b'W'), column @ b'A'..=b'Z', row @ b'A'..=b'Z', ref rest @ ..] = *line
    else {
        return None;
    };
    // The point is repeated with its letters exchanged.
    if rest.len() > 2 || !rest.iter().all(u8::is_ascii_uppercase) {
        return None;
    }
    let color = if color == b'B' { Color::Black } else { Color::White };
    match [column, row] {
        [b'A', b'A'] => Some(Step::Pass(color)),
        [b'A', _] | [_, b'A'] => None,
        _ => Some(Step::Move(color, [column - b'B', row - b'B'])),
    }
}

pub(crate) fn starts_file(head: &[u8]) -> bool {
    let lines = || raw_lines(&head[..head.len().min(2048)]).map(|(_, line)| line).take(CURRENT.moves + 4);
    let is_number = |line: &[u8]| !line.is_empty() && line.iter().all(u8::is_ascii_digit);
    let has_size = lines().any(|line| is_number(line.strip_prefix(OLDER.prefix.as_bytes()).unwrap_or(line)));
    lines().skip(OLDER.moves).any(|line| parse_move(line).is_some()) && has_size
}

pub(crate) fn scan(bytes: &[u8], complete: bool, with_info: bool, draft: &mut Draft) -> Result<Scanned, NeedMore> {
    if !complete {
        return Err(NeedMore);
    }
    if bytes.trim_ascii().is_empty() {
        return Ok(Scanned::Other(bytes.len()));
    }
    let len = first_game_len(bytes);
    parse(&GameText::decode(&bytes[..len], None, with_info), with_info, draft);
    Ok(Scanned::Game(len))
}

/// Files that were joined have a whole header between two moves. Returns the offset of the first such header.
fn first_game_len(bytes: &[u8]) -> usize {
    let (mut since_move, mut has_moves) = (Vec::new(), false);
    for (start, line) in raw_lines(bytes) {
        if parse_move(line).is_none() {
            since_move.push((start, line));
            continue;
        }
        let is_older = since_move.last().is_some_and(|(_, line)| line.starts_with(OLDER.prefix.as_bytes()));
        let header_lines = if is_older { OLDER.moves } else { CURRENT.moves } + 1;
        if has_moves && let Some(first) = since_move.len().checked_sub(header_lines) {
            return since_move[first].0;
        }
        has_moves = true;
        since_move.clear();
    }
    bytes.len()
}

fn parse(text: &GameText, with_info: bool, draft: &mut Draft) {
    draft.clear();
    let lines: Vec<Line> = text.lines().collect();
    let is_move = |line: &Line| parse_move(line.text.as_bytes()).is_some();
    let is_older = lines.iter().take(OLDER.moves).filter(|line| line.text.starts_with(OLDER.prefix)).count() > 5;
    let layout = if is_older { OLDER } else { CURRENT };
    // Blank lines may stand above the header, whose own first line may be blank too.
    let header_len = lines.iter().position(is_move).unwrap_or(lines.len());
    let header_len = lines[..header_len].iter().rposition(|line| !line.text.is_empty()).map_or(0, |last| last + 1);
    let blank = lines.iter().take(header_len.saturating_sub(layout.moves + 1)).take_while(|line| line.text.is_empty());
    let Some((header, body)) = lines[blank.count()..].split_at_checked(layout.moves + 1) else {
        return draft.fail(None, format!("found {} lines, expected a header of {}", lines.len(), layout.moves + 1));
    };
    let value = |index: usize| header[index].text.strip_prefix(layout.prefix).unwrap_or(header[index].text).trim();
    match value(layout.size).parse().ok().and_then(Size::square) {
        None => header[layout.size].refuse(draft, None, "the size of the board"),
        size => draft.size = size,
    }
    match value(layout.handicap).parse() {
        Ok(stones) => {
            draft.handicap = Some(stones);
            handicap::place(draft, stones, ThirdStone::TopLeft);
        }
        Err(_) => header[layout.handicap].refuse(draft, None, "the number of handicap stones"),
    }
    let last_move = body.iter().rposition(|line| line.text.starts_with("PM")).map_or(0, |last| last + 1);
    for line in body[..last_move].iter().filter(|line| !line.text.is_empty()) {
        match parse_move(line.text.as_bytes()) {
            Some(step) => draft.push_move(step),
            None => line.refuse_as_move(draft, "a move such as `PMABBQEEQ`"),
        }
    }
    if value(layout.moves).parse().is_ok_and(|declared: u64| declared > draft.moves) {
        fail_as_cut_off(draft);
    }
    complete_draft(draft, with_info, |info| read_header(&layout, value, info));
}

fn read_header<'a>(layout: &HeaderLayout, value: impl Fn(usize) -> &'a str, info: &mut GameInfo) {
    info.set_text(Field::Event, value(0));
    for (line, player, rank) in
        [(layout.black, Field::BlackPlayer, Field::BlackRank), (layout.white, Field::WhitePlayer, Field::WhiteRank)]
    {
        let (name, grade) = value(line).rsplit_once(char::is_whitespace).unwrap_or((value(line), ""));
        info.set_text(player, name);
        info.set_text(rank, grade);
    }
    match value(layout.komi).parse::<i32>() {
        // An even game's komi is written without its half point.
        Ok(komi) if info.handicap == Some(0) => info.read_komi(&format!("{komi}.5"), false),
        _ => info.read_komi(value(layout.komi), false),
    }
    info.set_text(Field::Date, &iso_date(value(layout.date)).unwrap_or_default());
    if let Some(sentence) = layout.result.map(value) {
        info.set_text(Field::Result, &short_result(sentence).unwrap_or_else(|| sentence.into()));
    }
}

/// Turns a sentence such as `White loses on time!` into SGF's `B+T`.
fn short_result(sentence: &str) -> Option<String> {
    let sentence = sentence.to_lowercase().replace("white loses", "black wins").replace("black loses", "white wins");
    let Outcome::Win(winner, won_by) = Outcome::parse(&sentence)? else { return None };
    let manner = match won_by {
        Some(WonBy::Points(margin)) => margin.to_string(),
        Some(WonBy::Resignation) => "R".into(),
        Some(WonBy::Time) => "T".into(),
        Some(WonBy::Forfeit) => "F".into(),
        None => String::new(),
    };
    Some(format!("{}+{manner}", if winner == Color::Black { 'B' } else { 'W' }))
}
