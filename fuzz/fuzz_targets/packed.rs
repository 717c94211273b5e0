//! Reads any bytes as a packed file. The checksums are made valid, so that the checks behind them are reached.
#![no_main]

const BLOCK: usize = 16384;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [choice, bytes @ ..] = data else { return };
    // Blocks are given by their first and last 100 bytes, since a fuzzer will not find 16 KiB of them.
    let mut file = Vec::new();
    for part in bytes.chunks(200) {
        let mut block = [b"\x89STONES\n\0\0\0\0", part].concat();
        if part.len() == 200 {
            block.splice(112..112, vec![0; BLOCK - 212]);
        }
        let len = block.len() as u32;
        if let Some(field) = block.get_mut(28..32).filter(|_| choice % 8 != 0) {
            field.copy_from_slice(&len.to_le_bytes());
        }
        let checksum = crc32fast::hash(&block[12..]);
        block[8..12].copy_from_slice(&checksum.to_le_bytes());
        file.extend(block);
    }
    stonecount_fuzz::assert_same_as_scalar(&stonecount::Counter::new(), *choice | 64, &file);
});
