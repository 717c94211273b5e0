//! What a game's main line says, before it is replayed.

use std::sync::Arc;

use crate::batch::GameTag;
use crate::board::{Color, Size};
use crate::formats::sgf::Book;
use crate::record::{Coordinates, GameInfo, GameRecord, Note, Step, Warning, letters};
use crate::settings::{GameDetail, Needs, ReadSettings};

/// `tt`, which is a pass on boards of up to 19x19.
const OLD_PASS: Coordinates = [19, 19];

/// A game that is being read. Until it is [validated](Self::validate), its points may lie off the board.
#[derive(Debug, Default)]
pub(crate) struct Draft {
    pub size: Option<Size>,
    pub steps: Vec<Step>,
    pub moves: u64,
    /// How many of the steps are moves whose coordinates are known to be at most this, which saves checking each.
    pub bounded_moves: (usize, u8),
    pub handicap: Option<u32>,
    pub info: Option<Arc<GameInfo>>,
    /// Whether the text of an SGF record is kept as `source`. It holds for all games that the draft is used for.
    pub keeps_source: bool,
    pub source: Option<Arc<[u8]>>,
    /// Why the game must be skipped.
    pub fault: Option<Note>,
    /// The first doubt about its moves.
    pub warning: Option<Note>,
    /// The book that this game is a problem of, while more may follow.
    pub book: Option<Book>,
}

pub(crate) fn move_name(color: Color, point: Coordinates) -> String {
    format!("{}[{}]", if color == Color::Black { 'B' } else { 'W' }, letters(point))
}

impl Draft {
    pub fn new(keeps_source: bool) -> Draft {
        Draft { keeps_source, ..Draft::default() }
    }

    pub fn size(&self) -> Size {
        self.size.unwrap_or(Size::STANDARD)
    }

    /// Makes the draft empty, and keeps its memory.
    pub fn clear(&mut self) {
        self.steps.clear();
        // This is enough for most games. Growing a small block makes threads wait for the allocator.
        self.steps.reserve(512);
        *self = Draft { steps: std::mem::take(&mut self.steps), keeps_source: self.keeps_source, ..Draft::default() };
    }

    pub fn push_move(&mut self, step: Step) {
        self.steps.push(step);
        self.moves += 1;
    }

    /// A skipped game keeps its information and loses its steps.
    pub fn to_record(&self) -> GameRecord {
        let is_skipped = self.fault.is_some();
        GameRecord {
            size: self.size(),
            steps: if is_skipped { Box::default() } else { self.steps.as_slice().into() },
            info: self.info.clone().unwrap_or_default(),
            flaw: self.fault.as_ref().or(self.warning.as_ref()).cloned(),
            is_skipped,
            source: self.source.clone(),
            derived: Default::default(),
        }
    }

    /// What the boards of this game carry of it.
    pub fn tag(&self, number: u64, needs: Needs) -> GameTag {
        let record = (needs.games >= GameDetail::Record).then(|| Arc::new(self.to_record()));
        // Duplicates are found in order, so their costly part is done here, on any thread.
        record.iter().filter(|_| needs.duplicates).for_each(|record| _ = record.fingerprint());
        GameTag { number, info: self.info.clone(), record, hit: None }
    }

    /// The number of boards that a run takes from this game.
    pub fn boards(&self, settings: &ReadSettings) -> usize {
        settings.positions.of_game(self.moves).count()
    }

    /// Returns the first doubt about the moves, and those about the values that the run uses, if it takes a board.
    pub fn take_warnings(&mut self, settings: &ReadSettings) -> Vec<Warning> {
        if self.boards(settings) == 0 {
            return Vec::new();
        }
        Warning::list(self.warning.take(), self.info.as_deref(), settings.needs.terms)
    }

    /// Whether Black begins on an empty board, and no handicap is stated.
    pub fn is_even_game(&self) -> bool {
        let first = self.steps.iter().find(|step| !matches!(step, Step::Turn(_)));
        self.handicap.unwrap_or(0) == 0 && !matches!(first, Some(Step::Setup(..) | Step::Move(Color::White, _)))
    }

    pub fn fail(&mut self, at_move: Option<u64>, message: String) {
        self.fault.get_or_insert(Note { at_move, message });
    }

    pub fn warn(&mut self, at_move: Option<u64>, message: String) {
        self.warning.get_or_insert(Note { at_move, message });
    }

    /// Checks that all points are on the board. It comes last, because the size may follow the stones.
    pub fn validate(&mut self) {
        let size = self.size();
        let last = [size.width() as u8 - 1, size.height() as u8 - 1];
        let (is_on_board, mut moves) = (|point: Coordinates| point[0] <= last[0] && point[1] <= last[1], 0);
        let (bounded, bound) = self.bounded_moves;
        let unchecked =
            if bounded == self.steps.len() && is_on_board([bound; 2]) { &mut [] } else { &mut self.steps[..] };
        for step in unchecked {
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
        // Fox states no handicap, and lets Black play the stones.
        if let Some(0 | 1) = self.handicap {
            let run = self.steps.iter().take_while(|step| matches!(step, Step::Move(Color::Black, _))).count();
            self.handicap = if run > 1 { Some(run as u32) } else { self.handicap };
        }
        let is_stone = |step: &&Step| matches!(step, Step::Move(..) | Step::Setup(Some(_), ..));
        if let Some(handicap @ 2..) = self.handicap
            && let Some(Step::Move(Color::White, _)) = self.steps.iter().find(is_stone)
        {
            self.warn(None, format!("HA[{handicap}] {}", Note::LOST_HANDICAP));
        }
    }
}
