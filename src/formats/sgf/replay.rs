//! Plays a record's steps and yields the positions that were asked for.

use super::draft::{Draft, move_name};
use crate::batch::Boards;
use crate::board::{Color, Goban};
use crate::record::Step;
use crate::settings::{Options, Positions};

pub(super) struct Replay {
    goban: Goban,
    positions: Positions,
    /// Whether positions carry their side to move.
    traced: bool,
    step: usize,
    moves: u64,
    last_mover: Option<Color>,
    done: bool,
}

impl Replay {
    pub fn new(record: &Draft, options: &Options) -> Replay {
        let goban = Goban::new(record.size(), options.switches.planes);
        Replay {
            goban,
            positions: options.settings.positions,
            traced: options.switches.planes,
            step: 0,
            moves: 0,
            last_mover: None,
            done: false,
        }
    }

    /// The moves before the first position that [`advance`](Self::advance) will yield next.
    pub fn next_move(&self, record: &Draft) -> u64 {
        match self.positions {
            Positions::Final => record.moves,
            Positions::All => self.moves + 1,
            Positions::After(moves) => moves,
        }
    }

    pub fn is_done(&self) -> bool {
        self.done
    }

    /// Appends positions to `out`, at most `limit`.
    pub fn advance(&mut self, record: &mut Draft, mut limit: usize, out: &mut Boards) {
        while let Some(&step) = record.steps.get(self.step) {
            let color = match step {
                Step::Move(..) | Step::Pass(_) if self.positions == Positions::After(0) => break,
                Step::Move(color, point @ [column, row]) => {
                    if !self.goban.play(column.into(), row.into(), color) {
                        record.warn(
                            Some(self.moves + 1),
                            format!("{} is on an occupied point; it replaces the stone there", move_name(color, point)),
                        );
                    }
                    Some(color)
                }
                Step::Pass(color) => Some(color),
                Step::Setup(stone, [left, top], [right, bottom]) => {
                    let columns = ((2u64 << right) - 1) & (u64::MAX << left);
                    (top..=bottom).for_each(|row| self.goban.set(row.into(), columns, stone));
                    None
                }
                Step::Turn(_) => None,
            };
            self.step += 1;
            if color.is_none() {
                continue;
            }
            (self.moves, self.last_mover) = (self.moves + 1, color);
            match self.positions {
                Positions::All => {
                    self.emit(record, out);
                    limit -= 1;
                    if limit == 0 {
                        return;
                    }
                }
                Positions::After(moves) if moves == self.moves => break,
                _ => {}
            }
        }
        if self.positions == Positions::Final || self.positions == Positions::After(self.moves) {
            self.emit(record, out);
        }
        self.done = true;
    }

    #[inline]
    fn emit(&self, record: &Draft, out: &mut Boards) {
        out.counts.push(self.goban.counts());
        if self.traced {
            out.planes.extend_from_slice(self.goban.planes());
            out.to_move.push(self.side_to_move(record));
        }
    }

    /// Whoever the record has move next; else whoever `PL` has named since the last move; else the
    /// other side.
    fn side_to_move(&self, record: &Draft) -> Option<Color> {
        let (played, to_come) = record.steps.split_at(self.step);
        let named = || {
            let since_move = played.iter().rev().take_while(|step| !matches!(step, Step::Move(..) | Step::Pass(_)));
            since_move.copied().find_map(Step::mover)
        };
        to_come.iter().copied().find_map(Step::mover).or_else(named).or(self.last_mover.map(Color::opposite))
    }
}
