//! Dumps as other programs write them: in folders, compressed, in splits, and as outputs.

use crate::Scratch;
use crate::support::{Dump, text_of};

/// Writes `dump` in each form, and returns the names.
fn with_forms(dump: &Dump) -> (Scratch, [&'static str; 6]) {
    let (scratch, crosses) = (Scratch::with("judge.txt", dump.text()), dump.flat(["X", "O", "."], ""));
    scratch.write("all/flat.dat", text_of(&crosses));
    scratch.write("all/rows.txt", text_of(&dump.spelt(["b", "w", "+"], " ").concat()));
    scratch.write("all/signs.csv", text_of(&dump.spelt(["1", "-1", "0"], ",").concat()));
    scratch.write(
        "all/table.csv",
        format!("id,board\n{}", text_of(&crosses.iter().map(|it| format!("7,{it}")).collect::<Vec<_>>())),
    );
    scratch.write(
        "all/table.json",
        text_of(&crosses.iter().map(|it| format!(r#"{{"board":"{it}"}}"#)).collect::<Vec<_>>()),
    );
    scratch.ok(&format!(
        "for case in $(seq {}); do stonecount show judge.txt --case $case; done > all/shown.log",
        dump.0.len()
    ));
    (scratch, ["flat.dat", "rows.txt", "signs.csv", "shown.log", "table.csv", "table.json"])
}

#[test]
fn each_form_is_read_from_a_pipe_and_in_splits() {
    let dump = Dump::random(60, 9, 1);
    let (scratch, names) = with_forms(&dump);
    for (index, name) in names.into_iter().enumerate() {
        assert_eq!(scratch.ok(&format!("cat all/{name} | stonecount convert --to text")), dump.text(), "{name}");
        #[cfg(feature = "compression")]
        assert_eq!(scratch.ok(&format!("gzip -c all/{name} | stonecount")), dump.cases(), "{name}");
        let splits = scratch.ok(&format!("stonecount splits all/{name} --bytes 1000 | tee splits")).lines().count();
        assert_eq!(splits > 3, index < 3, "{name}");
        assert_eq!(
            scratch.ok("while read -r split; do stonecount --split \"$split\"; done < splits"),
            dump.cases(),
            "{name}"
        );
    }
}

#[test]
fn a_folder_gives_every_form_and_skips_what_only_resembles_one() {
    let dump = Dump::random(4, 9, 2);
    let (scratch, names) = with_forms(&dump);
    let example = text_of(&dump.spelt(["X", "O", "."], " ")[0]);
    scratch.write(
        "all/README.md",
        format!("# Data\n\n{}\nid,board\n1,{}\n", scratch.read("all/shown.log"), ".".repeat(81)),
    );
    scratch.write("all/example.py", &example);
    scratch.write("all/notes.txt", format!("{0}{example}{0}", "Some words about the data.\n".repeat(9)));
    scratch.write("all/pairings.csv", "round,board,black,white\n1,1,Ann,Bo\n1,2,Cy,Di\n");
    scratch.write("all/results.csv", "id,winner\n1,B\n");
    scratch.write("all/settings.json", r#"{"board": "19x19"}"#);
    let rows = scratch.says("stonecount convert all --to text", 0, &["skipped 6 files"]);
    assert_eq!(rows, format!("{}\n{}", 4 * names.len(), dump.rows().repeat(names.len())));
    scratch.says("stonecount all/results.csv", 2, &["results.csv", "no column 'board'", "--column"]);
    scratch.write("all/z.txt", text_of(&dump.spelt(["1", "2", "0"], "").concat()));
    scratch.says("stonecount all", 1, &["z.txt:2:2:", "--symbols"]);
}

#[test]
fn boards_in_any_form_are_not_overwritten() {
    let (scratch, names) = with_forms(&Dump::random(4, 9, 3));
    for name in names {
        scratch.says(&format!("stonecount all -o all/{name}"), 2, &["overwrite an input"]);
        // What `show` has drawn is an earlier result.
        if name != "shown.log" {
            scratch.says(&format!("stonecount judge.txt -o all/{name}"), 2, &["holds boards"]);
        }
        scratch.says(
            &format!("stonecount convert all/{name} judge.txt --to text -o all/{name}"),
            2,
            &["overwrite an input"],
        );
    }
    // A table of ours may be replaced, but not where it is read.
    scratch.write("all/ours.csv", format!("case,stones\n1,{}\n", "X".repeat(81)));
    scratch.says("stonecount all --column stones -o all/ours.csv", 2, &["overwrite an input"]);
    scratch.ok("stonecount judge.txt -o all/ours.csv");
}

#[test]
fn what_is_written_in_other_symbols_reads_back() {
    let scratch = Scratch::new();
    let judges = scratch.ok("stonecount gen 50 --size 9 --seed 4 | tee judge.txt");
    for symbols in ["X,O,.", "1,2,0", "-1,1,0", "●,○,·", "black,white,-"] {
        let text = scratch.ok(&format!("stonecount gen 50 --size 9 --seed 4 --to-symbols {symbols} | tee other.txt"));
        let words: Vec<_> = symbols.split(',').collect();
        let first_row: Vec<_> =
            judges.lines().nth(1).unwrap().chars().map(|cell| words["10#".find(cell).unwrap()]).collect();
        assert_eq!(text.lines().nth(1).unwrap().replace(' ', ""), first_row.concat());
        assert_eq!(scratch.ok(&format!("stonecount convert judge.txt --to text --to-symbols {symbols}")), text);
        assert_eq!(scratch.ok(&format!("stonecount convert other.txt --symbols {symbols} --to text")), judges);
        let split = format!("\"$(stonecount splits other.txt --symbols {symbols})\"");
        assert_eq!(scratch.ok(&format!("stonecount --split {split}")), scratch.ok("stonecount judge.txt"));
    }
    scratch.ok("stonecount convert judge.txt --to-symbols 1,2,0 -o a.npy");
    assert_eq!(scratch.ok("stonecount convert a.npy --symbols 1,2,0 --to text"), judges);
    scratch.says("stonecount convert judge.txt --to-symbols X,O,. -o a.stones", 2, &["--to-symbols"]);
}

#[test]
fn a_drawing_of_ours_keeps_its_size_and_its_sides() {
    let scratch = Scratch::with("a.sgf", "(;SZ[7:3];B[aa];W[gc];B[bb])");
    scratch.write("a.npy", crate::support::npy("|i1", false, &[1, 5, 5], &[1; 25]));
    assert!(scratch.ok("stonecount show a.sgf | stonecount --format csv").contains("\n1,2,1,Black,"));
    assert_eq!(scratch.ok("stonecount show a.npy --sides movers | stonecount"), "Case #1:\nMover\n");
}

#[test]
#[cfg(feature = "go")]
fn an_engine_takes_the_komi_and_the_side_to_move_of_a_table() {
    let scratch = Scratch::with("a.csv", format!("board,to_move,komi\n{0},W,0.5\n{0},black,12\n", ".".repeat(81)));
    for _ in 0..2 {
        scratch.ok("stonecount go suggest a.csv --visits 2 --seed 1 -o advice.txt && stonecount go analyze a.csv -o report.txt");
        assert_eq!(scratch.says("stonecount .", 0, &["skipped 2 files"]).lines().count(), 4);
    }
    let rows = scratch.json("stonecount go evaluate a.csv --format json");
    assert_eq!(
        [0, 1].map(|row| format!("{} {}", rows[row]["to_move"], rows[row]["komi"].as_f64().unwrap())),
        ["\"White\" 0.5", "\"Black\" 12"]
    );
}

#[test]
fn an_archive_that_is_not_read_is_an_error() {
    let scratch = Scratch::with("all/a.txt", Dump::random(1, 9, 5).text());
    scratch.write("all/b", b"Rar!\x1A\x07\x01\0more");
    scratch.says("stonecount all", 1, &["all/b", "RAR"]);
}

#[test]
#[cfg(feature = "archives")]
fn the_members_of_a_7z_archive_are_read() {
    if !crate::have("7za") {
        return;
    }
    let (small, large) = (Dump::random(3, 9, 6), Dump::random(9000, 19, 7));
    let scratch = Scratch::with("in/a.txt", small.text());
    scratch.write("in/deep/b.txt", large.text());
    scratch.write("in/deep/c.sgf", "(;B[aa])");
    let expected = scratch.ok("stonecount in");
    for (index, flags) in
        ["-mx1", "-mx1 -ms=off -m0=lzma", "-mx0", "-mx1 -m0=ppmd", "-mx1 -m0=bzip2"].iter().enumerate()
    {
        scratch.ok(&format!("7za a {flags} out/{index}.7z in"));
        assert_eq!(scratch.ok(&format!("stonecount out/{index}.7z")), expected, "{flags}");
    }
    assert_eq!(scratch.ok("cat out/0.7z | stonecount"), expected);
    assert_eq!(scratch.ok("stonecount out/0.7z/in/a.txt"), small.cases());
    assert_eq!(scratch.json("stonecount out --summary --format json")["boards"], 5 * 9004);

    let mut stored = std::fs::read(scratch.path("out/2.7z")).unwrap();
    scratch.write("cut.7z", &stored[..stored.len() / 2]);
    scratch.says("stonecount cut.7z", 1, &["cut.7z", "damaged or cut off"]);
    let at = 1000 + stored[1000..].iter().position(|&byte| byte == b'0').unwrap();
    stored[at] = b'1';
    scratch.write("flipped.7z", stored);
    scratch.says("stonecount flipped.7z", 1, &["flipped.7z/in/deep/b.txt", "damaged"]);
    scratch.says("7za a -mx1 -psecret locked.7z in/a.txt && stonecount locked.7z", 1, &["encrypted"]);
}
