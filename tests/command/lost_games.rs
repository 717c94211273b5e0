//! No game is dropped or doubled with status 0.

use stonecount::{Counter, Input};

use crate::Scratch;
use crate::support::fixture;

const GAME: &str = "(;SZ[9];B[ee])";
const SERVERS: [&str; 5] = ["tygem.gib", "wbaduk.ngf", "pandanet.ugf", "ogs.json", "tygem.gib.sgf"];

fn servers() -> Scratch {
    let scratch = Scratch::with("a.sgf", GAME);
    scratch.ok(&format!("cp {:?}/* .", fixture("servers")));
    scratch
}

/// The black and white stones of each game, which must not depend on the chunks. `None` after an error.
fn stones(text: &[u8]) -> Option<Vec<[u16; 2]>> {
    let read = |counter: Counter| counter.counts([Input::bytes(text)]).ok();
    let whole = read(Counter::new());
    [1, 7, 64].into_iter().for_each(|chunk| assert_eq!(read(Counter::new().threads(3).chunk_bytes(chunk)), whole));
    Some(whole?.iter().map(|counts| [counts.black, counts.white]).collect())
}

#[test]
fn a_book_gives_a_game_for_each_problem() {
    let book = "(;SZ[9]GN[book](;C[preface])(;GN[one]AB[aa](;W[bb])(;W[cc];B[dd]))\n\
        (;PL[W]C[chapter](;AW[aa][bb])(;SZ[13];AB[mm]C[a (;B[aa\\])])))";
    assert_eq!(stones(format!("{GAME}{book}\n{GAME}").as_bytes()).unwrap(), [[1, 0], [1, 1], [0, 2], [1, 0], [1, 0]]);
    let rows = Scratch::with("a", book).ok("stonecount info --games a | tail -n +2 | cut -d, -f2,3,9 | xargs");
    assert_eq!(rows, "1,9,one 2,9,book 3,13,book\n");
    (1..book.len()).for_each(|len| assert_eq!(stones(&book.as_bytes()[..len]), None, "{len}"));
    for one_game in ["(;(;AB[aa])(;B[bb]))", "(;AB[aa](;AE[bb])(;AW[cc]))"] {
        assert_eq!(stones(one_game.as_bytes()).unwrap(), [[1, 0]], "{one_game}");
    }
}

#[test]
fn a_record_without_its_first_bracket_is_one_game() {
    let record = ";GM[1]SZ[9];B[aa](;W[bb];B[cc])(;W[dd]))\n";
    assert_eq!(stones(record.repeat(2).as_bytes()).unwrap(), [[2, 1]; 2]);
}

#[test]
fn joined_records_are_all_read_and_mixed_ones_refused() {
    let read = |file: &str| std::fs::read(fixture(&format!("servers/{file}"))).unwrap();
    for first in SERVERS {
        let once = stones(&read(first)).unwrap();
        assert_eq!(stones(&read(first).trim_ascii_end().repeat(3)), Some(once.repeat(3)), "{first}");
        for second in SERVERS.into_iter().filter(|&second| second != first) {
            assert_eq!(stones(&[read(first), read(second)].concat()), None, "{first} and {second}");
        }
    }
}

#[test]
fn lost_repeated_and_cut_lines_are_errors() {
    let scratch = servers();
    for (script, cause) in [
        ("sed '/^STO 0 3/d' tygem.gib", "the number 3"),
        ("sed '/^STO 0 2/d' tygem.gib", "the number 2"),
        ("sed '/^STO 0 3/p' tygem.gib", "the number 4"),
        ("sed '/^S.. 0 [345]/d' tygem.gib", "cut off"),
        ("sed 's/^STO 0 5/STO0 5/' tygem.gib", "expected `STO"),
        ("cat tygem.gib; sed 1s/HS/H5/ tygem.gib", "its start is damaged"),
        ("sed '/^GG/d' pandanet.ugf", "the number 1"),
        ("sed 's/^AI/[I/' pandanet.ugf", "expected a move"),
        ("sed '/^YA/s/,0$//' pandanet.ugf", "expected a move"),
        ("sed '/^PMAC/p' wbaduk.ngf", "the number 3"),
        ("cat wbaduk.ngf; head -n 12 wbaduk.ngf", "cut off"),
        ("cat wbaduk.ngf; head -n 4 wbaduk.ngf", "expected a header"),
        ("echo [; head -n 1 ogs.json", "array of games is cut off after 1 game"),
    ] {
        scratch.says(&format!("({script}) > bad; stonecount bad"), 1, &[cause]);
    }
}

#[test]
fn an_ogs_game_in_a_folder_is_read_or_reported() {
    let scratch = servers();
    scratch.write("d/long.json", format!(r#"{{"chat_log": "{}", "width": 9, "moves": [[1, 1]]}}"#, "a".repeat(70_000)));
    assert_eq!(scratch.ok("stonecount d"), "Case #1:\nBlack\n");
    scratch.says("head -c 50 ogs.json > d/cut.json; stonecount d", 1, &["d/cut.json", "cut off"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_large_record_takes_memory_in_proportion() {
    let scratch = servers();
    scratch.write(
        "a.json",
        format!(r#"{{"width": 9, "moves": [[1, 1]], "players": [{}0]}}"#, r#"{"a":0},"#.repeat(2_000_000)),
    );
    scratch.write("lines", "\n".repeat(16_000_000));
    for script in ["cat a.json", "cat wbaduk.ngf lines", "cat pandanet.ugf lines", "sed '1r lines' tygem.gib"] {
        let cases = scratch.ok(&format!("({script}) > big; ulimit -v 500000; stonecount big --meta --threads 1"));
        assert_eq!(cases.lines().count(), 2, "{script}");
    }
}

#[test]
fn links_lead_to_no_game_twice() {
    let scratch = Scratch::with("d/2020/a.sgf", GAME);
    ["outside/in/b.sgf", "outside/c.sgf", "d/.git/blob"].iter().for_each(|name| scratch.write(name, GAME));
    scratch.ok("cd d; ln -s 2020 1; ln -s 2020/a.sgf 3; ln -s ../outside/in 4; ln -s ../outside 5; ln -s 5 6; ln -s .git/blob 7");
    let expected = "d/2020/a.sgf d/4/b.sgf d/5/c.sgf d/7\n";
    assert_eq!(scratch.ok("stonecount d -q --format csv | tail -n +2 | cut -d, -f5 | xargs"), expected);
    assert_eq!(scratch.ok(r#"stonecount splits d | grep -o '"file":"[^"]*' | cut -c9- | xargs"#), expected);
}

#[cfg(feature = "archives")]
mod archives {
    use std::io::Write;

    use super::*;

    #[test]
    fn zeroed_and_superseded_members_of_a_tar_are_errors() {
        let scratch = Scratch::with("a.sgf", GAME);
        scratch.ok("for n in $(seq 10 49); do cp a.sgf $n.sgf; done; tar cf g.tar ??.sgf");
        assert_eq!(scratch.ok("cat g.tar g.tar | stonecount | grep -c Case"), "80\n");
        for (first, records) in [(2, 2), (18, 4), (40, 42)] {
            let zero = format!("dd if=/dev/zero of=z.tar seek={first} count={records} conv=notrunc status=none");
            scratch.says(&format!("cp g.tar z.tar; {zero}; stonecount z.tar"), 1, &["zero bytes after z.tar/"]);
        }
        scratch.says("tar rf g.tar 11.sgf; stonecount g.tar", 1, &["g.tar/11.sgf", "older version"]);
    }

    #[test]
    fn the_size_of_a_directory_in_a_tar_skips_nothing() {
        let (mut tar, mut header) = (tar::Builder::new(Vec::new()), tar::Header::new_gnu());
        for (name, kind, size, data) in [("d", b'5', 1024, ""), ("d/a", b'0', 14, GAME), ("d/b", b'0', 14, GAME)] {
            header.set_entry_type(tar::EntryType::new(kind));
            header.set_size(size);
            tar.append_data(&mut header, name, data.as_bytes()).unwrap();
        }
        assert_eq!(stonecount::count_slice(&tar.into_inner().unwrap()).unwrap().len(), 2);
    }

    /// A stored zip whose names are these bytes, each with an extra field and a game of so many moves.
    fn zip(members: &[(&[u8], &[u8], usize)]) -> Vec<u8> {
        let (mut zip, mut directory) = (Vec::new(), Vec::new());
        for &(name, extra, moves) in members {
            let game = format!("(;GM[1]{})", ";B[]".repeat(moves));
            let sizes = [crc32fast::hash(game.as_bytes()), game.len() as u32, game.len() as u32].map(u32::to_le_bytes);
            let lengths = [name, extra].map(|part| (part.len() as u16).to_le_bytes());
            let fields = [&[0; 10], sizes.as_flattened(), lengths.as_flattened()].concat();
            let offset = (zip.len() as u32).to_le_bytes();
            directory.extend([&b"PK\x01\x02\0\0"[..], &fields, &[0; 10], &offset, name, extra].concat());
            zip.extend([&b"PK\x03\x04"[..], &fields, name, extra, game.as_bytes()].concat());
        }
        let place = [directory.len(), zip.len()].map(|number| (number as u32).to_le_bytes());
        let count = (members.len() as u16).to_le_bytes();
        [&zip[..], &directory, b"PK\x05\x06\0\0\0\0", &count, &count, place.as_flattened(), b"\0\0"].concat()
    }

    #[test]
    fn members_of_a_zip_keep_their_names_apart() {
        let listed = |members| {
            Scratch::with("z", zip(members)).ok("stonecount info --games z | tail -n +2 | cut -d, -f1,5 | xargs")
        };
        let [first, second] =
            ["棋譜/本因坊戦の一.sgf", "棋譜/本因坊戦の二.sgf"].map(|it| encoding_rs::SHIFT_JIS.encode(it).0);
        let old = [(&*first, &b""[..], 1), (&second, b"", 2), (&first, b"", 3)];
        assert_eq!(listed(&old), "z/棋譜/本因坊戦の二.sgf,2 z/棋譜/本因坊戦の一.sgf,3\n");
        let field = |name: &str| [b"up\x08\0\x01", &crc32fast::hash(b"?").to_le_bytes()[..], name.as_bytes()].concat();
        let (one, two) = (field("甲"), field("乙"));
        let with_fields = [(&b"?"[..], &*one, 1), (b"?", &two, 2), (b"renamed", &two, 3)];
        assert_eq!(listed(&with_fields), "z/甲,1 z/乙,2 z/renamed,3\n");
    }

    #[test]
    fn an_empty_lz4_block_ends_nothing() {
        let mut encoder = lz4_flex::frame::FrameEncoder::new(Vec::new());
        encoder.write_all(GAME.as_bytes()).unwrap();
        let frame = encoder.finish().unwrap();
        let (header, block) = frame[..frame.len() - 4].split_at(7);
        for empty in [&b"\0\0\0\x80"[..], b"\x01\0\0\0\0"] {
            let open = [header, empty, block, empty].concat();
            assert_eq!(stonecount::count_slice(&[&open, block, &[0; 4], &frame].concat()).unwrap().len(), 3);
            assert!(stonecount::count_slice(&open).is_err());
        }
    }
}

#[test]
fn a_stray_move_does_not_hide_a_record_before_it() {
    let scratch = Scratch::with("a.sgf", "(;SZ[9];B[ee])\n[Data]\nCC,B1,0,0\n;W[gc]");
    scratch.says("stonecount a.sgf", 1, &["a part of a record in PandaNet UGF"]);
}
