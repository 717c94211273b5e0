//! Results do not depend on batches, threads or earlier work.

use super::session::Session;
use super::{evaluator_of, tiny};
use crate::board::Size;
use crate::go::network::{Evaluator, Features, Kernel, Precision};
use crate::random::Random;

fn positions() -> Vec<Features> {
    let mut random = Random::new(5);
    let sides = [(9, 9); 19].into_iter().chain([(19, 19); 3]).chain([(2, 2), (7, 13), (7, 13), (9, 9)]);
    let position = |(width, height)| {
        let mut session = Session::new();
        session.play_game(&mut random, Size::new(width, height).unwrap(), "chinese", 0);
        session.features(random.below(8))
    };
    sides.map(position).collect()
}

#[test]
fn a_batch_gives_the_same_bits_as_single_positions() {
    let (positions, networks) = (positions(), [15, 17].map(|version| evaluator_of(tiny(version)).network().clone()));
    let in_floats = Kernel::available().into_iter().flat_map(|kernel| networks.each_ref().map(|it| (kernel, it)));
    let narrow = [Precision::Bf16, Precision::Int8].map(|precision| Kernel::fastest().with_precision(precision));
    for (kernel, network) in in_floats.chain(narrow.into_iter().flatten().map(|kernel| (kernel, &networks[1]))) {
        let evaluator = || Evaluator::with_kernel(network.clone(), kernel);
        let alone = |features| evaluator().evaluate(std::slice::from_ref(features), 0.5).unwrap().remove(0);
        let expected: Vec<_> = positions.iter().map(alone).collect();
        std::thread::scope(|scope| {
            for length in [3, positions.len()] {
                let (mut evaluator, positions, expected) = (evaluator(), &positions, &expected);
                scope.spawn(move || {
                    let batched = positions.chunks(length).flat_map(|batch| evaluator.evaluate(batch, 0.5).unwrap());
                    assert!(batched.eq(expected.iter().cloned()), "{kernel:?}, batches of {length}");
                });
            }
        });
    }
}

#[test]
fn an_empty_batch_has_no_results() {
    assert_eq!(evaluator_of(tiny(8)).evaluate(&[], 0.0).unwrap(), []);
}
