//! PandaNet's `.ugf` and `.ugi` records: sections of `key=value` lines and of moves.

use super::strays;
use super::text::{GameText, Line, check_number, complete_draft, fail_as_cut_off, game_len, iso_date, raw_lines};
use crate::board::{Color, Size};
use crate::formats::charset;
use crate::formats::draft::{Draft, NeedMore, Scanned};
use crate::record::{Field, GameInfo, Step};

const OPENING: &str = "[Header]";
const MOVES: &str = "[Data]";
const PASSES: [&str; 5] = ["YA", "YR", "YS", "YZ", "ZZ"];

pub(crate) fn starts_file(head: &[u8]) -> bool {
    let mut lines = raw_lines(head).map(|(_, line)| line).filter(|line| !line.is_empty());
    // Other files in INI form have a section of this name too.
    let is_own_key = |line: &[u8]| [&b"Hdcp="[..], b"PlayerB=", b"Ver=UGF"].iter().any(|key| line.starts_with(key));
    lines.next().is_some_and(|line| line.eq_ignore_ascii_case(OPENING.as_bytes())) && lines.any(is_own_key)
}

pub(crate) fn scan(bytes: &[u8], complete: bool, with_info: bool, draft: &mut Draft) -> Result<Scanned, NeedMore> {
    let scanned = game_len(bytes, complete, OPENING)?;
    let Scanned::Game(len) = scanned else { return Ok(scanned) };
    // The format has no end mark, so a game ends where the moves of another record stand.
    let own_moves = raw_lines(&bytes[..len]).find(|(_, line)| line.eq_ignore_ascii_case(MOVES.as_bytes()));
    let later_lines = raw_lines(&bytes[..len]).filter(|(start, _)| own_moves.is_some_and(|(own, _)| *start > own));
    let mut strays = later_lines.filter(|(_, line)| strays::starts_line(line));
    let game = &bytes[..strays.next().map_or(len, |(start, _)| start)];
    let label = raw_lines(game).find_map(|(_, line)| charset::named(line.strip_prefix(b"Lang=")?));
    parse(&GameText::decode(game, label, with_info), with_info, draft);
    Ok(Scanned::Game(game.len()))
}

/// The lines of the first section with this name.
fn section<'a>(text: &'a GameText, name: &str) -> impl Iterator<Item = Line<'a>> {
    let lines = text.lines().skip_while(move |line| !line.text.eq_ignore_ascii_case(name)).skip(1);
    lines
        .take_while(|line| !(line.text.starts_with('[') && line.text.ends_with(']')))
        .filter(|line| !line.text.is_empty())
}

fn parse(text: &GameText, with_info: bool, draft: &mut Draft) {
    draft.clear();
    let entry =
        |key: &str| section(text, OPENING).find(|line| line.text.split_once('=').is_some_and(|(name, _)| name == key));
    let field = |key: &str, index: usize| Some(entry(key)?.text.split_once('=')?.1.split(',').nth(index)?.trim());
    match (entry("Size"), field("Size", 0).and_then(|side| Size::square(side.parse().ok()?))) {
        (Some(line), None) => line.refuse(draft, None, "a size of 1 to 52"),
        (_, size) => draft.size = size,
    }
    draft.handicap = field("Hdcp", 0).and_then(|stones| stones.parse().ok());
    let rows_rise = field("CoordinateType", 0).is_some_and(|kind| kind.eq_ignore_ascii_case("IGS"));
    for line in section(text, MOVES) {
        if read_move(line, rows_rise, draft).is_none() {
            line.refuse_as_move(draft, "a move on the board, such as `QP,B1,1,0`");
        }
    }
    if !text.lines().any(|line| line.text.eq_ignore_ascii_case(MOVES)) {
        fail_as_cut_off(draft);
    }
    complete_draft(draft, with_info, |info| read_header(field, info));
}

/// `rows_rise` says that rows are counted from the bottom.
fn read_move(line: Line, rows_rise: bool, draft: &mut Draft) -> Option<()> {
    let mut fields = line.text.split(',').map(str::trim);
    let (letters, player, number) = (fields.next()?, fields.next()?, fields.next()?.parse::<u64>().ok()?);
    // A line without the time taken has been cut.
    fields.next().filter(|time| !time.is_empty())?;
    let side = draft.size().height() as u8;
    let &[column @ b'A'..=b'Z', row @ b'A'..=b'Z'] = letters.as_bytes() else { return None };
    let is_pass = PASSES.contains(&letters) && column - b'A' >= side;
    let color = match player.as_bytes() {
        [b'B', ..] => Color::Black,
        [b'W', ..] => Color::White,
        b"MK" if is_pass && number == draft.moves + 1 => {
            draft.steps.last().and_then(|last| last.mover()).map_or(Color::Black, Color::opposite)
        }
        // Any other mark places no stone.
        b"MK" => return Some(()),
        _ => return None,
    };
    if number > 0 {
        check_number(line, number, draft.moves + 1, draft);
    }
    if is_pass {
        draft.push_move(Step::Pass(color));
        return Some(());
    }
    let [column, row] = [column, row].map(|letter| Some(letter - b'A').filter(|&at| at < side));
    let point = [column?, if rows_rise { side - 1 - row? } else { row? }];
    if number == 0 {
        draft.steps.push(Step::Setup(Some(color), point, point));
    } else {
        draft.push_move(Step::Move(color, point));
    }
    Some(())
}

fn read_header<'a>(field: impl Fn(&str, usize) -> Option<&'a str>, info: &mut GameInfo) {
    let places = [
        (Field::BlackPlayer, "PlayerB", 0),
        (Field::BlackRank, "PlayerB", 1),
        (Field::WhitePlayer, "PlayerW", 0),
        (Field::WhiteRank, "PlayerW", 1),
        (Field::Rules, "Rule", 0),
        (Field::Event, "Title", 1),
    ];
    for (target, key, index) in places {
        info.set_text(target, field(key, index).unwrap_or_default());
    }
    info.read_komi(field("Hdcp", 1).unwrap_or_default(), false);
    info.set_text(Field::Date, &field("Date", 0).and_then(iso_date).unwrap_or_default());
    let manner = match field("Winner", 1).unwrap_or_default() {
        // It stands for chuoshi, the Japanese word for a win by resignation.
        "C" => "R".into(),
        manner => manner.parse::<f64>().map_or(manner.into(), |margin| margin.to_string()),
    };
    match field("Winner", 0) {
        Some(winner @ ("B" | "W")) => info.set_text(Field::Result, &format!("{winner}+{manner}")),
        Some("D") => info.set_text(Field::Result, "Draw"),
        _ => {}
    }
}
