//! WBaduk's `.ngf` records: a header whose lines are known by their place, and a `PM` line for each move.

use super::handicap::{self, CornerOrder};
use super::text::{GameText, Line, check_number, complete_draft, fail_as_cut_off, iso_date, raw_lines};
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

/// The length of a whole line of a move.
const MOVE_BYTES: usize = 9;

/// Reads `PM`, two letters that number the move, the colour, and the column and row as letters from `B`.
fn parse_move(line: &[u8]) -> Option<Step> {
    let [b'P', b'M', _, _, color @ (b'B' | b'W'), column @ b'A'..=b'Z', row @ b'A'..=b'Z', ref rest @ ..] = *line
    else {
        return None;
    };
    // The point is repeated with its letters exchanged.
    if ![row, column].starts_with(rest) {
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
    let has_size = lines().any(|line| is_number(line.strip_prefix(OLDER.prefix.as_bytes()).unwrap_or(line)));
    lines().skip(OLDER.moves).any(|line| parse_move(line).is_some()) && has_size
}

pub(crate) fn scan(bytes: &[u8], complete: bool, with_info: bool, draft: &mut Draft) -> Result<Scanned, NeedMore> {
    let whole = if complete { bytes.len() } else { memchr::memrchr2(b'\n', b'\r', bytes).ok_or(NeedMore)? + 1 };
    let blank = bytes[..whole].iter().take_while(|byte| byte.is_ascii_whitespace() || **byte == 0x1A).count();
    if blank > 0 {
        return Ok(Scanned::Other(blank));
    }
    let top: Vec<_> = raw_lines(&bytes[..whole]).take(CURRENT.moves + 1).collect();
    if top.len() <= CURRENT.moves && !complete {
        return Err(NeedMore);
    }
    let Some((layout, blank_lines)) = recognize_header(&top) else {
        return Ok(Scanned::Other(top.get(1).map_or(whole, |(start, _)| *start)));
    };
    let len = game_len(&bytes[..whole], layout.moves + 1 - blank_lines, complete)?;
    parse(&GameText::decode(&bytes[..len], None, with_info), layout, blank_lines, with_info, draft);
    Ok(Scanned::Game(len))
}

fn is_number(line: &[u8]) -> bool {
    !line.is_empty() && line.iter().all(u8::is_ascii_digit)
}

/// Returns the layout of the header with which these lines start, and 1 if its first line is blank and was passed.
fn recognize_header(top: &[(usize, &[u8])]) -> Option<(HeaderLayout, usize)> {
    let line = |index: usize| top.get(index).map_or(&[][..], |(_, line)| line);
    // A damaged size leaves the handicap and the number after it to go by.
    let has_handicap = is_number(line(CURRENT.handicap)) && is_number(line(CURRENT.handicap + 1));
    match () {
        () if parse_move(line(0)).is_some() => None,
        () if line(1).starts_with(b"GI") && line(2).starts_with(b"GI") => Some((OLDER, 0)),
        () if is_number(line(CURRENT.size)) => Some((CURRENT, 0)),
        () if is_number(line(0)) && top.len() > 1 => Some((CURRENT, 1)),
        () => (has_handicap && !is_number(line(CURRENT.handicap - 1))).then_some((CURRENT, 0)),
    }
}

/// Returns the length of the game at the start of `bytes`. It ends with the last move before a header's worth of other lines.
fn game_len(bytes: &[u8], header_lines: usize, complete: bool) -> Result<usize, NeedMore> {
    let (mut end, mut lines_since) = (None, 0);
    for (start, line) in raw_lines(bytes).skip(header_lines) {
        let first_part = line.get(..MOVE_BYTES).filter(|part| part.len() < line.len() && parse_move(part).is_some());
        if lines_since == 0 && first_part.is_some() {
            // A file that lacks its last line end has been joined to the next.
            return Ok(bytes.len() - bytes[start..].trim_ascii_start().len() + MOVE_BYTES);
        } else if parse_move(line).is_some() || lines_since == 0 && line.starts_with(b"PM") && line.len() < MOVE_BYTES {
            (end, lines_since) = (None, 0);
        } else if lines_since > 0 || !line.is_empty() {
            lines_since += 1;
            let end = *end.get_or_insert(start);
            if lines_since == OLDER.moves {
                return Ok(end);
            }
        }
    }
    complete.then_some(end.unwrap_or(bytes.len())).ok_or(NeedMore)
}

fn parse(text: &GameText, layout: HeaderLayout, blank_lines: usize, with_info: bool, draft: &mut Draft) {
    draft.clear();
    let blank = std::iter::repeat_n(Line { number: 0, text: "" }, blank_lines);
    let mut lines = blank.chain(text.lines());
    let header: Vec<Line> = lines.by_ref().take(layout.moves + 1).collect();
    if header.len() <= layout.moves {
        return draft.fail(None, format!("found {} lines, expected a header of {}", header.len(), layout.moves + 1));
    }
    let value = |index: usize| header[index].text.strip_prefix(layout.prefix).unwrap_or(header[index].text).trim();
    match value(layout.size).parse().ok().and_then(Size::square) {
        None => header[layout.size].refuse(draft, None, "the size of the board"),
        size => draft.size = size,
    }
    match value(layout.handicap).parse() {
        Ok(stones) => {
            draft.handicap = Some(stones);
            handicap::place(draft, stones, CornerOrder::Tygem);
        }
        Err(_) => header[layout.handicap].refuse(draft, None, "the number of handicap stones"),
    }
    for line in lines.filter(|line| !line.text.is_empty()) {
        match parse_move(line.text.as_bytes()) {
            Some(step) => {
                if let [_, _, high @ b'A'..=b'Z', low @ b'A'..=b'Z', ..] = *line.text.as_bytes() {
                    let number = u64::from(high - b'A') * 26 + u64::from(low - b'A');
                    check_number(line, number, (draft.moves + 1) % (26 * 26), draft);
                }
                draft.push_move(step)
            }
            None => line.refuse_as_move(draft, "a move such as `PMABBQEEQ`"),
        }
    }
    if value(layout.moves).parse().is_ok_and(|declared: u64| declared > draft.moves) {
        fail_as_cut_off(draft);
    }
    complete_draft(draft, with_info, |info| read_header(&layout, value, info));
}

fn read_header<'a>(layout: &HeaderLayout, value: impl Fn(usize) -> &'a str, info: &mut GameInfo) {
    // Joined files keep their byte order marks.
    info.set_text(Field::Event, value(0).trim_start_matches('\u{feff}'));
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
    let sentence = sentence.to_lowercase().replace(char::is_whitespace, " ");
    let sentence = sentence.replace("white loses", "black wins").replace("black loses", "white wins");
    let Some((words, _scores)) = sentence.split_once(">>") else { return Some(Outcome::parse(&sentence)?.to_sgf()) };
    // Before the scores of both sides stand the winner and the margin, in points whatever the words say.
    let winner = if ["white", "白", "백", "ขาว"].iter().any(|name| words.contains(name)) {
        Color::White
    } else {
        Color::Black
    };
    let margin = words.split(|c: char| !c.is_ascii_digit() && c != '.').filter_map(|it| it.parse().ok()).next_back();
    let in_words = Outcome::parse(words).filter(|_| !words.contains('子'));
    Some(in_words.or(margin.map(|margin| Outcome::Win(winner, Some(WonBy::Points(margin)))))?.to_sgf())
}
