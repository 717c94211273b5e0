//! Chooses the player's target: a weak group to attack or defend, or else territory.

use crate::board::Color;
use crate::go::classic::analyst::Analysis;
use crate::go::rules::Game;

/// The points that a group's life is worth besides two for each stone.
const GROUP_POINTS: f32 = 6.0;
/// A fight for fewer points than this does not come before territory.
const MIN_URGENCY: f32 = 3.0;
/// The player switches from the fight that its last move was part of only for one this much more urgent.
const TARGET_SWITCH_FACTOR: f32 = 1.3;
/// A move is part of the fight over a group if it lies within this distance of one of its stones.
const FIGHT_DISTANCE: usize = 5;
/// In a lost game, attacks weigh this much more and defences this much less. In a won game it is the reverse.
const RISK_ADJUSTMENT: f32 = 0.1;

/// Whether a move mainly takes from the opponent or secures the player's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Attack,
    Defence,
}

impl Class {
    /// Returns the weight of this class of move, which favours attack when behind and defence when ahead.
    pub fn weight(self, win_probability: f32) -> f32 {
        1.0 + RISK_ADJUSTMENT * (1.0 - 2.0 * win_probability) * if self == Class::Attack { 1.0 } else { -1.0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Territory,
    /// The index of a weak group.
    Fight(Class, usize),
}

/// The points that depend on the life of a group with this many stones.
pub fn stake(stones: usize) -> f32 {
    2.0 * stones as f32 + GROUP_POINTS
}

impl Target {
    pub fn choose(game: &Game, analysis: &Analysis) -> Target {
        let (group_map, judgment, color) = (&analysis.group_map, &analysis.judgment, game.to_move);
        let own_last = game.recent()[1];
        let thickness = |side: Color| -> f32 {
            let thick = (0..group_map.groups.len())
                .filter(|&group| group_map.groups[group].color == side && judgment.is_thick(group));
            1.0 + thick.map(|group| judgment.undecided_control[group]).sum::<f32>()
        };
        // Thickness is for attacking: the side that has more of it gains more from any fight.
        let own_share = thickness(color) / (thickness(color) + thickness(color.opposite()));
        let urgency = |index: usize| {
            let (group, safety) = (&group_map.groups[index], judgment.safety[index]);
            let (class, support) =
                if group.color == color { (Class::Defence, 1.5 - own_share) } else { (Class::Attack, 0.5 + own_share) };
            let is_current = own_last.is_some_and(|last| {
                group.stones.iter().any(|&stone| group_map.grid.distance(stone, last) <= FIGHT_DISTANCE)
            });
            let uncertainty = 4.0 * safety * (1.0 - safety);
            let urgency = 0.5 * stake(group.stones.len()) * uncertainty * support * class.weight(analysis.wins(color));
            (urgency * if is_current { TARGET_SWITCH_FACTOR } else { 1.0 }, Target::Fight(class, index))
        };
        let fights = (0..group_map.groups.len()).map(urgency);
        fights.fold((MIN_URGENCY, Target::Territory), |best, next| if next.0 > best.0 { next } else { best }).1
    }

    pub fn describe(self, analysis: &Analysis) -> String {
        let Target::Fight(class, group) = self else { return "territory".into() };
        let first = analysis.group_map.groups[group].stones.iter().min().copied();
        format!("{} {}", if class == Class::Attack { "attack" } else { "defend" }, analysis.group_map.grid.names(first))
    }
}
