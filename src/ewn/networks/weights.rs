//! The file format of weights, which are quantized and stored as LEB128 numbers. See `docs/ewn-formats.md`.

use std::io::Read;

use crate::error::{Error, Result};
use crate::ewn::file_header::{self, Content, Header};

/// The longest LEB128 number, which holds 28 bits.
const MAX_NUMBER_BYTES: usize = 4;

/// A network whose parameters are one list of weights.
pub trait Network: Sized {
    const CONTENT: Content;
    const FILE: &str;
    const WEIGHTS: usize;
    /// A weight is multiplied by this and rounded before it is stored.
    const QUANTIZATION_SCALE: f32;

    fn from_weights(weights: Vec<f32>) -> Self;
    fn weights(&self) -> &[f32];
}

pub fn to_file<N: Network>(network: &N) -> Vec<u8> {
    const LARGEST: i32 = (1 << (7 * MAX_NUMBER_BYTES - 2)) - 1;
    let steps: Vec<i32> =
        network.weights().iter().map(|weight| (weight * N::QUANTIZATION_SCALE).round() as i32).collect();
    let mut body = Vec::new();
    for run in steps.chunk_by(|&one, &other| one == 0 && other == 0) {
        let mut number = match run[0].clamp(-LARGEST, LARGEST) {
            0 => (run.len() as u32) << 1,
            steps => steps.unsigned_abs() << 2 | u32::from(steps < 0) << 1 | 1,
        };
        while number >= 0x80 {
            body.push(number as u8 | 0x80);
            number >>= 7;
        }
        body.push(number as u8);
    }
    [file_header::header_for(N::CONTENT, N::WEIGHTS as u32, &body), body].concat()
}

pub(crate) fn read<N: Network>(mut input: impl Read) -> Result<N> {
    let header = Header::read(&mut input, N::CONTENT)?;
    let body = header.read_body(input, (MAX_NUMBER_BYTES * N::WEIGHTS) as u64)?;
    let weights = decode::<N>(&body).filter(|_| header.shape as usize == N::WEIGHTS);
    let fault = || Error::data(format!("the file does not hold the {} weights of this network", N::WEIGHTS));
    weights.map(N::from_weights).ok_or_else(fault)
}

fn decode<N: Network>(body: &[u8]) -> Option<Vec<f32>> {
    let (mut weights, mut next) = (vec![0.0; N::WEIGHTS], 0);
    for bytes in body.split_inclusive(|&byte| byte < 0x80) {
        if bytes.len() > MAX_NUMBER_BYTES || *bytes.last()? >= 0x80 {
            return None;
        }
        let number = bytes.iter().rev().fold(0, |number, &byte| number << 7 | usize::from(byte & 0x7f));
        if number & 1 == 0 {
            next += number >> 1;
        } else {
            *weights.get_mut(next)? =
                (number >> 2) as f32 / if number & 2 == 0 { N::QUANTIZATION_SCALE } else { -N::QUANTIZATION_SCALE };
            next += 1;
        }
    }
    (next == N::WEIGHTS).then_some(weights)
}
