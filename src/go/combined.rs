//! A network with the classic engine beside it, for the boards and the explanations that a network does not have.

use std::sync::atomic::AtomicBool;

use super::classic::Player;
use super::engine::{Accuracy, Advice, Analyzer, Assessment, Engine, Evaluation, FinalCount, MoveRequest, Purpose};
use super::rules::Game;
use super::search::NetworkEngine;
use crate::board::Size;
use crate::error::Result;

/// The built-in network has seen no smaller board.
const MIN_TRAINED_SIDE: usize = 9;

/// What a network leaves to the classic engine. Each variant includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum LeftToClassic {
    /// The network does all, and refuses boards over 19x19.
    Nothing,
    /// Boards over 19x19, the filling of dame, and the explanation of groups and moves.
    LargeBoards,
    /// Dead stones and finished games too, which the classic engine judges better than a small network.
    DeadStones,
    /// Boards with a side under 9 too.
    DeadStonesAndSmallBoards,
}

pub struct Combined {
    pub network: NetworkEngine,
    pub classic: Player,
    pub left_to_classic: LeftToClassic,
}

impl Combined {
    fn uses_network(&self, size: Size) -> bool {
        let is_small = size.width().min(size.height()) < MIN_TRAINED_SIDE;
        self.network.check_size(size).is_ok()
            && !(is_small && self.left_to_classic == LeftToClassic::DeadStonesAndSmallBoards)
    }

    fn classic_counts(&self) -> bool {
        self.left_to_classic >= LeftToClassic::DeadStones
    }
}

impl Engine for Combined {
    fn fork(&self) -> Box<dyn Engine> {
        let network = self.network.copy_for_thread();
        Box::new(Combined { network, classic: self.classic.copy_for_thread(), ..*self })
    }

    fn accuracy(&self, size: Size) -> Accuracy {
        if self.uses_network(size) { Accuracy::Fine } else { Accuracy::Rough }
    }

    fn assess(&mut self, game: &Game, purpose: Purpose) -> Result<Assessment> {
        if !self.uses_network(game.grid().size) {
            return self.classic.assess(game, purpose);
        }
        let needs_classic = purpose == Purpose::Explain || purpose == Purpose::Estimate && self.classic_counts();
        match needs_classic.then(|| self.classic.assess(game, purpose)).transpose()? {
            None => self.network.assess(game, purpose),
            Some(classic) if self.classic_counts() && classic.is_finished => Ok(classic),
            Some(Assessment { thickness, explanation, dead, .. }) => {
                let network = self.network.assess(game, purpose)?;
                let dead = if self.classic_counts() { dead } else { network.dead };
                Ok(Assessment { thickness, explanation, dead, ..network })
            }
        }
    }

    fn advise(&mut self, game: &Game, request: MoveRequest) -> Result<Advice> {
        if !self.uses_network(game.grid().size) {
            return Engine::advise(&mut self.classic, game, request);
        }
        let mut advice = self.network.advise(game, request)?;
        if request.explained > 0 {
            advice.suggestions.truncate(request.explained);
            self.classic.explain(game, &mut advice);
        }
        Ok(advice)
    }

    fn count(&mut self, game: &Game) -> Result<FinalCount> {
        if self.classic_counts() || !self.uses_network(game.grid().size) {
            return self.classic.count(game);
        }
        self.network.count_by(game, |dead, ownership| self.classic.count_without(game, dead, ownership))
    }

    fn batch_size(&self) -> usize {
        self.network.batch_size()
    }

    fn evaluate(&mut self, games: &[&Game], ownership: bool, stop: &AtomicBool) -> Result<Vec<Evaluation>> {
        let mut evaluations = Vec::new();
        for games in games.chunk_by(|game, next| game.grid().size == next.grid().size) {
            let uses_network = self.uses_network(games[0].grid().size);
            let engine: &mut dyn Engine = if uses_network { &mut self.network } else { &mut self.classic };
            evaluations.extend(engine.evaluate(games, ownership, stop)?);
        }
        Ok(evaluations)
    }

    fn analyzer(&mut self) -> Option<&mut dyn Analyzer> {
        self.network.analyzer()
    }
}
