//! Answers whether a group can be killed or saved, for a protocol that has no word for "unknown".

use crate::error::Result;
use crate::go::engine::Engine;
use crate::go::rules::{Game, PASS, Point, sign};
use crate::go::solver::{Certainty, Fight, FightResult, Goal, Limits, Region, Solver};

/// Where the solver proves nothing, the ownership after this many of its likeliest moves decides.
const JUDGED_MOVES: usize = 10;

/// Returns the result for the side that moves first against the group of `stone`, or for it, and the first move.
pub fn attack_or_defend(
    game: &Game,
    stone: Point,
    attacks: bool,
    solver: &mut Solver,
    engine: &mut dyn Engine,
) -> Result<(FightResult, Point)> {
    let (position, region) = (&game.position, Region::around(&game.position, stone));
    let Some(fight) = Fight::new(position, stone, Goal::Kill(&region)) else { return Ok((FightResult::Fails, PASS)) };
    let mover = if attacks { fight.attacker() } else { fight.defender };
    let reading = solver.answer(position, fight, mover, Limits::LIFE);
    if reading.certainty != Certainty::Unknown {
        return Ok((reading.result, reading.point));
    }
    let mut best = (FightResult::Fails, PASS, 0.0);
    for point in solver.first_moves(position, fight, mover).into_iter().take(JUDGED_MOVES) {
        let mut after = game.clone();
        after.force(point, mover);
        let ownership = engine.ownership(&after)?;
        let owned = position.stones(stone).map(|stone| sign(mover) * ownership[stone]).sum::<f32>();
        if owned > best.2 {
            best = (FightResult::Works, point, owned);
        }
    }
    Ok((best.0, best.1))
}
