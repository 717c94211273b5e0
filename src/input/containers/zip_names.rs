//! The names of a zip archive's members, which old writers store in the charset of their system.

use std::collections::HashMap;

use encoding_rs::{Encoding, UTF_8};
use rawzip::extra_fields::ExtraFieldId;
use rawzip::{ReaderAt, ZipArchive, ZipFileHeaderRecord};
use xxhash_rust::xxh3::xxh3_64;

use crate::formats::charset::{Sample, decode_name};

/// What the whole directory tells about its names.
pub(super) struct Names {
    /// The charset of the names that do not state theirs.
    charset: &'static Encoding,
    /// For the hash of each stored name, the last entry that has it.
    last_entries: HashMap<u64, usize>,
}

/// Returns the name in UTF-8, if the entry has it.
fn unicode_name(entry: &ZipFileHeaderRecord) -> Option<Vec<u8>> {
    let stored = entry.file_path();
    let field = entry.extra_fields().find(|(id, _)| *id == ExtraFieldId::INFO_ZIP_UNICODE_PATH);
    match field.map(|(_, data)| data) {
        // The checksum shows that the member has not been renamed since the field was written.
        Some(&[1, a, b, c, d, ref name @ ..])
            if u32::from_le_bytes([a, b, c, d]) == crc32fast::hash(stored.as_ref()) && !name.is_empty() =>
        {
            Some(name.to_vec())
        }
        _ => entry.flags().is_utf8().then(|| stored.as_ref().to_vec()),
    }
}

fn hash(entry: &ZipFileHeaderRecord) -> u64 {
    xxh3_64(unicode_name(entry).as_deref().unwrap_or(entry.file_path().as_ref()))
}

impl Names {
    pub fn survey(zip: &ZipArchive<impl ReaderAt>, buffer: &mut [u8]) -> Result<Names, rawzip::Error> {
        let (mut entries, mut sample, mut last_entries) = (zip.entries(buffer), Sample::default(), HashMap::new());
        for index in 0.. {
            let Some(entry) = entries.next_entry()? else { break };
            last_entries.insert(hash(&entry), index);
            if unicode_name(&entry).is_none() {
                sample.add(entry.file_path().as_ref());
            }
        }
        Ok(Names { charset: sample.charset(None), last_entries })
    }

    /// Returns the name of entry number `index`, or `None` if a later entry replaces it, as it would in unpacking.
    pub fn of(&self, entry: &ZipFileHeaderRecord, index: usize) -> Option<String> {
        self.last_entries.get(&hash(entry)).filter(|&&last| last == index)?;
        Some(match unicode_name(entry) {
            Some(name) => decode_name(&name, UTF_8),
            None => decode_name(entry.file_path().as_ref(), self.charset),
        })
    }
}
