//! The type of a board point.

use std::ops::{Index, IndexMut};

/// A place in the arrays of a [`Grid`](super::Grid), or [`PASS`] where it stands for a move.
///
/// A point that may be absent is an `Option<Point>`. Whether a point is on the rim, the position tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(u16);

/// The move that places no stone. It lies outside every grid, so indexing with it panics.
pub const PASS: Point = Point(u16::MAX);

impl Point {
    #[inline(always)]
    pub const fn from_index(index: usize) -> Point {
        Point(index as u16)
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Returns the point on which this move places a stone, or `None` for a pass.
    #[inline(always)]
    pub fn placed(self) -> Option<Point> {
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
