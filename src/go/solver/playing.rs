//! Makes the moves of a search, with their ko threats and their captures.

use super::fight::{Decided, Fight};
use super::search::{Attempt, Node, Search, Stopped, THREATS};
use super::table::Proof;
use super::zone::Zone;
use crate::go::rules::{PASS, Point};

/// A group that takes this many stones at once is taken to live.
const LIVING_CAPTURE: usize = 8;

impl Search<'_> {
    /// Whether a group can only wait. Its attacker then has time to remove all ko threats, so that bent four is dead.
    fn is_idle(&self, node: Node, point: Point) -> bool {
        point == PASS
            && node.mover == self.fight.defender
            && self.fight.region().is_some()
            && self.position(node).ko_ban(node.mover).is_none()
    }

    /// Makes a move on the next position of the stack. It may not retake a ko without a threat.
    pub fn make_move(&mut self, node: Node, point: Point) -> Option<Node> {
        let (ply, stack) = (usize::from(node.ply), &mut self.memory.stack);
        let (ban, side) = (stack[ply].ko_ban(node.mover), if node.mover == self.prover { 1 } else { -1 });
        if ban == Some(point) && side * node.threats <= 0 {
            return None;
        }
        if stack.len() == ply + 1 {
            stack.push(stack[ply].clone());
        }
        let (done, to_come) = stack.split_at_mut(ply + 1);
        to_come[0].clone_from(&done[ply]);
        to_come[0].play(point, node.mover);
        let loses_threats = self.is_idle(node, point) && side * node.threats > 0;
        let threats = if loses_threats { 0 } else { node.threats - side * i8::from(ban == Some(point)) };
        Some(Node {
            ply: node.ply + 1,
            mover: node.mover.opposite(),
            last: point,
            passed: point == PASS && ban.is_none(),
            threats,
        })
    }

    /// Returns `None` for a move that may not be played.
    pub fn try_move(&mut self, node: Node, point: Point, budget: u16) -> Result<Option<Attempt>, Stopped> {
        self.count_step()?;
        let Some(next) = self.make_move(node, point) else { return Ok(None) };
        let mut attempt = if next.passed && node.passed {
            self.standoff()
        } else if let Some(decided) = self.makes_room(node, point) {
            self.decided(decided, PASS)
        } else if self.position(next).at(self.fight.target) == self.fight.defender {
            self.prove(next, budget)?
        } else {
            self.after_capture(node, next, budget)?
        };
        if let Attempt::Proved(proof) = &mut attempt {
            if self.is_idle(node, point) {
                if node.mover != self.prover && proof.threats <= 0 {
                    proof.threats = -THREATS;
                }
            } else if next.threats < node.threats {
                proof.threats = proof.threats.max(0) + 1;
            } else if next.threats > node.threats {
                proof.threats = (proof.threats - 1).max(-THREATS);
            }
        }
        Ok(Some(attempt))
    }

    /// A group that takes many stones has room for two eyes.
    fn makes_room(&self, node: Node, point: Point) -> Option<Decided> {
        let (position, attacker) = (self.position(node), self.fight.attacker());
        let may_live = self.fight.region().is_some() && node.mover != attacker && point != PASS;
        (may_live && position.stones_beside(point, attacker, Some(1)) >= LIVING_CAPTURE)
            .then(|| Decided { winner: node.mover, zone: Zone::default().with(position.stones(self.fight.target)) })
    }

    /// A target of one stone is not lost if the defender takes back in a ko or a snapback.
    fn after_capture(&mut self, before: Node, node: Node, budget: u16) -> Result<Attempt, Stopped> {
        let (position, Fight { target, defender, .. }) = (self.position(node), self.fight);
        let mut zone = Zone::default();
        zone.add_with_border(self.position(before), target);
        zone.add_with_border(position, node.last);
        if position.ko_ban(defender) != Some(target) {
            let is_snapback =
                position.liberty_count(node.last) == 1 && position.liberties_after::<2>(target, defender) > 1;
            let takes_back = is_snapback && self.position(before).stone_count(target) == 1;
            return Ok(
                self.decided(Decided { winner: if takes_back { defender } else { defender.opposite() }, zone }, PASS)
            );
        }
        Ok(match self.try_move(node, target, budget)? {
            Some(Attempt::Proved(mut proof)) => {
                proof.zone.join(&zone);
                Attempt::Proved(proof)
            }
            Some(failed) => failed,
            None => match self.decided(Decided { winner: defender.opposite(), zone }, PASS) {
                Attempt::Proved(proof) => Attempt::Proved(Proof { threats: 0, ..proof }),
                failed => failed,
            },
        })
    }
}
