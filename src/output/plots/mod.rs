//! Boards, histograms and charts, drawn as text or SVG.

#[cfg(all(feature = "cli", any(feature = "go", feature = "ewn")))]
pub(crate) mod chart;
pub(crate) mod diagram;
#[cfg(feature = "cli")]
pub(crate) mod histogram;
#[cfg(feature = "cli")]
pub(crate) mod svg;
