use std::fs;
use std::ops::ControlFlow;

use stonecount::{Case, Counter, ErrorKind, Input, Split, SplitSummary, Totals};

use crate::support::Dump;

#[test]
fn slice_reader_and_path_agree() {
    let dump = Dump::random(3000, 19, 1);
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, dump.text()).unwrap();
    assert_eq!(stonecount::count_slice(dump.text().as_bytes()).unwrap(), dump.counts());
    assert_eq!(stonecount::count_reader(dump.text().as_bytes()).unwrap(), dump.counts());
    assert_eq!(stonecount::count_path(&file).unwrap(), dump.counts());
    assert_eq!(Counter::new().mmap(false).counts([Input::path(file.path())]).unwrap(), dump.counts());
}

#[test]
fn totals_of_parts_merge_to_those_of_the_whole() {
    let dumps = [Dump::random(500, 19, 2), Dump::random(700, 9, 3)];
    let texts = dumps.each_ref().map(Dump::text);
    let mut merged = Totals::default();
    texts.iter().for_each(|text| merged.merge(&Counter::new().totals([Input::bytes(text.as_bytes())]).unwrap()));
    assert_eq!(merged, Counter::new().totals(texts.iter().map(|text| Input::bytes(text.as_bytes()))).unwrap());
    assert_eq!(merged, dumps.iter().flat_map(Dump::counts).collect());
}

#[test]
fn boards_print_as_the_text_they_came_from() {
    for kernel in stonecount::Kernel::available() {
        let (dump, mut text) = (Dump::random(400, 13, 4), String::new());
        let result =
            Counter::new().kernel(kernel).for_each_board([Input::bytes(dump.text().as_bytes())], |case, board| {
                assert_eq!(case.counts(), board.counts());
                text += &board.to_string();
                ControlFlow::Continue(())
            });
        assert!(result.is_ok());
        assert_eq!(text, dump.rows(), "{kernel}");
    }
}

#[test]
fn splits_travel_as_text_and_merge_to_the_whole() {
    let (dump, file) = (Dump::random(500, 19, 7), tempfile::NamedTempFile::new().unwrap());
    fs::write(&file, dump.text()).unwrap();
    let (counter, mut cases, mut summaries) = (Counter::new(), Vec::new(), Vec::new());
    for split in counter.splits([&file], 50_000).unwrap() {
        let split: Split = split.to_string().parse().unwrap();
        assert_eq!(split.first_case(), Some(cases.len() as u64 + 1));
        summaries.push(counter.summarize_split(&split).unwrap().to_string().parse::<SplitSummary>().unwrap());
        let visit = |case: Case| {
            cases.push((case.number(), case.counts()));
            ControlFlow::Continue(())
        };
        counter.for_each_in_split(&split, visit).unwrap();
    }
    assert_eq!((summaries.len(), cases), (4, (1..).zip(dump.counts()).collect()));
    assert_eq!(SplitSummary::merge(summaries).unwrap(), dump.counts().into_iter().collect());
}

#[test]
fn errors_give_their_position() {
    let error = stonecount::count_slice(b"1\n#####\n##x##\n#####\n#####\n#####\n").unwrap_err();
    assert_eq!(
        (error.file(), error.line(), error.column(), error.board()),
        (Some("<bytes>"), Some(3), Some(3), Some(1))
    );
    let error = stonecount::count_path("no such file").unwrap_err();
    assert_eq!(error.io_error().map(std::io::Error::kind), Some(std::io::ErrorKind::NotFound));
    assert_eq!(Counter::new().size(4).counts([]).unwrap_err().kind(), ErrorKind::Usage);
}

#[test]
#[cfg_attr(windows, ignore = "Windows refuses to truncate a mapped file")]
fn a_file_truncated_during_the_run_is_an_error() {
    let rows = Dump::random(1000, 19, 5).rows().repeat(150);
    for (mmap, threads) in [(true, 1), (true, 4), (false, 2)] {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, &rows).unwrap();
        let counter = Counter::new().mmap(mmap).threads(threads).chunk_bytes(1 << 16);
        let result = counter.for_each([Input::path(file.path())], |case| {
            if case.number() == 1 {
                // On a board boundary, where nothing but the file's size shows the loss.
                file.as_file().set_len(380 * 140_000).unwrap();
            }
            ControlFlow::Continue(())
        });
        assert!(result.unwrap_err().to_string().contains("truncated"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_unrelated_bus_error_leaves_mappings_guarded() {
    use std::process::Command;
    // The signal goes to a process in which no other test runs.
    if std::env::var_os("RUNS_ALONE").is_none() {
        let mut alone = Command::new(std::env::current_exe().unwrap());
        let output = alone.arg("an_unrelated_bus_error").env("RUNS_ALONE", "1").output().unwrap();
        return assert!(output.status.success() && String::from_utf8_lossy(&output.stdout).contains("1 passed"));
    }
    let packed = tempfile::NamedTempFile::new().unwrap();
    fs::write(&packed, crate::support::pack(&Dump::random(5000, 19, 7))).unwrap();
    let boards = stonecount::PackedFile::open(&packed).unwrap();
    let send = || Command::new("sh").args(["-c", "kill -BUS $PPID"]).status().unwrap();
    // The default action would end the process at the second signal.
    assert!(send().success() && send().success() && send().success());
    packed.as_file().set_len(0).unwrap();
    assert!(boards.board(2500).unwrap_err().to_string().contains("truncated"));
}

#[test]
fn a_panic_in_the_visitor_reaches_the_caller() {
    let text = Dump::random(5000, 19, 6).text();
    let run = || {
        Counter::new().threads(4).for_each([Input::bytes(text.as_bytes())], |case| {
            assert_ne!(case.number(), 4000);
            ControlFlow::Continue(())
        })
    };
    assert!(std::panic::catch_unwind(run).is_err());
}
