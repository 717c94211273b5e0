//! Decides which games are kept for validation. Data sets, `training_set` and labelled rows all follow this.

use xxhash_rust::xxh3::xxh3_128_with_seed;

/// The bits of a game's hash that decide. KataGo's rows keep as many in their first number.
const PART_BITS: u32 = 22;

/// The hash of a game whose [opening](crate::GameRecord::opening_hash) has this one, or of such a board.
pub(crate) fn game_hash(position_hash: i64, seed: u64) -> u128 {
    xxh3_128_with_seed(&position_hash.to_le_bytes(), seed)
}

pub(crate) fn is_for_validation(game_hash: u128, valid_share: f64) -> bool {
    ((game_hash % (1 << PART_BITS)) as f64) < valid_share * f64::from(1 << PART_BITS)
}
