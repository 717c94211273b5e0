//! Compressed files of many frames give what their content gives, for any threads and chunks.
#![cfg(feature = "compression")]

use std::io::{Read, Write};
use std::ops::ControlFlow;

use stonecount::{Counter, Counts, Input};

use crate::support::{Dump, pack};

type Compress = fn(&[u8]) -> Vec<u8>;

fn sized_zstd(content: &[u8]) -> Vec<u8> {
    zstd::bulk::compress(content, 1).unwrap()
}

/// As `pzstd` writes it: after a skippable frame, with a checksum and without its length.
fn unsized_zstd(content: &[u8]) -> Vec<u8> {
    let mut encoder = zstd::Encoder::new(b"\x50\x2A\x4D\x18\x04\0\0\0size".to_vec(), 1).unwrap();
    encoder.include_checksum(true).unwrap();
    encoder.write_all(content).unwrap();
    encoder.finish().unwrap()
}

fn bgzf(content: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::GzBuilder::new().extra(*b"BC\x02\0\0\0").write(Vec::new(), flate2::Compression::fast());
    encoder.write_all(content).unwrap();
    let mut member = encoder.finish().unwrap();
    let len = member.len() as u16 - 1;
    member[16..18].copy_from_slice(&len.to_le_bytes());
    member
}

fn bzip2(content: &[u8]) -> Vec<u8> {
    let mut stream = Vec::new();
    bzip2::read::BzEncoder::new(content, bzip2::Compression::fast()).read_to_end(&mut stream).unwrap();
    stream
}

fn xz(content: &[u8]) -> Vec<u8> {
    liblzma::encode_all(content, 0).unwrap()
}

const CODECS: [(&str, Compress); 5] =
    [("zstd", sized_zstd), ("zstd", unsized_zstd), ("gzip", bgzf), ("bzip2", bzip2), ("xz", xz)];

/// Compresses `content` in frames that take their lengths from `lengths` in turn.
fn frames(mut content: &[u8], lengths: &[usize], compress: Compress) -> Vec<Vec<u8>> {
    let next =
        |&len: &usize| (!content.is_empty()).then(|| compress(content.split_off(..len.min(content.len())).unwrap()));
    lengths.iter().cycle().map_while(next).collect()
}

/// Returns the cases before the first error, and that error.
fn outcome(counter: &Counter, input: Input) -> (Vec<(u64, Counts)>, Option<String>) {
    let mut cases = Vec::new();
    let result = counter.for_each([input.named("a")], |case| {
        cases.push((case.number(), case.counts()));
        ControlFlow::Continue(())
    });
    (cases, result.err().map(|error| error.to_string()))
}

#[test]
fn frames_give_the_cases_and_the_first_error_of_their_content() {
    let dump = Dump::random(900, 19, 1);
    let (text, mut bad, mut bad_packed) = (dump.text(), dump.text().into_bytes(), pack(&Dump::random(3000, 19, 2)));
    bad[250_001] = b'x';
    bad_packed[200_000] ^= 1;
    let games: String = (0..9000).map(|game| ["(;B[aa];W[bb];B[cc])\n", "(;SZ[9];W[ab])\n"][game % 7 / 6]).collect();
    let contents = [
        text.clone().into_bytes(),
        // Each of these moves the boards, or ends the dump, where a thread that works ahead does not expect it.
        [Dump::random(500, 19, 3).text(), Dump::random(200, 19, 4).text(), Dump::random(900, 9, 5).text()]
            .concat()
            .into(),
        [&text[..200_004], " \n", &text[200_004..]].concat().into(),
        text.replacen("900", "700", 1).into(),
        bad,
        pack(&Dump::random(3000, 19, 2)),
        bad_packed,
        games.into(),
    ];
    for (number, content) in contents.iter().enumerate() {
        let expected = outcome(&Counter::new(), Input::bytes(content));
        assert!(expected.0.len() > 500);
        for (codec, compress) in CODECS {
            // Frames of whole rows but different lengths make wrong guesses that look right.
            for lengths in [&[40_001][..], &[20_000, 20_000, 20_020, 0, 60_000]] {
                let file = frames(content, lengths, compress).concat();
                for (threads, chunk) in [(1, 5000), (2, 5000), (5, 33_000)] {
                    let counter = Counter::new().threads(threads).chunk_bytes(chunk);
                    let input = if threads == 5 { Input::reader(&file[..]) } else { Input::bytes(&file) };
                    assert!(
                        outcome(&counter, input) == expected,
                        "content {number}, {codec} {lengths:?}, {threads} threads"
                    );
                }
            }
        }
    }
}

#[test]
fn a_damaged_frame_comes_after_all_cases_before_it() {
    let dump = Dump::random(1200, 19, 6);
    let expected: Vec<_> = (1..).zip(dump.counts()).collect();
    for (codec, compress) in &CODECS[1..] {
        let frames = frames(dump.text().as_bytes(), &[38_000], *compress);
        let (file, start, len) = (frames.concat(), frames[..9].concat().len(), frames[9].len());
        let flipped = |at: usize| [&file[..at], &[!file[at]], &file[at + 1..]].concat();
        // Without a sound index xz is read as one stream, whose decoder keeps back the chunk in which it fails.
        let sure = if *codec == "xz" { 899 - 24 } else { 899 };
        let cut = |at: usize| file[..at].to_vec();
        for damaged in [
            flipped(start + 1),
            flipped(start + len / 2),
            flipped(start + len - 3),
            cut(start + 5),
            cut(start + len - 1),
        ] {
            let run = |threads| outcome(&Counter::new().threads(threads).chunk_bytes(9000), Input::bytes(&damaged));
            let (cases, error) = run(1);
            assert!(
                error.is_some() && cases.starts_with(&expected[..sure]),
                "{codec}: {} cases, {error:?}",
                cases.len()
            );
            assert!(run(4) == (cases, error), "{codec}");
        }
    }
}

#[test]
fn a_wrong_length_in_a_gzip_header_does_no_harm() {
    let dump = Dump::random(900, 19, 7);
    let mut members = frames(dump.text().as_bytes(), &[30_000], bgzf);
    members[7][16] ^= 8;
    let file = members.concat();
    assert_eq!(Counter::new().chunk_bytes(9000).counts([Input::bytes(&file)]).unwrap(), dump.counts());
}
