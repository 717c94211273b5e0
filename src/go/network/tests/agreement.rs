//! Our evaluations against KataGo's `kata-raw-nn` after the same commands.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::katago::KataGo;
use super::session::{RULE_SETS, Session};
use super::{evaluator_of, tiny};
use crate::board::{Color, Size};
use crate::go::network::{Evaluation, Evaluator, GLOBALS, Kernel, Network, PLANES};
use crate::random::Random;

const RECORDED: &str = "tests/fixtures/katago-answers.txt";
const VERSIONS: std::ops::RangeInclusive<usize> = 8..=17;

/// Each field of an answer: our values from White's side, and the difference that is allowed.
fn fields(evaluation: &Evaluation, mover: Color) -> Vec<(&'static str, Vec<f32>, f32)> {
    let Evaluation { policy, win, loss, no_result, lead, score_mean, score_stdev, ownership, .. } = evaluation;
    let (sign, win, loss) = if mover == Color::White { (1.0, win, loss) } else { (-1.0, loss, win) };
    let mut policy: Vec<f32> = policy.iter().map(|prior| prior.unwrap_or(f32::NAN)).collect();
    let errors = evaluation.reported_uncertainty();
    let square = score_mean * score_mean + score_stdev * score_stdev;
    vec![
        ("policyPass", policy.split_off(policy.len() - 1), 2e-4),
        ("policy", policy, 2e-4),
        ("whiteWin", vec![*win], 2e-4),
        ("whiteLoss", vec![*loss], 2e-4),
        ("noResult", vec![*no_result], 2e-4),
        ("whiteLead", vec![sign * lead], 5e-3),
        ("whiteScoreSelfplay", vec![sign * score_mean], 5e-3),
        ("whiteScoreSelfplaySq", vec![square], 0.01 + square * 5e-4),
        ("varTimeLeft", vec![errors[0]], 0.02),
        ("shorttermWinlossError", vec![errors[1]], 2e-3),
        ("shorttermScoreError", vec![errors[2]], 5e-3),
        ("whiteOwnership", ownership.iter().map(|owner| sign * owner).collect(), 1e-3),
    ]
}

/// What the compared positions held.
#[derive(Debug, Default)]
struct Coverage {
    positions: usize,
    /// The positions in which each input was not zero.
    planes: [usize; PLANES],
    globals: [usize; GLOBALS],
    largest_differences: BTreeMap<&'static str, f32>,
}

fn compare(evaluator: &mut Evaluator, commands: &[String], answers: &[String]) -> Coverage {
    let (mut session, mut coverage) = (Session::new(), Coverage::default());
    for command in commands {
        session.run(command.clone());
        let ["kata-raw-nn", symmetry] = command.split(' ').collect::<Vec<_>>()[..] else { continue };
        let features = session.features(symmetry.parse().unwrap());
        let evaluation =
            evaluator.evaluate(std::slice::from_ref(&features), Evaluator::ROOT_OPTIMISM).unwrap().remove(0);
        for (name, ours, tolerance) in fields(&evaluation, session.game.to_move) {
            let words = answers[coverage.positions].split(' ').skip_while(|word| *word != name).skip(1);
            let theirs: Vec<f32> = words.map_while(|word| word.parse().ok()).collect();
            assert_eq!(ours.len(), theirs.len(), "{name}");
            for (ours, theirs) in ours.into_iter().zip(theirs).filter(|(a, b)| !a.is_nan() || !b.is_nan()) {
                let game = || session.commands.rsplit(|command| command == "clear_board").next().unwrap().join("; ");
                let (difference, size) = ((ours - theirs).abs(), features.size());
                assert!(difference <= tolerance, "{name} is {ours}, not {theirs}, on {size} after {}", game());
                let largest = coverage.largest_differences.entry(name).or_default();
                *largest = largest.max(difference);
            }
        }
        let used = features.points().iter().fold(0, |all, bits| all | bits);
        coverage.planes.iter_mut().enumerate().for_each(|(plane, count)| *count += (used >> plane & 1) as usize);
        coverage
            .globals
            .iter_mut()
            .zip(features.globals())
            .for_each(|(count, &input)| *count += usize::from(input != 0.0));
        coverage.positions += 1;
    }
    assert!(coverage.positions == answers.len() && coverage.positions > 0);
    coverage
}

/// For each size, so many games under the rule sets in turn.
fn games(seed: u64, sizes: &[(usize, usize, usize)], questions: usize) -> Vec<String> {
    let (mut random, mut session) = (Random::new(seed), Session::new());
    let mut rule_sets = RULE_SETS.iter().cycle().skip(seed as usize);
    for &(width, height, games) in sizes {
        for rules in rule_sets.by_ref().take(games) {
            session.play_game(&mut random, Size::new(width, height).unwrap(), rules, questions);
        }
    }
    session.commands
}

fn compare_running(katago: &KataGo, model: &Path, commands: &[String]) -> Coverage {
    let mut evaluator = Evaluator::new(Arc::new(Network::load(model).unwrap()));
    let coverage = compare(&mut evaluator, commands, &katago.answers(model, commands));
    println!("{}: {coverage:?}", evaluator.network().name());
    coverage
}

fn with_tiny_model<T>(version: usize, work: impl FnOnce(&Path) -> T) -> T {
    let file = tempfile::Builder::new().suffix(".bin").tempfile().unwrap();
    std::fs::write(&file, tiny(version).to_bytes()).unwrap();
    work(file.path())
}

#[test]
fn b6c96_agrees_with_katago() {
    let Some(katago) = KataGo::find() else { return };
    let sizes = [(19, 19, 18), (13, 13, 9), (9, 9, 18), (19, 7, 5), (6, 11, 5), (5, 5, 18), (2, 3, 9)];
    let model = katago.test_model("g170-b6c96-s175395328-d26788732.bin.gz");
    let coverage = compare_running(&katago, &model, &games(1, &sizes, 6));
    assert!(coverage.positions >= 500);
    // The other inputs belong to cleanup phases and to an advantage in playouts.
    assert!((0..20).all(|plane| [7, 8].contains(&plane) || coverage.planes[plane] >= 20));
    assert!((0..GLOBALS).all(|input| [12, 13, 15, 16].contains(&input) || coverage.globals[input] >= 10));
}

#[test]
fn b10c128_agrees_with_katago() {
    let Some(katago) = KataGo::find() else { return };
    let model = katago.test_model("g170e-b10c128-s1141046784-d204142634.bin.gz");
    compare_running(&katago, &model, &games(2, &[(19, 19, 9), (9, 9, 9)], 4));
}

#[test]
#[ignore = "takes a minute and 4 GB"]
fn b28c512nbt_agrees_with_katago() {
    let katago = KataGo::find().unwrap();
    compare_running(&katago, &katago.b28(), &games(3, &[(19, 19, 5), (9, 9, 5)], 3));
}

/// Random weights answer to every input, and small boards are rich in superko, suicide, seki and repeated passes.
#[test]
fn inputs_agree_with_katago_in_thousands_of_positions() {
    let Some(katago) = KataGo::find() else { return };
    let sizes = [(2, 2, 45), (3, 2, 45), (3, 3, 45), (4, 3, 45), (5, 4, 45), (7, 7, 27), (11, 10, 9), (19, 19, 5)];
    let coverage = with_tiny_model(15, |model| compare_running(&katago, model, &games(4, &sizes, 16)));
    assert!(coverage.positions >= 3000);
}

#[test]
fn every_version_and_kernel_gives_the_recorded_answers() {
    let recorded = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(RECORDED)).unwrap();
    let parts: Vec<_> = recorded.split("\n\n").skip(1).collect();
    assert_eq!(parts.len(), VERSIONS.count());
    for (version, part) in VERSIONS.zip(parts) {
        let (commands, answers) = part.split_once('\n').unwrap();
        let commands: Vec<_> = commands.split("; ").map(String::from).collect();
        let answers: Vec<_> = answers.lines().map(String::from).collect();
        let network = evaluator_of(tiny(version)).network().clone();
        for kernel in Kernel::available() {
            compare(&mut Evaluator::with_kernel(network.clone(), kernel), &commands, &answers);
        }
    }
}

#[test]
#[ignore = "rewrites the fixture, and needs KataGo 1.17.2"]
fn record_answers() {
    let katago = KataGo::find().unwrap();
    let mut text =
        String::from("GTP commands, and KataGo 1.17.2's answers with the random networks of versions 8 to 17.\n");
    for version in VERSIONS {
        let (width, height) = [(5, 5), (7, 4), (6, 6)][version % 3];
        let commands = games(version as u64, &[(width, height, 1)], 4);
        let answers = with_tiny_model(version, |model| katago.answers(model, &commands));
        text += &format!("\n{}\n{}\n", commands.join("; "), answers.join("\n"));
    }
    std::fs::write(Path::new(env!("CARGO_MANIFEST_DIR")).join(RECORDED), text).unwrap();
}
