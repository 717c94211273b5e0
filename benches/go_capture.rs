//! How often the capture search agrees with a slow one, on problems from games that it was not tuned on.

use std::path::Path;
use std::time::Instant;

use stonecount::unstable::capture::Solver;

const PROBLEMS: usize = 2000;

fn main() {
    let games = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/games/valid.tar.zst");
    if !games.exists() {
        return eprintln!("skipped: no ../shared/data/games");
    }
    let mut solver = Solver::default();
    let problems = solver.problems(&games, PROBLEMS, 1).unwrap();
    let results: [_; Solver::SEARCHES.len()] = std::array::from_fn(|search| {
        let start = Instant::now();
        let answers: Vec<_> = problems.iter().map(|problem| solver.solve(problem, search)).collect();
        (answers, start.elapsed())
    });
    let (count, [.., (reference, _)]) = (problems.len() as f64, &results);
    let working = reference.iter().filter(|(code, _)| *code != 0).count();
    println!("{count} problems, of which {working} have a move that works");
    for (name, (answers, time)) in Solver::SEARCHES.iter().zip(&results) {
        let agreeing = answers.iter().zip(reference).filter(|(ours, slow)| ours.0 == slow.0).count() as f64;
        let nodes = answers.iter().map(|(_, nodes)| nodes).sum::<u64>() as f64;
        let (share, milliseconds) = (100.0 * agreeing / count, 1000.0 * time.as_secs_f64() / count);
        println!("{name:24}{share:6.1}% agree{:8.0} nodes{milliseconds:7.2} ms", nodes / count);
    }
}
