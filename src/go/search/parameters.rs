//! The constants of the search. Those that KataGo also has take the values of its GTP configuration.

/// The exploration term is `(PUCT_EXPLORATION + PUCT_EXPLORATION_LOG * ln(1 + visits / PUCT_EXPLORATION_BASE))`.
pub const PUCT_EXPLORATION: f32 = 1.0;
pub const PUCT_EXPLORATION_LOG: f32 = 0.45;
pub const PUCT_EXPLORATION_BASE: f32 = 500.0;
/// Exploration grows with the standard deviation of a node's utility, relative to this prior of so many visits.
pub const UTILITY_STDEV_PRIOR: f32 = 0.4;
pub const UTILITY_STDEV_PRIOR_WEIGHT: f32 = 2.0;
pub const UTILITY_STDEV_SCALE: f32 = 0.85;

/// First-play urgency: an unvisited move is taken to be up to this much worse than its parent.
pub const FPU_REDUCTION: f32 = 0.2;
pub const ROOT_FPU_REDUCTION: f32 = 0.1;

/// This keeps the sum of a policy above zero where only moves without a chance are allowed.
pub const LEAST_PRIOR: f32 = 1e-20;

/// In self-play, the share of the root's policy that is noise, and its concentration summed over all moves.
pub const NOISE_SHARE: f32 = 0.25;
pub const NOISE_CONCENTRATION: f64 = 10.83;

/// The utility of the score around zero, and around the score that is expected at the root.
pub const STATIC_SCORE_UTILITY: f32 = 0.1;
pub const DYNAMIC_SCORE_UTILITY: f32 = 0.3;
/// The score differences that give half of those utilities, in lengths of the board's side.
pub const STATIC_SCORE_SCALE: f32 = 2.0;
pub const DYNAMIC_SCORE_SCALE: f32 = 0.75;
/// The share by which the centre of the dynamic term is pulled from the expected score towards zero.
pub const SCORE_CENTRE_PULL: f32 = 0.2;

/// An evaluation whose expected error is this large weighs one visit.
pub const UNIT_UNCERTAINTY: f32 = 0.25;
pub const MAX_VISIT_WEIGHT: f32 = 8.0;
/// A child that is this much worse than likelier ones loses most of the weight that exceeds its share of the policy.
pub const NOISE_PRUNING_SCALE: f32 = 0.15;
/// The share of the network's mean error on similar moves that is corrected, and the exponent of an error's weight.
pub const SUBTREE_BIAS_FACTOR: f32 = 0.45;
pub const SUBTREE_BIAS_EXPONENT: f32 = 0.85;

/// The move is chosen by its lower confidence bound, among those with this share of the best one's visits.
pub const LCB_STDEVS: f32 = 5.0;
pub const LCB_MIN_VISIT_SHARE: f32 = 0.15;

/// The points that a move at the root loses for prolonging a settled game.
pub const ENDING_PENALTY: f32 = 0.5;
/// A point is settled if its ownership is further from zero than this.
pub const SETTLED_OWNERSHIP: f32 = 0.95;

/// A batch has this many leaves, and one more for so many visits, since a small tree has few leaves worth a look.
pub const MIN_BATCH: usize = 2;
pub const VISITS_PER_BATCHED_LEAF: usize = 12;

/// Below the root only the likeliest moves and the pass are kept, which saves most of a node's memory.
pub const MAX_MOVES_PER_NODE: usize = 48;
/// A node of a 19x19 board takes about 1.4 kB with its evaluation. A full tree is pruned to half its size.
pub const MAX_NODES: usize = 100_000;
/// The cache holds up to twice this many evaluations.
pub const CACHE_GENERATION: usize = 16_000;
/// A line ends here, which only a cycle under the simple ko rule reaches.
pub const MAX_DEPTH: usize = 400;
pub const MAX_VISITS: u32 = 1 << 30;
pub const MAX_PV_MOVES: usize = 15;
