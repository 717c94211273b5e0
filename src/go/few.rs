//! A short list on the stack, for the inner loops.

use std::ops::{Deref, DerefMut};

/// Holds up to `N` items and ignores any more.
#[derive(Clone, Copy, Debug)]
pub struct Few<T, const N: usize> {
    items: [T; N],
    len: usize,
}

impl<T: Copy + Default + PartialEq, const N: usize> Few<T, N> {
    #[inline]
    pub fn new() -> Self {
        Few { items: [T::default(); N], len: 0 }
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        if self.len < N {
            self.items[self.len] = item;
            self.len += 1;
        }
    }

    /// Adds `item` unless it is there already, and says whether it was new.
    #[inline]
    pub fn insert(&mut self, item: T) -> bool {
        let is_new = self.iter().all(|other| *other != item);
        if is_new {
            self.push(item);
        }
        is_new
    }
}

impl<T, const N: usize> Deref for Few<T, N> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[..self.len.min(N)]
    }
}

impl<T, const N: usize> DerefMut for Few<T, N> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.len.min(N)]
    }
}
