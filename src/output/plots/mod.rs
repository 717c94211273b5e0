//! Boards, histograms and charts, drawn as text or SVG.

pub mod chart;
pub mod diagram;
pub mod groups;
pub mod heatmap;
pub mod histogram;
#[cfg(any(feature = "go", feature = "explore"))]
pub mod page;
pub mod svg;
