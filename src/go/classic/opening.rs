//! Draws random openings from the pattern library, so that the games of a match differ.

use super::player::Player;
use crate::go::maths::exp;
use crate::go::rules::Game;
use crate::random::Random;

impl Player {
    /// Plays `moves` moves, each drawn with the probability that the library gives it.
    #[doc(hidden)]
    pub fn draw_opening(&mut self, mut game: Game, moves: usize, random: &mut Random) -> Game {
        for _ in 0..moves {
            let mut ranked = self.library.rank(&game.position, game.to_move, game.recent(), &mut self.analyst.solver);
            ranked.retain(|&(point, _)| game.objection(point, game.to_move).is_none());
            let mut remaining =
                random.unit() as f32 * ranked.iter().map(|&(_, log_probability)| exp(log_probability)).sum::<f32>();
            let drawn = ranked.iter().find(|&&(_, log_probability)| {
                remaining -= exp(log_probability);
                remaining < 0.0
            });
            drawn.or(ranked.first()).into_iter().for_each(|&(point, _)| game.force(point, game.to_move));
        }
        game
    }
}
