//! How much work the player does for a move at each level.

use crate::go::classic::analyst::AnalysisBudget;
use crate::go::classic::params::Level;
use crate::go::solver::Limits;

#[derive(Clone, Copy)]
pub(super) struct MoveBudget {
    /// The analysis of the present position.
    pub analysis: AnalysisBudget,
    /// The number of moves that the pattern library proposes. The capture search may add as many again.
    pub candidates: usize,
    /// The number of simulations of the tree search.
    pub simulations: usize,
}

impl MoveBudget {
    pub fn of(level: Level) -> MoveBudget {
        /// The capture search, the playouts, the candidates and the simulations of each level.
        const LEVELS: [(Limits, usize, usize, usize); Level::COUNT] = [
            (Limits::LADDER, 4, 2, 0),
            (Limits::LADDER, 12, 4, 0),
            (Limits::QUICK, 24, 8, 0),
            (Limits::QUICK, 32, 12, 0),
            (Limits::QUICK, 48, 12, 150),
            (Limits::QUICK, 48, 14, 300),
            (Limits::THOROUGH, 64, 16, 600),
            (Limits::THOROUGH, 64, 18, 1000),
            (Limits::THOROUGH, 96, 20, 1600),
        ];
        let (reading, playouts, candidates, simulations) = LEVELS[level.index()];
        MoveBudget {
            analysis: AnalysisBudget { reading, playouts, ..AnalysisBudget::DEFAULT },
            candidates,
            simulations,
        }
    }
}
