//! What follows from a record's steps. Each fact is worked out once, when a column or a condition first asks for it.

use std::sync::OnceLock;

use super::{GameRecord, Step, fingerprint, problems};
use crate::board::{Board, Goban};

/// Games that share their position after this move are copies of each other.
const IDENTIFYING_MOVES: usize = 60;

#[derive(Debug, Default)]
pub(crate) struct Derived {
    moves: OnceLock<Box<[Step]>>,
    captures: OnceLock<Box<[[u32; 2]]>>,
    problems: OnceLock<String>,
    fingerprint: OnceLock<Option<u128>>,
    opening_hash: OnceLock<i64>,
    /// The row, from 1, of the first game of the run that this one duplicates. It is set when cases are numbered.
    pub duplicate_of: OnceLock<u64>,
}

/// A copy of a record may be changed, so it starts without these facts.
impl Clone for Derived {
    fn clone(&self) -> Derived {
        Derived::default()
    }
}

impl PartialEq for Derived {
    fn eq(&self, _: &Derived) -> bool {
        true
    }
}

impl GameRecord {
    /// The move or pass that follows `played` others.
    pub(crate) fn move_after(&self, played: u64) -> Option<Step> {
        let moves =
            self.derived.moves.get_or_init(|| self.steps.iter().copied().filter(|step| step.is_move()).collect());
        moves.get(played as usize).copied()
    }

    /// The stones that Black and White have taken in the first `played` moves. Those of a suicide go to the opponent.
    pub(crate) fn captures_after(&self, played: u64) -> Option<[u32; 2]> {
        let all = self.derived.captures.get_or_init(|| {
            let (mut goban, mut taken) = (Goban::new(self.size, false), [0, 0]);
            let mut play = |step: &Step| {
                match *step {
                    Step::Move(color, point @ [column, row]) => {
                        // A stone that is only replaced is no prisoner.
                        goban.set_rectangle(point, point, None);
                        let played = goban.play_and_count(column.into(), row.into(), color);
                        taken[color as usize] += u32::from(played.captured);
                        taken[color.opposite() as usize] += u32::from(played.own_stones_lost);
                    }
                    Step::Setup(stone, first, last) => goban.set_rectangle(first, last, stone),
                    Step::Pass(_) | Step::Turn(_) => {}
                }
                step.is_move().then_some(taken)
            };
            [[0, 0]].into_iter().chain(self.steps.iter().filter_map(&mut play)).collect()
        });
        all.get(played as usize).copied()
    }

    /// The names of the game's problems.
    pub(crate) fn problems(&self) -> &str {
        self.derived.problems.get_or_init(|| problems::find(self).join(problems::SEPARATOR))
    }

    /// A hash that duplicates share. A game without moves has none.
    pub(crate) fn fingerprint(&self) -> Option<u128> {
        *self.derived.fingerprint.get_or_init(|| fingerprint::fingerprint(self))
    }

    /// The hash of the position after move 60, or of the last one, which copies share even if their ends differ.
    pub(crate) fn opening_hash(&self) -> i64 {
        *self.derived.opening_hash.get_or_init(|| self.board_after(IDENTIFYING_MOVES as u64).symmetric_hash())
    }

    /// The position after so many moves, or the last one. That before the first move has the setup.
    pub(crate) fn board_after(&self, moves: u64) -> Board {
        let (mut goban, mut played) = (Goban::new(self.size, true), 0);
        for &step in &self.steps {
            match step {
                _ if played == moves && (moves > 0 || step.is_move()) => break,
                Step::Move(color, [column, row]) => _ = goban.play(column.into(), row.into(), color),
                Step::Setup(stone, first, last) => goban.set_rectangle(first, last, stone),
                Step::Pass(_) | Step::Turn(_) => {}
            }
            played += u64::from(step.is_move());
        }
        Board::from_planes(self.size, goban.planes())
    }
}
