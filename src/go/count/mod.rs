//! The count of a finished game.

mod dame;

use crate::go::engine::FinalCount;
use crate::go::rules::{Game, Point, is_seki_liberty, owners, taxed_area};
use crate::go::solver::Solver;
use crate::record::Scoring;
pub use dame::Filling;
use dame::{DameFiller, FIRM_CONTROL};

/// In a finished game, the ownership of the counted points falls short of this by less than [`MAX_DOUBT`] in all.
const FIRM_OWNERSHIP: f32 = 0.85;
const MAX_DOUBT: f32 = 0.05;
/// A string in seki has at most this many liberties.
const MAX_SEKI_LIBERTIES: usize = 3;
/// Filling the dame may cost a living string of this many stones.
const MAX_STONES_LOST: usize = 3;

pub struct Count {
    pub dead: Vec<Point>,
    /// The stones that live without two eyes.
    pub seki: Vec<Point>,
    /// For each point, 1 if it is Black's, -1 if White's, and 0 if it is neutral.
    pub owners: Vec<f32>,
    /// Black's lead, komi included.
    pub lead: f32,
    /// Whether both sides have living stones, and only neutral points lay between them.
    pub was_closed: bool,
}

impl From<Count> for FinalCount {
    fn from(Count { lead, dead, seki, owners, .. }: Count) -> FinalCount {
        FinalCount { lead, dead, seki, owners }
    }
}

impl Count {
    /// `control` runs from -1 for White to 1 for Black, and decides where the borders are still open.
    pub fn new(game: &Game, dead: Vec<Point>, control: &[f32], filling: Filling, solver: &mut Solver) -> Count {
        let grid = game.grid();
        let mut is_dead = vec![false; grid.len()];
        dead.iter().for_each(|&stone| is_dead[stone] = true);
        let mut filler =
            DameFiller { position: game.position.clone(), dead: is_dead, control, filling, solver, surplus: 0.0 };
        let (was_dead, was_closed) = (filler.dead.clone(), filler.fill(game.to_move));
        let is_lost = |string: Point| !was_dead[string] && filler.position.at(string) != game.position.at(string);
        if game.position.strings().any(|string| game.position.stone_count(string) > MAX_STONES_LOST && is_lost(string))
        {
            // The players would not have stopped with so much at stake, so the filling has blundered.
            (filler.position, filler.dead, filler.surplus) = (game.position.clone(), was_dead, 0.0);
        }
        let position = &filler.position;
        let mut owners = owners(position, &filler.dead);
        let is_shared = |point: Point| {
            let is_disputed = control[point].abs() < FIRM_CONTROL || is_seki_liberty(position, point);
            position.is_empty(point) && owners[point] == 0.0 && is_disputed
        };
        let shares = |stone: Point| grid.beside(stone).into_iter().any(is_shared);
        let in_seki = |&string: &Point| {
            !filler.dead[string]
                && position.liberty_count(string) <= MAX_SEKI_LIBERTIES
                && position.stones(string).any(shares)
        };
        let seki: Vec<Point> = position.strings().filter(in_seki).flat_map(|string| position.stones(string)).collect();
        for point in grid.points() {
            if owners[point] == 0.0 && control[point].abs() >= FIRM_CONTROL && !is_seki_liberty(position, point) {
                // The border is still open here, so the point goes to the side that controls it.
                owners[point] = control[point].signum();
            }
        }
        let mut tie = game.area_to_tie();
        if game.rules.scoring == Scoring::Territory {
            tie += filler.surplus;
        }
        let lead = taxed_area(position, &mut owners, &seki, game.rules.tax) - tie;
        for point in grid.points().filter(|&point| game.position.is_empty(point) && !position.is_empty(point)) {
            owners[point] = 0.0;
        }
        Count { dead, seki, owners, lead, was_closed }
    }

    /// Whether an engine's `ownership` leaves little in doubt but the neutral points.
    pub fn is_settled(&self, game: &Game, ownership: &[f32]) -> bool {
        let owned = game.grid().points().filter(|&point| self.owners[point] != 0.0);
        owned.map(|point| (FIRM_OWNERSHIP - self.owners[point] * ownership[point]).max(0.0)).sum::<f32>() < MAX_DOUBT
    }
}
