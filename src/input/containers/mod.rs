//! Folders and archives, which hold other files.

pub(super) mod folder;
mod links;
mod members;
#[cfg(feature = "archives")]
mod npz;
#[cfg(feature = "archives")]
pub(super) mod seven_zip;
#[cfg(feature = "archives")]
pub(super) mod tar;
#[cfg(feature = "archives")]
pub(super) mod zip;
#[cfg(feature = "archives")]
mod zip_names;
