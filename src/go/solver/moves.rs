//! The moves that a search has in one position.

use smallvec::SmallVec;

use super::capture;
use super::features::Scene;
use super::fight::Decided;
use super::grades::ESCAPE;
use super::policy::RankedMove;
use super::search::{Attempt, Node, Search, Workspace};
use super::table::Proof;
use super::zone::Zone;
use crate::go::rules::{PASS, Point, SmallSet};

/// Ranking the moves of a position counts as this many steps of work, and making a move as one.
const RANKING_STEPS: u64 = 16;

pub type Moves = SmallVec<[RankedMove; 32]>;

impl Search<'_> {
    /// Returns the only moves of a defender who is in atari, or can escape at once.
    pub fn forced_moves(&self, node: Node) -> Option<Moves> {
        let (position, target) = (self.position(node), self.fight.target);
        if node.mover != self.fight.defender {
            return None;
        }
        let mut points = SmallVec::<[Point; 4]>::new();
        let in_atari = position.liberty_count(target) == 1;
        let is_ko_stone = || {
            position.stone_count(target) == 1
                && position.liberties_after::<2>(position.last_liberty(target), node.mover.opposite()) < 2
        };
        if in_atari && !is_ko_stone() {
            let strings = position.weak_neighbours(target, 1).into_iter().chain([target]);
            strings.for_each(|string| _ = points.push_new(position.last_liberty(string)));
            let is_allowed = |point| {
                point == position.last_liberty(target) || self.fight.region().is_none_or(|it| it.contains(point))
            };
            points.retain(|&mut point| is_allowed(point) && position.can_breathe(point, node.mover));
        } else if self.fight.region().is_none() {
            let escapes = |&point: &Point| position.liberties_after::<ESCAPE>(point, node.mover) == ESCAPE;
            points.push(position.liberties::<ESCAPE>(target).into_iter().find(escapes)?);
        } else {
            return None;
        }
        Some(points.into_iter().map(|point| RankedMove { point, cost: 0 }).collect())
    }

    fn survey(&mut self, node: Node) -> Option<Decided> {
        let Workspace { stack, survey, eyes, .. } = &mut *self.memory;
        let position = &stack[usize::from(node.ply)];
        survey.clear(position);
        let Some(region) = self.fight.region() else {
            capture::survey(position, &self.fight, survey);
            return None;
        };
        eyes.survey(position, &self.fight, region, survey)
    }

    /// Returns all moves of the fight, cheapest first, or else the result of a position that needs no search.
    pub fn ranked_moves(&mut self, entry: usize, node: Node) -> Result<Moves, Attempt> {
        if self.memory.table.entries[entry].moves.is_empty() {
            if let Some(decided) = self.survey(node) {
                self.memory.steps += RANKING_STEPS / 4;
                let zone = if self.tracks_zones { decided.zone } else { Zone::EVERYWHERE };
                self.memory.table.store(entry, decided.winner, Proof::at_once(zone, PASS));
                return Err(self.decided(decided, PASS));
            }
            let Workspace { policy, table, stack, survey, steps, .. } = &mut *self.memory;
            let (position, start) = (&stack[usize::from(node.ply)], table.moves.len() as u32);
            policy.rank(
                &Scene { position, fight: &self.fight, survey, mover: node.mover, last: node.last },
                &mut table.moves,
            );
            table.entries[entry].moves = start..table.moves.len() as u32;
            *steps += RANKING_STEPS;
        }
        let (table, moves) = (&self.memory.table, &self.memory.table.entries[entry].moves);
        Ok(Moves::from_slice(&table.moves[moves.start as usize..moves.end as usize]))
    }

    pub fn sample(&mut self, entry: usize, node: Node, proof: &Proof) {
        let is_ranked = !self.memory.table.entries[entry].moves.is_empty();
        if self.memory.sampler.as_mut().is_some_and(|sampler| sampler.wants(proof.size, is_ranked))
            && self.forced_moves(node).is_none()
            && self.survey(node).is_none()
        {
            let Workspace { stack, survey, sampler: Some(sampler), .. } = &mut *self.memory else { return };
            let scene = Scene {
                position: &stack[usize::from(node.ply)],
                fight: &self.fight,
                survey,
                mover: node.mover,
                last: node.last,
            };
            sampler.add(&scene, (node.mover == self.prover).then_some(proof.point));
        }
    }

    /// The ataris on a string to capture, which are free so that a ladder of any length needs no budget.
    pub fn ataris(&self, node: Node) -> Moves {
        let (position, fight) = (self.position(node), &self.fight);
        if fight.region().is_some() || node.mover == fight.defender || position.liberty_count(fight.target) > 2 {
            return Moves::new();
        }
        let mut liberties = position.liberties::<2>(fight.target);
        let mut room = [0; 2];
        room.iter_mut()
            .zip(&liberties)
            .for_each(|(room, &point)| *room = position.liberties_after::<4>(point, fight.defender));
        if room[1] > room[0] {
            liberties.reverse();
        }
        // After any other atari the string runs to three liberties, and the ladder is over.
        let holds = |index: usize| index == 0 && room[0].min(room[1]) < 4 || room[0].max(room[1]) < 4;
        let playable = liberties
            .into_iter()
            .enumerate()
            .filter(|&(index, point)| holds(index) && position.can_breathe(point, node.mover));
        playable.map(|(_, point)| RankedMove { point, cost: 0 }).collect()
    }
}
