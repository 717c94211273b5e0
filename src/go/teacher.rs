//! Lets a network teach the classic engine.

use std::sync::Arc;

use super::classic::teacher::{Teacher, Verdict};
use super::network::{Evaluation, Evaluator, Features, FinalPass, Network, Symmetry};
use super::rules::{Game, sign};
use crate::board::Size;
use crate::error::Result;

impl Teacher for Arc<Network> {
    fn can_judge(&self, size: Size) -> bool {
        Features::check_size(size).is_ok()
    }

    fn judge(&self, games: &[Game]) -> Result<Vec<Verdict>> {
        let encode = |game| self.encode(game, Symmetry::ALL[0], FinalPass::Hidden);
        let batch = games.iter().map(encode).collect::<Result<Vec<_>>>()?;
        Ok(Evaluator::new(Arc::clone(self)).evaluate(&batch, 0.0)?.iter().zip(games).map(verdict).collect())
    }
}

fn verdict((evaluation, game): (&Evaluation, &Game)) -> Verdict {
    let (mover, mut ownership) = (sign(game.to_move), vec![0.0; game.grid().len()]);
    game.grid().points().zip(&evaluation.ownership).for_each(|(point, owner)| ownership[point] = mover * owner);
    Verdict { lead: mover * evaluation.lead, ownership }
}
