//! The rules under which `convert` replaces a file, and what status 0 promises.

use crate::Scratch;
use crate::support::{Dump, npy};

const GAMES: &str = "(;SZ[9]PB[A];B[aa];W[bb])(;SZ[9]PB[B];B[cc])";

fn cases(scratch: &Scratch, file: &str) -> usize {
    scratch.ok(&format!("stonecount {file}")).matches("Case").count()
}

#[track_caller]
fn refuses(scratch: &Scratch, file: &str, flags: &str, cause: &str) {
    let script = format!("cp {file} before; stonecount convert {file} -o {file} {flags}");
    scratch.says(&script, 2, &[file, "overwrite an input", cause]);
    scratch.ok(&format!("cmp before {file}"));
}

#[test]
fn each_stored_format_takes_more_in_place_and_loses_nothing() {
    let scratch = Scratch::with("a.sgf", GAMES);
    scratch.write("b.sgf", "(;SZ[9];B[ee];W[ff];B[ab])");
    let compressed = cfg!(feature = "compression").then_some(["a.games.zst", "a.txt.gz"]);
    for file in ["a.games", "a.stones", "a.txt", "a.npy"].into_iter().chain(compressed.into_iter().flatten()) {
        scratch.ok(&format!("stonecount convert a.sgf -o {file} && stonecount convert {file} b.sgf -o {file}"));
        assert_eq!(cases(&scratch, file), 3);
        scratch.says(&format!("stonecount convert {file} a.sgf --unique -o {file}"), 0, &["kept 3 of 5"]);
        refuses(&scratch, file, "--where 'stones>0'", "--where");
        refuses(&scratch, file, "--sample 99", "--sample");
        refuses(&scratch, file, "--unique --symmetries", "--symmetries");
        refuses(&scratch, file, if file == "a.stones" { "--to npy" } else { "--to stones" }, "holds as");
    }
}

#[test]
fn other_inputs_are_not_replaced_whatever_their_names() {
    let (scratch, dump) = (Scratch::with("sgf.games", GAMES), Dump::random(3, 19, 1));
    scratch.write("leela.txt", dump.leela());
    scratch.write("planes.npy", npy("|i1", false, &[1, 3, 5, 5], &[0; 75]));
    refuses(&scratch, "sgf.games", "", "SGF");
    refuses(&scratch, "leela.txt", "", "Leela");
    refuses(&scratch, "planes.npy", "--planes 0,1 --sides colors", "other planes");
    #[cfg(feature = "archives")]
    {
        scratch.ok("stonecount convert sgf.games -o a.stones; tar cf tar.stones a.stones");
        refuses(&scratch, "tar.stones", "", "tar");
    }
}

#[test]
fn unique_in_place_keeps_the_rows_of_skipped_games() {
    let scratch = Scratch::with("a.sgf", format!("{GAMES}(;SZ[9]PB[Lost];B[zz])"));
    scratch.says("stonecount convert a.sgf -o a.games", 1, &["skipped"]);
    scratch.says("stonecount convert a.games --unique -o a.games", 0, &["kept 2 of 2"]);
    assert!(scratch.run("stonecount info --games a.games").stdout.contains("Lost"));
}

#[test]
fn an_output_in_an_input_folder_is_read_once_and_only_if_it_is_named() {
    let scratch = Scratch::with("d/a.sgf", GAMES);
    for file in ["d/all.stones", "d/all.games"] {
        scratch.ok(&format!("stonecount convert d -o {file}"));
        scratch.says(&format!("stonecount convert d -o {file}"), 2, &["delete it", "name it as an input"]);
        assert_eq!(cases(&scratch, file), 2);
        scratch.ok(&format!("stonecount convert d {file} -o {file}"));
        assert_eq!(cases(&scratch, file), 4);
        scratch.ok(&format!("rm {file}"));
    }
}

#[test]
fn a_table_replaces_a_table_even_if_it_looks_like_a_record() {
    let scratch = Scratch::with("a.sgf", r"(;SZ[9]PB[(\;B[aa\])];B[aa])");
    for flags in ["-o t.txt", "-o t.sgf", "--meta -o t.csv", "--meta -o t.json", "--meta --format jsonl -o t.stones"] {
        scratch.ok(&format!("stonecount a.sgf {flags} && stonecount a.sgf {flags}"));
    }
    scratch.ok("stonecount gen 2 -o g.txt && stonecount gen 3 -o g.txt");
}

#[test]
fn named_files_are_written_though_a_pipe_closes() {
    let scratch = Scratch::new();
    scratch.ok("stonecount gen 30000 --size 5 -o a.txt");
    scratch.ok("stonecount convert a.txt -o a.stones --index - | true");
    assert_eq!(cases(&scratch, "a.stones"), 30000);
    scratch.ok("stonecount convert a.txt --to text --index a.csv | true");
    assert_eq!(scratch.read("a.csv").lines().count(), 30001);
    scratch.ok("stonecount convert a.txt --to text --index >(true) | cmp - a.txt");
    scratch.ok("{ sleep 0.2; stonecount a.txt --plot a.svg; } | true; test -s a.svg");
}

#[test]
fn appends_at_once_are_all_in_the_file() {
    let scratch = Scratch::with("a.sgf", GAMES);
    scratch.ok("stonecount convert a.sgf -o all.games; mkfifo slow");
    // The first run has read the file, and waits for its second input while the others start.
    let script = "stonecount convert all.games slow -o all.games & exec 3> slow
        for run in 1 2 3; do stonecount convert all.games a.sgf -o all.games 3>&- 2>> said & done
        until [ $(grep -c waiting said) = 3 ] || [ $SECONDS = 60 ]; do sleep 0.05; done 2> /dev/null
        cat a.sgf >&3; exec 3>&-; for run in $(jobs -p); do wait $run || exit; done";
    scratch.ok(script);
    assert_eq!((cases(&scratch, "all.games"), scratch.read("said").lines().count()), (10, 3));
}

#[test]
fn an_append_does_not_undo_what_another_program_wrote_meanwhile() {
    let scratch = Scratch::with("a.sgf", GAMES);
    scratch.ok("stonecount convert a.sgf -o all.games; stonecount convert a.sgf a.sgf a.sgf -o new.games; mkfifo slow");
    let script = "stonecount convert all.games slow -o all.games & exec 3> slow
        mv new.games all.games; cat a.sgf >&3; exec 3>&-; wait $!";
    scratch.says(script, 2, &["meanwhile"]);
    assert_eq!(cases(&scratch, "all.games"), 6);
}

#[test]
#[cfg(feature = "go")]
fn a_review_adds_no_terms_and_replaces_only_a_review() {
    let scratch = Scratch::with("a.sgf", "(;SZ[9]RU[Uchikomi]AB[cc][gg];W[ee];B[ce])");
    scratch.write("b.sgf", "(;SZ[9];B[ee])");
    scratch.says("stonecount go review a.sgf --visits 2 --komi 5.5 --rules chinese -o r.sgf", 0, &["Uchikomi"]);
    let review = scratch.read("r.sgf");
    assert!(review.contains("RU[Uchikomi]") && !review.contains("KM[") && !review.contains("HA["), "{review}");
    scratch.says("stonecount go review b.sgf --visits 2 -o r.sgf", 0, &["the usual komi, here 6.5"]);
    assert!(!scratch.read("r.sgf").contains("RU[") && !scratch.read("r.sgf").contains("KM["));
    scratch.says("stonecount go review b.sgf --format text -o r.sgf", 2, &["holds boards or games"]);
}

#[test]
#[cfg(feature = "ewn")]
fn records_of_ewn_are_games_too() {
    let scratch = Scratch::new();
    scratch.ok("stonecount ewn tournament random random --games 2 -o a.txt; cp a.txt b.txt");
    for command in ["tournament random random", "replay a.txt --no-analysis", "tablebase --pieces 1"] {
        scratch.says(&format!("stonecount ewn {command} -o b.txt"), 2, &["overwrite"]);
    }
    scratch.ok("cmp a.txt b.txt");
    for format in ["text", "json"] {
        scratch.ok(&format!("for run in 1 2; do stonecount ewn replay a.txt --nodes 9 --format {format} -o c; done"));
    }
}
