//! Windows refuses to truncate a file while it is mapped, so a mapping needs no guard.

pub struct Watch;

impl Watch {
    pub fn new(_mapped: &[u8]) -> Option<Watch> {
        Some(Watch)
    }

    pub fn is_lost(&self) -> bool {
        false
    }
}

pub fn ensure_guarded() -> bool {
    true
}
