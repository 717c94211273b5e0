//! The parameters, what each means, and the range that a fit searches.

use serde::{Deserialize, Serialize};

/// A set of parameters that the genetic algorithm can treat as a list of numbers.
pub trait Genome: Sized {
    const RANGES: &[(&str, [f32; 2])];

    fn from_genes(genes: &[f32]) -> Self;
    fn genes(&self) -> Vec<f32>;

    /// Returns the name and the range of the first parameter that is out of its range.
    fn first_out_of_range(&self) -> Option<(&'static str, [f32; 2])> {
        let is_out_of_range = |((_, [low, high]), gene): &(&(&str, [f32; 2]), f32)| !(low..=high).contains(&gene);
        Self::RANGES.iter().zip(self.genes()).find(is_out_of_range).map(|(range, _)| *range)
    }
}

/// Declares a set. Each parameter is `name = start, low, high`.
macro_rules! parameters {
    ($(#[$about:meta])* $set:ident { $($(#[$meaning:meta])* $name:ident = $start:expr, $low:expr, $high:expr;)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct $set {
            $($(#[$meaning])* pub $name: f32,)*
        }

        impl Default for $set {
            fn default() -> $set {
                $set { $($name: $start,)* }
            }
        }

        impl Genome for $set {
            const RANGES: &[(&str, [f32; 2])] = &[$((stringify!($name), [$low, $high]),)*];

            fn from_genes(genes: &[f32]) -> $set {
                let mut genes = genes.iter().copied();
                $set { $($name: genes.next().unwrap_or($start),)* }
            }

            fn genes(&self) -> Vec<f32> {
                vec![$(self.$name,)*]
            }
        }
    };
}

parameters! {
    /// How influence spreads.
    Influence {
        /// The share of influence that passes through an empty point, in the centre and near the edge.
        transmission = 0.45, 0.1, 0.9;
        transmission_second_line = 0.5, 0.1, 1.0;
        transmission_first_line = 0.5, 0.1, 1.0;
        /// The share that an enemy stone stops, when it is next to the point and when it is diagonal to it.
        block = 0.6, 0.0, 1.0;
        block_diagonal = 0.15, 0.0, 1.0;
        /// The share that enters a point where a stone would be in atari.
        guarded_entry = 0.4, 0.0, 1.0;
        /// The weight of a point's other neighbours, beside the one with the most influence.
        support = 0.2, 0.0, 1.0;
        /// The cap on that weighted sum. A safe stone has an influence of 1.
        ceiling = 1.3, 0.7, 2.0;
        /// The share of its influence that a stone loses as the grade of its liberties falls to 0.
        short_of_liberties = 0.6, 0.0, 1.0;
        /// The influence that a side gets from the point of a dead enemy stone.
        dead_stone_influence = 0.7, 0.0, 2.0;
        /// The influence that gives half control of a point on an empty board, by its line from the edge.
        open_edge = 0.6, 0.0, 2.0;
        open_third_line = 1.0, 0.0, 4.0;
        open_fourth_line = 1.4, 0.0, 6.0;
        open_centre = 1.5, 0.0, 10.0;
        /// How fast those four fall as the board fills.
        openness_decay = 6.0, 0.0, 16.0;
        /// How much more control the stronger side gets than its share of the influence.
        sharpness = -0.3, -0.8, 1.0;
    }
}

parameters! {
    /// The weight of each feature in the log odds that a group lives.
    Safety {
        base = -1.0, -8.0, 4.0;
        to_move = 0.3, 0.0, 2.0;
        /// The terms for a string whose life depends on one move, if its owner is to move and if not.
        critical_to_move = 0.0, -3.0, 3.0;
        critical_to_wait = -1.0, -4.0, 2.0;
        eye = 0.5, 0.0, 3.0;
        second_eye = 2.0, 0.0, 8.0;
        /// The weight of the square root of the points that the group controls firmly.
        eye_space = 1.0, 0.0, 3.0;
        /// The weight of the square root of the points nearby that the opponent does not control.
        room = 0.0, -1.0, 3.0;
        /// The weight of the square root of its number of stones.
        size = 1.0, -0.5, 2.0;
        /// The weight of the total grade of its liberties.
        grade = 0.2, -0.3, 0.8;
        /// The weight of how full the board is, since a full board leaves nowhere to run.
        crowding = -5.0, -12.0, 3.0;
        /// The weight of the weakness of the weakest adjacent enemy group.
        weak_neighbour = 1.0, -1.0, 5.0;
        /// The weight of being safer than an adjacent enemy group.
        weaker_neighbour = 3.0, -1.0, 8.0;
    }
}

parameters! {
    /// How playouts correct the static judgment.
    Blend {
        /// The weight of the static log odds of life.
        judged_odds = 0.5, 0.0, 1.5;
        /// The weight of the log odds of surviving a playout.
        survival = 0.8, -0.5, 3.0;
        /// What that weight gains on a full board.
        late_survival = 3.0, 0.0, 6.0;
        /// This is added to the log odds of life, since people defend better than the rollout policy.
        survival_bias = 0.0, -1.5, 1.5;
        /// At an undecided point, the weight of its owner in playouts.
        ownership = 0.5, 0.0, 1.5;
        /// At an undecided point, the share of its control by influence that is given up in return.
        control_discount = 0.3, -0.5, 1.5;
    }
}

parameters! {
    /// The value in points, to players of one level, of what is not territory yet.
    PointValues {
        /// The value of each point of a thick group's undecided control.
        thickness = 0.0, -2.0, 2.0;
        /// The same for groups that are not thick.
        thin_undecided_control = 0.0, -3.0, 2.0;
        /// The value of having a weak group.
        weak_group = 0.0, -4.0, 4.0;
        /// The value of each stone in one.
        stone_at_risk = 0.0, -4.0, 4.0;
        /// The weight of the difference between the area by playouts and the area by control.
        playout_disagreement = 0.0, -0.5, 1.0;
        /// The value of having the turn when nothing is undecided.
        endgame_turn = 0.5, -1.0, 2.0;
        /// What the turn gains for each hundred undecided points.
        initiative = 1.5, 0.0, 8.0;
        /// The value of having made the first move, beyond the stones themselves, while the whole board is undecided.
        head_start = 3.0, -4.0, 12.0;
        /// The weight, in the middle game, of counting the position as if the game were over.
        count = 0.2, 0.0, 1.0;
        /// The undecided share of the board below which the count replaces the estimate, as the endgame closes.
        count_takes_over = 0.17, 0.1, 0.3;
    }
}

parameters! {
    /// Corrections to the lead in the opening, in points for each hundred undecided points. The defaults change nothing.
    OpeningValues {
        /// What the side that began gains beyond its head start.
        first_move = 0.0, -3.0, 3.0;
        /// What each handicap stone after the first gains beyond its control.
        handicap_stone = 0.0, 0.0, 6.0;
        /// The filled share of the board at which both have fallen to 0.
        ends_at = 0.3, 0.1, 0.6;
    }
}

parameters! {
    /// How the lead is turned into a win probability.
    WinModel {
        /// The lead that gives odds of e to 1 when nothing is undecided.
        final_spread = 2.0, 0.05, 10.0;
        /// How much that lead grows with a hundred undecided points.
        open_spread = 4.0, 0.0, 40.0;
        /// The exponent of that growth.
        growth = 1.0, 0.3, 3.0;
        /// The points that are added to Black's lead for each hundred undecided points.
        bias = 0.0, -6.0, 6.0;
        /// How strongly large leads are discounted.
        large_lead_damping = 0.2, 0.0, 3.0;
    }
}

/// The parameters of control and safety, which are the same at every level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Model {
    pub influence: Influence,
    pub safety: Safety,
    pub blend: Blend,
}
