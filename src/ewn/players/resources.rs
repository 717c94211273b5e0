//! The networks and tablebases that players draw on.

use std::sync::{Arc, Once, OnceLock};

use crate::ewn::networks::Networks;
use crate::ewn::search::Limit;
use crate::ewn::tablebase::{Extent, Tablebase};

/// The networks and the tablebase that the user has given in place of the built-in ones.
#[derive(Clone, Default)]
pub struct Resources {
    pub networks: Networks,
    pub tablebase: Option<Arc<Tablebase>>,
}

/// Returns the tablebase of two pieces a side, which a background thread starts to build at the first call.
///
/// A player with a time limit gets `None` until it is ready. A player with a node limit waits for it, so that its moves
/// are repeatable.
pub(super) fn built_in_tablebase(limit: Limit) -> Option<Arc<Tablebase>> {
    static BUILT: OnceLock<Option<Arc<Tablebase>>> = OnceLock::new();
    static STARTED: Once = Once::new();
    STARTED.call_once(|| match rayon::ThreadPoolBuilder::new().num_threads(1).build() {
        Ok(pool) => pool.spawn(|| _ = BUILT.set(Tablebase::build(Extent::TWO_A_SIDE, &|_| ()).ok().map(Arc::new))),
        Err(_) => _ = BUILT.set(None),
    });
    if let Limit::Time(_) = limit { BUILT.get()?.clone() } else { BUILT.wait().clone() }
}
