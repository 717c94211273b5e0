//! The parameters, what each means, and the range that a fit searches.

use serde::{Deserialize, Serialize};

/// A set of parameters that a search can treat as a list of numbers.
pub trait Genome: Sized {
    const RANGES: &[(&str, [f32; 2])];

    fn from_genes(genes: &[f32]) -> Self;
    fn genes(&self) -> Vec<f32>;

    /// The first parameter that is out of its range.
    fn stray(&self) -> Option<(&'static str, [f32; 2])> {
        let is_stray = |((_, [low, high]), gene): &(&(&str, [f32; 2]), f32)| !(low..=high).contains(&gene);
        Self::RANGES.iter().zip(self.genes()).find(is_stray).map(|(range, _)| *range)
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
        /// The share that passes through an empty point.
        carry = 0.45, 0.1, 0.9;
        carry_second_line = 0.5, 0.1, 1.0;
        carry_first_line = 0.5, 0.1, 1.0;
        /// The share that an enemy stone beside the point stops.
        block = 0.6, 0.0, 1.0;
        block_diagonal = 0.15, 0.0, 1.0;
        /// The share that enters a point where a stone would be in atari.
        guarded_entry = 0.4, 0.0, 1.0;
        /// How much the other neighbours add to the strongest.
        support = 0.2, 0.0, 1.0;
        /// The most that they come to, against a stone's own 1.
        ceiling = 1.3, 0.7, 2.0;
        /// The influence that a stone loses as the grade of its liberties falls to nothing.
        short_of_liberties = 0.6, 0.0, 1.0;
        /// The influence that a side gets from the place of a dead enemy stone.
        claim = 0.7, 0.0, 2.0;
        /// The influence that it takes to half control a point of an empty board, by line.
        open_edge = 0.6, 0.0, 2.0;
        open_third_line = 1.0, 0.0, 4.0;
        open_fourth_line = 1.4, 0.0, 6.0;
        open_centre = 1.5, 0.0, 10.0;
        /// How fast that falls as the board fills.
        fading = 6.0, 0.0, 16.0;
        /// How much the stronger side at a point gets beyond its share.
        decisiveness = -0.3, -0.8, 1.0;
    }
}

parameters! {
    /// What each thing adds to the log odds that a group lives.
    Safety {
        base = -1.0, -8.0, 4.0;
        to_move = 0.3, 0.0, 2.0;
        /// For a string that the first move saves or takes.
        critical_to_move = 0.0, -3.0, 3.0;
        critical_to_wait = -1.0, -4.0, 2.0;
        eye = 0.5, 0.0, 3.0;
        second_eye = 2.0, 0.0, 8.0;
        /// For the root of the points that it controls firmly.
        eye_space = 1.0, 0.0, 3.0;
        /// For the root of the points nearby that the opponent does not control.
        room = 0.0, -1.0, 3.0;
        /// For the root of its stones.
        size = 1.0, -0.5, 2.0;
        /// For the grade of its liberties.
        grade = 0.2, -0.3, 0.8;
        /// For a full board, on which there is nowhere to run.
        crowding = -5.0, -12.0, 3.0;
        weak_neighbour = 1.0, -1.0, 5.0;
        weaker_neighbour = 3.0, -1.0, 8.0;
    }
}

parameters! {
    /// How quick continuations correct the judgment.
    Blend {
        /// The weight of the judged log odds of life.
        judged_odds = 0.5, 0.0, 1.5;
        /// That of the log odds of surviving a continuation, and what it gains on a full board.
        survival = 0.8, -0.5, 3.0;
        late_survival = 3.0, 0.0, 6.0;
        /// Added to the log odds of life, since players defend better than reflexes do.
        optimism = 0.0, -1.5, 1.5;
        /// At a doubtful point, the weight of its owner in continuations, and what its judged control loses.
        ownership = 0.5, 0.0, 1.5;
        doubt = 0.3, -0.5, 1.5;
    }
}

parameters! {
    /// What players of one level make of things that are not territory yet, in points.
    Worth {
        /// The added value of thickness, for each point of doubtful control.
        thickness = 0.0, -2.0, 2.0;
        /// The same for groups that are not thick.
        thin_prospects = 0.0, -3.0, 2.0;
        weak_group = 0.0, -4.0, 4.0;
        stone_at_risk = 0.0, -4.0, 4.0;
        /// The weight of the continuations where their total differs from the judged one.
        dissent = 0.0, -0.5, 1.0;
        /// The turn, when nothing is in doubt, and what it gains for each hundred points that are.
        last_move = 0.5, -1.0, 2.0;
        initiative = 1.5, 0.0, 8.0;
        /// What having begun the game is worth beyond Black's stones while the whole board is in doubt.
        head_start = 3.0, -4.0, 12.0;
        /// The weight of a plain count in mid-game, and the share of points in doubt below which it takes over.
        count = 0.2, 0.0, 1.0;
        count_takes_over = 0.17, 0.1, 0.3;
    }
}

parameters! {
    /// From the lead to the chance of winning.
    Chance {
        /// The lead that is worth odds of e to 1 when nothing is in doubt.
        final_spread = 2.0, 0.05, 10.0;
        /// What that grows by with a hundred points in doubt, and the power with which it grows.
        open_spread = 4.0, 0.0, 40.0;
        growth = 1.0, 0.3, 3.0;
        /// The points that Black's lead is too low by, for each hundred in doubt.
        bias = 0.0, -6.0, 6.0;
        /// How little large leads are believed.
        scepticism = 0.2, 0.0, 3.0;
    }
}

/// What gives the basic values, which are the same at every level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Model {
    pub influence: Influence,
    pub safety: Safety,
    pub blend: Blend,
}
