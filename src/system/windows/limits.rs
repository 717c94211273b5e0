//! Windows has no `ulimit`.

pub fn adapt_process() {}
