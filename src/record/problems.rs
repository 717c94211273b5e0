//! Finds what is wrong with a game.

use super::{Coordinates, GameRecord, Step};
use crate::board::{Color, Goban};

const OCCUPIED_POINT: &str = "occupied point";
const KO: &str = "ko";
const SUICIDE: &str = "suicide";
const TWO_MOVES_IN_A_ROW: &str = "two moves in a row";
const SKIPPED: &str = "skipped";
const DOUBTFUL_RECORD: &str = "doubtful record";
const UNREADABLE_KOMI: &str = "unreadable komi";
const UNKNOWN_RULES: &str = "unknown rules";
/// What stands between the names of a game's problems.
pub(crate) const SEPARATOR: &str = ", ";
pub(crate) const ALL: [&str; 8] =
    [OCCUPIED_POINT, KO, SUICIDE, TWO_MOVES_IN_A_ROW, SKIPPED, DOUBTFUL_RECORD, UNREADABLE_KOMI, UNKNOWN_RULES];

/// Returns the names of the game's problems, each once: those of its moves in order, then those of its information.
pub(super) fn find(record: &GameRecord) -> Vec<&'static str> {
    let mut problems = illegal_moves(record);
    let others = [
        (record.is_skipped, SKIPPED),
        (!record.is_skipped && record.flaw.is_some(), DOUBTFUL_RECORD),
        (record.info.has_unreadable_komi(), UNREADABLE_KOMI),
        (record.info.has_unknown_rules(), UNKNOWN_RULES),
    ];
    problems.extend(others.into_iter().filter_map(|(applies, name)| applies.then_some(name)));
    problems
}

fn illegal_moves(record: &GameRecord) -> Vec<&'static str> {
    let (mut goban, mut problems) = (Goban::new(record.size, false), Vec::new());
    let mut note = |problem| problems.extend((!problems.contains(&problem)).then_some(problem));
    // The rules are looked at only for a suicide, since that is rare.
    let allows_suicide = || record.info.rules().is_some_and(|rules| rules.suicide);
    // Black may play the handicap stones as moves.
    let mut free_stones = record.info.handicap.unwrap_or(0);
    let (mut last_mover, mut ko) = (None, None::<Ko>);
    for (index, &step) in record.steps.iter().enumerate() {
        let (color, point) = match step {
            Step::Move(color, point) => (color, Some(point)),
            Step::Pass(color) => (color, None),
            Step::Setup(stone, first, last) => {
                goban.set_rectangle(first, last, stone);
                (last_mover, ko, free_stones) = (None, None, 0);
                continue;
            }
            Step::Turn(_) => {
                last_mover = None;
                continue;
            }
        };
        if color == Color::White {
            free_stones = 0;
        }
        if last_mover.replace(color) == Some(color) && free_stones == 0 {
            note(TWO_MOVES_IN_A_ROW);
        }
        free_stones = free_stones.saturating_sub(1);
        let earlier_ko = ko.take();
        let Some([column, row]) = point.map(|point| point.map(usize::from)) else { continue };
        let next = record.steps.get(index + 1);
        let reply_was_occupied = matches!(next, Some(&Step::Move(_, reply)) if !is_empty(&goban, reply));
        let played = goban.play_and_count(column, row, color);
        if !played.was_empty {
            note(OCCUPIED_POINT);
        } else if played.own_stones_lost == 1 || played.own_stones_lost > 1 && !allows_suicide() {
            note(SUICIDE);
        } else if played.captured == 1 {
            if earlier_ko.is_some_and(|ko| is_empty(&goban, ko.capturer)) {
                note(KO);
            }
            ko = point.filter(|_| reply_was_occupied).map(|capturer| Ko { capturer });
        }
    }
    problems
}

/// A move that captured one stone, on whose point the next move is played.
#[derive(Clone, Copy)]
struct Ko {
    capturer: Coordinates,
}

fn is_empty(goban: &Goban, [column, row]: Coordinates) -> bool {
    goban.is_empty(column.into(), row.into())
}
