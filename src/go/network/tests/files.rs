//! Model files in every form, and those that must be refused.

use std::io::Write;
use std::sync::Arc;

use super::katago::KataGo;
use super::session::Session;
use super::{evaluator_of, tiny};
use crate::error::ErrorKind;
use crate::go::network::{Evaluation, Evaluator, Network, RandomNetwork};
use crate::random::Random;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn text(version: usize) -> String {
    String::from_utf8(RandomNetwork { version, channels: 4, binary: false }.to_bytes()).unwrap()
}

fn try_position(network: Network) -> crate::Result<Vec<Evaluation>> {
    let features = Session::of("rectangular_boardsize 5 4; play B C3; play W B2").features(0);
    Evaluator::new(Arc::new(network)).evaluate(&[features], 0.0)
}

#[track_caller]
fn refusal(bytes: &[u8]) -> String {
    let error = Network::read(bytes).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Data, "{error}");
    error.to_string()
}

#[test]
fn all_forms_of_a_file_give_one_network() {
    let answer = |bytes: &[u8]| try_position(Network::read(bytes).unwrap()).unwrap();
    let (binary, text) = (RandomNetwork { channels: 4, ..tiny(17) }.to_bytes(), text(17));
    let saved_on_windows = format!("\u{feff}{}\r\n", text.replace('\n', " \r\n"));
    for form in [gzip(&binary), gzip(text.as_bytes()), text.trim_end().into(), saved_on_windows.clone().into_bytes()] {
        assert_eq!(answer(&form), answer(&binary));
    }
    assert_eq!(Network::read(saved_on_windows.as_bytes()).unwrap().name(), "random-v17");
    assert_eq!(evaluator_of(tiny(12)).network().version(), 12);
}

#[test]
fn unsupported_networks_and_absurd_sizes_are_refused_with_the_cause() {
    let nested = "nested_bottleneck_block deep 1 norm 4 1 0 0 0 0 0 0 1 1 1 1 relu ACTIVATION_RELU \
                  convolution 1 1 4 4 1 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 ";
    let cases = [
        ("\n15\n", "\n7\n", "byte 11: model version 7 is not supported, only 8 to 17"),
        ("\n15\n", "\n18\n", "model version 18 is not supported"),
        ("\n22\n", "\n23\n", "expected 22 as the number of input planes, found '23'"),
        ("\n0 0 0 0 0 0 0 0\n", "\n1 0 0 0 0 0 0 0\n", "human-style inputs"),
        ("\n0 0 0 0 0 0 0 0\n", "\n0 0 1 0 0 0 0 0\n", "an option newer than KataGo 1.17"),
        ("\n0 0 0 0 0 0\n", "\n2 0 0 0 0 0\n", "expected 0 to 1 as the kind of normalisation"),
        ("gpool_block", "dilated_block", "found 'dilated_block'"),
        ("ACTIVATION_MISH", "ACTIVATION_GELU", "layer 'activation': expected the activation ReLU, Mish, SiLU or"),
        ("trunk 3 4", "trunk 4000000000 4", "expected 1 to 1000 as the number of blocks"),
        ("trunk 3 4", "trunk 3 99999999999999999999999", "expected 1 to 2048 as the trunk's channels"),
        ("3 3 4 4 1 1", "3 3 4 -4 1 1", "expected 1 to 2048 as the output channels, found '-4'"),
        ("3 3 4 4 1 1", "3 3 5 4 1 1", "expected 4 as the input channels"),
        ("3 3 4 4 1 1", "2 2 4 4 1 1", "expected an odd height"),
        ("3 3 4 4 1 1", "3 3 4 4 2 2", "expected 1 as the dilation"),
        ("3 3 4 4 1 1\n", "3 3 4 4 1 1\nNaN ", "expected a finite weight, found 'NaN'"),
        ("3 3 4 4 1 1\n", "3 3 4 4 1 1\n@BAN@", "expected @BIN@"),
        ("ordinary_block", &nested.repeat(5), "4 levels of them, are not supported"),
    ];
    let of_transformers = [
        ("\n4 2 6 5 1 1\n", "\n4 3 6 5 1 1\n", "expected heads of keys that divide the 4 heads"),
        ("\n4 2 6 5 1 1\n", "\n65 1 6 5 1 1\n", "expected 1 to 64 as the number of heads"),
        ("\n4 2 6 5 1 1\n", "\n4 2 514 5 1 1\n", "expected 1 to 512 as the width of a key"),
        ("\n4 2 6 5 1 1\n", "\n4 2 5 5 1 1\n", "need an even width"),
        ("angles 2 3 2", "angles 2 4 2", "expected 3 as the number of pairs"),
        ("base 100", "base -1", "the base of the angles"),
        ("feed_forward 4 9 1", "feed_forward 4 9 0", "without a gate are not supported"),
        ("rms_norm 4 0.001 1 0", "rms_norm 4 0.001 1 2", "a norm's groups of channels"),
        ("value 0 0 0", "value 0 1 0", "an option newer than KataGo 1.17"),
    ];
    for (version, (old, new, expected)) in
        cases.map(|it| (15, it)).into_iter().chain(of_transformers.map(|it| (17, it)))
    {
        let message = refusal(text(version).replacen(old, new, 1).as_bytes());
        assert!(message.contains(expected), "{message}");
    }
    assert!(refusal((text(8) + "more").as_bytes()).contains("expected the end of the file, found 'more'"));
    assert!(refusal(b"(;GM[1]\nFF[4])").contains("expected the version of a KataGo model"));
    assert!(Network::read(std::io::repeat(0)).unwrap_err().to_string().contains("is this a KataGo model?"));
}

#[test]
fn a_cut_or_corrupt_file_is_an_error() {
    let binary = RandomNetwork { channels: 4, ..tiny(15) }.to_bytes();
    let zipped = gzip(&binary);
    for file in [&binary[..binary.len() - 1], &zipped] {
        (0..file.len()).rev().step_by(37).for_each(|length| _ = refusal(&file[..length]));
    }
    assert!(refusal(&zipped[..zipped.len() / 2]).contains("the file is cut short"));
    // The checksum finds what still parses.
    for index in (10..zipped.len()).step_by(97) {
        let mut damaged = zipped.clone();
        damaged[index] ^= 4;
        refusal(&damaged);
    }
}

#[test]
fn damage_without_a_checksum_never_panics() {
    let (mut random, mut loaded) = (Random::new(6), 0);
    for _ in 0..300 {
        let mut bytes = RandomNetwork { channels: 2, ..tiny(8 + random.below(10)) }.to_bytes();
        let index = random.below(bytes.len());
        bytes[index] = [b'0', b'3', b' ', 0x7f, 0xff][random.below(5)];
        loaded += usize::from(Network::read(bytes.as_slice()).and_then(try_position).is_ok());
    }
    assert!((1..300).contains(&loaded));
}

#[test]
fn an_overflow_is_an_error() {
    let huge = text(8).replacen("matrix 19 4\n", &format!("matrix 19 4\n{}", "3e38 ".repeat(76)), 1);
    let (start, rest) = huge.split_at(huge.rfind("3e38 ").unwrap() + 5);
    let file = format!("{start}\n{}", rest.split_once('\n').unwrap().1);
    let error = try_position(Network::read(file.as_bytes()).unwrap()).unwrap_err();
    assert_eq!(error.to_string(), "the network random-v8 gave a number that is not finite");
}

#[test]
fn published_files_load_or_are_refused_by_version() {
    let Some(katago) = KataGo::find() else { return };
    let load = |name: &str| Network::load(&katago.test_model(name));
    let [binary, text] = ["bin", "txt"].map(|form| load(&format!("g170-b6c96-s175395328-d26788732.{form}.gz")));
    let [binary, text] = [binary, text].map(|network| try_position(network.unwrap()).unwrap().remove(0));
    assert!((binary.lead - text.lead).abs() < 0.01 && (binary.win - text.win).abs() < 1e-3);
    let error = load("g103-b6c96-s103408384-d26419149.txt.gz").unwrap_err();
    assert!(error.file().is_some() && error.to_string().contains("model version 5 is not supported"), "{error}");
}
