//! Game records: replay against a plain oracle, and the flaws of real files.

use std::collections::HashSet;
use std::ops::ControlFlow;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use stonecount::{Counter, Counts, Input, Positions};

use crate::{assert_counts, assert_fault};

const LETTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// A board as rows of judge cells, with the rules written out as the specification has them.
struct Oracle(Vec<Vec<u8>>);

impl Oracle {
    fn neighbours(&self, (x, y): (usize, usize)) -> Vec<(usize, usize)> {
        let all = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)];
        all.into_iter().filter(|&(x, y)| y < self.0.len() && x < self.0[0].len()).collect()
    }

    fn remove_if_dead(&mut self, start: (usize, usize)) {
        let (stone, mut group, mut open) = (self.0[start.1][start.0], HashSet::from([start]), vec![start]);
        while let Some(point) = open.pop() {
            for (x, y) in self.neighbours(point) {
                if self.0[y][x] == b'#' {
                    return;
                }
                open.extend((self.0[y][x] == stone && group.insert((x, y))).then_some((x, y)));
            }
        }
        group.into_iter().for_each(|(x, y)| self.0[y][x] = b'#');
    }

    fn play(&mut self, point: (usize, usize), stone: u8) {
        self.0[point.1][point.0] = stone;
        for (x, y) in self.neighbours(point) {
            if self.0[y][x] == stone ^ 1 {
                self.remove_if_dead((x, y));
            }
        }
        self.remove_if_dead(point);
    }

    fn text(&self) -> String {
        self.0.iter().map(|row| String::from_utf8_lossy(row) + "\n").collect()
    }
}

/// A game of random moves and setup, and the board after each move and at the end.
fn random_game(seed: u64) -> (String, Vec<String>) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut below = |limit: usize| random.next_u32() as usize % limit;
    let (width, height) = [(19, 19), (5, 5), (1, 1), (52, 3), (2, 52), (9, 9), (52, 52)][seed as usize % 7];
    let (mut sgf, mut boards) = (format!("(;GM[1]SZ[{width}:{height}]"), Vec::new());
    let mut oracle = Oracle(vec![vec![b'#'; width]; height]);
    let name = |x: usize, y: usize| format!("{}{}", LETTERS[x] as char, LETTERS[y] as char);
    for _ in 0..below(500) {
        let (x, y, side) = (below(width), below(height), below(2));
        match below(60) {
            0 => {
                let (right, bottom, kind) = (x + below(width - x), y + below(height - y), below(3));
                sgf += &format!(";A{}[{}:{}]", ["W", "B", "E"][kind], name(x, y), name(right, bottom));
                oracle.0[y..=bottom].iter_mut().for_each(|row| row[x..=right].fill(b"01#"[kind]));
                continue;
            }
            1 => sgf += &format!(";{}[]C[(;pass)]", ["W", "B"][side]),
            _ => {
                sgf += &format!(";{}[{}]", ["W", "B"][side], name(x, y));
                oracle.play((x, y), b"01"[side]);
            }
        }
        boards.push(oracle.text());
    }
    boards.push(oracle.text());
    (sgf + ")\n", boards)
}

fn replayed(counter: &Counter, positions: Positions, sgf: &str) -> Vec<(u64, u64, String)> {
    let mut found = Vec::new();
    let result = counter.clone().positions(positions).for_each_board([Input::bytes(sgf.as_bytes())], |case, board| {
        assert_eq!(case.counts(), board.counts());
        found.push((case.game().unwrap(), case.move_number().unwrap(), board.to_string()));
        ControlFlow::Continue(())
    });
    result.map(|()| found).unwrap()
}

#[test]
fn replay_matches_the_oracle_for_any_threads_and_chunks() {
    let games: Vec<_> = (0..140).map(random_game).collect();
    let sgf: String = games.iter().map(|game| &*game.0).collect();
    let (mut all, mut last) = (Vec::new(), Vec::new());
    for (game, (_, boards)) in (1..).zip(&games) {
        let (end, after_moves) = boards.split_last().unwrap();
        all.extend((1..).zip(after_moves).map(|(number, board)| (game, number, board.clone())));
        last.push((game, after_moves.len() as u64, end.clone()));
    }
    let hundredth: Vec<_> = all.iter().filter(|case| case.1 == 100).cloned().collect();
    for (threads, chunk) in [(1, 1 << 20), (3, 10_000), (2, 37)] {
        let counter = Counter::new().threads(threads).chunk_bytes(chunk);
        assert!(replayed(&counter, Positions::All, &sgf) == all);
        assert!(replayed(&counter, Positions::Final, &sgf) == last);
        assert!(replayed(&counter, Positions::After(100), &sgf) == hundredth);
    }
}

#[test]
fn position_zero_has_the_setup_and_no_move() {
    let boards = replayed(&Counter::new(), Positions::After(0), "(;SZ[2]AB[aa];W[bb]AW[ba];B[ab])");
    assert_eq!(boards, [(1, 0, "10\n##\n".into())]);
}

/// Black captures one stone. Any move lost or added shows in the counts.
const MOVES: &[u8] = b";B[ba];W[aa];B[ab];W[ee];B[cc]";
const COUNTS: Counts = Counts { black: 3, white: 1 };

/// `template` with the moves in place of its `@`.
fn record(template: &[u8]) -> Vec<u8> {
    template.split(|&byte| byte == b'@').collect::<Vec<_>>().join(MOVES)
}

#[test]
fn flaws_that_cannot_change_the_stones_do_not_stop_a_count() {
    let templates: &[&[u8]] = &[
        b"From: a (b) (;-) (see [1])\n\n(;GM[1]@)\n-- \nsent by [me] :)\x1a",
        b"\r\n( \r\n; SZ [ 19 ] KM[six] HA[] DT[?] TM[-] FF[x] PL[?] @\r\n)\0\0",
        b"(GM[1]SZ[]@)",
        b"(;;SZ[19x19]SZ[19.0]AB[]AE[zz]@;;())",
        b"(;GM[1],PB[x] junk MULTIGOGM[1] foo[bar] KO3[x] PW@)",
        b"(;C[kim [5k]: nice :)\nlee [3d]: thanks ;) (gg)]@)",
        b"(;C[a :] b) c]GN[[x]]@)",
        b"(;C[a \\] (;B[gg\\]) \\\\]@;C[[y\\]]) [z]",
        b"(;C[see\n(;GM[1\\]SZ[9\\];B[gg\\])]@)",
        b"(;PB[Jos\xe9]PW[Ren\xe9]@;C[caf\xe9])\ntext",
        b"(;CA[ISO-8859-1]C[\xe9\\];B[gg\\]]@)",
        b"(;CA[UTF-8]C[\xe5\x90\x8d\\];B[gg\\]]PB[\xe5\x90\x8d]@)",
        b"(;C[\x94\x5c]@;C[(\x8d\x75\x95\x5d)\x95\x5d])",
        b"(;C[\x94\x5c\\]PB[\x95\\\x5d]@)",
        b"(;PB[\xb3\x5c\xa5\x5c]CA[Big5]C[\xa5\x5d ;) x]@;C[\xa5\x5c])",
        b"(;CA[GBK]PB[cut \xb9]@)",
        b"(;C[\x1b$B];)(G\\\x1b(B]@)",
        b"(;GM[1](@(;C[end])(;W[gg]))(;B[hh];W[zz]))",
        b"(;GM[1]SZ[19](;GM[1]SZ[19]@)\n(;GM[1]SZ[19];B[hh]))",
        b"(;B[b\na];W[ aa ];B[a\\\nb]]W[ee];Black[cc];W[pass];B[tt])",
        b"(;CA[Shift_JIS]C[(\x95\x5d)\n(x)]@(;C[(\x95\x5d)\n see [1\\]])(;W[gg]))",
        b"(;EV[Cup [2020][A] (final)]C[see [1][2] (old) book]GC[a :] (b)]@)",
        b"(;C[bob [3k]: I think B[gg] is better, or ;W[hh] then]@)",
        b"Final (Game[3])\n(;@C[Ren\xe9]) see [1]",
        b"(;AB[gg],[hh]\xc2\xa0[ii]AE[gg], [hh] [ii]@)",
        b"(;b[ba];w[aa];b[ab];w[ee];b[cc])",
    ];
    for template in templates {
        let what = template.escape_ascii().to_string();
        assert_counts(record(template), &[COUNTS], &what);
        assert_counts([record(template), "\n".into()].concat().repeat(40), &[COUNTS; 40], &what);
    }
    assert_counts(record(b"(;GM[1](@)(;B[h"), &[COUNTS], "cut off after the main line");
}

#[test]
fn a_record_with_no_one_meaning_is_refused() {
    let cases: &[(&[u8], &str)] = &[
        (b"(;SZ[9]@;W[ja])", "game 2, move 6: W[ja] is off the 9x9 board"),
        (b"(;@;W[tt]SZ[20:19])", "game 2, move 6: W[tt] is off the 20x19 board"),
        (b"(;AB[aa:az]@)", "setup stone [az] is off"),
        (b"(;@;W[a])", "game 2, move 6: found W[a], expected a point"),
        (b"(;@;W[D4])", "found W[D4]"),
        (b"(;@;W[gg][hh])", "move 6: found a second value"),
        (b"(;@;W;B[gg])", "move 6: found 'W' without a value"),
        (b"(;@;Wgg];B[hh])", "move 6: found 'Wgg' without a value"),
        (b"(;@;[gg])", "expected B or W before it"),
        (b"(;EV[a]@\n(;EV[b]@)\n(;EV[c]@)", "game 2, move 5: the record is cut off"),
        (b"(;@(;PC[b]@)", "game 2, move 5: the record is cut off"),
        (b"(;PW[Kitani Mi(;\nEV[b]@)", "game 2, move 0: the record is cut off"),
        (b"(;@\0\0\0\0\0\0\0\0@)", "move 5: found a run of zero bytes"),
        (b"(;SZ[53])", "game 2: found SZ[53]"),
        (b"(;SZ[9]SZ[13])", "an earlier SZ differs"),
        (b"(;GM[2]@)", "not a game of Go"),
        (b"(;@", "game 2, move 5: the record is cut off"),
        (b"(;@;W[g", "move 5: the record is cut off"),
        (b"(;GM[1]@\n(;GM[1]@)", "game 2, move 5: the record is cut off"),
        (b"(;GM[1]@C[good\n(;FF[4]@)", "game 2, move 5: the record is cut off"),
    ];
    for (template, message) in cases {
        assert_fault([record(b"(;@)"), record(template)].concat(), 1, &[message]);
    }
}

#[test]
fn a_million_levels_overflow_no_stack() {
    let sgf = format!("(;SZ[9]{}{}", "(;B[aa]".repeat(1_000_000), ")".repeat(1_000_001));
    assert_eq!(stonecount::count_slice(sgf.as_bytes()).unwrap(), [Counts { black: 1, white: 0 }]);
    assert_eq!(
        Counter::new().positions(Positions::All).totals([Input::reader(sgf.as_bytes())]).unwrap().boards,
        1_000_000
    );
}

#[test]
fn a_record_without_an_end_is_refused_at_the_limit() {
    let endless = std::io::Read::chain(&b"(;C["[..], std::io::repeat(b'x'));
    assert!(stonecount::count_reader(endless).unwrap_err().to_string().contains("over 32 MiB"));
}
