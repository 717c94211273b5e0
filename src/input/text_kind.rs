//! Decides what a file is that starts with no magic number and with no game record.

use std::sync::Arc;

use encoding_rs::Encoding;

use super::detect::{Format, Naming};
use crate::error::{Error, Result, excerpt, message, setting};
use crate::formats::records::RecordFormat;
use crate::formats::table::{delimited, json_lines};
use crate::formats::text::sniff::{Likeness, is_mostly_rows, likeness};
use crate::formats::text::{Alphabet, find_alphabet};
use crate::formats::{diagrams, sgf};
use crate::settings::ReadSettings;

pub(super) enum TextKind {
    Dump(Arc<Alphabet>),
    Diagrams,
    Table(TextTable),
    Records(RecordFormat),
    /// A member of a folder or archive that holds no boards.
    Other,
}

pub(super) enum TextTable {
    Delimited(delimited::Header),
    JsonLines,
}

impl TextKind {
    pub fn of(head: &[u8], naming: Naming, is_member: bool, settings: &ReadSettings) -> Result<TextKind> {
        let (column, is_document) = (settings.board_column(), is_member && naming == Naming::Document);
        if json_lines::starts_table(head, column) {
            return Ok(TextKind::Table(TextTable::JsonLines));
        } else if let Some(header) =
            delimited::Header::find(head, column).filter(|it| !is_document || it.lines_before == 0)
        {
            return Ok(TextKind::Table(TextTable::Delimited(header)));
        }
        let as_judges = likeness(head, &Alphabet::judges().into());
        if as_judges != Likeness::Clear {
            // A record may follow a mail's header, say. In a README or within a sentence it is only an example.
            if !is_document && sgf::has_record(head, is_member) {
                return Ok(TextKind::Records(RecordFormat::Sgf));
            } else if let Some(share) = diagrams::share(head).filter(|_| !is_document) {
                let is_data = !is_member || share >= 0.5 && !diagrams::is_report(head);
                if is_data || as_judges == Likeness::None {
                    return Ok(if is_data { TextKind::Diagrams } else { TextKind::Other });
                }
            } else if let Naming::Records(format) = naming {
                return Ok(TextKind::Records(format));
            }
        }
        if is_document && as_judges != Likeness::Clear {
            return Ok(TextKind::Other);
        }
        let alphabet = find_alphabet(head, settings)?;
        let has_rows = as_judges != Likeness::None || !alphabet.is_judges() && is_mostly_rows(head, &alphabet);
        match naming {
            _ if has_rows => Ok(TextKind::Dump(alphabet)),
            Naming::Format => {
                let found = if head.is_empty() { "an empty file".into() } else { excerpt(head) };
                Err(Error::data(format!("found {found}, expected the format that the name's ending stands for")))
            }
            // A failed copy leaves a file empty, or full of zeros.
            Naming::Dump if head.is_empty() || head.contains(&0) => Ok(TextKind::Dump(alphabet)),
            _ if is_member => Ok(TextKind::Other),
            _ if settings.column.is_some() || naming == Naming::Table && alphabet.is_judges() && !head.is_empty() => {
                let cause = format!(
                    "found no rows of boards, and no column '{column}' in a header or in JSON lines; name the column with "
                );
                Err(Error::usage(message![cause, setting("column"), ", or other symbols with ", setting("symbols")]))
            }
            _ => Ok(TextKind::Dump(alphabet)),
        }
    }
}

/// Returns the alphabet of text with this head and name, if that is certain to be read as a dump.
pub(crate) fn sure_alphabet(
    head: &[u8],
    name: &str,
    is_member: bool,
    settings: &ReadSettings,
) -> Option<Arc<Alphabet>> {
    // A dump's grammar passes a byte order mark itself, so that such a file is still mapped and split.
    let head = &head[Encoding::for_bom(head).map_or(0, |(_, len)| len)..];
    match TextKind::of(head, Naming::of(name, true), is_member, settings) {
        Ok(TextKind::Dump(alphabet))
            if Format::of(head) == Format::Text && likeness(head, &alphabet) != Likeness::None =>
        {
            Some(alphabet)
        }
        _ => None,
    }
}
