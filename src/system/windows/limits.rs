//! Windows has no `ulimit`.

pub fn address_space_limit() -> Option<u64> {
    None
}

pub fn adapt_process() {}
