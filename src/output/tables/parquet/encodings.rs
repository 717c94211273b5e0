//! Parquet's encodings of integers.
//!
//! Bit widths are rounded up to a power of two. Values then never straddle bytes, which is quick to
//! write and lets zstd find their repetitions.

fn write_varint(mut value: u64, out: &mut Vec<u8>) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

fn write_zigzag(value: i64, out: &mut Vec<u8>) {
    write_varint(((value << 1) ^ (value >> 63)) as u64, out);
}

/// The width in which values up to `max` are written.
pub(super) fn bit_width(max: u64) -> u8 {
    (u64::BITS - max.leading_zeros()).next_power_of_two() as u8
}

/// Appends `values` in `width` bits each, least significant bit first, and pads to a multiple of 8 values.
fn pack<T: Copy + Into<u64>>(values: &[T], width: u8, out: &mut Vec<u8>) {
    fn within_bytes<T: Copy + Into<u64>, const PER_BYTE: usize>(values: &[T], out: &mut [u8]) {
        let byte = |group: &[T]| group.iter().rev().fold(0, |byte, &value| byte << (8 / PER_BYTE) | value.into() as u8);
        let (groups, rest) = values.as_chunks::<PER_BYTE>();
        out.iter_mut().zip(groups).for_each(|(out, group)| *out = byte(group));
        if !rest.is_empty() {
            out[groups.len()] = byte(rest);
        }
    }
    fn whole_bytes<T: Copy + Into<u64>, const BYTES: usize>(values: &[T], out: &mut [u8]) {
        for (out, &value) in out.as_chunks_mut::<BYTES>().0.iter_mut().zip(values) {
            out.copy_from_slice(&value.into().to_le_bytes()[..BYTES]);
        }
    }
    let start = out.len();
    out.resize(start + values.len().div_ceil(8) * usize::from(width), 0);
    let out = &mut out[start..];
    match width {
        1 => within_bytes::<T, 8>(values, out),
        2 => within_bytes::<T, 4>(values, out),
        4 => within_bytes::<T, 2>(values, out),
        8 => whole_bytes::<T, 1>(values, out),
        16 => whole_bytes::<T, 2>(values, out),
        32 => whole_bytes::<T, 4>(values, out),
        _ => whole_bytes::<T, 8>(values, out),
    }
}

/// Appends one bit-packed run of the RLE and bit-packing hybrid. Its padding must end the page.
pub(super) fn write_bit_packed<T: Copy + Into<u64>>(values: &[T], width: u8, out: &mut Vec<u8>) {
    if !values.is_empty() {
        write_varint((values.len().div_ceil(8) as u64) << 1 | 1, out);
        pack(values, width, out);
    }
}

/// A page's definition levels or dictionary indices, as runs of equal values.
#[derive(Default)]
pub(super) struct Runs(Vec<(u32, u32)>);

impl Runs {
    pub fn push(&mut self, value: u32, count: usize) {
        match self.0.last_mut() {
            Some((last, len)) if *last == value => *len += count as u32,
            _ if count == 0 => {}
            _ => self.0.push((value, count as u32)),
        }
    }

    /// As [`drain_into`](Self::drain_into), after the length that levels start with.
    pub fn drain_levels_into(&mut self, width: u8, out: &mut Vec<u8>) {
        let mut encoded = Vec::new();
        self.drain_into(width, &mut encoded);
        out.extend((encoded.len() as u32).to_le_bytes());
        out.extend(encoded);
    }

    /// Appends the values in the RLE and bit-packing hybrid, and forgets them.
    pub fn drain_into(&mut self, width: u8, out: &mut Vec<u8>) {
        /// Runs that are shorter than this on average take more room than their bit-packed values.
        const SHORT_RUN: usize = 4;
        let values: usize = self.0.iter().map(|&(_, len)| len as usize).sum();
        if values < SHORT_RUN * self.0.len() {
            let values = self.0.drain(..).flat_map(|(value, len)| std::iter::repeat_n(value, len as usize));
            return write_bit_packed(&values.collect::<Vec<_>>(), width, out);
        }
        for (value, len) in self.0.drain(..) {
            write_varint(u64::from(len) << 1, out);
            out.extend_from_slice(&value.to_le_bytes()[..usize::from(width.div_ceil(8))]);
        }
    }
}

/// Appends `values` as `DELTA_BINARY_PACKED`.
pub(super) fn write_deltas(values: &[i64], out: &mut Vec<u8>) {
    const BLOCK: usize = 128;
    const MINIBLOCKS: usize = 4;
    [BLOCK, MINIBLOCKS, values.len()].into_iter().for_each(|number| write_varint(number as u64, out));
    write_zigzag(values.first().copied().unwrap_or(0), out);
    for (earlier, later) in values.chunks(BLOCK).zip(values.get(1..).unwrap_or_default().chunks(BLOCK)) {
        let deltas = || later.iter().zip(earlier).map(|(later, earlier)| later.wrapping_sub(*earlier));
        let first = later[0].wrapping_sub(earlier[0]);
        // Case numbers rise by one, and game numbers mostly stay.
        if deltas().fold(0, |differs, delta| differs | (delta ^ first)) == 0 {
            write_zigzag(first, out);
            out.extend([0; MINIBLOCKS]);
            continue;
        }
        let least = deltas().min().unwrap_or(first);
        let mut excess = [0; BLOCK];
        excess.iter_mut().zip(deltas()).for_each(|(excess, delta)| *excess = delta.wrapping_sub(least) as u64);
        let width = bit_width(excess.iter().fold(0, |bits, excess| bits | excess));
        let used = later.len().div_ceil(BLOCK / MINIBLOCKS);
        write_zigzag(least, out);
        out.extend((0..MINIBLOCKS).map(|miniblock| if miniblock < used { width } else { 0 }));
        pack(&excess[..used * (BLOCK / MINIBLOCKS)], width, out);
    }
}
