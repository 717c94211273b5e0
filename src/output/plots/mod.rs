//! Boards, histograms and charts, drawn as text or SVG.

#[cfg(any(feature = "go", feature = "ewn"))]
pub(crate) mod chart;
pub(crate) mod diagram;
pub(crate) mod histogram;
pub(crate) mod svg;
