//! A network with the classic engine beside it. Whichever of them plays, the network finds the dead stones of a count.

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
    /// Boards over 19x19, and the explanation of groups and moves.
    LargeBoards,
    /// Moves and estimates on boards with a side under 9 too.
    SmallBoards,
    /// All moves and estimates.
    AllButCounts,
}

pub struct Combined {
    pub network: NetworkEngine,
    pub classic: Player,
    pub left_to_classic: LeftToClassic,
}

impl Combined {
    fn fits_network(&self, size: Size) -> bool {
        self.network.check_size(size).is_ok()
    }

    fn uses_network(&self, size: Size) -> bool {
        let is_small = size.width().min(size.height()) < MIN_TRAINED_SIDE;
        let too_much = if is_small { LeftToClassic::SmallBoards } else { LeftToClassic::AllButCounts };
        self.fits_network(size) && self.left_to_classic < too_much
    }

    fn counter(&mut self, game: &Game) -> &mut dyn Engine {
        if self.fits_network(game.grid().size) { &mut self.network } else { &mut self.classic }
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
        let size = game.grid().size;
        let uses_network = self.uses_network(size);
        if purpose == Purpose::Explain && self.fits_network(size) {
            let groups = self.classic.groups(game);
            let estimate = match uses_network {
                true => self.network.estimate_with(game, |ownership| groups.overrule(ownership))?,
                false => groups.estimate(),
            };
            return Ok(groups.explain(self.network.count_if_over(game, estimate)?));
        } else if !uses_network {
            return self.classic.assess(game, purpose);
        }
        let assessment = self.network.assess(game, purpose)?;
        if purpose == Purpose::Estimate { self.network.count_if_over(game, assessment) } else { Ok(assessment) }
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
        self.counter(game).count(game)
    }

    fn ownership(&mut self, game: &Game) -> Result<Vec<f32>> {
        self.counter(game).ownership(game)
    }

    fn batch_size(&self) -> usize {
        if self.left_to_classic == LeftToClassic::AllButCounts { 1 } else { self.network.batch_size() }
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
        self.network.analyzer().filter(|_| self.left_to_classic < LeftToClassic::AllButCounts)
    }
}
