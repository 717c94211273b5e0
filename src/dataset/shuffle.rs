//! A uniform shuffle of more items than memory holds.
//!
//! Each item goes to a random bucket on the disk, and the buckets are shuffled one by one (Rao and Sandelius).

use std::path::PathBuf;

use super::spool::Spool;
use crate::error::Result;
use crate::output::Destination;
use crate::random::Random;

const BUCKETS: usize = 256;
/// A larger bucket is shuffled on the disk again. With these two, that happens beyond about 100 million boards.
const MAX_BUCKET_BYTES: usize = 64 << 20;

pub(super) struct Shuffle {
    folder: PathBuf,
    spool: Spool,
    items: [u64; BUCKETS],
    max_bucket_bytes: usize,
    random: Random,
    framed: Vec<u8>,
}

/// Takes an item off the start of `bytes`, where it follows its length.
pub(super) fn take_framed<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let len = u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?);
    bytes.split_off(..len as usize)
}

pub(super) fn append_framed(item: &[u8], out: &mut Vec<u8>) {
    out.extend((item.len() as u32).to_le_bytes());
    out.extend_from_slice(item);
}

impl Shuffle {
    /// Its temporary files are in `folder`.
    pub fn new(folder: PathBuf, seed: u64) -> Result<Shuffle> {
        let (spool, random) = (Spool::new(Destination::scratch_in(&folder)?, BUCKETS), Random::stream(seed, 0));
        Ok(Shuffle {
            folder,
            spool,
            items: [0; BUCKETS],
            max_bucket_bytes: MAX_BUCKET_BYTES,
            random,
            framed: Vec::new(),
        })
    }

    pub fn push(&mut self, item: &[u8]) -> Result<()> {
        let bucket = self.random.below(BUCKETS);
        self.items[bucket] += 1;
        self.framed.clear();
        append_framed(item, &mut self.framed);
        self.spool.push(bucket, &self.framed)
    }

    /// About the bytes of all items.
    pub fn bytes(&self) -> u64 {
        (0..BUCKETS).map(|bucket| self.spool.lane_bytes(bucket) as u64 - 4 * self.items[bucket]).sum()
    }

    /// Hands `take` the items in their new order.
    pub fn finish(mut self, take: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
        for bucket in 0..BUCKETS {
            let len = self.spool.lane_bytes(bucket);
            if len > self.max_bucket_bytes && self.items[bucket] > 1 {
                let mut inner = Shuffle {
                    max_bucket_bytes: self.max_bucket_bytes,
                    ..Shuffle::new(self.folder.clone(), self.random.word())?
                };
                self.spool.drain(bucket, |mut chunk| {
                    std::iter::from_fn(|| take_framed(&mut chunk)).try_for_each(|item| inner.push(item))
                })?;
                inner.finish(take)?;
                continue;
            }
            let mut bytes = Vec::with_capacity(len);
            self.spool.drain(bucket, |chunk| {
                bytes.extend_from_slice(chunk);
                Ok(())
            })?;
            let (mut rest, mut starts) = (&bytes[..], Vec::with_capacity(self.items[bucket] as usize));
            starts.extend(std::iter::from_fn(|| {
                Some((len - rest.len()) as u32).filter(|_| take_framed(&mut rest).is_some())
            }));
            self.random.shuffle(&mut starts);
            starts
                .into_iter()
                .filter_map(|start| take_framed(&mut &bytes[start as usize..]))
                .try_for_each(&mut *take)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shuffled(items: u32, item_bytes: usize, max_bucket_bytes: usize, seed: u64) -> Vec<u32> {
        let (mut shuffle, mut order) =
            (Shuffle { max_bucket_bytes, ..Shuffle::new(std::env::temp_dir(), seed).unwrap() }, Vec::new());
        (0..items).for_each(|item| shuffle.push(&item.to_le_bytes().repeat(item_bytes / 4)).unwrap());
        let mut take = |item: &[u8]| {
            assert_eq!(item, item[..4].repeat(item_bytes / 4));
            order.push(u32::from_le_bytes(item[..4].try_into().unwrap()));
            Ok(())
        };
        shuffle.finish(&mut take).unwrap();
        order
    }

    #[test]
    fn every_item_comes_once_and_its_neighbours_are_random() {
        // The first spills to the disk, and the second shuffles each bucket on the disk again.
        for (item_bytes, max_bucket_bytes) in [(1000, MAX_BUCKET_BYTES), (4, 500)] {
            let mut order = shuffled(30_000, item_bytes, max_bucket_bytes, 1);
            // Of random neighbours half rise, with a standard deviation of 50 here.
            let rises = order.windows(2).filter(|pair| pair[0] < pair[1]).count();
            assert!(rises.abs_diff(15_000) < 200, "{rises}");
            order.sort_unstable();
            assert!(order.into_iter().eq(0..30_000));
        }
    }

    #[test]
    fn all_orders_are_equally_likely() {
        let mut times = std::collections::HashMap::<_, f64>::new();
        (0..1200).for_each(|seed| *times.entry(shuffled(4, 4, MAX_BUCKET_BYTES, seed)).or_default() += 1.0);
        // With 23 degrees of freedom, one trial in 1,000 has a chi-squared over 49.7.
        let chi_squared: f64 = times.values().map(|times| (times - 50.0).powi(2) / 50.0).sum();
        assert!(times.len() == 24 && chi_squared < 49.7, "{chi_squared}");
    }
}
