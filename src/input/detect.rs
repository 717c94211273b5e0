//! Detects the format of an input from its first bytes and its name.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

#[cfg(feature = "compression")]
use crate::formats::frames::Framing;
use crate::formats::packed::block;
use crate::formats::records::RecordFormat;
use crate::formats::text::sniff::{Likeness, likeness};
use crate::formats::{games, leela, npy, sgf};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Codec {
    Gzip,
    Zstd,
    Xz,
    Bzip2,
    Lz4,
}

#[cfg(feature = "compression")]
impl Codec {
    /// Returns how frames are found from the start of a file on, if they can be.
    pub(super) fn framing(self) -> Option<Framing> {
        match self {
            Codec::Gzip => Some(Framing::Gzip),
            Codec::Zstd => Some(Framing::Zstd),
            Codec::Bzip2 => Some(Framing::Bzip2),
            Codec::Xz | Codec::Lz4 => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    Folder,
    Compressed(Codec),
    Tar,
    Zip,
    Utf16,
    Packed,
    Npy,
    KataGo,
    Leela,
    Games,
    Records(RecordFormat),
    /// Input in no other format is read as judge text.
    Text,
}

impl Format {
    pub const SGF: Format = Format::Records(RecordFormat::Sgf);

    pub fn name(self) -> &'static str {
        match self {
            Format::Folder => "folder",
            Format::Compressed(Codec::Gzip) => "gzip",
            Format::Compressed(Codec::Zstd) => "zstd",
            Format::Compressed(Codec::Xz) => "xz",
            Format::Compressed(Codec::Bzip2) => "bzip2",
            Format::Compressed(Codec::Lz4) => "LZ4",
            Format::Tar => "tar",
            Format::Zip => "zip",
            Format::Utf16 => "UTF-16",
            Format::Packed => "packed (.stones version 1)",
            Format::Npy => "NumPy array",
            Format::KataGo => "KataGo training rows",
            Format::Leela => "Leela Zero chunk",
            Format::Games => "stored games (.games version 1)",
            Format::Records(format) => format.name(),
            Format::Text => "judge text",
        }
    }

    /// Names formats that lie within each other, which are given from the outside in.
    pub(crate) fn describe(layers: &[Format]) -> String {
        layers.iter().rev().map(|layer| layer.name()).collect::<Vec<_>>().join(" in ")
    }

    /// Whether the format holds boards itself, and not other files.
    pub fn holds_boards(self) -> bool {
        self >= Format::Packed
    }

    pub fn of(head: &[u8]) -> Format {
        match head {
            [0x1F, 0x8B, ..] => Format::Compressed(Codec::Gzip),
            // The second is LZ4's legacy format.
            _ if matches!(
                after_skippable_frames(head),
                [0x04, 0x22, 0x4D, 0x18, ..] | [0x02, 0x21, 0x4C, 0x18, ..]
            ) =>
            {
                Format::Compressed(Codec::Lz4)
            }
            // The second is a skippable frame, which parallel compressors put first.
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Format::Compressed(Codec::Zstd),
            [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => Format::Compressed(Codec::Xz),
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31 | 0x17, ..] => Format::Compressed(Codec::Bzip2),
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Format::Zip,
            _ if head.starts_with(npy::MAGIC) => Format::Npy,
            _ if head.first_chunk().is_some_and(|header| {
                is_tar_header(header) || header[257..].starts_with(b"ustar") && header.contains(&0)
            }) =>
            {
                Format::Tar
            }
            _ if head.chunks(block::BLOCK_BYTES).any(|block| block.starts_with(&block::MAGIC))
                || block::has_magic(head) =>
            {
                Format::Packed
            }
            _ if games::has_magic(head) => Format::Games,
            _ => match RecordFormat::of(head) {
                Some(format) => Format::Records(format),
                None if leela::chunk_size(head).is_some() => Format::Leela,
                None => utf16_encoding(head).map_or(Format::Text, |_| Format::Utf16),
            },
        }
    }
}

/// Passes the skippable frames at the start of `head`, which are the same in zstd and LZ4.
fn after_skippable_frames(mut head: &[u8]) -> &[u8] {
    while let &[0x50..=0x5F, 0x2A, 0x4D, 0x18, a, b, c, d, ref rest @ ..] = head {
        head = rest.get(u32::from_le_bytes([a, b, c, d]) as usize..).unwrap_or_default();
    }
    head
}

/// Whether a tar header's checksum is right.
pub(super) fn is_tar_header(header: &[u8; 512]) -> bool {
    let field = str::from_utf8(&header[148..156]).unwrap_or_default().trim_matches([' ', '\0']);
    let sum = |bytes: &[u8]| bytes.iter().map(|&byte| u32::from(byte)).sum::<u32>();
    // The field counts as eight spaces.
    u32::from_str_radix(field, 8).is_ok_and(|stored| stored == sum(header) - sum(&header[148..156]) + 8 * 32)
        && header.contains(&0)
}

/// Recognises UTF-16 by its byte order mark, or by the zero byte of each ASCII character.
pub(crate) fn utf16_encoding(head: &[u8]) -> Option<&'static Encoding> {
    let pairs = head[..head.len().min(128)].as_chunks::<2>().0;
    let mostly_ascii = |low: usize| {
        let ascii = pairs.iter().filter(|pair| pair[1 - low] == 0 && matches!(pair[low], b'\t'..=b'~'));
        4 * ascii.count() > 3 * pairs.len()
    };
    match head {
        [0xFF, 0xFE, ..] => Some(UTF_16LE),
        [0xFE, 0xFF, ..] => Some(UTF_16BE),
        _ if mostly_ascii(0) => Some(UTF_16LE),
        _ => mostly_ascii(1).then_some(UTF_16BE),
    }
}

pub(crate) const COMPRESSED_ENDINGS: [&str; 5] = ["gz", "zst", "xz", "bz2", "lz4"];
const BINARY_ENDINGS: [&str; 10] = ["stones", "games", "npy", "npz", "tar", "zip", "tgz", "tzst", "txz", "tbz2"];
const DOCUMENT_NAMES: [&str; 7] = ["readme", "license", "licence", "copying", "notice", "changelog", "authors"];
const DOCUMENT_ENDINGS: [&str; 14] =
    ["md", "rst", "html", "htm", "tex", "py", "ipynb", "sh", "c", "cpp", "rs", "js", "json", "svg"];

/// The kind of file that a name suggests. It matters only if the content is not clear.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Naming {
    Records(RecordFormat),
    /// A binary format.
    Format,
    Dump,
    Document,
    Nothing,
}

impl Naming {
    /// `decompressed` drops the ending that the compression added.
    pub fn of(name: &str, decompressed: bool) -> Naming {
        let name = name.rsplit('/').next().unwrap_or(name).to_ascii_lowercase();
        let mut endings = name
            .rsplit('.')
            .take(name.matches('.').count())
            .skip_while(|ending| decompressed && COMPRESSED_ENDINGS.contains(ending));
        let ending = endings.next().unwrap_or_default();
        let stem = name.split(['.', '-', '_']).next().unwrap_or_default();
        if name.starts_with('.') {
            Naming::Document
        } else if let Some(format) = RecordFormat::by_ending(ending) {
            Naming::Records(format)
        } else if BINARY_ENDINGS.contains(&ending) || COMPRESSED_ENDINGS.contains(&ending) {
            Naming::Format
        } else if DOCUMENT_ENDINGS.contains(&ending) || DOCUMENT_NAMES.contains(&stem) || name == "version" {
            Naming::Document
        } else if matches!(ending, "txt" | "in" | "dump") {
            Naming::Dump
        } else {
            Naming::Nothing
        }
    }
}

/// Whether a member of a folder or archive that is in no other format is a dump, whole or damaged.
pub(super) fn is_dump(head: &[u8], naming: Naming) -> bool {
    match (likeness(head), naming) {
        (Likeness::Clear, _) => true,
        (_, Naming::Document) => false,
        (Likeness::Some, _) | (_, Naming::Format | Naming::Records(_)) => true,
        // A failed copy leaves a file empty, or full of zeros.
        (Likeness::None, Naming::Dump) => head.is_empty() || head.contains(&0),
        (Likeness::None, Naming::Nothing) => false,
    }
}

/// Whether text with this head and name is certain to be read as a dump.
pub(crate) fn is_surely_dump(head: &[u8], name: &str, is_member: bool) -> bool {
    match likeness(head) {
        Likeness::Clear => true,
        Likeness::Some => !sgf::has_record(head, false) && (!is_member || is_dump(head, Naming::of(name, false))),
        Likeness::None => false,
    }
}
