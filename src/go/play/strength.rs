//! Ten steps of playing strength, from a network's policy and visits.

use crate::go::engine::{Advice, Budget, MoveRequest, Suggestion};
use crate::go::rules::{Game, PASS};
use crate::random::Random;

/// The visits of each step, and the temperature at which it draws its move from the policy. At 0 it takes the best.
const STEPS: [(u32, f32); 10] =
    [(1, 2.0), (1, 1.6), (1, 1.3), (1, 1.05), (1, 0.78), (1, 0.0), (12, 0.0), (40, 0.0), (160, 0.0), (800, 0.0)];

#[derive(Clone, Copy)]
pub struct Strength {
    visits: u32,
    temperature: f32,
}

impl Strength {
    /// `step` is from 1 to 10.
    pub fn new(step: usize) -> Option<Strength> {
        STEPS.get(step.checked_sub(1)?).map(|&(visits, temperature)| Strength { visits, temperature })
    }

    pub fn budget(self) -> Budget {
        Budget { visits: Some(self.visits), ..Budget::default() }
    }

    pub(super) fn draws_moves(self) -> bool {
        self.temperature > 0.0
    }

    /// Asks for all moves, if one is to be drawn from them.
    pub(super) fn widen(self, request: &mut MoveRequest) {
        if self.draws_moves() {
            request.options.min_moves = usize::MAX;
        }
    }

    /// Puts the move to play first. Only the network's own choice can be a pass or fill an eye, so games end as they should.
    pub(super) fn draw(self, game: &Game, advice: &mut Advice, random: &mut Random) {
        if self.draws_moves() && advice.best() != PASS {
            let weight = |(rank, it): (usize, &Suggestion)| {
                let is_open = rank == 0 || it.point != PASS && !game.position.is_eye(it.point, game.to_move);
                if is_open { libm::powf(it.share, self.temperature.recip()).max(f32::MIN_POSITIVE) } else { 0.0 }
            };
            let weights: Vec<_> = advice.suggestions.iter().enumerate().map(weight).collect();
            advice.suggestions.swap(0, random.weighted(&weights));
        }
    }
}
