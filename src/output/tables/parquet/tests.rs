//! Checks the encoders against the reader of the `parquet` crate.

use bytes::Bytes;
use chrono::NaiveDate;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::file::statistics::Statistics;
use parquet::record::Field;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::batch::{Boards, Collector, GameTag, Origin, Run};
use crate::board::{Color, Counts, Sides, Size};
use crate::output::tables::table::Table;
use crate::output::tables::values::RunValues;
use crate::output::tables::{Cell, Column, ColumnType, Schema, TableFormat, TableWriter};

fn read(bytes: Vec<u8>) -> (SerializedFileReader<Bytes>, Vec<Vec<Cell<'static>>>) {
    let reader = SerializedFileReader::new(Bytes::from(bytes)).unwrap();
    let cell = |(_, field): (String, Field)| match field {
        Field::Null => Cell::Null,
        Field::Int(number) => number.into(),
        Field::Long(number) => number.into(),
        Field::Double(number) => number.into(),
        Field::Str(text) => text.into(),
        Field::Date(days) => NaiveDate::from_epoch_days(days).into(),
        other => panic!("{other:?}"),
    };
    let rows =
        reader.get_row_iter(None).unwrap().map(|row| row.unwrap().into_columns().into_iter().map(cell).collect());
    let rows = rows.collect();
    (reader, rows)
}

fn write(rows: &[Vec<Cell>]) -> Vec<u8> {
    use ColumnType::*;
    let schema = Schema::new([("n", Integer), ("x", Real), ("s", Text), ("d", Date)]);
    let mut table = TableWriter::new(TableFormat::Parquet, schema, Vec::new()).unwrap();
    rows.iter().for_each(|row| table.push(row).unwrap());
    table.finish().unwrap()
}

#[test]
fn cells_of_every_width_and_length_read_back() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let short = [0, 1, 2, 7, 8, 9, 33, 128, 129, 130, 700].into_iter();
    let shapes = short.flat_map(|len| [0, 1, 2, 3, 8, 9, 17, 33, 64].map(|bits| (len, bits)));
    for (len, bits) in shapes.chain([(32768, 4), (70_000, 64)]) {
        for (run, null_one_in) in [(1, 1), (1, 3), (1, u64::MAX), (20, 4)] {
            let mut rows: Vec<Vec<Cell>> = Vec::new();
            while rows.len() < len {
                let number = random.next_u64().checked_shr(64 - bits).unwrap_or(0) as i64;
                let date = NaiveDate::from_epoch_days((number % 50_000) as i32);
                let row = [number.into(), (number as f64 / 4.0).into(), format!("é{number}").into(), date.into()];
                let row = row.map(|cell| if random.next_u64() % null_one_in == 0 { Cell::Null } else { cell });
                rows.extend(std::iter::repeat_n(row.to_vec(), run.min(len - rows.len())));
            }
            assert!(read(write(&rows)).1 == rows, "{len} rows of {bits} bits in runs of {run}");
        }
    }
}

#[test]
fn statistics_bound_the_values() {
    let day = |day| NaiveDate::from_ymd_opt(1970, 1, day).into();
    let rows = [
        vec![5.into(), 0.5.into(), "b".into(), day(3)],
        vec![Cell::Null; 4],
        vec![(-2).into(), 7.5.into(), "a".into(), day(9)],
        vec![9.into(), (-1.0).into(), "é".into(), day(2)],
    ];
    let (reader, _) = read(write(&rows));
    let bounds = |statistics: &Statistics| {
        (
            statistics.min_bytes_opt().unwrap().to_vec(),
            statistics.max_bytes_opt().unwrap().to_vec(),
            statistics.null_count_opt(),
        )
    };
    let found: Vec<_> =
        reader.metadata().row_group(0).columns().iter().map(|column| bounds(column.statistics().unwrap())).collect();
    let expected: [(&[u8], &[u8]); 4] = [
        (&(-2i64).to_le_bytes(), &9i64.to_le_bytes()),
        (&(-1f64).to_le_bytes(), &7.5f64.to_le_bytes()),
        (b"a", "é".as_bytes()),
        (&1i32.to_le_bytes(), &8i32.to_le_bytes()),
    ];
    assert_eq!(found, expected.map(|(least, greatest)| (least.to_vec(), greatest.to_vec(), Some(1))));
}

#[test]
fn boards_read_back_and_their_bytes_do_not_depend_on_the_batches() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    // The long names fill the dictionary, which ends a row group early.
    let files: Vec<_> = (0..400)
        .map(|file| {
            let (name, len) = if file == 7 { ("dump".into(), 40_000) } else { (format!("{file:>12000}"), file % 9) };
            let game = (file % 3 == 0).then(|| GameTag { number: file, ..GameTag::default() });
            let mut count = || (random.next_u64() % (file * 40 % 2704 + 2)) as u16;
            let counts = (0..len).map(|_| Counts { black: count(), white: count() }).collect();
            let to_move = [Some(Color::Black), None, Some(Color::White)][..(len as usize).min(3)].to_vec();
            let origin = Origin { game, ..Origin::new(&name.into(), Size::STANDARD, Sides::Movers) };
            (origin, Boards { counts, to_move, ..Boards::default() })
        })
        .collect();
    let (columns, mut expected) = (Column::OF_INDEX, Vec::new());
    let written = [usize::MAX, 1000, 2].map(|batch_len| {
        let (table, mut bytes) = (Table::new(TableFormat::Parquet, &columns), Vec::new());
        let mut writer = table.writer(&mut bytes);
        expected.clear();
        for (origin, boards) in &files {
            let run = Run { first_case: expected.len() as u64 + 1, ..Run::new(origin, boards) };
            for (index, counts) in run.counts.iter().enumerate() {
                let leader = Sides::Movers.leaders()[counts.leader_index()];
                let mut row =
                    vec![(expected.len() + 1).into(), counts.black.into(), counts.white.into(), leader.into()];
                row.extend(columns[4..].iter().map(|&column| RunValues::new(run).get(column, index)));
                expected.push(row);
            }
            for start in (0..run.len()).step_by(batch_len) {
                let mut collector = Collector::default();
                collector.push(run.slice(start..run.len().min(start.saturating_add(batch_len))));
                for batch in collector.take() {
                    writer.write(table.render(batch, None)).unwrap();
                }
            }
        }
        writer.finish().unwrap();
        bytes
    });
    assert!(written[0] == written[1] && written[0] == written[2]);
    let (reader, rows) = read(written[0].clone());
    assert!(reader.num_row_groups() > 1 && rows == expected);
}
