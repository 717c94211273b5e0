//! Turns the values of one column into pages.

use std::ops::Range;

use parquet::basic::Encoding;
use parquet::file::statistics::Statistics;

use super::dictionary::{Dictionary, write_plain};
use super::encodings::{Runs, bit_width, write_bit_packed, write_deltas};
use super::lists::Lists;
use crate::output::tables::cell::{Cell, ColumnType};

/// Longer texts are left out of the statistics, which every reader loads.
const MAX_STATISTICS_TEXT: usize = 256;

/// Holds a column's values for the current page, and its dictionary and statistics for the current row group.
pub(in crate::output::tables) struct ColumnEncoder {
    values: Values,
    /// 0 for a null and 1 for a value. A required column has none.
    levels: Option<Runs>,
    nulls: u64,
}

enum Values {
    Integers {
        page: Vec<i64>,
        range: Option<(i64, i64)>,
    },
    Dictionary {
        kind: ColumnType,
        dictionary: Box<Dictionary>,
        page: Runs,
    },
    /// Small numbers that are their own dictionary indices, so that nothing is looked up.
    /// They stand for the `labels` if there are any, and else for themselves.
    Codes {
        labels: Vec<&'static str>,
        page: Vec<u16>,
        range: Option<(u16, u16)>,
    },
    /// These have levels of their own.
    Lists(Lists),
}

/// What a column has gathered over a row group.
pub(super) struct ChunkEnd {
    /// The content of the dictionary page, and the number of its values.
    pub dictionary: Option<(Vec<u8>, usize)>,
    pub statistics: Statistics,
}

impl ColumnEncoder {
    pub fn new(kind: ColumnType) -> ColumnEncoder {
        ColumnEncoder::of(match kind {
            ColumnType::Integer => Values::Integers { page: Vec::new(), range: None },
            ColumnType::Stones => return ColumnEncoder::coded(&[]),
            ColumnType::Board | ColumnType::Reals => {
                return ColumnEncoder::of(Values::Lists(Lists::new(kind == ColumnType::Board))).required();
            }
            _ => Values::Dictionary { kind, dictionary: Box::default(), page: Runs::default() },
        })
    }

    /// A column for [`codes`](Self::codes): of text with `labels`, and of 32-bit integers without.
    pub fn coded(labels: &[&'static str]) -> ColumnEncoder {
        ColumnEncoder::of(Values::Codes { labels: labels.into(), page: Vec::new(), range: None })
    }

    fn of(values: Values) -> ColumnEncoder {
        ColumnEncoder { values, levels: Some(Runs::default()), nulls: 0 }
    }

    /// Declares that the column has no nulls.
    pub fn required(self) -> ColumnEncoder {
        ColumnEncoder { levels: None, ..self }
    }

    /// The column's line in the schema.
    pub(super) fn declaration(&self, name: &str) -> String {
        let (physical, logical) = match &self.values {
            Values::Lists(lists) => return lists.declaration(name),
            Values::Integers { .. } => ("int64", ""),
            Values::Codes { labels, .. } if labels.is_empty() => ("int32", ""),
            Values::Dictionary { kind: ColumnType::Real, .. } => ("double", ""),
            Values::Dictionary { kind: ColumnType::Date, .. } => ("int32", "(DATE)"),
            Values::Dictionary { .. } | Values::Codes { .. } => ("binary", "(STRING)"),
        };
        format!("{} {physical} {name} {logical};", if self.levels.is_some() { "optional" } else { "required" })
    }

    pub(super) fn encoding(&self) -> Encoding {
        match &self.values {
            Values::Integers { .. } => Encoding::DELTA_BINARY_PACKED,
            Values::Lists(lists) if !lists.are_boards => Encoding::PLAIN,
            _ => Encoding::RLE_DICTIONARY,
        }
    }

    /// For a column of lists, the values of the open page. Any other has one a row.
    pub(super) fn list_values(&self) -> Option<usize> {
        if let Values::Lists(lists) = &self.values { Some(lists.len) } else { None }
    }

    pub(super) fn dictionary_bytes(&self) -> usize {
        if let Values::Dictionary { dictionary, .. } = &self.values { dictionary.heap_bytes() } else { 0 }
    }

    fn push_levels(&mut self, has_value: bool, rows: usize) {
        self.nulls += if has_value { 0 } else { rows as u64 };
        if let Some(levels) = &mut self.levels {
            levels.push(has_value.into(), rows);
        }
    }

    /// Adds `rows` rows with the same cell.
    pub fn repeat(&mut self, cell: &Cell, rows: usize) {
        let has_value = !cell.is_null();
        self.push_levels(has_value, rows);
        match (&mut self.values, cell) {
            (Values::Lists(lists), _) => (0..rows).for_each(|_| lists.push(cell)),
            _ if !has_value => {}
            (Values::Codes { page, .. }, &Cell::Integer(number)) => page.resize(page.len() + rows, number as u16),
            (Values::Codes { labels, page, .. }, Cell::Text(text)) => {
                page.resize(page.len() + rows, labels.partition_point(|label| *label < &**text) as u16)
            }
            (Values::Integers { page, .. }, &Cell::Integer(number)) => page.resize(page.len() + rows, number),
            (Values::Dictionary { dictionary, page, .. }, _) => page.push(dictionary.index_of(cell), rows),
            _ => unreachable!("{cell:?} is not of its column's type"),
        }
    }

    /// Adds a row for each of these integers.
    pub fn sequence(&mut self, numbers: Range<u64>) {
        self.push_levels(true, (numbers.end - numbers.start) as usize);
        let Values::Integers { page, .. } = &mut self.values else { unreachable!("the column is not of integers") };
        page.extend(numbers.map(|number| number as i64));
    }

    /// Adds a row for each code.
    pub fn codes(&mut self, codes: impl ExactSizeIterator<Item = u16>) {
        self.push_levels(true, codes.len());
        let Values::Codes { page, .. } = &mut self.values else { unreachable!("the column is not of codes") };
        page.extend(codes);
    }

    /// Appends the content of a data page with the rows since the last one.
    pub(super) fn end_page(&mut self, out: &mut Vec<u8>) {
        if let Some(levels) = &mut self.levels {
            levels.drain_levels_into(1, out);
        }
        match &mut self.values {
            Values::Lists(lists) => lists.end_page(out),
            Values::Integers { page, range } => {
                widen(range, page);
                write_deltas(page, out);
                page.clear();
            }
            Values::Dictionary { dictionary, page, .. } => {
                let width = bit_width(dictionary.len().saturating_sub(1) as u64);
                out.push(width);
                page.drain_into(width, out);
            }
            Values::Codes { page, range, .. } => {
                widen(range, page);
                let width = bit_width(range.map_or(0, |(_, greatest)| greatest.into()));
                out.push(width);
                write_bit_packed(page, width, out);
                page.clear();
            }
        }
    }

    /// Ends the row group, after its last page, and starts the next.
    pub(super) fn end_chunk(&mut self) -> ChunkEnd {
        let nulls = Some(std::mem::take(&mut self.nulls));
        match &mut self.values {
            Values::Lists(lists) => lists.end_chunk(),
            Values::Integers { range, .. } => {
                let (least, greatest) = range.take().unzip();
                ChunkEnd { dictionary: None, statistics: Statistics::int64(least, greatest, None, nulls, false) }
            }
            Values::Dictionary { kind, dictionary, .. } => {
                let dictionary = std::mem::take(dictionary);
                let (len, statistics) = (dictionary.len(), statistics(*kind, dictionary.range, nulls));
                ChunkEnd { dictionary: Some((dictionary.page, len)), statistics }
            }
            Values::Codes { labels, range, .. } if labels.is_empty() => {
                let (least, greatest) = range.take().map(|(least, greatest)| (least.into(), greatest.into())).unzip();
                let len = greatest.map_or(0, |greatest| greatest + 1);
                ChunkEnd {
                    dictionary: Some(((0..len).flat_map(i32::to_le_bytes).collect(), len as usize)),
                    statistics: Statistics::int32(least, greatest, None, nulls, false),
                }
            }
            Values::Codes { labels, range, .. } => {
                let mut page = Vec::new();
                labels.iter().for_each(|&label| write_plain(&label.into(), &mut page));
                // The labels are sorted, so the least code is that of the least text.
                let range =
                    range.take().map(|range| <[u16; 2]>::from(range).map(|code| labels[usize::from(code)].into()));
                ChunkEnd {
                    dictionary: Some((page, labels.len())),
                    statistics: statistics(ColumnType::Text, range, nulls),
                }
            }
        }
    }
}

/// Makes `range` include all of `values`.
fn widen<T: Copy + Ord>(range: &mut Option<(T, T)>, values: &[T]) {
    if let Some(&first) = values.first() {
        let start = range.unwrap_or((first, first));
        *range = Some(values.iter().fold(start, |(least, greatest), &value| (least.min(value), greatest.max(value))));
    }
}

fn statistics(kind: ColumnType, range: Option<[Cell; 2]>, nulls: Option<u64>) -> Statistics {
    match (range, kind) {
        (Some([Cell::Real(least), Cell::Real(greatest)]), _) => {
            // A bound of zero must take in both of its signs.
            let bound = |number: f64, zero: f64| Some(if number == 0.0 { zero } else { number });
            Statistics::double(bound(least, -0.0), bound(greatest, 0.0), None, nulls, false)
        }
        (Some([Cell::Date(least), Cell::Date(greatest)]), _) => {
            Statistics::int32(Some(least.to_epoch_days()), Some(greatest.to_epoch_days()), None, nulls, false)
        }
        (Some([Cell::Text(least), Cell::Text(greatest)]), _)
            if least.len().max(greatest.len()) <= MAX_STATISTICS_TEXT =>
        {
            Statistics::byte_array(Some((*least).into()), Some((*greatest).into()), None, nulls, false)
        }
        (_, ColumnType::Real) => Statistics::double(None, None, None, nulls, false),
        (_, ColumnType::Date) => Statistics::int32(None, None, None, nulls, false),
        _ => Statistics::byte_array(None, None, None, nulls, false),
    }
}
