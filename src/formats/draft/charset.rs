//! Finds the charset of a record's text, which writers often leave out or get wrong.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, SHIFT_JIS, UTF_8};

/// Returns the charset that the record names, unless `sample` contradicts it: tools convert files and keep the label.
pub(crate) fn choose(label: Option<&'static Encoding>, sample: &[u8]) -> &'static Encoding {
    let declared =
        label.filter(|charset| charset.decode_without_bom_handling_and_without_replacement(sample).is_some());
    let is_utf8 =
        UTF_8.decode_without_bom_handling_and_without_replacement(sample).is_some() && !sample.contains(&0x1B);
    // Two bytes of GBK or EUC-KR can be UTF-8 by chance; longer sequences hardly are.
    let by_chance = declared.is_some_and(|charset| !charset.is_single_byte()) && sample.iter().all(|&byte| byte < 0xE0);
    if is_utf8 && !by_chance {
        return UTF_8;
    }
    // A name cut off in mid-character spoils the sample, but is no reason to doubt `CA`.
    let errors = |charset: &'static Encoding| charset.decode_without_bom_handling(sample).0.matches('\u{fffd}').count();
    declared
        .or(label.filter(|&charset| errors(charset) == 1 && sample.iter().filter(|byte| !byte.is_ascii()).count() > 4))
        .unwrap_or_else(|| {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
            detector.feed(sample, true);
            detector.guess(None, Utf8Detection::Allow)
        })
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
    // UTF-16 has been turned into UTF-8 by now.
    Encoding::for_label_no_replacement(label.as_bytes()).filter(|charset| charset.output_encoding() == *charset)
}
