//! The constants that choose and order the moves of the capture search.
//!
//! A move's *rank* is its priority: higher ranks are tried first. Where a constant is an array, its index is the
//! number of liberties of the string that it names. An attacker's move also has a *cost*, the depth that it uses up.

use super::grades::ESCAPE;

/// The cost of a move by the liberties that it leaves the target. Ataris are free, so ladders need no depth.
pub const COST: [u8; ESCAPE] = [0, 0, 2, 3, 4];

/// How far a search goes beyond the moves that the rules propose.
#[derive(Clone, Copy, Debug)]
pub struct Breadth {
    /// The attacker tries every local move up to this ply. It is 0, 1 or all plies, since the table ignores the ply.
    pub local_attack_plies: usize,
    /// The defender tries every local move for so many of its unforced moves.
    pub local_defences: usize,
    /// The least rank of a defence that the rules propose, by the number of unforced moves so far.
    pub min_rank: [i16; defence::MIN_RANK.len()],
    /// The depth that the attacker regains after an unlikely defence, so that idle moves cannot use its depth up.
    pub refund: u8,
}

impl Breadth {
    pub const NARROW: Breadth =
        Breadth { local_attack_plies: 0, local_defences: 0, min_rank: defence::MIN_RANK, refund: 0 };
    pub const WIDE: Breadth = Breadth { local_attack_plies: 1, local_defences: 1, refund: 2, ..Breadth::NARROW };
    /// The slow search that the others are measured against.
    pub const REFERENCE: Breadth = Breadth {
        local_attack_plies: usize::MAX,
        local_defences: 2,
        min_rank: [i16::MIN, i16::MIN, i16::MIN, 20],
        refund: 3,
    };
}

/// Ranks that hold for both sides.
pub mod common {
    /// When two rules propose one point, the lower rank is divided by this and added to the higher.
    pub const SECOND_REASON_DIVISOR: i16 = 4;
    /// Added when a string is helped by capturing a neighbour instead of extending.
    pub const HELP_BY_CAPTURE: i16 = 10;
    /// Added when it is helped by putting a neighbour in atari.
    pub const HELP_BY_ATARI: i16 = -8;
    /// Added when an approach move is prepared by an atari.
    pub const APPROACH_BY_ATARI: i16 = -4;
    /// Added to any move that captures.
    pub const CAPTURE_BONUS: i16 = 8;
    /// Added to any other move, by the liberties that its own string then has.
    pub const OWN_LIBERTIES: [i16; 5] = [0, -35, -4, 2, 4];
    /// A throw-in may fall this far below the least rank. It is tried late, but it is tried.
    pub const THROW_IN_ALLOWANCE: i16 = 25;
    /// The nearest local move that no rule proposes. Each further one ranks one lower.
    pub const LOCAL: i16 = -10;
    /// A self-atari is not tried if it joins more stones than this.
    pub const MAX_SACRIFICE: usize = 5;
}

/// The ranks of the attacker's moves.
pub mod attack {
    /// Filling a liberty of the target.
    pub const FILL_LIBERTY: i16 = 30;
    /// Added to that for each liberty that the target would have after extending there.
    pub const FILL_PER_EXTENDED_LIBERTY: i16 = 5;
    /// Saving a string that the defender has just put in atari.
    pub const ANSWER_ATARI: i16 = 45;
    /// Capturing the stone that the defender has just played.
    pub const CAPTURE_LAST_MOVE: i16 = 40;
    /// Helping a weak attacking string that touches the target.
    pub const HELP_NEIGHBOUR: [i16; 4] = [0, 62, 28, 12];
    /// Attacking a weak string that the target could connect to.
    pub const ATTACK_CONNECTION: [i16; 4] = [0, 45, 26, 10];
    /// Preparing to fill a liberty where a stone would now be in atari or illegal.
    pub const APPROACH: i16 = 26;
    /// Preparing to fill a liberty where a stone would have two liberties.
    pub const APPROACH_TWO_LIBERTIES: i16 = 10;
    /// Playing next to a liberty, as in a net.
    pub const NET: i16 = 8;
    /// Added to that for each liberty that the target would have after extending.
    pub const NET_PER_EXTENDED_LIBERTY: i16 = 3;
    /// Playing diagonally from a liberty, as in a loose net.
    pub const LOOSE_NET: i16 = 4;
    /// The depth that a local move costs beyond a quiet one, at the root and below it.
    pub const LOCAL_EXTRA_COST: [u8; 2] = [1, 2];
    /// Saving an attacking string in atari that shares a liberty with the target.
    pub const SAVE_NEARBY_STRING: i16 = 30;
}

/// The ranks of the defender's moves.
pub mod defence {
    /// The least rank that is tried, by the number of unforced moves that the defender has made so far.
    pub const MIN_RANK: [i16; 4] = [i16::MIN, 10, 20, 42];
    /// Extending at a liberty.
    pub const EXTEND: i16 = 34;
    /// Added to that for each liberty gained.
    pub const EXTEND_PER_LIBERTY_GAINED: i16 = 9;
    /// Added to that for each liberty that an attacking stone would have there.
    pub const EXTEND_PER_ATTACKER_LIBERTY: i16 = 2;
    /// Filling a liberty of a weak attacking string that touches the target.
    pub const COUNTERATTACK: [i16; 5] = [0, 60, 36, 22, 12];
    /// Added to that for each stone of the string, up to [`MAX_COUNTED_STONES`].
    pub const COUNTERATTACK_PER_STONE: i16 = 2;
    pub const MAX_COUNTED_STONES: usize = 4;
    /// Preparing such a counterattack, where it would now be a self-atari.
    pub const COUNTERATTACK_APPROACH: i16 = 18;
    /// Netting such a string.
    pub const COUNTERATTACK_NET: i16 = 6;
    /// Saving another defending string that touches such a string and is in atari.
    pub const SAVE_RACING_STRING: i16 = 24;
    /// Helping one that has two liberties.
    pub const HELP_RACING_STRING: i16 = 10;
    /// Playing next to a liberty, to jump out or to make an eye.
    pub const JUMP: i16 = 20;
    /// Helping a weak string that the target could connect to.
    pub const HELP_CONNECTION: [i16; 4] = [0, 30, 18, 8];
    /// Capturing an attacking string that shares a liberty with the target.
    pub const CAPTURE_NEARBY_STRING: i16 = 40;
    /// Putting one in atari.
    pub const ATARI_NEARBY_STRING: i16 = 18;
}

/// What the search adds to ranks from what it has learned so far.
pub mod ordering {
    /// For the best move that the transposition table has. It outranks all others.
    pub const TABLE_MOVE: i16 = 1000;
    /// For the killer move, which last caused a cutoff at the same ply.
    pub const KILLER_MOVE: i16 = 15;
    /// For each doubling of a move's history score.
    pub const PER_HISTORY_DOUBLING: i16 = 4;
    /// The cap on a history score.
    pub const MAX_HISTORY: u16 = 4096;
}
