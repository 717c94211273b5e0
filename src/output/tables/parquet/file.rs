//! Gathers pages into row groups, and those into a file.

use std::io::{self, Write};
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{Compression, Encoding};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::ParquetError;
use parquet::file::metadata::{ColumnChunkMetaData, KeyValue};
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedFileWriter, SerializedPageWriter, TrackedWrite};
use parquet::schema::parser::parse_message_type;
use parquet::schema::types::ColumnDescPtr;

use super::column::{ChunkEnd, ColumnEncoder};
use crate::error::{Error, Result};
use crate::formats::table::MOVERS_METADATA;
use crate::output::tables::Schema;

const PAGE_ROWS: usize = 1 << 15;
/// A page ends early once a column of lists has this many values.
const PAGE_VALUES: usize = 1 << 20;
const GROUP_ROWS: usize = 1 << 20;
/// A row group ends early once its pages and dictionaries take this much memory.
const GROUP_BYTES: usize = 8 << 20;
const ZSTD_LEVEL: i32 = 1;

pub(in crate::output::tables) struct ParquetWriter<W> {
    /// It writes to memory, because the crate would turn some errors of `out` into mere text.
    file: SerializedFileWriter<Vec<u8>>,
    out: W,
    columns: Vec<ColumnEncoder>,
    /// The finished data pages of the row group, by column.
    pages: Vec<Vec<CompressedPage>>,
    page_bytes: usize,
    group_rows: usize,
    page_rows: usize,
    compressor: zstd::bulk::Compressor<'static>,
}

impl<W: Write> ParquetWriter<W> {
    pub fn new(schema: &Schema, columns: Vec<ColumnEncoder>, out: W) -> Result<Self> {
        let fields: String = schema.names().zip(&columns).map(|(name, column)| column.declaration(name)).collect();
        let [key, value] = MOVERS_METADATA.map(String::from);
        let metadata = schema.has_boards_of_movers().then(|| vec![KeyValue::new(key, value)]);
        let schema = parse_message_type(&format!("message boards {{ {fields} }}")).map_err(convert)?;
        let properties = WriterProperties::builder()
            .set_statistics_enabled(EnabledStatistics::Chunk)
            .set_key_value_metadata(metadata)
            .set_offset_index_disabled(true);
        Ok(ParquetWriter {
            file: SerializedFileWriter::new(Vec::new(), Arc::new(schema), Arc::new(properties.build()))
                .map_err(convert)?,
            out,
            pages: columns.iter().map(|_| Vec::new()).collect(),
            columns,
            page_bytes: 0,
            group_rows: 0,
            page_rows: 0,
            compressor: zstd::bulk::Compressor::new(ZSTD_LEVEL)?,
        })
    }

    /// The most rows that the next [`append`](Self::append) may add.
    pub fn room(&self) -> usize {
        PAGE_ROWS - self.page_rows
    }

    /// Lets `fill` add `rows` rows to each column.
    pub fn append(&mut self, rows: usize, fill: impl FnOnce(&mut [ColumnEncoder])) -> Result<()> {
        fill(&mut self.columns);
        self.page_rows += rows;
        self.group_rows += rows;
        if self.page_rows == PAGE_ROWS || self.columns.iter().any(|column| column.list_values() >= Some(PAGE_VALUES)) {
            self.end_page()?;
        }
        let bytes = self.page_bytes + self.columns.iter().map(ColumnEncoder::dictionary_bytes).sum::<usize>();
        if self.group_rows == GROUP_ROWS || bytes >= GROUP_BYTES { self.end_group() } else { Ok(()) }
    }

    pub fn finish(mut self) -> Result<W> {
        if self.group_rows > 0 {
            self.end_group()?;
        }
        self.out.write_all(&self.file.into_inner().map_err(convert)?)?;
        Ok(self.out)
    }

    fn end_page(&mut self) -> Result<()> {
        let (rows, mut content) = (std::mem::take(&mut self.page_rows), Vec::new());
        for (column, pages) in self.columns.iter_mut().zip(&mut self.pages) {
            let values = column.list_values().unwrap_or(rows);
            content.clear();
            column.end_page(&mut content);
            let buf = compress(&mut self.compressor, &content)?;
            self.page_bytes += buf.len();
            let page = Page::DataPage {
                buf,
                num_values: values as u32,
                encoding: column.encoding(),
                def_level_encoding: Encoding::RLE,
                rep_level_encoding: Encoding::RLE,
                statistics: None,
            };
            pages.push(CompressedPage::new(page, content.len()));
        }
        Ok(())
    }

    fn end_group(&mut self) -> Result<()> {
        if self.page_rows > 0 {
            self.end_page()?;
        }
        let (rows, descriptors) = (std::mem::take(&mut self.group_rows), self.file.schema_descr().columns().to_vec());
        self.page_bytes = 0;
        let mut group = self.file.next_row_group().map_err(convert)?;
        for ((column, pages), descriptor) in self.columns.iter_mut().zip(&mut self.pages).zip(descriptors) {
            let (bytes, chunk) = column_chunk(column, std::mem::take(pages), descriptor, rows, &mut self.compressor)?;
            group.append_column(&bytes, chunk).map_err(convert)?;
        }
        group.close().map_err(convert)?;
        self.file.flush()?;
        self.out.write_all(self.file.inner())?;
        self.file.inner_mut().clear();
        Ok(())
    }
}

/// A compressed page is kept until its row group ends, so it holds no spare room.
fn compress(compressor: &mut zstd::bulk::Compressor, content: &[u8]) -> io::Result<Bytes> {
    Ok(Bytes::copy_from_slice(&compressor.compress(content)?))
}

/// One column of a row group as it lies in the file, and its description for the footer.
fn column_chunk(
    column: &mut ColumnEncoder,
    pages: Vec<CompressedPage>,
    descriptor: ColumnDescPtr,
    rows: usize,
    compressor: &mut zstd::bulk::Compressor,
) -> Result<(Bytes, ColumnCloseResult)> {
    let ChunkEnd { dictionary, statistics } = column.end_chunk();
    let mut sink = TrackedWrite::new(Vec::new());
    let mut writer = SerializedPageWriter::new(&mut sink);
    let mut metadata = ColumnChunkMetaData::builder(descriptor).set_data_page_offset(0);
    let (mut encodings, mut uncompressed) = (vec![Encoding::RLE, column.encoding()], 0);
    if let Some((content, len)) = dictionary {
        let buf = compress(compressor, &content)?;
        let page = Page::DictionaryPage { buf, num_values: len as u32, encoding: Encoding::PLAIN, is_sorted: false };
        let written = writer.write_page(CompressedPage::new(page, content.len())).map_err(convert)?;
        uncompressed += written.uncompressed_size;
        encodings.push(Encoding::PLAIN);
        metadata = metadata.set_dictionary_page_offset(Some(0)).set_data_page_offset(written.bytes_written as i64);
    }
    let values: i64 = pages.iter().map(|page| i64::from(page.num_values())).sum();
    for page in pages {
        uncompressed += writer.write_page(page).map_err(convert)?.uncompressed_size;
    }
    let bytes = Bytes::from(sink.into_inner().map_err(convert)?);
    let metadata = metadata
        .set_compression(Compression::ZSTD(Default::default()))
        .set_encodings(encodings)
        .set_num_values(values)
        .set_total_compressed_size(bytes.len() as i64)
        .set_total_uncompressed_size(uncompressed as i64)
        .set_statistics(statistics)
        .build()
        .map_err(convert)?;
    let chunk = ColumnCloseResult {
        bytes_written: bytes.len() as u64,
        rows_written: rows as u64,
        metadata,
        bloom_filter: None,
        column_index: None,
        offset_index: None,
    };
    Ok((bytes, chunk))
}

fn convert(error: ParquetError) -> Error {
    io::Error::other(error).into()
}
