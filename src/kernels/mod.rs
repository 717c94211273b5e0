//! The inner loops, one set for each kind of CPU, and the choice among them.
#![allow(unsafe_code)]

mod fused;
mod hashes;
mod lanes;
mod layout;
#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
mod neon;
mod popcount;
mod positional;
mod prefetch;
mod scalar;
mod signed;
#[cfg(test)]
mod tests;
mod words;
#[cfg(target_arch = "x86_64")]
mod x86;
#[cfg(target_arch = "x86_64")]
mod x86_crc;
#[cfg(target_arch = "x86_64")]
mod x86_lookup;
#[cfg(target_arch = "x86_64")]
mod x86_popcount;

use std::fmt;
use std::str::FromStr;

use lanes::{Bytewise, Portable};
pub(crate) use layout::Layout;
pub(crate) use positional::PointCounter;
pub(crate) use prefetch::prefetch;
pub(crate) use signed::{PIECE_BYTES, SignedLayout, SignedRows};

use crate::batch::Boards;
use crate::board::{Counts, Size, planes};
use crate::error::Error;

/// A set of inner loops that this CPU can run. All kernels give the same results.
///
/// The default is the fastest. Others are chosen by name: `avx512`, `avx2`, `sse2`, `neon`, `portable`,
/// and `scalar`, which takes no fast path at all.
///
/// ```
/// use stonecount::Kernel;
///
/// let portable: Kernel = "portable".parse()?;
/// assert!(Kernel::available().contains(&portable));
/// # Ok::<(), stonecount::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(Choice);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Choice {
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Sse2(x86::Sse2),
    #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
    Neon(neon::Neon),
    Portable,
    Scalar,
}

const NAMES: [&str; 6] = ["avx512", "avx2", "sse2", "neon", "portable", "scalar"];

/// Evaluates `$work` with the instructions of a kernel, whose [`lanes::Lanes`] are bound to `$lanes`.
macro_rules! with_lanes {
    ($kernel:expr, $lanes:ident => $work:expr) => {
        match $kernel.0 {
            #[cfg(target_arch = "x86_64")]
            Choice::Avx512($lanes) => $lanes.vectorize(
                #[inline(always)]
                || $work,
            ),
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2($lanes) => $lanes.vectorize(
                #[inline(always)]
                || $work,
            ),
            #[cfg(target_arch = "x86_64")]
            Choice::Sse2($lanes) => $lanes.vectorize(
                #[inline(always)]
                || $work,
            ),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
            Choice::Neon($lanes) => $work,
            Choice::Portable | Choice::Scalar => {
                let $lanes = Portable;
                $work
            }
        }
    };
}

impl Kernel {
    /// The kernels that this CPU can run, fastest first.
    pub fn available() -> Vec<Kernel> {
        let ranked = [
            #[cfg(target_arch = "x86_64")]
            x86::Avx512::detect().map(Choice::Avx512),
            #[cfg(target_arch = "x86_64")]
            x86::Avx2::detect().map(Choice::Avx2),
            #[cfg(target_arch = "x86_64")]
            Some(Choice::Sse2(x86::Sse2)),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
            Some(Choice::Neon(neon::Neon)),
            Some(Choice::Portable),
            Some(Choice::Scalar),
        ];
        ranked.into_iter().flatten().map(Kernel).collect()
    }

    /// The name by which the kernel is chosen.
    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Choice::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Choice::Sse2(_) => "sse2",
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
            Choice::Neon(_) => "neon",
            Choice::Portable => "portable",
            Choice::Scalar => "scalar",
        }
    }

    /// Whether readers should avoid all fast paths.
    pub(crate) fn is_scalar(self) -> bool {
        self.0 == Choice::Scalar
    }

    /// Appends the boards at the start of `text` that follow `layout`, up to the first that does not.
    pub(crate) fn scan_text(self, layout: &Layout, text: &[u8], planes: bool, out: &mut Boards) {
        match self.0 {
            Choice::Scalar => scalar::scan(layout, text, planes, out),
            _ if planes => with_lanes!(self, lanes => fused::scan(lanes, layout, text, out)),
            #[cfg(target_arch = "x86_64")]
            Choice::Avx512(lanes) => lanes.vectorize(
                #[inline(always)]
                || x86::count(lanes, layout, text, &mut out.counts),
            ),
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(lanes) => lanes.vectorize(
                #[inline(always)]
                || x86::count(lanes, layout, text, &mut out.counts),
            ),
            #[cfg(target_arch = "x86_64")]
            Choice::Sse2(lanes) => lanes.vectorize(
                #[inline(always)]
                || fused::count(lanes::Masking::new(lanes, layout), layout, text, &mut out.counts),
            ),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
            Choice::Neon(lanes) => fused::count(lanes::Masking::new(lanes, layout), layout, text, &mut out.counts),
            Choice::Portable => fused::count(Bytewise { layout, wrong: 0 }, layout, text, &mut out.counts),
        }
    }

    /// Reads rows of `1`, `-1` and `0` from the start of `text`, up to shortly before the first unusual line.
    pub(crate) fn scan_signed(self, layout: SignedLayout, text: &[u8]) -> SignedRows {
        with_lanes!(self, lanes => signed::scan(lanes, layout, text))
    }

    /// Appends the counts of the packed `boards`. Returns false, with any counts appended, if a point
    /// of one of them has both colours or a spare bit is set.
    pub(crate) fn count_planes(self, size: Size, boards: &[u8], out: &mut Vec<Counts>) -> bool {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Choice::Avx512(lanes) => lanes.count_planes(size, boards, out),
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(lanes) => lanes.count_planes(size, boards, out),
            #[cfg(target_arch = "x86_64")]
            Choice::Sse2(lanes) => lanes.vectorize(
                #[inline(always)]
                || popcount::count(popcount::Words, size, boards, out),
            ),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
            Choice::Neon(lanes) => popcount::count(lanes, size, boards, out),
            Choice::Portable => popcount::count(popcount::Words, size, boards, out),
            Choice::Scalar => boards.chunks_exact(size.board_bytes()).all(|board| {
                out.push(planes::count(board));
                planes::flaw(size, board).is_none()
            }),
        }
    }

    /// Does [`count_planes`](Self::count_planes) for 19x19 `boards`, which lie near the start of `data`, and
    /// computes the CRC-32 of `data` in the same pass. Returns the checksum and whether all boards are valid,
    /// or `None` if this kernel has no such loop.
    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables, clippy::ptr_arg))]
    pub(crate) fn checksum_and_count(self, data: &[u8], boards: &[u8], out: &mut Vec<Counts>) -> Option<(u32, bool)> {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Choice::Avx512(lanes) => lanes.checksum_and_count(data, boards, out),
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(lanes) => lanes.checksum_and_count(data, boards, out),
            _ => None,
        }
    }

    /// Runs `work` with this kernel's instructions, for the compiler to use in whatever it inlines.
    #[inline(always)]
    pub(crate) fn vectorize<T>(self, work: impl FnOnce() -> T) -> T {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Choice::Avx512(lanes) => lanes.vectorize(work),
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(lanes) => lanes.vectorize(work),
            _ => work(),
        }
    }

    /// Returns the XOR of all bytes, which is the least work that reads them all.
    pub(crate) fn xor(self, bytes: &[u8], prefetch: bool) -> u8 {
        self.vectorize(
            #[inline(always)]
            || prefetch::xor(bytes, prefetch),
        )
    }
}

impl Default for Kernel {
    fn default() -> Kernel {
        Kernel::available()[0]
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Kernel {
    type Err = Error;

    fn from_str(name: &str) -> Result<Kernel, Error> {
        let wanted = name.to_ascii_lowercase().replace('-', "");
        let available = Kernel::available();
        available.iter().copied().find(|kernel| kernel.name() == wanted || wanted == "auto").ok_or_else(|| {
            let problem =
                if NAMES.contains(&&*wanted) { "this CPU cannot run the kernel" } else { "there is no kernel" };
            let names: Vec<_> = available.iter().map(|kernel| kernel.name()).collect();
            Error::usage(format!("{problem} '{name}'; available here: {}", names.join(", ")))
        })
    }
}
