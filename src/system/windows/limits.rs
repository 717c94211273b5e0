//! Windows has no `ulimit`.

pub fn address_space_limit() -> Option<u64> {
    None
}

#[cfg(feature = "cli")]
pub fn adapt_process() {}
