//! The text formats of game records, and which parser reads each.

use crate::formats::draft::{Draft, NeedMore, Scanned};
use crate::formats::servers::{gib, lines, ngf, ogs, strays, ugf};
use crate::formats::sgf;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RecordFormat {
    Sgf,
    Gib,
    Ngf,
    Ugf,
    Ogs,
    Lines,
}

impl RecordFormat {
    /// Returns the format that `head`, the first bytes of a file, clearly begins as.
    pub fn of(head: &[u8]) -> Option<RecordFormat> {
        match () {
            () if sgf::starts_with_record(head) => Some(RecordFormat::Sgf),
            () if gib::starts_file(head) => Some(RecordFormat::Gib),
            () if ugf::starts_file(head) => Some(RecordFormat::Ugf),
            () if ogs::starts_file(head) => Some(RecordFormat::Ogs),
            () if lines::starts_file(head) => Some(RecordFormat::Lines),
            () if sgf::starts_with_bare_root(head) => Some(RecordFormat::Sgf),
            () => ngf::starts_file(head).then_some(RecordFormat::Ngf),
        }
    }

    /// Returns the format that a lower-case file ending stands for, so that a damaged record is still reported.
    pub fn by_ending(ending: &str) -> Option<RecordFormat> {
        match ending {
            "sgf" | "sgfs" => Some(RecordFormat::Sgf),
            "gib" => Some(RecordFormat::Gib),
            "ngf" => Some(RecordFormat::Ngf),
            "ugf" | "ugi" => Some(RecordFormat::Ugf),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            RecordFormat::Sgf => "SGF",
            RecordFormat::Gib => "Tygem GIB",
            RecordFormat::Ngf => "WBaduk NGF",
            RecordFormat::Ugf => "PandaNet UGF",
            RecordFormat::Ogs => "OGS JSON",
            RecordFormat::Lines => "one game a line",
        }
    }

    /// What a record begins with, for the message about a file that has none.
    pub(super) fn opening(self) -> &'static str {
        match self {
            RecordFormat::Sgf => "`(;`",
            RecordFormat::Gib => "`\\HS`",
            RecordFormat::Ngf => "a header of 12 lines",
            RecordFormat::Ugf => "`[Header]`",
            RecordFormat::Ogs => "a JSON object",
            RecordFormat::Lines => "an id, a tab and SGF nodes",
        }
    }

    /// Reads what stands at the start of `bytes`. `complete` says whether the file ends with them.
    pub(super) fn scan(
        self,
        bytes: &[u8],
        complete: bool,
        with_info: bool,
        draft: &mut Draft,
    ) -> Result<Scanned, NeedMore> {
        let scan = match self {
            RecordFormat::Sgf => sgf::scan,
            RecordFormat::Gib => gib::scan,
            RecordFormat::Ngf => ngf::scan,
            RecordFormat::Ugf => ugf::scan,
            RecordFormat::Ogs => ogs::scan,
            RecordFormat::Lines => lines::scan,
        };
        let is_in_book = draft.book.is_some();
        match scan(bytes, complete, with_info, draft)? {
            Scanned::Other(len) if !is_in_book && !bytes[..len].trim_ascii().is_empty() => {
                strays::pass_text(bytes, len, complete, draft)
            }
            // The move shows that any mark before it is whole.
            moves @ Scanned::StrayMoves(len) => match strays::pass_text(bytes, len, true, draft)? {
                Scanned::Other(_) => Ok(moves),
                record => Ok(record),
            },
            scanned => Ok(scanned),
        }
    }

    /// Returns where a record probably begins in `chunk`, for the formats whose files hold many games.
    pub(super) fn guess_start(self, chunk: &[u8]) -> Option<usize> {
        match self {
            RecordFormat::Sgf => sgf::guess_start(chunk),
            RecordFormat::Ogs => memchr::memmem::find(chunk, b"\n{").map(|end| end + 1),
            RecordFormat::Lines => memchr::memchr(b'\n', chunk).map(|end| end + 1),
            RecordFormat::Gib | RecordFormat::Ngf | RecordFormat::Ugf => None,
        }
    }
}
