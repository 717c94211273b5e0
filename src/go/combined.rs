//! A network with the classic engine beside it, for the boards and the explanations that a network does not have.

use super::classic::Player;
use super::engine::{Advice, Analyzer, Assessment, Engine, FinalCount, MoveRequest, Precision, Purpose};
use super::network::Features;
use super::rules::Game;
use super::search::NetworkEngine;
use crate::board::Size;
use crate::error::Result;

pub struct Combined {
    pub network: NetworkEngine,
    pub classic: Player,
    /// Boards with a shorter side go to the classic engine, as do those that are too large for a network.
    pub min_side: usize,
    /// Whether the classic engine finds the dead stones and judges finished games, as it does better than a small network.
    pub classic_counts: bool,
}

impl Combined {
    fn uses_network(&self, size: Size) -> bool {
        Features::check_size(size).is_ok() && size.width().min(size.height()) >= self.min_side
    }
}

impl Engine for Combined {
    fn fork(&self) -> Box<dyn Engine> {
        let network = NetworkEngine { search: self.network.search.fork(), ..self.network };
        Box::new(Combined { network, classic: self.classic.copy_for_thread(), ..*self })
    }

    fn precision(&self, size: Size) -> Precision {
        if self.uses_network(size) { Precision::Fine } else { Precision::Rough }
    }

    fn assess(&mut self, game: &Game, purpose: Purpose) -> Result<Assessment> {
        if !self.uses_network(game.grid().size) {
            return self.classic.assess(game, purpose);
        }
        let needs_classic = purpose == Purpose::Explain || purpose == Purpose::Estimate && self.classic_counts;
        match needs_classic.then(|| self.classic.assess(game, purpose)).transpose()? {
            None => self.network.assess(game, purpose),
            Some(classic) if self.classic_counts && classic.is_finished => Ok(classic),
            Some(Assessment { thickness, explanation, dead, .. }) => {
                let network = self.network.assess(game, purpose)?;
                let dead = if self.classic_counts { dead } else { network.dead };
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
        if self.classic_counts || !self.uses_network(game.grid().size) {
            return self.classic.count(game);
        }
        let Assessment { standing, ownership, dead, is_finished, .. } = self.network.judge_final(game)?;
        let mut count = self.classic.count_without(game, dead, &ownership);
        if !is_finished {
            count.lead = (standing.lead + game.area_to_tie()).round() - game.area_to_tie();
        }
        Ok(count)
    }

    fn analyzer(&mut self) -> Option<&mut dyn Analyzer> {
        Some(&mut self.network.search)
    }
}
