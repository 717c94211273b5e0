//! Pipes, limits and output files.

use crate::Scratch;
use crate::support::Dump;

#[test]
fn pipes_fifos_and_offsets_are_streamed() {
    let dump = Dump::random(3000, 19, 1);
    let scratch = Scratch::with("a", dump.text());
    for script in [
        "cat a | stonecount",
        "stonecount < a",
        "stonecount <(cat a)",
        "mkfifo f; cat a > f & stonecount f",
        "(echo '###x'; cat a) > b; (read -r _; stonecount) < b",
    ] {
        assert_eq!(scratch.ok(script), dump.cases(), "{script}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_reports_no_size_is_read() {
    Scratch::new().says("stonecount /proc/self/status", 1, &["found 'Name:"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_small_address_space_is_enough() {
    let scratch = Scratch::new();
    let expected = scratch.ok("stonecount gen 300000 -o a; stonecount a | cksum");
    // Which limits leave just enough room for a thread's malloc arena depends on the size of the program.
    for kilobytes in (80_000..180_000).step_by(2000) {
        assert_eq!(scratch.ok(&format!("ulimit -v {kilobytes}; stonecount --threads 2 a | cksum")), expected);
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let scratch = Scratch::new();
    assert_eq!(scratch.ok("stonecount gen 999999999999 | stonecount | head -1"), "Case #1:\n");
}

#[test]
fn a_fault_ends_the_run_while_its_input_stays_open() {
    let scratch = Scratch::with("a", Dump::random(1000, 19, 2).rows().replacen("\n#", "\nx", 1));
    // The script holds the FIFO open, so no end of input comes.
    scratch.says("mkfifo f; exec 3<>f; head -c 66000 a >&3 & timeout 60 stonecount f", 1, &["found 'x'"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let scratch = Scratch::with("a", Dump::random(3000, 19, 3).text());
    scratch.says("stonecount a > /dev/full", 2, &["<stdout>: No space left"]);
    scratch.says("echo old > out; ulimit -f 8; stonecount a -o out", 2, &["out: File too large"]);
    assert_eq!(scratch.ok("cat out; ls -A"), "old\na\nout\n");
}

#[test]
fn the_output_is_replaced_only_on_success() {
    let dump = Dump::random(3, 19, 4);
    let scratch = Scratch::with("good", dump.text());
    scratch.write("bad", dump.text() + "x");
    scratch.says("echo old > out; chmod 640 out; ln -s out link; stonecount bad -o out", 1, &["bad:59:1"]);
    scratch.says("stonecount bad --keep-going -o out", 1, &["not replaced"]);
    scratch.says("stonecount bad -o new", 1, &[]);
    assert_eq!(scratch.ok("cat out; ls -A"), "old\nbad\ngood\nlink\nout\n");
    scratch.says("stonecount bad --keep-going -o new", 1, &[]);
    assert_eq!(scratch.ok("stonecount good -o link; test -L link; ls -l out | cut -c1-10"), "-rw-r-----\n");
    assert_eq!([scratch.read("out"), scratch.read("new")], [dump.cases(), dump.cases()]);
    assert_eq!(scratch.ok("stonecount good -o /dev/stdout"), dump.cases());
}
