//! Measures the engine's judgment against game records.

mod calibration;
mod leads;

pub use calibration::Calibration;
pub use leads::leads;
