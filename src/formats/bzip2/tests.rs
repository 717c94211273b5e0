//! The decoder against the `bzip2` crate, on sound and on damaged files.

use std::io::{self, BufReader, Read};

use bzip2::read::{BzEncoder, MultiBzDecoder};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::Bzip2Decoder;

fn compress(content: &[u8]) -> Vec<u8> {
    let mut stream = Vec::new();
    BzEncoder::new(content, bzip2::Compression::fast()).read_to_end(&mut stream).unwrap();
    stream
}

/// Both the input and the output pass through buffers of `buffer_bytes`.
fn decompress(file: &[u8], buffer_bytes: usize) -> io::Result<Vec<u8>> {
    let decoder = Bzip2Decoder::new(BufReader::with_capacity(buffer_bytes, file));
    BufReader::with_capacity(buffer_bytes, decoder).bytes().collect()
}

/// Returns runs of all lengths, of bytes so skewed that some get long codes.
fn content(random: &mut impl Rng, len: usize) -> Vec<u8> {
    let runs = std::iter::repeat_with(|| {
        let [byte, shift, kind, count] = random.next_u32().to_le_bytes();
        std::iter::repeat_n(
            byte >> (shift % 8),
            if kind < 3 { 3 * usize::from(count) } else { 1 + usize::from(count / 100) },
        )
    });
    runs.flatten().take(len).collect()
}

#[test]
fn files_give_their_content() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let mut contents: Vec<_> = [0, 1, 3, 511, 512, 513, 9000, 700_000].map(|len| content(random, len)).into();
    contents.extend([4, 5, 259, 260, 300_000].map(|len| vec![0; len]));
    contents.extend([b"ab".repeat(60_000), contents[6].repeat(9), (0..=255).cycle().take(30_000).collect()]);
    for content in &contents {
        let stream = compress(content);
        for buffer_bytes in [1, 5, 1 << 16] {
            assert!(decompress(&stream, buffer_bytes).unwrap() == *content, "{} bytes", content.len());
        }
    }
    let padded: Vec<u8> =
        contents.iter().flat_map(|content| [compress(content), vec![0; content.len() % 3]]).flatten().collect();
    assert!(decompress(&padded, 1000).unwrap() == contents.concat());
}

#[test]
fn damaged_files_fail_or_succeed_as_with_the_library() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(2);
    for len in [40, 2000] {
        let sound = compress(&content(random, len));
        for bit in 0..8 * sound.len() {
            let mut file = sound.clone();
            file[bit / 8] ^= 1 << (bit % 8);
            let mut expected = Vec::new();
            let expected = MultiBzDecoder::new(&file[..]).read_to_end(&mut expected).ok().map(|_| expected);
            let is_randomised = bit == 8 * 14 + 7;
            assert_eq!(decompress(&file, 64).ok(), expected.filter(|_| !is_randomised), "{len} bytes, bit {bit}");
        }
        for cut in 1..sound.len() {
            assert_eq!(decompress(&sound[..cut], 64).unwrap_err().kind(), io::ErrorKind::UnexpectedEof);
        }
        assert!(decompress(&[&sound[..], b"more"].concat(), 64).is_err());
    }
}
