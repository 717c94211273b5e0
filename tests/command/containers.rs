//! Compressed files, folders and archives, made by the usual tools.
#![cfg(feature = "archives")]

use crate::support::{Dump, cases_of, npy, pack};
use crate::{Scratch, have};

/// A folder `d` of three dumps among other files, and the cases of those.
fn folder() -> (Scratch, String) {
    let dumps = [Dump::random(6000, 19, 1), Dump::random(3, 9, 2), Dump::random(500, 19, 3)];
    let scratch = Scratch::with("d/a.txt", dumps[0].text());
    scratch.write(&format!("d/b/{}", "long".repeat(40)), dumps[1].rows());
    scratch.write("d/c.stones", pack(&dumps[2]));
    scratch.write("d/README", format!("# Boards\n\nFor example:\n\n{}", dumps[1].text()));
    scratch.write("d/.DS_Store", b"\0\0\0\x01Bud1\0\0");
    scratch.write("d/b/._a.txt", b"\0\x05\x16\x07\0\x02\0\0Mac OS X");
    scratch.write("d/notes.txt", "2024\nwas a good year for (;GM[1];B[aa]).\n");
    scratch.write("d/_SUCCESS", "");
    (scratch, cases_of((1..).zip(dumps.iter().flat_map(Dump::counts))))
}

#[test]
fn compression_is_recognised_by_content_and_its_damage_is_reported() {
    if !have("gzip zstd xz bzip2 lz4") {
        return;
    }
    let dump = Dump::random(2000, 19, 4);
    let scratch = Scratch::with("a", dump.text());
    for tool in ["gzip", "zstd -q", "xz -1", "bzip2", "lz4 -q -B4", "lz4 -BD"] {
        assert_eq!(scratch.ok(&format!("{tool} < a > z; stonecount z")), dump.cases(), "{tool}");
        let members = format!("(head -c 99999 a | {tool}; tail -c +100000 a | {tool}) | gzip | stonecount");
        assert_eq!(scratch.ok(&members), dump.cases(), "{tool}");
        for len in [20, 50_000, std::fs::metadata(scratch.path("z")).unwrap().len() - 2] {
            assert!(dump.cases().starts_with(&scratch.says(
                &format!("head -c {len} z > cut; stonecount cut"),
                1,
                &["cut: the", "data is"]
            )));
        }
        scratch.says("printf XXXX | dd of=z bs=1 seek=70000 conv=notrunc status=none; stonecount z", 1, &["z:"]);
    }
    for tool in ["gzip", "bzip2"] {
        assert_eq!(scratch.ok(&format!("({tool} < a; head -c 901 /dev/zero) | stonecount")), dump.cases());
        scratch.says(&format!("({tool} < a; head -c 9 /dev/zero; echo more text) | stonecount"), 1, &["data is"]);
    }
    scratch.says("zstd -q --long=30 < a > z; stonecount z", 1, &["window of over 128 MiB"]);
    scratch.says("for i in $(seq 9); do gzip < a > b; mv b a; done; stonecount a", 1, &["nested more than 8"]);
}

#[test]
fn lz4_is_read_in_all_its_forms_and_a_cut_between_blocks_is_noticed() {
    if !have("lz4") {
        return;
    }
    let dump = Dump::random(2000, 19, 6);
    let scratch = Scratch::with("a", dump.text());
    scratch.write("skippable", b"\x50\x2A\x4D\x18\x03\0\0\0abc");
    for make in [
        "lz4 -l < a",
        "lz4 --content-size -BX -c a",
        "head -c 999 a | lz4 -l; tail -c +1000 a | head -c 1000 | lz4 -l; tail -c +2000 a | lz4",
        "cat skippable; head -c 999 a | lz4; lz4 < /dev/null; cat skippable; tail -c +1000 a | lz4",
    ] {
        assert_eq!(scratch.ok(&format!("({make}) > z; stonecount z")), dump.cases(), "{make}");
    }
    // Only the end mark is missing.
    scratch.says("lz4 --no-frame-crc < a | head -c -4 | stonecount", 1, &["the LZ4 data is cut off"]);
    scratch.says("lz4 -l < a | head -c -4 | stonecount", 1, &["the LZ4 data is cut off"]);
    scratch.ok("mkdir d; echo '(;SZ[9];B[aa];W[bb];B[cc])' | lz4 > d/a.sgf.lz4");
    assert_eq!(scratch.json("stonecount d --summary --format json")["black_stones"], 2);
}

#[test]
#[cfg(target_os = "linux")]
fn a_volume_label_is_ignored_and_a_sparse_member_is_named() {
    let dump = Dump::random(3, 19, 7);
    let scratch = Scratch::with("a.txt", dump.text());
    scratch.ok("cp a.txt holes.txt; truncate -s 1M holes.txt");
    for format in ["gnu", "pax", "pax --sparse-version=0.0", "pax --sparse-version=0.1"] {
        assert_eq!(scratch.ok(&format!("tar c --format={format} -V 'My label' a.txt | stonecount")), dump.cases());
        let script = format!("tar cSf x --format={format} a.txt holes.txt; stonecount x");
        assert_eq!(scratch.says(&script, 1, &["x/holes.txt: sparse tar members cannot be read"]), dump.cases());
    }
}

#[test]
fn the_name_of_a_member_is_an_input() {
    if !have("tar zip zstd") {
        return;
    }
    let (scratch, _) = folder();
    scratch.ok("tar cf - ./d | zstd -q > x.tar.zst; zip -qr y.zip d x.tar.zst; tar cf z.tar y.zip");
    let long = format!("d/b/{}", "long".repeat(40));
    for archive in ["x.tar.zst", "y.zip", "y.zip/x.tar.zst", "z.tar/y.zip/x.tar.zst"] {
        for member in ["d/a.txt", "d/c.stones", &long] {
            let expected = scratch.ok(&format!("stonecount {member} --format csv"));
            let found = scratch.ok(&format!("stonecount {archive}/{member} --format csv"));
            assert!(found == expected.replace(member, &format!("{archive}/{member}")), "{archive}/{member}");
        }
        let in_folder = scratch.says(&format!("stonecount {archive}/d/b/ --format csv"), 0, &["skipped 1"]);
        assert_eq!(in_folder.matches(&format!(",{archive}/{long},")).count(), 3);
        scratch.says(&format!("stonecount {archive}/d/a"), 2, &["d/a: the archive has no such member"]);
        scratch.says(&format!("stonecount {archive}/d/a.txt/b"), 2, &["a.txt is neither a folder nor an archive"]);
        scratch.says(&format!("stonecount {archive}/d/_SUCCESS"), 1, &["d/_SUCCESS:"]);
    }
    let through_splits = scratch.ok("stonecount --split \"$(stonecount splits y.zip/d/c.stones)\"");
    assert_eq!(through_splits, scratch.ok("stonecount d/c.stones"));
}

#[test]
fn a_folder_is_walked_in_order_and_other_files_are_counted() {
    let (scratch, cases) = folder();
    let ran = scratch.run("stonecount d");
    assert_eq!(
        (ran.status, &*ran.stderr),
        (Some(0), "stonecount: skipped 5 files without boards (such as d/.DS_Store)\n")
    );
    assert_eq!(ran.stdout, cases);
    assert_eq!(scratch.says("ln -s .. d/b/loop; mkfifo d/pipe; stonecount d/", 0, &["skipped 7"]), cases);
    assert!(scratch.run("stonecount d --format csv").stdout.ends_with(",d/c.stones,,\n"));
    scratch.says("mkdir e; cp d/README e; stonecount e", 1, &["e: found no boards"]);
}

#[test]
fn archives_are_read_like_folders() {
    if !have("tar zip zstd") {
        return;
    }
    let (scratch, cases) = folder();
    scratch.ok("find d | LC_ALL=C sort > list");
    for make in [
        "tar cf x --no-recursion -T list",
        "tar cf - --format=pax --no-recursion -T list | zstd -q > x",
        "zip -q - -@ < list | cat > x",
        "zip -q0 -fz y.zip -@ < list; tar czf x y.zip",
        "tar cf - d/a.txt d/README > x; tar cf - d/b d/c.stones d/notes.txt d/_SUCCESS d/.DS_Store >> x",
    ] {
        scratch.ok(make);
        for read in ["stonecount x", "cat x | stonecount --threads 1", "cat x | stonecount --threads 5"] {
            assert_eq!(scratch.says(read, 0, &["skipped 5"]), cases, "{make}; {read}");
        }
    }
}

#[test]
fn damage_in_an_archive_names_the_member() {
    if !have("tar zip") {
        return;
    }
    let (scratch, _) = folder();
    scratch.ok("tar cf x d/README d/a.txt d/c.stones; zip -q0 x.zip d/a.txt");
    scratch.says("head -c 1000000 x > y; stonecount y", 1, &["y/d/a.txt: the tar archive is cut off"]);
    scratch.says("head -c 1000000 x | gzip > y; stonecount y", 1, &["y/d/a.txt: the tar archive is cut off"]);
    scratch.says("gzip < x > z; head -c 100000 z | stonecount", 1, &["<stdin>/d/a.txt: the gzip data is cut off"]);
    scratch.says("head -c 1024 x | stonecount", 1, &["cut off after <stdin>/d/README"]);
    scratch.says(
        "printf X | dd of=x bs=1 seek=1030 conv=notrunc status=none; stonecount x",
        1,
        &["damaged header after x/d/README"],
    );
    scratch.says("head -c 9000 x.zip | stonecount", 1, &["zip archive is damaged or cut off"]);
    scratch.says("LC_ALL=C sed '9s/#/1/' x.zip | stonecount", 1, &["<stdin>/d/a.txt: the zip member is damaged"]);
    scratch.says("zip -q y.zip d/c.stones; cat x.zip y.zip | stonecount", 1, &["cannot be joined"]);
    scratch.says("ln d/a.txt d/z; tar cf - d/a.txt d/z | stonecount", 0, &["warning: <stdin>/d/z: a link"]);
    scratch.says("zip -qP secret e.zip d/a.txt; stonecount e.zip", 1, &["e.zip/d/a.txt", "encrypted"]);
}

#[test]
fn a_damaged_dump_is_never_skipped() {
    let dump = Dump::random(2, 19, 5);
    let mut packed = pack(&dump);
    packed[0] ^= 1;
    let damaged = [
        ("b", dump.text().replacen("\n", "\nx", 1).into_bytes()),
        ("b", dump.text().replace('#', ".").into()),
        ("b", dump.text()[..14].into()),
        ("b", dump.rows()[..45].into()),
        ("b", [b"\x01\x02 junk\n", &dump.rows().as_bytes()[7..]].concat()),
        ("b", "2\n".into()),
        ("b", packed),
        ("b", format!("My dump\n{}", &dump.text()[..62]).into()),
        ("b", "1\n##".into()),
        ("b", dump.rows().replace('#', ".").into()),
        ("version2.txt", format!("My dump\n{}x", dump.text()).into()),
        ("notice.sgf", "no record".into()),
        ("b.npy", npy("|j1", false, &[1, 5, 5], &[0; 25])),
        ("b.txt", vec![]),
        ("b.txt", vec![0; 762]),
        ("b.stones", vec![]),
        ("b.txt.gz", "<html>Not found</html>".into()),
    ];
    for (name, content) in damaged {
        let scratch = Scratch::with("d/a.txt", dump.text());
        scratch.write(&format!("d/{name}"), content);
        scratch.says("stonecount d", 1, &[&format!("d/{name}:")]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_expands_enormously_is_not_held() {
    if have("zstd") {
        let scratch = Scratch::new();
        scratch.ok("head -c 380000000 < <(yes '###################') | zstd -q1 > z");
        assert_eq!(
            scratch.json("ulimit -v 150000; stonecount --threads 2 --summary --format json z")["equal"],
            1_000_000
        );
    }
}
