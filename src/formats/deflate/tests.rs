//! The decoder against zlib-rs, on sound and on damaged streams.

use std::io::{self, BufReader, Read, Write};

use flate2::write::DeflateEncoder;
use flate2::{Compression, Decompress, FlushDecompress, GzBuilder, Status};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::gzip::GzipDecoder;
use super::inflate::Inflater;

/// Returns bytes with repeats at all distances, and so skewed that some get the longest codes.
fn content(random: &mut impl Rng, len: usize) -> Vec<u8> {
    let mut bytes = vec![7];
    while bytes.len() < len {
        let [kind, distance, count] = [(); 3].map(|()| random.next_u32() as usize);
        if kind % 8 == 0 {
            let distance = 1 + distance % bytes.len().min(2 << (kind / 8 % 15));
            (0..3 + count % (4 << (kind / 128 % 8))).for_each(|_| bytes.push(bytes[bytes.len() - distance]));
        } else {
            bytes.push((distance.trailing_zeros() * 8) as u8 + count as u8 % 8);
        }
    }
    bytes.truncate(len);
    bytes
}

fn deflate(content: &[u8], level: u32) -> Vec<u8> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::new(level));
    let (first, rest) = content.split_at(content.len() / 3);
    // The flush adds an empty stored block.
    encoder.write_all(first).and_then(|()| encoder.flush()).and_then(|()| encoder.write_all(rest)).unwrap();
    encoder.finish().unwrap()
}

/// Returns the content, and the input that follows the stream.
fn inflate(stream: &[u8], buffer_bytes: usize) -> io::Result<(Vec<u8>, Vec<u8>)> {
    let mut inflater = Inflater::new(BufReader::with_capacity(buffer_bytes, stream));
    let (mut content, mut rest) = (Vec::new(), Vec::new());
    inflater.read_to_end(&mut content)?;
    inflater.input().read_to_end(&mut rest)?;
    Ok((content, rest))
}

#[test]
fn streams_of_every_level_give_their_content_and_leave_what_follows() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    for len in [0, 1, 20, 300, 70_000, 400_000] {
        let content = content(random, len);
        for (level, buffer_bytes) in [(0, 1000), (1, 1), (1, 4096), (4, 17), (6, 1 << 16), (9, 100)] {
            let stream = [deflate(&content, level), vec![0xA5; 40]].concat();
            let found = inflate(&stream, buffer_bytes).unwrap();
            assert!(found.0 == content && found.1 == [0xA5; 40], "{len} bytes at level {level}");
        }
    }
}

#[test]
fn damaged_streams_fail_or_succeed_as_with_zlib() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(2);
    let (mut failures, mut successes) = (0, 0);
    for (len, level) in [(60, 1), (60, 0), (900, 6), (3000, 9)] {
        let sound = deflate(&content(random, len), level);
        for bit in 0..8 * sound.len().min(150) {
            let mut stream = sound.clone();
            stream[bit / 8] ^= 1 << (bit % 8);
            let mut expected = Vec::with_capacity(1 << 20);
            let status = Decompress::new(false).decompress_vec(&stream, &mut expected, FlushDecompress::Finish);
            let expected = matches!(status, Ok(Status::StreamEnd)).then_some(expected);
            *(if expected.is_some() { &mut successes } else { &mut failures }) += 1;
            assert_eq!(inflate(&stream, 64).ok().map(|(content, _)| content), expected, "{len} bytes, bit {bit}");
        }
        for cut in 0..sound.len() {
            assert_eq!(inflate(&sound[..cut], 64).unwrap_err().kind(), io::ErrorKind::UnexpectedEof);
        }
    }
    assert!(failures > 100 && successes > 100);
}

#[test]
fn the_optional_fields_of_a_gzip_header_are_skipped_and_the_checksums_are_checked() {
    let builder = GzBuilder::new().extra(*b"AB\x01\0x").filename("name").comment("text");
    let mut encoder = builder.write(Vec::new(), Compression::default());
    encoder.write_all(b"content").unwrap();
    let mut member = encoder.finish().unwrap();
    let header_bytes = 10 + 7 + 5 + 5;
    member[3] |= 2;
    let checksum = crc32fast::hash(&member[..header_bytes]) as u16;
    member.splice(header_bytes..header_bytes, checksum.to_le_bytes());
    let decode = |member: &[u8]| io::read_to_string(GzipDecoder::new(member));
    assert_eq!(decode(&member).unwrap(), "content");
    for at in (0..header_bytes + 2).chain(member.len() - 8..member.len()) {
        let mut damaged = member.clone();
        damaged[at] ^= 1;
        assert!(decode(&damaged).is_err() && decode(&member[..at]).is_err(), "byte {at}");
    }
}
