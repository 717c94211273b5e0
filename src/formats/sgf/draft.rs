//! What a game's main line says, before it is replayed.

use std::sync::Arc;

use crate::board::{Color, Size};
use crate::record::{Coordinates, GameInfo, GameRecord, Step, letters};

/// Until the record is settled, it may lie off the board.
pub(super) type Point = Coordinates;

/// `tt`, which is a pass on boards of up to 19x19.
const OLD_PASS: Point = [19, 19];

/// A remark on a game, and the move that it concerns.
#[derive(Clone, Debug)]
pub(super) struct Note {
    pub at_move: Option<u64>,
    pub message: String,
}

#[derive(Debug, Default)]
pub(super) struct Draft {
    pub size: Option<Size>,
    pub steps: Vec<Step>,
    pub moves: u64,
    pub handicap: Option<u32>,
    pub info: Option<Arc<GameInfo>>,
    /// Why the record has no one meaning.
    pub fault: Option<Note>,
    /// The first doubt about it.
    pub warning: Option<Note>,
}

pub(super) fn coordinate(letter: u8) -> Option<u8> {
    match letter {
        b'a'..=b'z' => Some(letter - b'a'),
        b'A'..=b'Z' => Some(letter - b'A' + 26),
        _ => None,
    }
}

pub(super) fn move_name(color: Color, point: Point) -> String {
    format!("{}[{}]", if color == Color::Black { 'B' } else { 'W' }, letters(point))
}

impl Draft {
    pub fn size(&self) -> Size {
        self.size.unwrap_or(Size::STANDARD)
    }

    pub fn to_record(&self) -> GameRecord {
        GameRecord {
            size: self.size(),
            steps: self.steps.as_slice().into(),
            info: self.info.clone().unwrap_or_default(),
        }
    }

    pub fn fail(&mut self, at_move: Option<u64>, message: String) {
        self.fault.get_or_insert(Note { at_move, message });
    }

    pub fn warn(&mut self, at_move: Option<u64>, message: String) {
        self.warning.get_or_insert(Note { at_move, message });
    }

    /// Brings all points onto the board, or fails. Only now is the size certain.
    pub fn settle(&mut self) {
        let size = self.size();
        let last = [size.width() as u8 - 1, size.height() as u8 - 1];
        let (is_on_board, mut moves) = (|point: Point| point[0] <= last[0] && point[1] <= last[1], 0);
        for step in &mut self.steps {
            let culprit = match *step {
                Step::Move(color, point) => {
                    moves += 1;
                    if is_on_board(point) {
                        continue;
                    } else if point == OLD_PASS && last[0] < 19 && last[1] < 19 {
                        *step = Step::Pass(color);
                        continue;
                    }
                    (Some(moves), move_name(color, point))
                }
                Step::Setup(Some(_), _, corner) if !is_on_board(corner) => {
                    (Some(moves), format!("the setup stone [{}]", letters(corner)))
                }
                // Clearing points that do not exist changes nothing.
                Step::Setup(None, first, corner) => {
                    *step = Step::Setup(None, first, [corner[0].min(last[0]), corner[1].min(last[1])]);
                    continue;
                }
                Step::Pass(_) => {
                    moves += 1;
                    continue;
                }
                Step::Setup(..) | Step::Turn(_) => continue,
            };
            return self.fail(culprit.0, format!("{} is off the {size} board", culprit.1));
        }
        let is_stone = |step: &&Step| matches!(step, Step::Move(..) | Step::Setup(Some(_), ..));
        if let Some(handicap @ 2..) = self.handicap
            && let Some(Step::Move(Color::White, _)) = self.steps.iter().find(is_stone)
        {
            self.warn(
                None,
                format!(
                    "HA[{handicap}] has no AB and White moves first, so handicap stones may be lost; none are placed"
                ),
            );
        }
    }
}
