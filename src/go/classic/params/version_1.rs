//! Migrates parameter files of version 1, which differ only in the names of some keys.

/// Each key of version 1 that has been renamed, and its name since.
const RENAMED: [(&str, &str); 14] = [
    ("carry", "transmission"),
    ("carry_second_line", "transmission_second_line"),
    ("carry_first_line", "transmission_first_line"),
    ("claim", "dead_stone_influence"),
    ("fading", "openness_decay"),
    ("decisiveness", "sharpness"),
    ("optimism", "survival_bias"),
    ("doubt", "control_discount"),
    ("thin_prospects", "thin_undecided_control"),
    ("dissent", "playout_disagreement"),
    ("last_move", "endgame_turn"),
    ("scepticism", "large_lead_damping"),
    ("chance", "win_model"),
    ("reflexes", "rollout_policy"),
];

/// Returns the JSON under today's keys. Working on the text keeps its lines, which errors name.
pub(super) fn migrate(json: &str) -> String {
    swap_names(json, "\"")
}

/// Rewords a message about the migrated text, so that it fits the file as the user has it.
pub(super) fn reword(message: &str) -> String {
    // Names of other lengths have moved the columns.
    swap_names(message.rsplit_once(" column ").map_or(message, |(up_to_line, _)| up_to_line), "`")
}

/// Swaps old and new names between quotes. Going both ways makes a new name in an old file an unknown key.
fn swap_names(text: &str, quote: &str) -> String {
    let swap = |word| {
        let mut pairs = RENAMED.into_iter().flat_map(|(old, new)| [(old, new), (new, old)]);
        pairs.find(|&(from, _)| from == word).map_or(word, |(_, to)| to)
    };
    text.split(quote).map(swap).collect::<Vec<_>>().join(quote)
}
