//! Tables beside judge cases, and our Parquet pages beside those of the `parquet` crate.

use std::fs::File;
use std::sync::Arc;

use parquet::basic::{Compression, Encoding};
use parquet::data_type::{ByteArray, ByteArrayType, DataType, Int32Type, Int64Type};
use parquet::file::properties::WriterProperties;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::record::RowAccessor;
use parquet::schema::parser::parse_message_type;
use stonecount::Counts;

use crate::assert_same_output;
use crate::race::{command, function, race};
use crate::support::{clean_dump, folder, leader_name, output_of};

pub fn tables() {
    let dump = clean_dump();
    let by_the_crate = || write_with_the_crate(&stonecount::count_path(&dump).unwrap());
    let fresh = |script| command(script).after("rm -f out out.*; sync");
    race(&[
        fresh("stonecount clean.txt -o out"),
        fresh("stonecount clean.txt -o out.parquet"),
        function("four of its seven columns by the `parquet` crate's writers", by_the_crate).after("rm -f out*; sync"),
        fresh("stonecount clean.txt -o out.csv"),
    ]);
    assert_same_output(&["stonecount clean.txt", r#"awk -F, 'NR > 1 { print "Case #" $1 ":\n" $4 }' out.csv"#]);
    let to_parquet = ["", "--threads 1", "--no-mmap", "--kernel portable"]
        .map(|flags| format!("stonecount clean.txt --format parquet {flags}"));
    assert_same_output(&to_parquet.each_ref().map(String::as_str));
    output_of("stonecount clean.txt -o out.parquet");
    by_the_crate();
    let expected = crate::support::bytecount_counts(&dump);
    println!();
    for name in ["out.parquet", "out.crate.parquet"] {
        let file = File::open(folder().join(name)).unwrap();
        println!("{name}: {:.2} bytes a board", file.metadata().unwrap().len() as f64 / expected.len() as f64);
        assert_holds(file, &expected);
    }
}

fn assert_holds(file: File, expected: &[Counts]) {
    let reader = SerializedFileReader::new(file).unwrap();
    assert_eq!(reader.metadata().file_metadata().num_rows(), expected.len() as i64);
    for ((row, &counts), case) in reader.into_iter().map(Result::unwrap).zip(expected).zip(1..) {
        assert_eq!(
            (row.get_long(0).unwrap(), row.get_int(1).unwrap(), row.get_int(2).unwrap(), &**row.get_string(3).unwrap()),
            (case, counts.black.into(), counts.white.into(), leader_name(counts))
        );
    }
}

fn write_with_the_crate(counts: &[Counts]) {
    const GROUP_ROWS: usize = 1 << 20;
    fn column<T: DataType>(group: &mut SerializedRowGroupWriter<File>, values: impl Iterator<Item = T::T>) {
        let (mut column, mut values) = (group.next_column().unwrap().unwrap(), values.peekable());
        while values.peek().is_some() {
            column.typed::<T>().write_batch(&values.by_ref().take(8192).collect::<Vec<_>>(), None, None).unwrap();
        }
        column.close().unwrap();
    }
    let schema = "message boards {
        required int64 case; required int32 black; required int32 white; required binary leader (STRING);
    }";
    let properties = WriterProperties::builder()
        .set_compression(Compression::ZSTD(Default::default()))
        .set_column_dictionary_enabled("case".into(), false)
        .set_column_encoding("case".into(), Encoding::DELTA_BINARY_PACKED);
    let (file, schema) =
        (File::create(folder().join("out.crate.parquet")).unwrap(), parse_message_type(schema).unwrap());
    let mut writer = SerializedFileWriter::new(file, Arc::new(schema), Arc::new(properties.build())).unwrap();
    let leaders = ["White", "Equal", "Black"].map(ByteArray::from);
    for (counts, first_case) in counts.chunks(GROUP_ROWS).zip((1..).step_by(GROUP_ROWS)) {
        let mut group = writer.next_row_group().unwrap();
        column::<Int64Type>(&mut group, (first_case..).take(counts.len()));
        column::<Int32Type>(&mut group, counts.iter().map(|counts| counts.black.into()));
        column::<Int32Type>(&mut group, counts.iter().map(|counts| counts.white.into()));
        column::<ByteArrayType>(
            &mut group,
            counts.iter().map(|counts| leaders[(counts.lead().signum() + 1) as usize].clone()),
        );
        group.close().unwrap();
    }
    writer.close().unwrap();
}
