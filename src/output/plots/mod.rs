//! Boards, histograms and charts, drawn as text or SVG.

#[cfg(any(feature = "go", feature = "ewn"))]
pub mod chart;
pub mod diagram;
pub mod histogram;
pub mod svg;
