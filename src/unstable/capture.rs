//! Makes capture problems from real games, and answers them at each breadth of the search.

use std::path::Path;

use crate::Result;
use crate::go::classic::reading::{Breadth, FightResult, Method, Reader, ReadingLimits};
use crate::go::rules::{Assumed, Point, Position, game_after};
use crate::input::Input;
use crate::random::Random;
use crate::record::GameRecord;

const FIRST_MOVE: usize = 40;
/// The search that decides whether a string is contested.
const SCREENING: ReadingLimits = ReadingLimits::narrow(6, 9, 1500);
/// A question that the screening answers in fewer nodes is too easy.
const MIN_NODES: u64 = 30;

/// The search of analyses at the depth of a question, the search of questions, and the slow one.
const SEARCHES: [ReadingLimits; 3] = [
    ReadingLimits { breadth: Breadth::NARROW, ..ReadingLimits::FULL },
    ReadingLimits::FULL,
    ReadingLimits { breadth: Breadth::REFERENCE, max_depth: 24, nodes: 300_000, ..ReadingLimits::FULL },
];

/// An attack or a defence of one string.
pub struct Problem {
    position: Position,
    target: Point,
    attacks: bool,
}

/// Answers problems.
pub struct Solver(Reader);

impl Default for Solver {
    fn default() -> Solver {
        Solver(Reader::with_method(Method::FULL))
    }
}

impl Solver {
    /// The names of the searches, in the order of their numbers. The last is the reference.
    pub const SEARCHES: [&str; 3] = ["only the rules' moves", "every local move first", "the slow search"];

    /// The code that GTP would answer, and the nodes that it took.
    pub fn solve(&mut self, problem: &Problem, search: usize) -> (u8, u64) {
        let reading = self.0.read(&problem.position, problem.target, problem.attacks, SEARCHES[search]);
        (reading.verdict as u8, self.0.nodes())
    }

    /// Up to `count` problems, each from a random position of another game.
    pub fn problems(&mut self, games: &Path, count: usize, seed: u64) -> Result<Vec<Problem>> {
        let (mut records, mut random) = (super::go::records(Input::path(games))?, Random::new(seed));
        random.shuffle(&mut records);
        Ok(records.iter().filter_map(|record| self.problem(record, &mut random)).take(count).collect())
    }

    fn problem(&mut self, record: &GameRecord, random: &mut Random) -> Option<Problem> {
        let moves = FIRST_MOVE + random.below(record.move_count().checked_sub(FIRST_MOVE)? + 1);
        let position = game_after(record, moves, Assumed::default()).position;
        let mut strings: Vec<_> =
            position.strings().filter(|&it| (2..=4).contains(&position.liberty_count(it))).collect();
        random.shuffle(&mut strings);
        let attacks = random.below(2) == 0;
        let target = strings.into_iter().find(|&string| self.is_contested(&position, string, attacks))?;
        Some(Problem { position, target, attacks })
    }

    /// Whether the question takes some reading, and the string is at most one move from being caught.
    fn is_contested(&mut self, position: &Position, string: Point, attacks: bool) -> bool {
        self.0.read(position, string, attacks, SCREENING);
        let Some(owner) = position.at(string).color().filter(|_| self.0.nodes() >= MIN_NODES) else { return false };
        let mut is_caught =
            |position: &Position| self.0.attack(position, string, SCREENING).verdict != FightResult::Fails;
        let after_filling = |liberty: &Point| {
            let mut after = position.clone();
            after.play(*liberty, owner.opposite());
            after
        };
        is_caught(position) || attacks && position.liberties::<4>(string).iter().any(|it| is_caught(&after_filling(it)))
    }
}
