//! Judges a board without a side to move by the mean of both sides' turns.

use super::boards::InputBoard;
use crate::board::Color;
use crate::go::engine::{Assessment, Evaluation, Standing};
use crate::go::rules::{Game, PASS, color_name, sign};

/// The games to judge for a board: its own, and the other side's turn too if the side to move is not known.
pub(super) fn turns(board: &InputBoard) -> impl Iterator<Item = &Game> {
    [&board.game].into_iter().chain(board.other_turn.as_deref())
}

fn mean_standing(one: Standing, other: Standing) -> Standing {
    Standing { lead: one.lead.midpoint(other.lead), black_wins: one.black_wins.midpoint(other.black_wins) }
}

fn mean_ownership(one: &[f32], other: &[f32]) -> Vec<f32> {
    one.iter().zip(other).map(|(one, other)| one.midpoint(*other)).collect()
}

/// Without a mover there is no best move and no policy.
pub(super) fn mean_evaluation(one: Evaluation, other: Evaluation) -> Evaluation {
    let ownership = mean_ownership(&one.ownership, &other.ownership);
    Evaluation { standing: mean_standing(one.standing, other.standing), best: PASS, policy: Vec::new(), ownership }
}

/// Takes the assessments in the order of [`turns`].
pub(super) fn mean_assessment(game: &Game, one: Assessment, other: Assessment) -> Assessment {
    let ownership = mean_ownership(&one.ownership, &other.ownership);
    // Where a stone's fate depends on the turn, the mean decides.
    let is_dead = |&stone: &_| match [&one, &other].map(|turn| turn.dead.contains(&stone)) {
        [true, true] => true,
        [false, false] => false,
        _ => game.position.at(stone).color().is_some_and(|color| sign(color) * ownership[stone] < 0.0),
    };
    let explain = |color: Color, turn: &Assessment| match turn.explanation.is_empty() {
        true => String::new(),
        false => format!("With {} to move:\n{}", color_name(color), turn.explanation),
    };
    let dead = game.grid().points().filter(is_dead).collect();
    Assessment {
        is_finished: one.is_finished && other.is_finished,
        thickness: one
            .thickness
            .zip(other.thickness)
            .map(|(one, other)| [0, 1].map(|side| one[side].midpoint(other[side]))),
        explanation: [explain(game.to_move, &one), explain(game.to_move.opposite(), &other)].join("\n"),
        count: one
            .count
            .filter(|count| other.count.is_some_and(|other| (other.lead, &other.dead) == (count.lead, &count.dead))),
        ..Assessment::new(mean_standing(one.standing, other.standing), ownership, dead)
    }
}
