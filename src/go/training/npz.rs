//! Writes rows as KataGo's `.npz`. Targets that a row does not have get a weight of zero.

use std::io::{self, Write};

use super::row::Row;
use super::{POINTS, SIDE, set_inputs};
use crate::error::Result;
use crate::formats::npy::{KATAGO_ARRAY, archive::NpzWriter, writer::array_header};
use crate::go::network::{GLOBALS, PLANES};

const PLANE_BYTES: usize = POINTS.div_ceil(8);
const MOVES: usize = POINTS + 1;
const GLOBAL_TARGETS: usize = 64;
/// The distribution of the score has a bin for each half-integer, up to 60 points beyond the whole board.
const SCORE_BINS: usize = 2 * (POINTS + 60);
const SPATIAL_TARGETS: usize = 5;
/// The last spatial target is the ownership in these parts of 1. The first has it in whole numbers.
const SCORING_UNIT: f32 = 120.0;

/// The places in `globalTargetsNC`.
mod column {
    /// Five times: win, loss, no result and score.
    pub const VALUES: usize = 0;
    pub const FINAL_SCORE: usize = 20;
    pub const LEAD: usize = 21;
    /// Those of the row, the policy, the ownership with the score, the lead, and the finer ownership.
    pub const WEIGHTS: [usize; 5] = [25, 26, 27, 29, 34];
    /// Whether each of the last five moves may be shown.
    pub const HISTORY: std::ops::Range<usize> = 36..41;
    pub const GAME_HASH: usize = 41;
    pub const KOMI: usize = 47;
    pub const AREA_SCORING: usize = 48;
    pub const MOVES_PLAYED: usize = 51;
    pub const VISITS: usize = 60;
    pub const FORMAT_VERSION: usize = 63;
}

type Column = (&'static str, &'static str, &'static [usize], fn(&Row, &mut dyn Write) -> io::Result<()>);

const ARRAYS: [Column; 7] = [
    (KATAGO_ARRAY, "|u1", &[PLANES, PLANE_BYTES], planes),
    ("globalInputNC", "<f4", &[GLOBALS], |row, out| floats(row.features.globals(), out)),
    ("policyTargetsNCMove", "<i2", &[2, MOVES], policies),
    ("globalTargetsNC", "<f4", &[GLOBAL_TARGETS], global_targets),
    ("scoreDistrN", "|i1", &[SCORE_BINS], score_distribution),
    ("valueTargetsNCHW", "|i1", &[SPATIAL_TARGETS, SIDE, SIDE], ownership),
    ("qValueTargetsNCMove", "<i2", &[3, MOVES], |_, out| out.write_all(&[0; 2 * 3 * MOVES])),
];

pub fn write_npz(rows: &[Row], out: impl Write) -> Result<()> {
    let mut archive = NpzWriter::new(out);
    for (name, kind, shape, write_row) in ARRAYS {
        archive.add(name, |array| {
            array.write_all(&array_header(kind, rows.len() as u64, shape, ""))?;
            Ok(rows.iter().try_for_each(|row| write_row(row, array))?)
        })?;
    }
    archive.finish().map(drop)
}

fn floats<const N: usize>(values: &[f32; N], out: &mut dyn Write) -> io::Result<()> {
    out.write_all(values.map(f32::to_le_bytes).as_flattened())
}

fn planes(row: &Row, out: &mut dyn Write) -> io::Result<()> {
    let mut planes = [[0; PLANE_BYTES]; PLANES];
    set_inputs(&row.features).for_each(|(plane, place)| planes[plane][place / 8] |= 0x80 >> (place % 8));
    out.write_all(planes.as_flattened())
}

fn policies(row: &Row, out: &mut dyn Write) -> io::Result<()> {
    // The second is the opponent's reply. It has no weight, but must still sum to more than zero.
    let mut policies = [0i16, 1].map(|weight| [weight.to_le_bytes(); MOVES]);
    row.places().zip(&row.policy).for_each(|(place, weight)| policies[0][place] = weight.to_le_bytes());
    out.write_all(policies.as_flattened().as_flattened())
}

fn global_targets(row: &Row, out: &mut dyn Write) -> io::Result<()> {
    let mut targets = [0.0; GLOBAL_TARGETS];
    for (target, value) in targets[column::VALUES..].chunks_mut(4).zip(row.values) {
        target.copy_from_slice(&[value.win, 1.0 - value.win, 0.0, value.score]);
    }
    column::WEIGHTS.into_iter().chain(column::HISTORY).for_each(|column| targets[column] = 1.0);
    let mut hash = row.game_hash;
    // Each part is small enough to be exact as a float.
    for (target, bits) in targets[column::GAME_HASH..].iter_mut().zip([22, 22, 20, 22, 22, 20]) {
        (*target, hash) = ((hash % (1 << bits)) as f32, hash >> bits);
    }
    targets[column::FINAL_SCORE] = row.values[0].score;
    targets[column::LEAD] = row.lead;
    targets[column::KOMI] = row.features.komi();
    targets[column::AREA_SCORING] = f32::from(row.features.has_area_scoring());
    targets[column::MOVES_PLAYED] = row.moves_played as f32;
    targets[column::VISITS] = row.visits as f32;
    targets[column::FORMAT_VERSION] = 2.0;
    floats(&targets, out)
}

/// Percentages that sum to 100. An estimate is spread as a logistic distribution.
fn score_distribution(row: &Row, out: &mut dyn Write) -> io::Result<()> {
    let (mut bins, scale) = ([0; SCORE_BINS], row.score_stdev * 3f32.sqrt() / std::f32::consts::PI);
    for percentile in 0..100 {
        let share = (percentile as f32 + 0.5) / 100.0;
        // The last term shares a whole-numbered score between the two bins beside it.
        let score = row.values[0].score + scale * libm::logf(share / (1.0 - share)) + (share - 0.5) / 2.0;
        bins[((score + (SCORE_BINS / 2) as f32) as usize).min(SCORE_BINS - 1)] += 1;
    }
    out.write_all(&bins)
}

fn ownership(row: &Row, out: &mut dyn Write) -> io::Result<()> {
    let mut planes = [[0; POINTS]; SPATIAL_TARGETS];
    for (place, owner) in row.places().zip(&row.ownership) {
        planes[0][place] = owner.round() as i8 as u8;
        planes[SPATIAL_TARGETS - 1][place] = (owner * SCORING_UNIT).round() as i8 as u8;
    }
    out.write_all(planes.as_flattened())
}
