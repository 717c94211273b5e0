//! Retrograde analysis, which solves every position that can follow a given one, from the end of the game backwards.
//!
//! A search prunes many positions, but it pays for hashing and move ordering at each node, and its cost is not known in
//! advance. Where few pieces have far to go, one pass over all pairs of armies is many times faster.

use std::collections::HashMap;

use super::value::{Value, WIN};
use crate::ewn::rules::{Army, GOAL, Pieces, SPOTS, State, Step, opposite};

/// With more armies than this on one side, listing them takes more time and memory than computing the values.
const MAX_ARMIES: f64 = 1e6;

/// All armies that one army can become. Each is listed after those that it can become, so the empty army is first.
#[derive(Default)]
struct ReachableArmies {
    indices: HashMap<Army, u32>,
    armies: Vec<ArmyMoves>,
    /// For each army and spot, the index of the army that is left when the piece on that spot is captured.
    cleared: Vec<[u32; SPOTS]>,
    moves: Vec<Transition>,
}

/// An army's pieces, and the range of its moves in the list of all moves.
struct ArmyMoves {
    alive: Pieces,
    moves: std::ops::Range<usize>,
}

/// A move, with the index of the army that it leads to.
#[derive(Clone, Copy)]
struct Transition {
    piece: u8,
    /// The target spot as the opponent sees it. A move to the goal has 0 here, which empties the opposing army.
    captured_spot: u8,
    army: u32,
}

impl ReachableArmies {
    fn new(army: Army) -> ReachableArmies {
        let mut reachable = ReachableArmies::default();
        reachable.add(Army::default());
        reachable.add(army);
        reachable
    }

    fn add(&mut self, army: Army) -> u32 {
        if let Some(&index) = self.indices.get(&army) {
            return index;
        }
        let smaller: Vec<_> = army.pieces().map(|(_, spot)| (spot, self.add(army.cleared(spot)))).collect();
        let transition = |step: Step| match step.to {
            GOAL => Transition { piece: step.piece, captured_spot: 0, army: 0 },
            to => Transition { piece: step.piece, captured_spot: opposite(to), army: self.add(army.after(step)) },
        };
        let moves: Vec<_> = army.alive().iter().flat_map(|piece| army.steps_of(piece)).map(transition).collect();
        let index = self.armies.len() as u32;
        let mut cleared = [index; SPOTS];
        cleared[0] = 0;
        smaller.into_iter().for_each(|(spot, smaller)| cleared[usize::from(spot)] = smaller);
        self.armies.push(ArmyMoves { alive: army.alive(), moves: self.moves.len()..self.moves.len() + moves.len() });
        self.cleared.push(cleared);
        self.moves.extend(moves);
        self.indices.insert(army, index);
        index
    }

    /// Returns the value of an army that is about to roll. `opposing` is the opposing army after a capture on each
    /// spot. `opponent_value` takes the indices of the moved army and of the opposing one. An empty army has no moves,
    /// and so the value 0.
    #[inline]
    fn value(&self, army: usize, opposing: &[u32; SPOTS], opponent_value: impl Fn(usize, usize) -> Value) -> Value {
        let (ArmyMoves { alive, moves }, mut best) = (&self.armies[army], [0; 6]);
        for transition in &self.moves[moves.clone()] {
            let value = WIN
                - opponent_value(transition.army as usize, opposing[usize::from(transition.captured_spot)] as usize);
            best[usize::from(transition.piece)] = best[usize::from(transition.piece)].max(value);
        }
        alive.sum_over_faces(&best) / 6
    }
}

pub(crate) struct RetrogradeAnalysis {
    /// The armies of the side that moves first, and of its opponent.
    sides: [ReachableArmies; 2],
    /// The values with each of those sides to move, with a row for each army of the first side.
    values: [Vec<Value>; 2],
}

impl RetrogradeAnalysis {
    /// Solves an unfinished position, unless that might need more than `max_bytes` or more than the system has.
    pub fn new(state: State, max_bytes: usize) -> Option<RetrogradeAnalysis> {
        let is_small = state.own.reachable_placements().max(state.other.reachable_placements()) <= MAX_ARMIES;
        let bytes = state.reachable_placements() * size_of::<[Value; 2]>() as f64;
        // The memory is reserved once as a test, because the zeroed allocation below aborts when it fails.
        (is_small && bytes <= max_bytes as f64 && Vec::<u8>::new().try_reserve(bytes as usize).is_ok()).then_some(())?;
        let sides = [state.own, state.other].map(ReachableArmies::new);
        let ([rows, columns], [height, width]) = (&sides, sides.each_ref().map(|reachable| reachable.armies.len()));
        let [mut first, mut second] = [(); 2].map(|()| vec![0; height * width]);
        for row in 1..height {
            for column in 1..width {
                first[row * width + column] =
                    rows.value(row, &columns.cleared[column], |row, column| second[row * width + column]);
            }
            for column in 1..width {
                second[row * width + column] =
                    columns.value(column, &rows.cleared[row], |column, row| first[row * width + column]);
            }
        }
        Some(RetrogradeAnalysis { sides, values: [first, second] })
    }

    /// Returns the value of `step` in `state`, which must arise `moves` moves after the position that was solved.
    pub fn value(&self, moves: usize, state: State, step: Step) -> Value {
        let next = state.after(step);
        if next.is_lost() {
            return WIN;
        }
        let armies = if moves.is_multiple_of(2) { [next.other, next.own] } else { [next.own, next.other] };
        let [row, column] = [0, 1].map(|side| self.sides[side].indices[&armies[side]] as usize);
        WIN - self.values[1 - moves % 2][row * self.sides[1].armies.len() + column]
    }
}
