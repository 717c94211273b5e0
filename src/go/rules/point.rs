//! The type of a board point.

use std::ops::{Index, IndexMut};

/// A point of a board as engines number it, or a pass. [`Game::point`](super::Game::point) makes one, and
/// [`Game::move_at`](super::Game::move_at) reads it.
///
/// It is an index into the board with a rim around it, and so into maps such as ownership. A pass is none.
/// A point that may be absent is an `Option<Point>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(u16);

/// The move that places no stone. It lies outside every grid, so indexing with it panics.
pub const PASS: Point = Point(u16::MAX);

impl Point {
    #[inline(always)]
    pub(crate) const fn from_index(index: usize) -> Point {
        Point(index as u16)
    }

    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    /// Returns the point on which this move places a stone, or `None` for a pass.
    #[inline(always)]
    pub(crate) fn placed(self) -> Option<Point> {
        (self != PASS).then_some(self)
    }
}

macro_rules! index_by_point {
    ($container:ty) => {
        impl<T> Index<Point> for $container {
            type Output = T;

            #[inline(always)]
            fn index(&self, point: Point) -> &T {
                &self[point.index()]
            }
        }

        impl<T> IndexMut<Point> for $container {
            #[inline(always)]
            fn index_mut(&mut self, point: Point) -> &mut T {
                &mut self[point.index()]
            }
        }
    };
}

index_by_point!([T]);
index_by_point!(Vec<T>);
