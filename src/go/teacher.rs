//! Lets a network teach the classic engine.

use std::sync::Arc;

use super::classic::player::lessons::Teacher;
use super::network::{Evaluator, Features, FinalPass, Network, Symmetry};
use super::rules::Game;
use crate::board::Size;
use crate::error::Result;

impl Teacher for Arc<Network> {
    fn can_judge(&self, size: Size) -> bool {
        Features::check_size(size).is_ok()
    }

    fn leads(&self, games: &[Game]) -> Result<Vec<f32>> {
        let encode = |game| Features::encode(game, Symmetry::ALL[0], FinalPass::Hidden);
        let batch = games.iter().map(encode).collect::<Result<Vec<_>>>()?;
        Ok(Evaluator::new(Arc::clone(self)).evaluate(&batch, 0.0)?.iter().map(|evaluation| evaluation.lead).collect())
    }
}
