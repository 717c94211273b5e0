//! Makes up for the weaker opponent whom a handicap implies, by KataGo's rule for its advantage in playouts.

use crate::board::Color;
use crate::go::engine::Standing;
use crate::go::rules::Game;
use crate::record::Scoring;

const FAIR_KOMI: f32 = 7.0;
const DOUBLINGS_PER_POINT: f32 = 0.045;
/// Networks have seen little training beyond this.
const MAX_DOUBLINGS: f32 = 2.75;
const STEP: f32 = 0.125;
/// The advantage is steered so that White's win probability stays in this range, where the network still fights.
const WHITE_CHANCES: [f32; 2] = [0.05, 0.25];
/// Networks have had no such training on smaller boards.
const MIN_SIDE: usize = 8;

/// How much stronger than Black the network takes White to be.
#[derive(Default)]
pub struct HandicapPlay {
    /// The doublings by which White's advantage has been cut, since the game has turned.
    cut: f32,
}

impl HandicapPlay {
    /// The doublings of playouts in Black's favour, which are never positive.
    pub fn black_advantage(&self, game: &Game) -> f32 {
        -(first_advantage(game) - if has_begun(game) { self.cut } else { 0.0 }).max(0.0)
    }

    /// Notes the result of a search with that advantage.
    pub fn note(&mut self, game: &Game, standing: Standing) {
        let chance = standing.wins(Color::White);
        let steps = f32::from(chance > WHITE_CHANCES[1]) - f32::from(chance < WHITE_CHANCES[0]);
        self.cut = if has_begun(game) { (self.cut + STEP * steps).clamp(0.0, first_advantage(game)) } else { 0.0 };
    }
}

fn has_begun(game: &Game) -> bool {
    game.position.strings().any(|string| game.position.at(string) == Color::White)
}

/// White's doublings at the start. A point counts for more on a small board.
fn first_advantage(game: &Game) -> f32 {
    let (stones, size) = (game.handicap_across_passes(), game.grid().size);
    if stones == 0 || size.width().min(size.height()) < MIN_SIDE {
        return 0.0;
    }
    let stone_value = if game.rules.scoring == Scoring::Area { 15.0 } else { 14.0 };
    let komi = game.komi + game.rules.handicap_bonus.points(stones) as f32;
    let scale = libm::powf(361.0 / size.points() as f32, 0.75);
    let points = stone_value * (stones - 1) as f32 + FAIR_KOMI - komi - (4.0 / scale).max(2.0);
    ((DOUBLINGS_PER_POINT * points * scale).clamp(0.0, MAX_DOUBLINGS) / STEP).round() * STEP
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Size;
    use crate::go::rules::handicap;

    #[test]
    fn the_advantage_grows_with_the_handicap_and_fades_as_white_catches_up() {
        let with_stones = |stones| {
            let game = Game::new(Size::STANDARD, 0.5);
            game.with_handicap(&handicap::fixed(game.grid(), stones).unwrap_or_default())
        };
        let mut play = HandicapPlay::default();
        assert_eq!([0, 2, 4, 9].map(|stones| play.black_advantage(&with_stones(stones))), [0.0, -0.75, -2.0, -2.75]);
        let mut game = with_stones(2);
        game.force(game.grid().point(2, 2), Color::White);
        let after = [0.5, 0.5, 0.9, 0.99, 0.99, 0.99, 0.5].map(|black_wins| {
            play.note(&game, Standing { lead: 0.0, black_wins });
            play.black_advantage(&game)
        });
        assert_eq!(after, [-0.625, -0.5, -0.5, -0.625, -0.75, -0.75, -0.625]);
        assert_eq!(play.black_advantage(&with_stones(2)), -0.75);
    }
}
