//! `stonecount find`. The search itself is compared with an oracle in `src/patterns`.

use crate::Scratch;
use crate::random_games::games;

const CORNER: &str = "+--------\n| . . . . .\n| . . . . .\n| . . . . .\n| . . . X .\n| . . . . .\n";
/// The 3-3 invasion at once, in another corner with swapped colours and later, two mirrored approaches, and no reply.
const GAMES: &str = "(;RE[W+R]DT[1990];B[dd];W[cc])(;RE[W+1.5]DT[2001];W[pp];B[jj];W[];B[qq])\
    (;RE[B+R];B[dd];W[ce])(;B[pd];W[oc])(;B[dp])(;B[cd])";

fn corner() -> Scratch {
    let scratch = Scratch::with("p", CORNER);
    scratch.write("a.sgf", GAMES);
    scratch.ok("stonecount convert -q a.sgf -o a.games");
    scratch
}

#[test]
fn a_row_says_where_and_how_the_diagram_fits_and_what_came_next() {
    let scratch = corner();
    let rows = "case,file,game,move,top_left,bottom_right,symmetry,colors,continuation,continuation_color,continuation_move\n\
        1,a.sgf,1,1,A19,E15,none,drawn,C17,White,2\n2,a.sgf,2,1,P5,T1,rotate180,swapped,R3,Black,4\n\
        3,a.sgf,3,1,A19,E15,none,drawn,C15,White,2\n4,a.sgf,4,1,P19,T15,mirror,drawn,P17,White,2\n\
        5,a.sgf,5,1,A5,E1,flip,drawn,,,\n";
    for script in ["stonecount find p a.sgf", "stonecount find p a.games", "stonecount find - a.games < p"] {
        assert_eq!(scratch.ok(script), rows);
    }
    let games = |flags: &str| scratch.ok(&format!("stonecount find p a.games {flags} --columns game | xargs"));
    assert_eq!(games("--fixed-colors"), "game 1 3 4 5\n");
    assert_eq!(games("--positions 2..3"), "game 2\n");
    assert_eq!(games("--positions final"), "game 5\n");
    assert_eq!(games("--where 'winner=White and next_move=K10 or game=5'"), "game 2 5\n");
}

#[test]
fn the_summary_merges_symmetric_moves_in_the_diagrams_own_colours() {
    let scratch = corner();
    let text = "+----------\n| . . . . .\n| . . . . .\n| . . a . b\n| . . . X .\n| . . . . .\n\n5 games, 1990 to 2001\n  \
        point side      games  at once  after elsewhere    won  years\n\
        a C3    White         2        1                1    50%  1990 to 2001\n\
        b E3    White         2        2                0     0%\n  none                1\n";
    assert_eq!(scratch.ok("stonecount find p a.games --summary"), text);
    let summary = scratch.json("stonecount find p a.sgf --summary --format json");
    assert!(summary["games"] == 5 && summary["continuations"][0]["win_rate"] == 0.5, "{summary}");
}

#[test]
fn diagrams_are_read_as_people_write_them() {
    let scratch = corner();
    let expected = scratch.ok("stonecount find p a.sgf");
    let senseis = "Some prose.\n\n$$W A corner\n$$ +------\n$$ | . . . . .\n$$ | . . . . .\n$$ | . . a . C\n$$ | . . , 2 .\n\
        $$ | . . . . .\n$$ [a|Invasion]\n";
    let utf16 = format!("\u{feff}{CORNER}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for text in [
        senseis.into(),
        CORNER.replace(' ', "").replace('\n', "\r\n").into(),
        CORNER.replace('\n', "\n\n  ").into(),
        utf16,
    ] {
        scratch.write("other", Vec::<u8>::clone(&text));
        assert_eq!(scratch.ok("stonecount find other a.sgf"), expected);
    }
    scratch.write("wild", "$$\n$$ x o\n$$ O ?\n");
    assert_eq!(scratch.json("stonecount find wild a.sgf --summary --format json")["games"], 6);
    scratch.write("whole.sgf", "(;B[pp];W[qq])");
    assert_eq!(scratch.ok("stonecount find whole.sgf a.games --columns game,move"), "game,move\n1,2\n");
    for (text, place, cause) in [
        ("X .\n. B\n", "bad:2:3", "found 'B'"),
        ("| X .\n. .\n", "bad:2:1", "'|'"),
        ("X .\n. . .\n", "bad:2:6", "row of 3 points, expected 2"),
        ("X .\n---\n. .\n", "bad:3:1", "one diagram"),
        ("", "bad:1:1", "no row"),
        ("(;B[aa])(;B[bb])", "bad", "several games"),
    ] {
        scratch.write("bad", text);
        scratch.says("stonecount find bad a.sgf", 1, &[place, cause]);
    }
}

#[test]
fn a_board_of_no_game_has_a_row_of_its_own() {
    let scratch = corner();
    scratch.ok("stonecount convert -q a.sgf --positions all -o a.stones");
    let found =
        scratch.ok("stonecount find p a.stones a.games --where 'case<15' --columns case,game,move,stones | xargs");
    assert_eq!(found, "case,game,move,stones 1,,,1 3,,,1 4,,,2 5,,,2 7,,,1 9,,,1 11,,,1 13,1,1,1 14,2,1,1\n");
}

#[test]
fn the_matching_games_are_saved_whole() {
    let scratch = corner();
    for name in ["b.sgf", "b.games"] {
        scratch.says(
            &format!("stonecount find p a.games --where 'stones=1,year>1' -o {name}"),
            0,
            &["saved 2 of 6 games"],
        );
        assert_eq!(scratch.ok(&format!("stonecount {name} --columns year,moves")), "year,moves\n1990,2\n2001,4\n");
    }
    scratch.says("stonecount find p a.games -o a.games", 2, &["games that do not match"]);
    scratch.says("stonecount find p a.games -o b.stones", 2, &[".sgf or .games"]);
}

#[test]
fn rows_and_summaries_are_the_same_over_splits() {
    let (scratch, _) = games(700, &[(9, 9)]);
    scratch.write("p", "X O\nO X\n. ?\n");
    for (positions, columns) in [("", ""), ("--positions 9..70", "--columns game,move,continuation")] {
        scratch.ok(&format!(
            "stonecount splits a.games {positions} --bytes 16K > splits && test $(wc -l < splits) -gt 2 &&
            each() {{ while read -r split; do stonecount find -q p --split \"$split\" \"$@\"; done < splits; }} &&
            whole() {{ stonecount find -q p a.sgf {positions} \"$@\"; }} &&
            cmp <(each {columns} --format jsonl) <(whole {columns} --format jsonl) && each --summary > summaries &&
            stonecount merge summaries | cmp - <(whole --summary --format json)"
        ));
    }
    assert!(scratch.json("stonecount merge summaries")["games"].as_u64() > Some(100));
    let other = "(stonecount find -q p --fixed-colors --split \"$(head -1 splits)\" --summary; tail -n +2 summaries)";
    scratch.says(&format!("{other} | stonecount merge"), 1, &["differs from the earlier ones"]);
}

#[test]
#[cfg(feature = "archives")]
fn the_shared_patterns_are_found_in_their_games() {
    let (Some(folder), Some(archive)) =
        (crate::support::shared("patterns"), crate::support::shared("games/valid.tar.zst"))
    else {
        return;
    };
    let (scratch, table) = (Scratch::new(), std::fs::read_to_string(folder.join("valid.tsv")).unwrap());
    scratch.ok(&format!("stonecount convert -q {archive:?} -o a.games"));
    for name in ["opening", "corner", "corner-wild", "side", "anywhere-3x3", "anywhere-3x5"] {
        let mut expected: Vec<_> =
            table.lines().filter_map(|line| line.strip_prefix(&format!("{name}.txt\t"))).collect();
        expected.sort_unstable();
        for input in ["a.games".into(), format!("{archive:?}")] {
            let find = format!("stonecount find -q {:?} {input} --where size=19", folder.join(format!("{name}.txt")));
            let found = scratch.ok(&format!(
                "{find} --columns file,game,move | tail -n +2 | sed 's|.*/||' | tr , '\\t' | LC_ALL=C sort"
            ));
            assert!(expected.len() > 90 && found.lines().eq(expected.iter().copied()), "{name} in {input}");
        }
    }
}
