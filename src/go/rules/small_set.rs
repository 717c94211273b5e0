//! Lets a short list on the stack serve as a set.

use arrayvec::ArrayVec;
use smallvec::SmallVec;

use super::point::Point;

pub trait SmallSet {
    /// Adds `point` unless it is there already, and returns whether it was new.
    fn push_new(&mut self, point: Point) -> bool;
}

/// For sets with a known bound. It panics if the bound is wrong.
impl<const N: usize> SmallSet for ArrayVec<Point, N> {
    #[inline(always)]
    fn push_new(&mut self, point: Point) -> bool {
        let is_new = self.iter().all(|&other| other != point);
        if is_new {
            self.push(point);
        }
        is_new
    }
}

/// For sets that are usually small. It moves to the heap when it outgrows the stack.
impl<A: smallvec::Array<Item = Point>> SmallSet for SmallVec<A> {
    #[inline(always)]
    fn push_new(&mut self, point: Point) -> bool {
        let is_new = self.iter().all(|&other| other != point);
        if is_new {
            self.push(point);
        }
        is_new
    }
}
