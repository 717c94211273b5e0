//! Plays a record's steps and yields the positions that were asked for.

use std::ops::Range;
use std::sync::Arc;

use super::game::{Draft, move_name};
use crate::batch::{Boards, Collector, Origin, Run, Severity};
use crate::board::{Color, Goban, Sides};
use crate::kernels::Kernel;
use crate::record::{Note, Step};
use crate::settings::{GameDetail, Positions, ReadSettings};

pub(crate) struct Replay {
    goban: Goban,
    kernel: Kernel,
    /// The moves before each position that is wanted. The final position is taken after any last setup instead.
    wanted: Range<u64>,
    is_final: bool,
    /// Whether positions carry their stones and their side to move.
    with_planes: bool,
    step: usize,
    moves: u64,
    last_mover: Option<Color>,
    done: bool,
}

impl Replay {
    pub fn new(draft: &Draft, settings: &ReadSettings) -> Replay {
        let goban = Goban::new(draft.size(), settings.needs.planes);
        Replay {
            goban,
            kernel: settings.kernel,
            wanted: settings.positions.of_game(draft.moves),
            is_final: settings.positions == Positions::Final,
            with_planes: settings.needs.planes,
            step: 0,
            moves: 0,
            last_mover: None,
            done: false,
        }
    }

    /// The moves before the first position that [`advance`](Self::advance) will yield next.
    pub fn next_move(&self) -> u64 {
        self.wanted.start
    }

    pub fn is_done(&self) -> bool {
        self.done
    }

    /// Appends positions to `out`, at most `limit`.
    pub fn advance(&mut self, draft: &mut Draft, mut limit: usize, out: &mut Boards) {
        while !self.wanted.is_empty() {
            if self.is_final && !self.kernel.is_scalar() {
                self.play_plain_moves(&draft.steps);
            }
            let Some(&step) = draft.steps.get(self.step) else { break };
            let color = match step {
                Step::Move(..) | Step::Pass(_) if self.wanted.start == 0 && !self.is_final => {
                    self.emit(draft, out);
                    continue;
                }
                Step::Move(color, point @ [column, row]) => {
                    if !self.goban.play(column.into(), row.into(), color) {
                        draft.warn(
                            Some(self.moves + 1),
                            format!("{} {}", move_name(color, point), Note::OCCUPIED_POINT),
                        );
                    }
                    Some(color)
                }
                Step::Pass(color) => Some(color),
                Step::Setup(stone, first, last) => {
                    self.goban.set_rectangle(first, last, stone);
                    None
                }
                Step::Turn(_) => None,
            };
            self.step += 1;
            if color.is_none() {
                continue;
            }
            (self.moves, self.last_mover) = (self.moves + 1, color);
            if self.moves == self.wanted.start && !self.is_final {
                self.emit(draft, out);
                limit -= 1;
                if limit == 0 {
                    return;
                }
            }
        }
        // This is the final position, or the one before the first move of a game that has none.
        if !self.wanted.is_empty() {
            self.emit(draft, out);
        }
        self.done = true;
    }

    /// Plays as long as stones go on empty points.
    fn play_plain_moves(&mut self, steps: &[Step]) {
        let as_move = |step: &Step| match *step {
            Step::Move(color, [column, row]) => Some((column.into(), row.into(), color)),
            _ => None,
        };
        let played = self.kernel.vectorize(
            #[inline(always)]
            || self.goban.play_many(&steps[self.step..], as_move),
        );
        if played > 0 {
            (self.step, self.moves) = (self.step + played, self.moves + played as u64);
            self.last_mover = steps[self.step - 1].mover();
        }
    }

    #[inline]
    fn emit(&mut self, draft: &Draft, out: &mut Boards) {
        self.wanted.start += 1;
        out.counts.push(self.goban.counts());
        if self.with_planes {
            out.planes.extend_from_slice(self.goban.planes());
            out.to_move.push(self.side_to_move(draft));
        }
    }

    /// Returns the side of the record's next move. At the end it is the side that `PL` has named since the last
    /// move, or else the opponent of the last mover.
    fn side_to_move(&self, draft: &Draft) -> Option<Color> {
        let (played, to_come) = draft.steps.split_at(self.step);
        let named = || {
            let since_move = played.iter().rev().take_while(|step| !matches!(step, Step::Move(..) | Step::Pass(_)));
            since_move.copied().find_map(Step::mover)
        };
        to_come.iter().copied().find_map(Step::mover).or_else(named).or(self.last_mover.map(Color::opposite))
    }
}

/// The positions that a long game yields before the pipeline gets a turn.
const POSITIONS_A_STEP: usize = 1024;

/// The replay of one numbered game into a collector, in steps of bounded size.
pub(crate) struct Playback {
    origin: Origin,
    replay: Replay,
}

impl Playback {
    /// Returns `None` for a game that is skipped or not wanted. It is still listed in `out` if the run lists games.
    pub fn start(
        draft: &Draft,
        file: &Arc<str>,
        number: u64,
        settings: &ReadSettings,
        out: &mut Collector,
    ) -> Option<Playback> {
        let mut origin =
            Origin { game: Some(draft.tag(number, settings.needs)), ..Origin::new(file, draft.size(), Sides::Colors) };
        if settings.needs.games == GameDetail::EveryRecord {
            out.announce(&origin);
        }
        if draft.fault.is_none() && !settings.chooses(&mut origin, &draft.steps) {
            out.pass(file, draft.boards(settings));
            return None;
        }
        draft.fault.is_none().then(|| Playback { origin, replay: Replay::new(draft, settings) })
    }

    /// Hands on the next positions, and leaves a copy in `scratch`. Returns whether the game is over.
    pub fn step(
        &mut self,
        draft: &mut Draft,
        scratch: &mut Boards,
        settings: &ReadSettings,
        out: &mut Collector,
    ) -> bool {
        let first_move = self.replay.next_move();
        scratch.clear();
        self.replay.advance(draft, POSITIONS_A_STEP, scratch);
        out.push(Run { first_move, ..Run::new(&self.origin, scratch) });
        if self.replay.is_done() {
            let number = self.origin.game.as_ref().map_or(0, |game| game.number);
            for note in draft.take_warnings(settings) {
                out.fault(note.to_error(&self.origin.file, number), Severity::Warning, 0);
            }
        }
        self.replay.is_done()
    }
}
