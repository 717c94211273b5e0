//! Finds the charset of a record's text or of names in an archive, which writers often leave out or get wrong.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, SHIFT_JIS, UTF_8};

/// Detection gains little from more text than this.
const SAMPLE_BYTES: usize = 4096;

/// The detector takes its hint as the domain of a country in which a charset is at home.
const HOME_DOMAINS: [(&str, &[&str]); 14] = [
    ("cn", &["GBK", "gb18030"]),
    ("tw", &["Big5"]),
    ("jp", &["Shift_JIS", "EUC-JP", "ISO-2022-JP"]),
    ("kr", &["EUC-KR"]),
    ("fr", &["windows-1252", "ISO-8859-15"]),
    ("cz", &["windows-1250"]),
    ("pl", &["ISO-8859-2"]),
    ("ru", &["windows-1251", "KOI8-R", "KOI8-U", "IBM866", "ISO-8859-5"]),
    ("gr", &["windows-1253", "ISO-8859-7"]),
    ("tr", &["windows-1254"]),
    ("il", &["windows-1255", "ISO-8859-8", "ISO-8859-8-I"]),
    ("lt", &["windows-1257", "ISO-8859-13", "ISO-8859-4"]),
    ("vn", &["windows-1258"]),
    ("th", &["windows-874"]),
];

/// Pieces of text in one charset.
#[derive(Default)]
pub(crate) struct Sample(Vec<u8>);

impl Sample {
    /// Takes a piece that is more than plain ASCII, while there is room.
    pub fn add(&mut self, text: &[u8]) {
        if self.0.len() < SAMPLE_BYTES && text.len() <= SAMPLE_BYTES && (!text.is_ascii() || text.contains(&0x1B)) {
            self.0.extend_from_slice(text);
            self.0.push(b' ');
        }
    }

    /// Detects the charset. The one that the text names for itself is only a hint: tools convert files and keep it.
    pub fn charset(&self, label: Option<&'static Encoding>) -> &'static Encoding {
        if self.0.is_empty() {
            return UTF_8;
        }
        let escapes = if label == Some(UTF_8) { Iso2022JpDetection::Deny } else { Iso2022JpDetection::Allow };
        let home = label.and_then(|label| HOME_DOMAINS.iter().find(|(_, names)| names.contains(&label.name())));
        let mut detector = EncodingDetector::new(escapes);
        detector.feed(&self.0, true);
        detector.guess(home.map(|(domain, _)| domain.as_bytes()), Utf8Detection::Allow)
    }
}

pub(crate) fn named(label: &[u8]) -> Option<&'static Encoding> {
    let label = String::from_utf8_lossy(label).trim().to_ascii_lowercase();
    let label = match &*label {
        "cp932" | "shiftjis" => return Some(SHIFT_JIS),
        "cp936" => "gbk",
        "cp949" | "euckr" => "euc-kr",
        "cp950" => "big5",
        label => label,
    };
    Encoding::for_label_no_replacement(label.as_bytes())
}

/// Decodes a file's name so that different bytes stay different. What cannot be decoded is written as in a URL.
pub(crate) fn decode_name(name: &[u8], charset: &'static Encoding) -> String {
    let text = charset.decode_without_bom_handling_and_without_replacement(name);
    if let Some(text) = text.filter(|text| charset.encode(text).0 == name) {
        return text.into_owned();
    }
    let escaped = |chunk: std::str::Utf8Chunk| {
        chunk.invalid().iter().fold(chunk.valid().to_owned(), |text, byte| text + &format!("%{byte:02X}"))
    };
    name.utf8_chunks().map(escaped).collect()
}
