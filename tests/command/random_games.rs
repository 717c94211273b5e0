//! Random games, and the columns of their positions by a plain replay that shares nothing with the product.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use serde_json::{Value, json};

use crate::Scratch;

const PLAYERS: [&str; 4] = ["Cho Chikun", "O'Brien", "Lee (9p)", "Black and White"];

/// The stones of the string at `start`, unless it has a liberty.
fn without_liberties(board: &[u8], width: usize, start: usize) -> Vec<usize> {
    let (mut string, mut done) = (vec![start], 0);
    while let Some(&point) = string.get(done) {
        for next in neighbours(point, width, board.len()) {
            if board[next] == b'.' {
                return Vec::new();
            } else if board[next] == board[start] && !string.contains(&next) {
                string.push(next);
            }
        }
        done += 1;
    }
    string
}

fn neighbours(point: usize, width: usize, points: usize) -> impl Iterator<Item = usize> {
    let beside = [(!point.is_multiple_of(width)).then(|| point - 1), (point % width + 1 < width).then_some(point + 1)];
    beside.into_iter().chain([point.checked_sub(width), Some(point + width).filter(|&it| it < points)]).flatten()
}

/// Returns a folder with `a.sgf` and `a.games`, and a row for each position of `--positions all`.
pub fn games(count: usize, sizes: &[(usize, usize)]) -> (Scratch, Vec<Value>) {
    let (mut random, mut sgf, mut rows) = (Xoshiro256PlusPlus::seed_from_u64(7), String::new(), Vec::<Value>::new());
    let mut below = |bound: usize| random.next_u64() as usize % bound;
    for game in 1..=count {
        let ((width, height), players) = (sizes[below(sizes.len())], [below(4), below(4)].map(|index| PLAYERS[index]));
        let (year, winner) =
            ([None, Some(1989), Some(1990), Some(2016)][below(4)], [None, Some("Black"), Some("White")][below(3)]);
        sgf += &format!("(;SZ[{width}:{height}]KM[6.5]PB[{}]PW[{}]", players[0], players[1]);
        sgf.extend(
            year.map(|year| format!("DT[{year}-03-04]"))
                .into_iter()
                .chain(winner.map(|name| format!("RE[{}+R]", &name[..1]))),
        );
        let (mut board, mut captures) = (vec![b'.'; width * height], [0, 0]);
        if game % 5 == 0 {
            board[0] = b'O';
            sgf += "AW[aa]";
        }
        // A few games are longer than any table of moves.
        for played in 0..if game % 40 == 0 { 600 } else { 1 + below(130) } {
            let (side, point) = (played % 2, below(board.len()));
            let is_pass = board[point] != b'.';
            let (column, row) = (point % width, point / width);
            let letters = String::from_iter([column, row].map(|at| char::from(b'a' + at as u8)));
            sgf += &format!(";{}[{}]", ["B", "W"][side], if is_pass { "" } else { &letters });
            if let Some(last) = rows.last_mut().filter(|_| played > 0) {
                let name = format!("{}{}", char::from(b"ABCDEFGHJKLMNOPQRST"[column]), height - row);
                last["next_move"] = json!(if is_pass { "pass" } else { &name });
            }
            if !is_pass {
                board[point] = b"XO"[side];
                let others = neighbours(point, width, board.len()).map(|next| (next, 1 - side));
                for (start, loser) in others.chain([(point, side)]) {
                    if board[start] == b"XO"[loser] {
                        let taken = without_liberties(&board, width, start);
                        captures[1 - loser] += taken.len();
                        taken.into_iter().for_each(|stone| board[stone] = b'.');
                    }
                }
            }
            let [black, white] = b"XO".map(|stone| board.iter().filter(|&&it| it == stone).count() as i64);
            let to_move = ["White", "Black"][side];
            rows.push(json!({
                "case": rows.len() + 1, "game": game, "move": played + 1, "black": black, "white": white, "lead": black - white,
                "width": width, "height": height, "board": str::from_utf8(&board).unwrap(), "to_move": to_move,
                "next_move": null, "black_captures": captures[0], "white_captures": captures[1], "year": year,
                "winner": winner, "black_player": players[0], "white_player": players[1],
            }));
        }
        sgf += ")\n";
    }
    let scratch = Scratch::with("a.sgf", sgf);
    scratch.ok("stonecount convert a.sgf -q -o a.games");
    (scratch, rows)
}

/// The names of all columns of those rows.
pub const COLUMNS: &str = "case,game,move,black,white,lead,width,height,board,to_move,next_move,black_captures,\
    white_captures,year,winner,black_player,white_player";
