//! What playouts contribute to a judgment.

/// What playouts say of each point. Positive values favour Black.
#[derive(Clone, Copy)]
pub enum PlayoutEvidence<'a> {
    /// No playouts were run.
    None,
    /// The mean owner of the point at the end of playouts from this position.
    Ownership(&'a [f32]),
    /// What playouts added to the log odds of life in a position one or two moves earlier.
    EarlierCorrection(&'a [f32]),
}
