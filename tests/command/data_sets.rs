//! `convert` with parts, shards, a shuffle and `--exclude`.

use std::collections::BTreeSet;

use crate::Scratch;
use crate::random_games::{COLUMNS, games};

#[test]
fn every_board_is_in_one_shard_with_its_columns_and_every_game_in_one_part() {
    let (scratch, rows) = games(200, &[(9, 9), (13, 13)]);
    let convert = format!(
        "stonecount convert -q --positions all --shuffle --valid-share 0.2 --shard-rows 2000 --columns {COLUMNS}"
    );
    scratch.ok(&format!("{convert} a.games -o 'set/{{part}}-{{shard}}.jsonl'; {convert} a.sgf --threads 1 -o 'same/{{part}}-{{shard}}.jsonl'"));
    scratch.ok(&format!("diff -r set same; {convert} a.games --seed 1 -o 'other/{{part}}-{{shard}}.jsonl'; ! cmp -s {{set,other}}/valid-00000.jsonl"));
    let [train, valid] = ["train", "valid"].map(|part| scratch.rows(&format!("cat set/{part}-*")));
    let lengths = scratch.rows("for shard in set/train-*; do wc -l < $shard; done");
    assert!(lengths.len() == train.len().div_ceil(2000) && lengths[..lengths.len() - 1].iter().all(|len| len == 2000));
    let [train_games, valid_games] =
        [&train, &valid].map(|rows| rows.iter().map(|row| row["game"].as_u64()).collect::<BTreeSet<_>>());
    assert!(train_games.is_disjoint(&valid_games) && (20..60).contains(&valid_games.len()));
    let rises = train.windows(2).filter(|pair| pair[0]["case"].as_u64() < pair[1]["case"].as_u64()).count();
    assert!(rises.abs_diff(train.len() / 2) < 200);
    let mut all = [train, valid].concat();
    all.sort_by_key(|row| row["case"].as_u64());
    assert!(all == rows);
}

#[test]
#[cfg(all(feature = "parquet", feature = "archives"))]
fn each_format_reads_back_and_its_index_follows_the_shuffle() {
    let (scratch, _) = games(100, &[(9, 9)]);
    let sorted = |input: &str, columns: &str| {
        scratch.ok(&format!("stonecount -q {input} --positions all --columns {columns} | sort | cksum"))
    };
    for format in ["stones", "parquet", "arrow", "csv.zst", "npz", "npy", "txt.gz", "games", "sgf"] {
        let shard_rows = if ["games", "sgf"].contains(&format) { 30 } else { 3000 };
        for shuffle in ["", "--shuffle"] {
            scratch.ok(&format!(
                "rm -rf set index; stonecount convert -q a.games --positions all {shuffle} --valid-share 0.3 --shard-rows {shard_rows} \
                 -o 'set/{{part}}/{{shard}}.{format}' --index 'index/{{part}}/{{shard}}.csv' && test -e set/train/00001.{format} &&
                 cmp <(stonecount -q set --columns black,white | tail -n +2) <(tail -qn +2 index/*/* | cut -d, -f2,3)"
            ));
            let columns = if format.starts_with(['n', 't']) { "board" } else { "board,to_move,komi" };
            assert_eq!(sorted("set", columns), sorted("a.games", columns), "{format} {shuffle}");
        }
    }
}

#[test]
fn copies_that_differ_in_their_last_moves_stay_together() {
    let game = |number: usize, is_copy: bool| {
        let point = |played: usize| [(played * 2 + number) % 19, played / 10 * 2 + number / 19];
        let turned = |[column, row]: [usize; 2]| if is_copy { [18 - row, column] } else { [column, row] };
        let letters = |played| String::from_iter(turned(point(played)).map(|at| char::from(b'a' + at as u8)));
        let moves: String = (0..if is_copy { 61 } else { 70 })
            .map(|played| format!(";{}[{}]", ["B", "W"][played % 2], letters(played)))
            .collect();
        format!("(;EV[{number}]{moves})")
    };
    let scratch = Scratch::with("a", (0..160).map(|index| game(index / 2, index % 2 == 1)).collect::<String>());
    scratch.says("stonecount convert a --valid-share 0.5 -o '{part}.games'", 0, &["wrote 160 games in 2 files"]);
    let copies = scratch.rows("stonecount valid.games --by event --format jsonl");
    assert!((25..55).contains(&copies.len()) && copies.iter().all(|row| row["boards"] == 2));
    let script = "stonecount convert a -o a.stones && stonecount convert a.stones --valid-share 0.5 -o '{part}.stones'";
    scratch.says(script, 0, &["do not know their games"]);
}

#[test]
fn a_data_set_appears_whole_or_not_at_all_and_replaces_nothing() {
    let scratch = Scratch::new();
    let convert = "stonecount convert -q --shard-rows 10 -o 'new/set/{shard}.stones'";
    scratch.ok("stonecount gen 2000 > dump; mkfifo pipe");
    scratch.says(&format!("head -c -9 dump | {convert}"), 1, &["board 2000"]);
    scratch.run(&format!("{convert} pipe & (head -c 200000 dump; sleep 0.3; kill -9 $!) > pipe; wait"));
    assert_eq!(scratch.ok("ls -A"), "dump\npipe\n");
    scratch.ok(&format!("{convert} dump && stonecount new | cmp - <(stonecount dump) && rm new/set/00000.stones"));
    scratch.says(&format!("{convert} dump"), 2, &["new/set/00001.stones", "replaces no file"]);
    assert_eq!(scratch.ok("ls -A . new; ls -A new/set | wc -l"), ".:\ndump\nnew\npipe\n\nnew:\nset\n199\n");
    for (flags, cause) in [
        ("--shard-rows 5 -o x.stones", "{shard}"),
        ("--valid-share 0.5 -o '{shard}.stones'", "{part}"),
        ("--valid-share 2 -o '{part}.stones'", "from 0 to 1"),
        ("--shard-rows 0 -o '{shard}.stones'", "at least 1"),
        ("--shard-rows 5 -o '{shard}.stones' --index i.csv", "{shard}"),
        ("--columns hash -o x.stones", "no place for --columns"),
    ] {
        scratch.says(&format!("stonecount convert dump {flags}"), 2, &[cause]);
    }
}

#[test]
fn exclude_drops_what_another_input_has() {
    let scratch = Scratch::with("a", "(;EV[1];B[aa];W[bb])(;EV[2];B[cc])(;EV[3];B[cc])(;EV[4];B[aa];W[dd])");
    scratch.write("seen.sgf", "(;B[ss];W[rr])");
    scratch.write("more.sgf", "(;B[aa];W[dd])");
    let kept = |flags: &str| {
        scratch.ok(&format!("stonecount convert -q a --positions all --to csv --columns case {flags} | xargs"))
    };
    assert_eq!(kept("--exclude seen.sgf"), "case 1 2 3 4 5 6\n");
    assert_eq!(kept("--exclude seen.sgf --symmetries"), "case 3 4 6\n");
    assert_eq!(kept("--exclude seen.sgf --exclude more.sgf --unique"), "case 2 3\n");
    assert_eq!(
        scratch.ok("stonecount convert -q a --exclude seen.sgf --to games | stonecount --columns event | xargs"),
        "event 2 3 4\n"
    );
    scratch.says("stonecount convert a --exclude seen.sgf -o seen.sgf", 2, &["overwrite an input"]);
    scratch.ok("stonecount convert a -o a.games; stonecount convert a -o a.csv");
    for (flags, lost) in [
        ("a.games --exclude seen.sgf -o a.games", "--exclude"),
        ("a.games --shuffle -o a.games", "order"),
        ("a.csv -o a.csv", "columns"),
    ] {
        scratch.says(&format!("stonecount convert {flags}"), 2, &["overwrite an input", lost]);
    }
}

#[test]
#[cfg(all(feature = "parquet", feature = "archives"))]
fn boards_of_movers_are_not_read_back_as_colours() {
    let (scratch, movers) = (Scratch::new(), crate::support::fixture("v1-movers.stones"));
    let convert = format!("stonecount convert -q {movers:?} --where case=1");
    for format in ["parquet", "arrow", "npz"] {
        assert!(
            scratch
                .ok(&format!("{convert} -o m.{format} && stonecount m.{format} --format csv"))
                .starts_with("case,mover,opponent")
        );
    }
    scratch.says(&format!("{convert} -o m.csv"), 2, &["mover and opponent"]);
}

#[test]
#[cfg(all(feature = "go", feature = "archives"))]
fn labelled_rows_keep_their_terms_and_can_be_traced() {
    let scratch = Scratch::with(
        "a",
        "(;SZ[9]KM[5.5]RU[Japanese];B[ee];W[cc];B[gg])(;SZ[9]KM[7]RU[Chinese];B[aa];W[ee];B[ii];W[cc])",
    );
    scratch.ok("stonecount go label a --rows 40 --continued 0 -o rows.npz --index rows.jsonl");
    let (traces, boards) =
        (scratch.rows("cat rows.jsonl"), scratch.rows("stonecount rows.npz --columns case,stones --format jsonl"));
    assert_eq!(traces.len(), 40);
    for (trace, board) in traces.iter().zip(&boards) {
        let (komi, rules) = if trace["game"] == 1 { (5.5, "Japanese") } else { (7.0, "Chinese") };
        assert!(trace["komi"] == komi && trace["rules"] == rules && trace["file"] == "a", "{trace}");
        assert_eq!([&trace["case"], &trace["move"]], [&board["case"], &board["stones"]]);
    }
}
