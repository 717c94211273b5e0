//! Floats aligned to cache lines.

use std::alloc::{Layout, handle_alloc_error};
use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;

/// The channels in a [`Line`].
pub const LINE: usize = 16;

/// One cache line of channels. Channels past a layer's last are zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(64))]
pub struct Line(pub [f32; LINE]);

/// The lines that hold `channels`.
pub fn lines_for(channels: usize) -> usize {
    channels.div_ceil(LINE)
}

/// The floats of `lines`, in order.
#[inline(always)]
pub fn floats(lines: &[Line]) -> &[f32] {
    // SAFETY: a line is `LINE` floats without padding.
    unsafe { std::slice::from_raw_parts(lines.as_ptr().cast(), lines.len() * LINE) }
}

/// As [`floats`], for writing.
#[inline(always)]
pub fn floats_mut(lines: &mut [Line]) -> &mut [f32] {
    // SAFETY: a line is `LINE` floats without padding.
    unsafe { std::slice::from_raw_parts_mut(lines.as_mut_ptr().cast(), lines.len() * LINE) }
}

/// Lines that start as zeros. Large buffers ask for huge pages, since a convolution walks many pages at once.
pub struct Buffer(Storage);

enum Storage {
    Small(Vec<Line>),
    /// A mapping, and the lines that are used of it.
    Large(MmapMut, usize),
}

const HUGE_PAGE: usize = 2 << 20;
/// The fewest bytes that are worth a huge page.
const LEAST_IN_HUGE_PAGE: usize = HUGE_PAGE / 4;

impl Buffer {
    /// A buffer of this many lines. Like a `Vec`, it panics if they take more than `isize::MAX` bytes.
    pub fn zeros(lines: usize) -> Buffer {
        let layout = Layout::array::<Line>(lines).expect("a buffer must fit the address space");
        let bytes = layout.size();
        if bytes < LEAST_IN_HUGE_PAGE {
            return Buffer(Storage::Small(vec![Line::default(); lines]));
        }
        let pages = MmapMut::map_anon(bytes.next_multiple_of(HUGE_PAGE)).unwrap_or_else(|_| handle_alloc_error(layout));
        // The advice affects only speed, so a refusal is ignored.
        #[cfg(target_os = "linux")]
        let _ =
            pages.advise_range(memmap2::Advice::HugePage, 0, (bytes - LEAST_IN_HUGE_PAGE).next_multiple_of(HUGE_PAGE));
        Buffer(Storage::Large(pages, lines))
    }

    /// The first `lines` lines, with whatever earlier use left in them. The buffer grows to hold them.
    pub fn take(&mut self, lines: usize) -> &mut [Line] {
        if self.len() < lines {
            *self = Buffer::zeros(lines);
        }
        &mut self[..lines]
    }
}

impl Default for Buffer {
    fn default() -> Buffer {
        Buffer::zeros(0)
    }
}

impl Deref for Buffer {
    type Target = [Line];

    fn deref(&self) -> &[Line] {
        match &self.0 {
            Storage::Small(lines) => lines,
            // SAFETY: the mapping is private, aligned to a page and that long, and any bits are a valid line.
            Storage::Large(pages, lines) => unsafe { std::slice::from_raw_parts(pages.as_ptr().cast(), *lines) },
        }
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [Line] {
        match &mut self.0 {
            Storage::Small(lines) => lines,
            // SAFETY: as in `deref`, and `self` is borrowed exclusively.
            Storage::Large(pages, lines) => unsafe {
                std::slice::from_raw_parts_mut(pages.as_mut_ptr().cast(), *lines)
            },
        }
    }
}
