//! Fills the `leader` column of `count`.

use numpy::{PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;
use rayon::prelude::*;

use super::sources::{Keywords, counter};
use crate::board::Counts;
use crate::error::Error;
use crate::system::threads::{thread_count, thread_pool};

/// A thread's share at a time. Fewer boards than this are not worth starting threads for.
const BOARDS_A_TASK: usize = 1 << 18;

/// Copies one of the three `words` into `out` for each board. Both are NumPy strings, viewed as their code points.
///
/// The column takes five times the memory of the counts, so on one thread it takes as long as counting does.
#[pyfunction]
pub(super) fn fill_leaders(
    py: Python<'_>,
    counts: [PyReadonlyArray1<'_, i16>; 2],
    words: PyReadonlyArray1<'_, u32>,
    mut out: PyReadwriteArray1<'_, u32>,
    options: Keywords,
) -> PyResult<()> {
    let (black, white, words) = (counts[0].as_slice()?, counts[1].as_slice()?, words.as_slice()?);
    let (out, threads) = (out.as_slice_mut()?, thread_count(counter(options)?.settings.threads));
    let width = words.len() / 3;
    let fill = match width {
        5 => fill::<5>,
        8 => fill::<8>,
        _ => return Err(Error::usage("the leaders have an unknown width").into()),
    };
    py.detach(|| {
        // Where the system grants no threads, one does the job.
        match (threads > 1 && black.len() > BOARDS_A_TASK).then(|| thread_pool(threads)) {
            Some(Ok(pool)) => pool.install(|| {
                (
                    black.par_chunks(BOARDS_A_TASK),
                    white.par_chunks(BOARDS_A_TASK),
                    out.par_chunks_mut(width * BOARDS_A_TASK),
                )
                    .into_par_iter()
                    .for_each(|(black, white, out)| fill(black, white, words, out))
            }),
            _ => fill(black, white, words, out),
        }
    });
    Ok(())
}

fn fill<const WIDTH: usize>(black: &[i16], white: &[i16], words: &[u32], out: &mut [u32]) {
    let words = &words.as_chunks::<WIDTH>().0[..3];
    for ((out, &black), &white) in out.as_chunks_mut::<WIDTH>().0.iter_mut().zip(black).zip(white) {
        *out = words[Counts { black: black as u16, white: white as u16 }.leader_index()];
    }
}
