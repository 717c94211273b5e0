//! Compressed files of many frames, as the usual tools make them.
#![cfg(all(feature = "compression", target_os = "linux"))]

use crate::splits::assert_splits_match;
use crate::support::{Dump, pack};
use crate::{Scratch, have};

/// Scripts that compress the file `a` in frames of about 100 kB.
const IN_FRAMES: [&str; 6] = [
    "split -b 100000 --filter='zstd -q' a",
    "split -b 99999 --filter='cat > part; zstd -qc part' a",
    "bgzip -c a",
    "xz -0 -T1 --block-size=100000 -c a",
    "xz -0 -T2 --block-size=100000 --check=sha256 -c a",
    "pbzip2 -b1 -c a",
];

#[test]
fn frames_are_read_from_files_and_pipes_and_splits_cut_at_them() {
    if !have("zstd bgzip xz pbzip2") {
        return;
    }
    let dump = Dump::random(2500, 19, 1);
    let untidy = dump.text().replacen("\n#", "\n\n#", 3);
    for (content, least_splits) in [(dump.text().into_bytes(), 4), (untidy.into(), 4), (pack(&dump), 2)] {
        let scratch = Scratch::with("a", content);
        for make in IN_FRAMES {
            assert_eq!(scratch.ok(&format!("{make} > z; stonecount z")), dump.cases(), "{make}");
            assert_eq!(scratch.ok("cat z | stonecount"), dump.cases(), "{make}");
            let plan = assert_splits_match(&scratch, "z", "--bytes 180000");
            assert!(plan.lines().count() >= least_splits, "{make}: {plan}");
        }
    }
}

#[test]
fn frames_of_another_length_than_assumed_fail_their_split_and_a_scan_finds_them() {
    if !have("zstd") {
        return;
    }
    let scratch = Scratch::with("a", Dump::random(1000, 19, 2).rows());
    // Only the ninth frame is longer, by one board, so the sample and the boards that are probed look right.
    let in_frames = "split -b 9500 --filter=zstd";
    scratch.ok(&format!("head -c 76000 a | {in_frames} > z; head -c 85880 a | tail -c 9880 | zstd >> z"));
    scratch.ok(&format!("tail -c +85881 a | {in_frames} >> z"));
    scratch.says(
        "stonecount --split \"$(stonecount splits z --bytes 50000 | sed -n 2p)\"",
        1,
        &["does not have the expected length", "--scan"],
    );
    assert!(assert_splits_match(&scratch, "z", "--bytes 50000 --scan").lines().count() > 5);
}

#[test]
fn frames_that_expand_enormously_are_not_held() {
    if have("zstd") {
        let scratch = Scratch::new();
        scratch.ok("head -c 152000000 < <(yes '#########0#########') | zstd -q1 > f; cat f f f > z");
        let summary = scratch.json("ulimit -v 150000; stonecount --threads 2 --summary --format json z");
        assert_eq!(summary["white_stones"], 3 * 400_000 * 19);
    }
}

#[test]
fn convert_writes_frames_that_the_tools_read_and_that_give_random_access() {
    if !have("zstd") {
        return;
    }
    let dump = Dump::random(12_000, 19, 3);
    let scratch = Scratch::with("txt", dump.text());
    scratch.write("stones", pack(&dump));
    for (format, ending, tool) in
        [("txt", "zst", "zstd"), ("txt", "gz", "gzip"), ("stones", "zst", "zstd"), ("stones", "gz", "gzip")]
    {
        let name = format!("a.{format}.{ending}");
        scratch.ok(&format!("stonecount convert stones -o {name} --threads 1; {tool} -dc {name} | cmp - {format}"));
        scratch.ok(&format!("stonecount convert txt --to {format}.{ending} --threads 3 | cmp - {name}"));
        assert_eq!(scratch.ok(&format!("stonecount {name}")), dump.cases());
        assert!(assert_splits_match(&scratch, &name, "--bytes 300000").lines().count() >= 3, "{name}");
        if format == "stones" {
            let (boards, counts) = (stonecount::PackedFile::open(scratch.path(&name)).unwrap(), dump.counts());
            assert_eq!(boards.len(), 12_000);
            for index in [11_999, 0, 2831, 2832, 7000, 1] {
                assert_eq!(boards.board(index as u64).unwrap().counts(), counts[index]);
            }
        }
    }
    scratch.ok("cp a.stones.zst bad; printf XXXX | dd of=bad bs=1 seek=300000 conv=notrunc status=none");
    let damaged = stonecount::PackedFile::open(scratch.path("bad")).unwrap();
    let errors: Vec<_> = (0..12).filter_map(|step| damaged.board(step * 1000).err()).collect();
    assert!((1..=3).contains(&errors.len()) && errors[0].kind() == stonecount::ErrorKind::Data, "{errors:?}");
    for make in ["zstd < stones", "head -c 500000 a.stones.zst"] {
        scratch.ok(&format!("{make} > other"));
        assert!(stonecount::PackedFile::open(scratch.path("other")).unwrap_err().to_string().contains("small frames"));
    }
}
