//! Playouts of uniformly random moves. The only branch in the loop is the test for the end of the game.

use super::army::{GOAL, SPOTS, Step, targets};
use super::state::State;
use crate::random::Random;

/// The number of equally likely random draws for a move. Two pieces have 2, 4 or 6 moves between them, and each of
/// those numbers divides this one.
const DRAWS: usize = 12;

/// The move to play, indexed by the spots of the two movable pieces and by the draw. An entry is twice the target spot,
/// plus 1 if the second piece moves.
static MOVE_FOR_DRAW: [[[u8; 16]; 32]; 32] = {
    let (mut table, mut index) = ([[[0; 16]; 32]; 32], 0);
    while index < SPOTS * SPOTS * DRAWS {
        let (low, high, draw) = (index / DRAWS / SPOTS, index / DRAWS % SPOTS, index % DRAWS);
        let ((first, first_count), (second, second_count)) = (targets(low as u8), targets(high as u8));
        if first_count > 0 && second_count > 0 {
            let (direction, split) = (draw % (first_count + second_count) as usize, first_count as usize);
            table[low][high][draw] =
                if direction < split { 2 * first[direction] } else { 2 * second[direction - split] + 1 };
        }
        index += 1;
    }
    table
};

/// Plays an unfinished game to its end and returns the number of moves. The side to move has won if that is odd.
#[inline]
pub(crate) fn length(mut state: State, random: &mut Random) -> u32 {
    let mut moves = 0;
    loop {
        let word = random.word();
        let (face, draw) = (((word >> 32) * 6) >> 32, ((word & 0xffff_ffff) * DRAWS as u64) >> 32);
        let [low, high] = state.own.alive().movable_by(face as usize);
        let spot = |piece| usize::from(state.own.spot(piece) % 32);
        let pick = MOVE_FOR_DRAW[spot(low)][spot(high)][draw as usize];
        let step = Step {
            piece: std::hint::select_unpredictable(pick.is_multiple_of(2), low, high),
            direction: 0,
            to: pick / 2,
        };
        state = state.after(step);
        moves += 1;
        if (step.to == GOAL) | state.own.is_empty() {
            return moves;
        }
    }
}
