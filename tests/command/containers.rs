//! Compressed files, folders and archives, made by the usual tools.
#![cfg(feature = "archives")]

use crate::Scratch;
use crate::support::{Dump, cases_of, npy, pack};

/// Whether the tools are installed. Says so if not, and then the test skips.
fn have(tools: &str) -> bool {
    let found = Scratch::new().run(&format!("type {tools}")).status == Some(0);
    if !found {
        crate::support::say_skipped(&format!("needs {tools}"));
    }
    found
}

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
    if !have("gzip zstd xz bzip2") {
        return;
    }
    let dump = Dump::random(2000, 19, 4);
    let scratch = Scratch::with("a", dump.text());
    for tool in ["gzip", "zstd -q", "xz -1", "bzip2"] {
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
    assert_eq!(scratch.ok("(gzip < a; head -c 900 /dev/zero) | stonecount"), dump.cases());
    scratch.says("zstd -q --long=30 < a > z; stonecount z", 1, &["window of over 128 MiB"]);
    scratch.says("for i in $(seq 9); do gzip < a > b; mv b a; done; stonecount a", 1, &["nested more than 8"]);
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
