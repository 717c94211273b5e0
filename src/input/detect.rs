//! Detects the format of an input from its first bytes and its name.

use encoding_rs::{Encoding, UTF_8};

#[cfg(feature = "compression")]
use crate::formats::frames::Framing;
use crate::formats::packed::block;
use crate::formats::records::RecordFormat;
use crate::formats::table::TableSyntax;
use crate::formats::{games, leela, npy};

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
    SevenZip,
    /// An archive or compression of this name, for which there is no reader.
    Unreadable(&'static str),
    Utf16,
    Packed,
    /// What a packed file is called if its first block has sides to move or komi. Detection gives `Packed` for it.
    PackedWithTurns,
    Npy,
    KataGo,
    Leela,
    Games,
    Records(RecordFormat),
    Table(TableSyntax),
    Diagrams,
    /// A dump in other symbols than the judge's.
    OtherText,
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
            Format::SevenZip => "7z",
            Format::Unreadable(name) => name,
            Format::Utf16 => "UTF-16",
            Format::Packed => "packed (.stones version 1)",
            Format::PackedWithTurns => "packed (.stones version 2)",
            Format::Npy => "NumPy array",
            Format::KataGo => "KataGo training rows",
            Format::Leela => "Leela Zero chunk",
            Format::Games => "stored games (.games version 1)",
            Format::Records(format) => format.name(),
            Format::Table(syntax) => syntax.name(),
            Format::Diagrams => "diagrams",
            Format::OtherText => "text in other symbols",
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

    /// The format of a dump in these symbols.
    pub(crate) fn of_dump(is_judges: bool) -> Format {
        if is_judges { Format::Text } else { Format::OtherText }
    }

    pub fn of(head: &[u8]) -> Format {
        if let Some((_, name)) = UNREADABLE.iter().find(|(magic, _)| head.starts_with(magic)) {
            return Format::Unreadable(name);
        } else if let Some(syntax) = TableSyntax::by_magic(head) {
            return Format::Table(syntax);
        }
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
            [b'7', b'z', 0xBC, 0xAF, 0x27, 0x1C, ..] => Format::SevenZip,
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
            _ => match Encoding::for_bom(head) {
                Some((encoding, _)) if encoding == UTF_8 => Format::Text,
                Some(_) => Format::Utf16,
                None => match RecordFormat::of(head) {
                    Some(format) => Format::Records(format),
                    None => leela::chunk_size(head).map_or(Format::Text, |_| Format::Leela),
                },
            },
        }
    }
}

/// The magic numbers of archives and compression that may hold boards, and that must be unpacked first.
const UNREADABLE: [(&[u8], &str); 14] = [
    (b"Rar!\x1A\x07", "RAR"),
    (b"MSCF\0\0\0\0", "CAB"),
    (b"LZIP\x01", "lzip"),
    (b"\x89LZO\0", "lzop"),
    (b"\x5D\0\0\x80\0", "LZMA"),
    (b"\x1F\x9D\x90", "Unix compress"),
    (b"\xFF\x06\0\0sNaPpY", "Snappy"),
    (b"0707010", "cpio"),
    (b"0707070", "cpio"),
    (b"hsqs", "SquashFS"),
    (b"xar!\0", "XAR"),
    (b"MSWIM\0\0\0", "WIM"),
    (b"7kSt\xA0\x31\x83\xD3", "ZPAQ"),
    (b"PK\x07\x08", "split zip"),
];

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

pub(crate) const COMPRESSED_ENDINGS: [&str; 5] = ["gz", "zst", "xz", "bz2", "lz4"];
const BINARY_ENDINGS: [&str; 19] = [
    "stones", "games", "npy", "npz", "tar", "zip", "tgz", "tzst", "txz", "tbz2", "7z", "rar", "cab", "lzh", "lha",
    "arj", "ace", "lzma", "cpio",
];
const DOCUMENT_NAMES: [&str; 7] = ["readme", "license", "licence", "copying", "notice", "changelog", "authors"];
const DOCUMENT_ENDINGS: [&str; 29] = [
    "md", "rst", "html", "htm", "tex", "py", "ipynb", "sh", "c", "cpp", "rs", "js", "json", "svg", "h", "hpp", "cc",
    "cs", "go", "java", "kt", "ts", "rb", "pl", "lua", "jl", "toml", "yaml", "yml",
];

/// The kind of file that a name suggests. It matters only if the content is not clear.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Naming {
    Records(RecordFormat),
    /// A binary format.
    Format,
    Dump,
    Table,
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
        } else if matches!(ending, "csv" | "tsv" | "jsonl" | "ndjson") {
            Naming::Table
        } else {
            Naming::Nothing
        }
    }
}
