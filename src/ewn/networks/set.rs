//! The three networks that players use: the shipped ones, or those of a folder.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::cnn::Cnn;
use super::dense::Dense;
use super::ntuple::Ntuple;
use super::weights::{self, Network};
use crate::error::{Error, Result};
use crate::ewn::file_header;

pub(super) static DENSE: LazyLock<Arc<Dense>> = LazyLock::new(|| shipped(include_bytes!("shipped/dense.weights")));
pub(super) static NTUPLE: LazyLock<Arc<Ntuple>> = LazyLock::new(|| shipped(include_bytes!("shipped/ntuple.weights")));
pub(super) static CNN: LazyLock<Arc<Cnn>> = LazyLock::new(|| shipped(include_bytes!("shipped/cnn.weights")));

fn shipped<N: Network>(file: &[u8]) -> Arc<N> {
    Arc::new(weights::read(file).expect("the tests read the shipped weights"))
}

/// The networks that players use. Where one is `None`, they use the shipped one.
#[derive(Clone, Default)]
pub struct Networks {
    dense: Option<Arc<Dense>>,
    ntuple: Option<Arc<Ntuple>>,
    cnn: Option<Arc<Cnn>>,
}

impl Networks {
    /// The names of the files that are read from a folder.
    pub const FILES: [&str; 3] = [Dense::FILE, Ntuple::FILE, Cnn::FILE];

    /// Reads whichever weights a folder has, if any.
    pub fn found_in(folder: &Path) -> Result<Networks> {
        fn open<N: Network>(folder: &Path) -> Result<Option<Arc<N>>> {
            let path = folder.join(N::FILE);
            path.exists().then(|| file_header::open(&path, weights::read).map(Arc::new)).transpose()
        }
        Ok(Networks { dense: open(folder)?, ntuple: open(folder)?, cnn: open(folder)? })
    }

    /// Reads a folder that must have some weights.
    pub fn open(folder: &Path) -> Result<Networks> {
        match Networks::found_in(folder)? {
            Networks { dense: None, ntuple: None, cnn: None } => {
                let message = format!("expected a folder with {}, {} or {}", Dense::FILE, Ntuple::FILE, Cnn::FILE);
                Err(Error::usage(message).in_file(folder.display()))
            }
            networks => Ok(networks),
        }
    }

    pub fn dense(&self) -> Arc<Dense> {
        self.dense.clone().unwrap_or_else(|| DENSE.clone())
    }

    pub fn ntuple(&self) -> Arc<Ntuple> {
        self.ntuple.clone().unwrap_or_else(|| NTUPLE.clone())
    }

    pub fn cnn(&self) -> Arc<Cnn> {
        self.cnn.clone().unwrap_or_else(|| CNN.clone())
    }
}
