//! Dumps as text.

use std::fs::File;
use std::hint::black_box;
use std::io;

use crate::assert_same_output;
use crate::race::{command, function, peak_memory, race, race_beside};
use crate::support::{self, boards, clean_dump, input};

pub fn main_job() {
    let path = clean_dump();
    support::bytecount_cases(&path, &mut File::create(support::folder().join("expected")).unwrap());
    assert_same_output(&[
        "cat expected",
        "stonecount clean.txt",
        "stonecount --no-mmap clean.txt",
        "cat clean.txt | stonecount",
    ]);
    race(&[
        command("stonecount clean.txt"),
        function("mmap + rayon + bytecount, no checks", || support::bytecount_cases(&path, &mut io::sink())),
        function("the same, without formatting cases", || _ = black_box(support::bytecount_counts(&path))),
        command("stonecount --no-mmap clean.txt"),
        command("cat clean.txt"),
        command("wc -l clean.txt"),
    ]);
    race(&[command("stonecount clean.txt"), command("rg -c x clean.txt; true"), command("rg -c 1 clean.txt")]);
    race(&[command("cat clean.txt | wc -l"), command("cat clean.txt | stonecount")]);
}

pub fn untidy() {
    clean_dump();
    input("crlf.txt", r"sed 's/$/\r/' clean.txt");
    input("blank-lines.txt", "awk '{ print } NR % 19 == 1 { print \"\" }' clean.txt");
    input("one-odd.txt", "sed '100000s/$/ /' clean.txt");
    let scripts = ["clean", "crlf", "blank-lines", "one-odd"].map(|name| format!("stonecount {name}.txt"));
    let scripts = scripts.each_ref().map(String::as_str);
    assert_same_output(&scripts);
    race(&scripts.map(command));
    tenth();
    input("numbered.txt", "awk '{ print NR \". \" $0 }' tenth.txt");
    let scripts = ["stonecount tenth.txt", "stonecount numbered.txt"];
    assert_same_output(&scripts);
    race(&scripts.map(command));
}

/// Each of these has about as many bytes as the clean dump.
pub fn other_dumps() {
    clean_dump();
    let one_a_line = format!("| tail -n +2 | paste -d '' {}", ["-"; 19].join(" "));
    let forms = [
        ("crosses.txt", 380, "X,O,.", ""),
        ("flat.txt", 362, "X,O,.", &*one_a_line),
        ("digits.txt", 380, "1,2,0", ""),
        ("signs.txt", 812, "1,-1,0", ""),
    ];
    let mut contenders = vec![command("stonecount clean.txt")];
    for (name, board_bytes, symbols, reshape) in forms {
        let generate = format!("stonecount gen {}", boards() * 380 / board_bytes);
        input(name, &format!("{generate} --to-symbols {symbols} {reshape}"));
        let script = format!("stonecount {name}{}", if symbols == "1,2,0" { " --symbols 1,2,0" } else { "" });
        assert_same_output(&[&format!("{generate} | stonecount"), &script]);
        contenders.push(command(&script));
    }
    race_beside(1, &contenders, 10.0);
    input("table.csv", &format!("echo id,board; head -n {} flat.txt | sed 's/^/1,/'", boards() / 10));
    input("table.jsonl", r#"tail -n +2 table.csv | sed 's/1,\(.*\)/{"board":"\1"}/'"#);
    tenth();
    let scripts = ["stonecount tenth.txt", "stonecount table.csv", "stonecount table.jsonl"];
    assert_same_output(&scripts);
    race(&scripts.map(command));
    support::output_of("rm crosses.txt flat.txt digits.txt signs.txt");
}

fn tenth() {
    input("tenth.txt", &format!("stonecount gen {}", boards() / 10));
}

pub fn scale() {
    clean_dump();
    tenth();
    input("one.txt", "stonecount gen 1");
    race(&[command("stonecount tenth.txt"), command("stonecount clean.txt")]);
    let starts = |name| command(&format!("for i in $(seq 200); do {name} one.txt; done"));
    race(&[starts("cat"), starts("stonecount")]);
    input("games.sgf", &format!("yes '(;PB[Black];B[aa];W[bb];B[cc])' | head -n {}", boards()));
    peak_memory(&[
        "stonecount games.sgf --meta",
        "stonecount tenth.txt",
        "stonecount clean.txt",
        "stonecount --no-mmap --format jsonl --threads 64 clean.txt",
    ]);
}
