//! Criterion benchmarks of each kernel, of formatting, and of the whole job beside its baselines.

mod support;

use std::fs::File;
use std::hint::black_box;
use std::io::{self, Write};
use std::process::Stdio;

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use stonecount::unstable::{Floor, format_cases};
use stonecount::{Counter, Input, Kernel};

/// One thread, on inputs that stay in the CPU's cache.
fn kernels(criterion: &mut Criterion) {
    let clean = support::input("small.txt", "stonecount gen 20000");
    let crlf = support::input("small-crlf.txt", r"sed 's/$/\r/' small.txt");
    let expected = support::bytecount_totals(&clean);
    let mut group = criterion.benchmark_group("kernel");
    group.throughput(Throughput::Elements(expected.boards));
    for (name, path) in [("text", clean), ("crlf", crlf)] {
        let bytes = std::fs::read(path).unwrap();
        for kernel in Kernel::available() {
            let counter = Counter::new().kernel(kernel).threads(1);
            let count = || assert_eq!(counter.totals([Input::bytes(&bytes)]).unwrap(), expected);
            group.bench_function(BenchmarkId::new(name, kernel), |bencher| bencher.iter(count));
        }
    }
}

fn format(criterion: &mut Criterion) {
    const FIRST: u64 = 1_000_000;
    let counts = support::bytecount_counts(&support::input("small.txt", "stonecount gen 20000"));
    let (mut ours, mut text) = (Vec::new(), Vec::new());
    format_cases(&counts, FIRST, |piece| ours.extend_from_slice(piece));
    support::cases_by_itoa(&counts, FIRST, &mut text);
    assert_eq!(ours, text);
    let mut group = criterion.benchmark_group("format");
    group.throughput(Throughput::Elements(counts.len() as u64));
    group.bench_function("stonecount", |bencher| {
        bencher.iter(|| format_cases(&counts, FIRST, |piece| _ = black_box(piece)))
    });
    group.bench_function("itoa", |bencher| {
        bencher.iter(|| {
            text.clear();
            support::cases_by_itoa(&counts, FIRST, &mut text);
        });
    });
    group.bench_function("write", |bencher| {
        bencher.iter(|| {
            text.clear();
            (FIRST..)
                .zip(&counts)
                .try_for_each(|(case, &counts)| writeln!(text, "Case #{case}:\n{}", support::leader_name(counts)))
        });
    });
}

fn end_to_end(criterion: &mut Criterion) {
    let path = support::clean_dump();
    let (file, expected) = (File::open(&path).unwrap(), support::bytecount_totals(&path));
    let mut group = criterion.benchmark_group("end to end");
    group
        .sample_size(10)
        .sampling_mode(SamplingMode::Flat)
        .throughput(Throughput::Bytes(file.metadata().unwrap().len()));
    for (floor, name) in Floor::ALL {
        group.bench_function(name, |bencher| bencher.iter(|| floor.read(&file, support::cores()).unwrap()));
    }
    group.bench_function("bytecount", |bencher| bencher.iter(|| support::bytecount_cases(&path, &mut io::sink())));
    group.bench_function("library", |bencher| {
        bencher.iter(|| assert_eq!(Counter::new().totals([Input::path(&path)]).unwrap(), expected));
    });
    for script in ["stonecount clean.txt", "cat clean.txt", "wc -l clean.txt", "rg -c 1 clean.txt"] {
        let run = || assert!(support::shell(script).stdout(Stdio::null()).status().unwrap().success());
        group.bench_function(script, |bencher| bencher.iter(run));
    }
}

criterion_group!(benches, kernels, format, end_to_end);
criterion_main!(benches);
