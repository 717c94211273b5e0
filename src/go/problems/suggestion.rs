//! Keeps an engine's suggestions to the point, where a board holds a problem and nothing else.

use super::finding::Hints;
use super::solution::{Outcome, Solution};
use crate::error::Result;
use crate::go::engine::{Advice, AnalysisOptions, Engine, MoveRequest};
use crate::go::rules::{Game, PASS, Point};
use crate::go::solver::{Limits, Solver};

const LIMITS: Limits = Limits::complete(1_500_000);
const SCREENING_STEPS: u64 = 30_000;
/// On the board of a problem, all stones lie within this distance of its region, which is four points in a line. A fifth
/// of the points lie over half that from any stone.
const NEAR: usize = 8;

fn solution(game: &Game) -> Result<Option<Solution>> {
    let (position, grid, mut solver) = (&game.position, game.grid(), Solver::default());
    let stones: Vec<Point> = grid.points().filter(|&point| !position.is_empty(point)).collect();
    let is_near =
        |point: Point, others: &[Point], distance| others.iter().any(|&other| grid.distance(point, other) <= distance);
    if 5 * grid.points().filter(|&point| !is_near(point, &stones, NEAR / 2)).count() < grid.size.points() {
        return Ok(None);
    }
    let problem = Hints::default()
        .find(position, Some(game.to_move), &mut solver, Limits::complete(SCREENING_STEPS))?
        .filter(|problem| {
            let region: Vec<Point> = problem.region.points().collect();
            let is_enclosed = position.stone_count(problem.target) > 1 && 2 * region.len() < grid.size.points();
            is_enclosed && stones.iter().all(|&stone| is_near(stone, &region, NEAR))
        });
    Ok(problem.map(|problem| problem.solve(position, &mut solver, [LIMITS; 3])))
}

/// The moves that solve a problem. If none is known, all that may still do so.
fn candidates(game: &Game, solution: &Solution) -> Vec<Point> {
    match solution.outcome {
        _ if solution.is_settled => Vec::new(),
        // Without a proof, a group with a way out is more likely part of an opening than a problem.
        Outcome::Unknown if solution.problem.region.is_open(&game.position) => Vec::new(),
        Outcome::Unknown => {
            let promising = solution.wrong.iter().filter(|it| it.outcome != Outcome::Fails).map(|it| it.line[0]);
            promising.chain(solution.unread.iter().copied()).collect()
        }
        _ => solution.moves().collect(),
    }
}

/// The engine's advice, among the moves that may solve the problem if the board holds one.
pub fn suggest(engine: &mut dyn Engine, game: &Game, request: MoveRequest) -> Result<Advice> {
    let Some(solution) = solution(game)? else { return engine.advise(game, request) };
    let candidates = candidates(game, &solution);
    if candidates.is_empty() {
        return engine.advise(game, request);
    }
    let avoid: Vec<Point> = game.grid().points().chain([PASS]).filter(|point| !candidates.contains(point)).collect();
    let advice = engine
        .advise(game, MoveRequest { options: AnalysisOptions { avoid: &avoid, ..request.options }, ..request })?;
    let class = if game.position.at(solution.problem.target) == game.to_move { "defend" } else { "attack" };
    Ok(Advice { target: Some(format!("{class} {}", game.name(solution.problem.target))), ..advice })
}
