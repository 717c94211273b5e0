//! Solves every position that can follow from one, from the end of the game backwards.
//!
//! A search skips much, but pays for hashing and ordering at each node and cannot tell its cost beforehand. Where
//! few pieces have far to go, a plain pass over all pairs of armies is many times faster.

use std::collections::HashMap;

use super::{Value, WIN};
use crate::ewn::rules::{Army, GOAL, Pieces, SPOTS, State, Step, opposite};

/// Beyond this, listing one side's armies takes more time and memory than the values.
const MAX_ARMIES: f64 = 1e6;

/// All that one army can become. Each comes after those that it can become, and the empty one is first.
#[derive(Default)]
struct Future {
    indices: HashMap<Army, u32>,
    armies: Vec<Options>,
    /// For each army and spot, the army without the piece there.
    cleared: Vec<[u32; SPOTS]>,
    moves: Vec<Link>,
}

struct Options {
    alive: Pieces,
    moves: std::ops::Range<usize>,
}

#[derive(Clone, Copy)]
struct Link {
    piece: u8,
    /// Where it lands, as the opponent sees it. A move to the goal has 0, and leads to the empty army.
    hits: u8,
    army: u32,
}

impl Future {
    fn of(army: Army) -> Future {
        let mut future = Future::default();
        future.add(Army::default());
        future.add(army);
        future
    }

    fn add(&mut self, army: Army) -> u32 {
        if let Some(&index) = self.indices.get(&army) {
            return index;
        }
        let smaller: Vec<_> = army.pieces().map(|(_, spot)| (spot, self.add(army.cleared(spot)))).collect();
        let link = |step: Step| match step.to {
            GOAL => Link { piece: step.piece, hits: 0, army: 0 },
            to => Link { piece: step.piece, hits: opposite(to), army: self.add(army.after(step)) },
        };
        let moves: Vec<_> = army.alive().iter().flat_map(|piece| army.steps_of(piece)).map(link).collect();
        let index = self.armies.len() as u32;
        let mut cleared = [index; SPOTS];
        cleared[0] = 0;
        smaller.into_iter().for_each(|(spot, smaller)| cleared[usize::from(spot)] = smaller);
        self.armies.push(Options { alive: army.alive(), moves: self.moves.len()..self.moves.len() + moves.len() });
        self.cleared.push(cleared);
        self.moves.extend(moves);
        self.indices.insert(army, index);
        index
    }

    /// The value of moving with an army. `left` gives the opponent's value, from the indices of the moved army and
    /// of its own. An empty army has no moves, and so the value 0.
    #[inline]
    fn value(&self, army: usize, opposing: &[u32; SPOTS], left: impl Fn(usize, usize) -> Value) -> Value {
        let (Options { alive, moves }, mut best) = (&self.armies[army], [0; 6]);
        for link in &self.moves[moves.clone()] {
            let value = WIN - left(link.army as usize, opposing[usize::from(link.hits)] as usize);
            best[usize::from(link.piece)] = best[usize::from(link.piece)].max(value);
        }
        alive.sum_over_faces(&best) / 6
    }
}

pub(crate) struct Sweep {
    /// Of the first position's mover, and of its opponent.
    futures: [Future; 2],
    /// With each of them to move, a row for each army of the first.
    values: [Vec<Value>; 2],
}

impl Sweep {
    /// Solves an unfinished position, if it surely fits in `max_bytes` and that much can be had.
    pub fn new(state: State, max_bytes: usize) -> Option<Sweep> {
        let is_small = state.own.reach().max(state.other.reach()) <= MAX_ARMIES;
        let bytes = state.reach() * size_of::<[Value; 2]>() as f64;
        // A trial, because the zeroed allocation below aborts when it fails.
        (is_small && bytes <= max_bytes as f64 && Vec::<u8>::new().try_reserve(bytes as usize).is_ok()).then_some(())?;
        let futures = [state.own, state.other].map(Future::of);
        let ([rows, columns], [height, width]) = (&futures, futures.each_ref().map(|future| future.armies.len()));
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
        Some(Sweep { futures, values: [first, second] })
    }

    /// The value of a move in a position that is `moves` moves on from the first.
    pub fn value(&self, moves: usize, state: State, step: Step) -> Value {
        let next = state.after(step);
        if next.is_lost() {
            return WIN;
        }
        let armies = if moves.is_multiple_of(2) { [next.other, next.own] } else { [next.own, next.other] };
        let [row, column] = [0, 1].map(|side| self.futures[side].indices[&armies[side]] as usize);
        WIN - self.values[1 - moves % 2][row * self.futures[1].armies.len() + column]
    }
}
