//! Tygem's `.gib` records, which are always 19x19.

use super::handicap::{self, CornerOrder};
use super::text::{GameText, Line, check_number, complete_draft, fail_as_cut_off, game_len, iso_date, raw_lines};
use crate::board::Color;
use crate::formats::draft::{Draft, NeedMore, Scanned};
use crate::record::{Field, GameInfo, Step};

const OPENING: &str = "\\HS";
const CLOSING: &str = "\\GE";

pub(crate) fn starts_file(head: &[u8]) -> bool {
    raw_lines(head).find(|(_, line)| !line.is_empty()).is_some_and(|(_, line)| line == OPENING.as_bytes())
}

pub(crate) fn scan(bytes: &[u8], complete: bool, with_info: bool, draft: &mut Draft) -> Result<Scanned, NeedMore> {
    let scanned = game_len(bytes, complete, OPENING)?;
    let Scanned::Game(len) = scanned else { return Ok(scanned) };
    let ends_game =
        |&at: &usize| bytes[..at].iter().rfind(|byte| **byte != b' ').is_some_and(|byte| b"\r\n".contains(byte));
    let closing = memchr::memmem::find_iter(&bytes[..len], CLOSING).find(ends_game);
    let len = closing.map_or(len, |at| at + CLOSING.len());
    parse(&GameText::decode(&bytes[..len], None, with_info), closing.is_some(), with_info, draft);
    Ok(Scanned::Game(len))
}

fn parse(text: &GameText, is_closed: bool, with_info: bool, draft: &mut Draft) {
    draft.clear();
    let (mut to_move, mut last_number, mut stated_commands) = (Color::Black, None, 0);
    for line in text.lines() {
        let words: Vec<&str> = line.text.split_whitespace().take(7).collect();
        // Each command has a number, which starts at 1 with `INI`.
        if let [name, "0", number, ..] = words[..]
            && name.len() == 3
            && let Ok(number) = number.parse::<u32>().map(u64::from)
        {
            let follows = last_number.map_or(number.min(2), |last| last + 1);
            // Some writers leave `INI` out of the count.
            if matches!(name, "STO" | "SKI") && (draft.moves > 0 || number > follows) {
                check_number(line, number, follows, draft);
            }
            last_number = Some(number).filter(|_| matches!(name, "STO" | "SKI") || number == follows).or(last_number);
        }
        match words[..] {
            [commands, "0", "&4"] => stated_commands = commands.parse().unwrap_or(0),
            ["INI", ..] => match words.get(3).and_then(|stones| stones.parse().ok()) {
                Some(stones) => {
                    handicap::place(draft, stones, CornerOrder::Tygem);
                    (draft.handicap, to_move) = (Some(stones), if stones > 1 { Color::White } else { Color::Black });
                }
                None => line.refuse(draft, None, "the handicap as the fourth word"),
            },
            ["SKI", ..] => {
                draft.push_move(Step::Pass(to_move));
                to_move = to_move.opposite();
            }
            ["STO", ..] => match stone(&words) {
                Some((color, point)) => {
                    draft.push_move(Step::Move(color, point));
                    to_move = color.opposite();
                }
                None => line.refuse_as_move(draft, "`STO 0 number colour x y`"),
            },
            // A line with the fields of a move and another name has been damaged.
            [_, "0", ..] if words.len() == 6 && stone(&words).is_some() => line.refuse_as_move(draft, "`STO`"),
            [name, ..] if name.starts_with("STO") => line.refuse_as_move(draft, "`STO 0 number colour x y`"),
            _ => {}
        }
    }
    // The stated number may be one too high.
    if !is_closed || stated_commands > last_number.unwrap_or(1) + 1 {
        fail_as_cut_off(draft);
    }
    complete_draft(draft, with_info, |info| read_header(text.lines(), info));
}

fn stone(words: &[&str]) -> Option<(Color, [u8; 2])> {
    let [_, _, _, color @ ("1" | "2"), column, row, ..] = words[..] else { return None };
    let coordinate = |word: &str| word.parse().ok().filter(|&at| at < 19);
    Some((if color == "1" { Color::Black } else { Color::White }, [coordinate(column)?, coordinate(row)?]))
}

fn read_header<'a>(lines: impl Iterator<Item = Line<'a>> + Clone, info: &mut GameInfo) {
    let entries = lines.filter_map(|line| line.text.strip_prefix("\\[")?.strip_suffix("\\]")?.split_once('='));
    let value = |key: &str| entries.clone().find(|(name, _)| *name == key).map(|(_, value)| value);
    let item = |key: &str, prefix: &str| value(key)?.split(',').find_map(|item| item.strip_prefix(prefix));
    // Each number stands in up to three places, and writers leave out some of them.
    let number = |name: &str, tag: &str| {
        let listed = item("GAMEINFOMAIN", &format!("{name}:"));
        listed.or_else(|| item("GAMETAG", tag)).or_else(|| value(&format!("GAME{name}")))
    };
    let tenths = |text: &str| text.trim().parse::<i32>().ok().map(|tenths| (f64::from(tenths) / 10.0).to_string());
    for (key, player, rank) in [
        ("GAMEBLACKNAME", Field::BlackPlayer, Field::BlackRank),
        ("GAMEWHITENAME", Field::WhitePlayer, Field::WhiteRank),
    ] {
        let whole = value(key).unwrap_or_default().trim();
        let (name, grade) = whole.strip_suffix(')').and_then(|text| text.rsplit_once('(')).unwrap_or((whole, ""));
        info.set_text(player, name);
        info.set_text(rank, grade);
    }
    if let Some(komi) = number("GONGJE", "G") {
        info.read_komi(&tenths(komi).unwrap_or_else(|| komi.into()), false);
    }
    let margin = number("ZIPSU", "Z").and_then(tenths).unwrap_or_default();
    let result = match number("GRLT", "W").map(str::trim) {
        Some("0") => format!("B+{margin}"),
        Some("1") => format!("W+{margin}"),
        Some("3") => "B+R".into(),
        Some("4") => "W+R".into(),
        Some("7") => "B+T".into(),
        Some("8") => "W+T".into(),
        _ => String::new(),
    };
    info.set_text(Field::Result, &result);
    let date = value("GAMEDATE").and_then(iso_date).or_else(|| iso_date(item("GAMETAG", "C")?));
    info.set_text(Field::Date, &date.unwrap_or_default());
    info.set_text(Field::Event, value("GAMENAME").unwrap_or_default());
}
