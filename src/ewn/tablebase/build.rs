//! Fills a table from the end of the game backwards.

use rayon::prelude::*;

use super::layout::{Block, CERTAIN, Entry, Layout};
use crate::ewn::rules::{Army, GOAL, State, Step, opposite};

/// The rows that one task fills. Their values after a move lie side by side, so each move is located once for all.
const ROWS_PER_TASK: usize = 64;

/// Fills `entries`. Any thread may call `on_progress` with the number of entries that it has just finished.
pub(super) fn fill(layout: &Layout, entries: &mut [Entry], on_progress: &(dyn Fn(u64) + Sync)) {
    let mut filled = 0;
    for layer in layout.blocks.chunk_by(|one, other| one.potential == other.potential) {
        let (known, mut rest) = entries.split_at_mut(filled);
        let mut tasks = Vec::new();
        for block in layer {
            let own;
            (own, rest) = rest.split_at_mut(block.entries);
            let chunks = own.chunks_mut(ROWS_PER_TASK * layout.groups[block.moving].armies.len());
            tasks.extend(chunks.enumerate().map(|(chunk, entries)| (block, chunk * ROWS_PER_TASK, entries)));
            filled += block.entries;
        }
        tasks.into_par_iter().with_max_len(1).for_each(|(block, first_row, entries)| {
            fill_rows(layout, known, block, first_row, entries);
            on_progress(entries.len() as u64);
        });
    }
}

struct Row {
    army: Army,
    /// The army's index in its group, and that of its mirror image.
    ranks: [usize; 2],
    /// A bit for each of the army's spots, as the mover sees them.
    occupied: u32,
}

fn fill_rows(layout: &Layout, known: &[Entry], block: &Block, first_row: usize, entries: &mut [Entry]) {
    let (group, movers) = (&layout.groups[block.waiting], &layout.groups[block.moving].armies);
    let row = |row| {
        let rank = group.rank_of_row(first_row + row);
        let occupied = group.armies[rank].pieces().map(|(_, spot)| 1 << opposite(spot)).sum();
        Row { army: group.armies[rank], ranks: [rank, group.mirrored(rank)], occupied }
    };
    let rows: Vec<Row> = (0..entries.len() / movers.len()).map(row).collect();
    let read = |index: usize| u32::from_le_bytes(known[index]);
    let after_capture = |state: State, step: Step| {
        let next = state.after(step);
        if next.own.is_empty() { 0 } else { read(layout.index(next)) }
    };
    for (column, &own) in movers.iter().enumerate() {
        // For each piece and row, the lowest value that a move of the piece leaves to the opponent.
        let mut least = [[CERTAIN; ROWS_PER_TASK]; 6];
        for step in own.alive().iter().flat_map(|piece| own.steps_of(piece)) {
            let least = &mut least[usize::from(step.piece)];
            if step.to == GOAL {
                least.fill(0);
                continue;
            }
            let (start, mirrored) = layout.row(own.after(step), block.waiting);
            for (least, row) in least.iter_mut().zip(&rows) {
                *least = (*least).min(match row.occupied >> step.to & 1 {
                    0 => read(start + row.ranks[usize::from(mirrored)]),
                    _ => after_capture(State { own, other: row.army }, step),
                });
            }
        }
        let mut sums = [0u64; ROWS_PER_TASK];
        for face in 0..6 {
            let [low, high] = own.alive().movable_by(face).map(|piece| &least[usize::from(piece)]);
            sums.iter_mut().zip(low.iter().zip(high)).for_each(|(sum, (low, high))| *sum += u64::from(*low.min(high)));
        }
        let occupied: u32 = own.pieces().map(|(_, spot)| 1 << spot).sum();
        for (index, (row, sum)) in rows.iter().zip(sums).enumerate() {
            let value = if row.occupied & occupied == 0 { CERTAIN - ((sum + 3) / 6) as u32 } else { 0 };
            entries[index * movers.len() + column] = value.to_le_bytes();
        }
    }
}
