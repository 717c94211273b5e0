//! Inference against KataGo, ONNX Runtime and matrix libraries. Arguments choose sections by name.
//!
//! `STONECOUNT_TEST_KATAGO` names the prefix of conda-forge's KataGo package, which has the networks.
//! `STONECOUNT_TEST_TRANSFORMER` names the file of b10c384h6nbttflrs.

mod katago;
#[cfg(feature = "bench-peers")]
mod products;
mod transformer;

use std::hint::black_box;
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use katago::KataGo;
use stonecount::Size;
use stonecount::go::{Game, Move, Rules};
use stonecount::unstable::network::{Evaluation, Evaluator, Features, FinalPass, Kernel, Network, Symmetry};

/// Calls `work` for this long, and returns the units that it reports per second.
fn rate(seconds: f64, mut work: impl FnMut() -> usize) -> f64 {
    work();
    let (start, mut units) = (Instant::now(), 0);
    while start.elapsed() < Duration::from_secs_f64(seconds) {
        units += work();
    }
    units as f64 / start.elapsed().as_secs_f64()
}

fn encode(game: &Game) -> Features {
    Features::encode(game, Symmetry::default(), FinalPass::AsRuled).unwrap()
}

fn evaluate(evaluator: &mut Evaluator, games: &[Game]) -> Vec<Evaluation> {
    evaluator.evaluate(&games.iter().map(encode).collect::<Vec<_>>(), Evaluator::ROOT_OPTIMISM).unwrap()
}

/// The positions and the moves of a game in which `network` always plays its likeliest stone.
fn self_play(network: &Arc<Network>, side: usize) -> (Vec<Game>, Vec<(usize, usize)>) {
    let mut game = Game::new(Size::square(side).unwrap(), 7.5).with_rules(Rules::Chinese);
    let (mut evaluator, mut games, mut moves) = (Evaluator::new(network.clone()), Vec::new(), Vec::new());
    for _ in 0..side * side * 2 / 3 {
        let policy = evaluate(&mut evaluator, std::slice::from_ref(&game)).remove(0).policy;
        let best = (0..side * side).max_by(|&a, &b| policy[a].partial_cmp(&policy[b]).unwrap()).unwrap();
        game.play(Move::At(best % side, best / side)).unwrap();
        games.push(game.clone());
        moves.push((best % side, best / side));
    }
    (games, moves)
}

/// Positions per second, with their encoding.
fn our_rate(evaluator: &mut Evaluator, games: &[Game], batch: usize, seconds: f64) -> f64 {
    // Slow networks see few positions, which should still come from the whole game.
    let mut batches = games.chunks_exact(batch).cycle().step_by(23);
    rate(seconds, || evaluate(evaluator, batches.next().unwrap()).len())
}

fn onnx_runtime_rate(name: &str, cores: usize) -> Option<f64> {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/python/onnx_peer.py");
    let output = Command::new("python3").args([script, name, &cores.to_string()]).output().unwrap();
    if !output.status.success() {
        eprintln!("skipped ONNX Runtime: {}", String::from_utf8_lossy(&output.stderr).lines().last().unwrap_or(""));
    }
    String::from_utf8_lossy(&output.stdout).trim().parse().ok()
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The best of three runs on all cores, as each peer gets.
fn best_rate(network: &Arc<Network>, games: &[Game]) -> f64 {
    let one_core = || {
        let mut evaluator = Evaluator::new(network.clone());
        let batch = evaluator.best_batch(games[0].board().size());
        our_rate(&mut evaluator, games, batch, 2.0)
    };
    let all_cores = |_| {
        std::thread::scope(|scope| {
            let threads: Vec<_> = (0..cores()).map(|_| scope.spawn(one_core)).collect();
            threads.into_iter().map(|thread| thread.join().unwrap()).sum()
        })
    };
    (0..3).map(all_cores).fold(0.0, f64::max)
}

fn side_by_side(katago: &KataGo, name: &str, smallest: &Arc<Network>) {
    let network = Arc::new(Network::load(&katago.model(name)).unwrap());
    let (games, moves) = self_play(smallest, 19);
    // Black is to move, and KataGo answers for White.
    let ours = evaluate(&mut Evaluator::new(network.clone()), &games[99..100]).remove(0);
    let (win, lead) = katago.white_win_and_lead(name, &moves[..100]);
    assert!((ours.loss - win).abs() < 0.002 && (ours.lead + lead).abs() < 0.05, "{name}: the answers differ");

    let (cores, ours) = (cores(), best_rate(&network, &games));
    // About three seconds for each of KataGo's settings.
    let theirs = katago.best_rate(name, cores, (ours as usize).max(10 * cores));
    println!("\n| {name}, 19x19, {cores} cores | evaluations a second | rate / KataGo's |\n|---|---|---|");
    let rates =
        [("KataGo", Some(theirs)), ("ONNX Runtime", onnx_runtime_rate(name, cores)), ("stonecount", Some(ours))];
    for (contender, rate) in rates {
        rate.inspect(|rate| println!("| {contender} | {rate:.1} | {:.2} |", rate / theirs));
    }
}

fn small_batches(network: &Arc<Network>) {
    println!("\n| b6c96, one core | kernel | batch 1 | 2 | 4 | 8 | encoding alone |\n|---|---|---|---|---|---|---|");
    for side in [9, 13, 19] {
        let (games, _) = self_play(network, side);
        let encoding = rate(0.3, || black_box(games.iter().map(encode).collect::<Vec<_>>()).len());
        for kernel in Kernel::available() {
            let mut evaluator = Evaluator::with_kernel(network.clone(), kernel);
            let rates = [1, 2, 4, 8].map(|batch| format!("{:.0}", our_rate(&mut evaluator, &games, batch, 0.5)));
            println!("| {side}x{side} | {} | {} | {encoding:.0} |", kernel.name(), rates.join(" | "));
        }
    }
}

fn main() {
    let chosen: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let is_chosen = |section: &str| chosen.is_empty() || chosen.iter().any(|name| name == section);
    if is_chosen("products") {
        #[cfg(feature = "bench-peers")]
        products::compare();
        #[cfg(not(feature = "bench-peers"))]
        eprintln!("skipped the products: they need --features bench-peers");
    }
    let Some(katago) = KataGo::find() else { return eprintln!("skipped: STONECOUNT_TEST_KATAGO is not set") };
    let smallest = Arc::new(Network::load(&katago.model("b6c96")).unwrap());
    if is_chosen("batches") {
        small_batches(&smallest);
    }
    if is_chosen("transformer") {
        transformer::compare(&katago, &smallest);
    }
    for (name, _) in katago::MODELS.into_iter().filter(|(name, _)| is_chosen(name)) {
        side_by_side(&katago, name, &smallest);
    }
}
