//! The transformer of KaTrain in each precision: its rate, and how far its answers are from those in 32-bit floats.

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use stonecount::Input;
use stonecount::go::{Game, Precision};
use stonecount::unstable::network::{Evaluation, Evaluator, Network};

use crate::katago::KataGo;
use crate::{best_rate, cores, evaluate, self_play};

/// KataGo 1.17.2 ran this network at a twelfth of the rate at which 1.16.4 runs b10c128.
const B10C128_TO_TRANSFORMER: f64 = 12.0;
const POSITIONS: usize = 500;

pub fn compare(katago: &KataGo, smallest: &Arc<Network>) {
    let Some(path) = std::env::var_os("STONECOUNT_TEST_TRANSFORMER") else {
        return eprintln!("skipped the transformer: STONECOUNT_TEST_TRANSFORMER is not set");
    };
    let (small, large, positions) = (self_play(smallest, 9).0, self_play(smallest, 19).0, real_positions());
    let baseline = katago.best_rate("b10c128", cores(), 400) / B10C128_TO_TRANSFORMER;
    println!("\nKataGo's rate on 19x19 and {} cores: {baseline:.1}; {} positions\n", cores(), positions.len());
    println!("| precision | 9x9 | 19x19 | rate / KataGo's | same best move | lead, mean error | largest |");
    println!("|---|---|---|---|---|---|---|");
    let mut exact = None;
    for precision in [Precision::F32, Precision::Bf16, Precision::Int8] {
        let network = match Network::load(Path::new(&path)).unwrap().with_precision(precision) {
            Ok(network) => Arc::new(network),
            Err(error) => {
                eprintln!("skipped: {error}");
                continue;
            }
        };
        let [on_small, on_large] = [&small, &large].map(|games| best_rate(&network, games));
        let judge = |evaluator: &mut Evaluator, game: &[Game]| evaluate(evaluator, game).remove(0);
        let answers: Vec<_> = positions.par_chunks(1).map_init(|| Evaluator::new(network.clone()), judge).collect();
        let pairs = || answers.iter().zip(exact.as_ref().unwrap_or(&answers));
        let same = 100.0 * pairs().filter(|(a, b)| best_move(a) == best_move(b)).count() as f32 / answers.len() as f32;
        let errors = || pairs().map(|(a, b)| (a.lead - b.lead).abs());
        let (mean, largest) = (errors().sum::<f32>() / answers.len() as f32, errors().fold(0.0, f32::max));
        assert!(mean < 1.0, "{precision:?}: the answers differ");
        let ratio = on_large / baseline;
        println!(
            "| {precision:?} | {on_small:.0} | {on_large:.1} | {ratio:.1} | {same:.1}% | {mean:.3} | {largest:.2} |"
        );
        exact.get_or_insert(answers);
    }
}

fn best_move(evaluation: &Evaluation) -> Option<usize> {
    (0..evaluation.policy.len()).max_by(|&a, &b| evaluation.policy[a].partial_cmp(&evaluation.policy[b]).unwrap())
}

/// One position from each of many professional games, at all stages.
fn real_positions() -> Vec<Game> {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/data/games/valid.tar.zst");
    let records = stonecount::unstable::go::records(Input::path(path)).unwrap();
    let games = records.iter().enumerate().map(|(index, record)| Game::from_record(record, 10 + index * 37 % 190));
    games.filter(|game| game.board().size().points() == 361).take(POSITIONS).collect()
}
