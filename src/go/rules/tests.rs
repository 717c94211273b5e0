use std::collections::BTreeSet;

use super::game::Illegal;
use super::*;
use crate::board::{Board, Color, Goban, Size};
use crate::random::Random;
use crate::record::Rules;

/// Rows of `X`, `O` and `.`, with spaces between the rows.
pub fn board(diagram: &str) -> Board {
    let rows: Vec<&str> = diagram.split_whitespace().collect();
    let mut board = Board::new(Size::new(rows[0].len(), rows.len()).unwrap());
    for (row, text) in rows.iter().enumerate() {
        for (column, mark) in text.chars().enumerate() {
            board.set(
                column,
                row,
                [('X', Color::Black), ('O', Color::White)].iter().find(|pair| pair.0 == mark).map(|pair| pair.1),
            );
        }
    }
    board
}

pub fn game(diagram: &str, to_move: Color) -> Game {
    Game::from_board(&board(diagram), to_move, 0.5)
}

pub fn at(position: &Position, name: &str) -> Point {
    position.grid.parse(name).unwrap()
}

/// The stones and the liberties of a string, by a flood that shares nothing with the position's bookkeeping.
fn flood(position: &Position, start: Point) -> (BTreeSet<Point>, BTreeSet<Point>) {
    let (mut stones, mut liberties, mut queue) = (BTreeSet::from([start]), BTreeSet::new(), vec![start]);
    while let Some(stone) = queue.pop() {
        for other in position.grid.beside(stone) {
            if position.is_empty(other) {
                liberties.insert(other);
            } else if position.at(other) == position.at(start) && stones.insert(other) {
                queue.push(other);
            }
        }
    }
    (stones, liberties)
}

#[test]
fn random_play_agrees_with_the_counting_board_and_with_floods() {
    for (seed, size) in (0..).zip([(2, 2), (1, 6), (5, 5), (9, 4), (9, 9)]) {
        let size = Size::new(size.0, size.1).unwrap();
        let (mut random, mut position, mut goban) = (Random::new(seed), Position::new(size), Goban::new(size, true));
        for _ in 0..600 {
            let empty: Vec<Point> = position.grid.points().filter(|&point| position.is_empty(point)).collect();
            let (point, color) = (empty[random.below(empty.len())], [Color::Black, Color::White][random.below(2)]);
            let foreseen = (
                position.liberties_after::<2>(point, color),
                position.liberties_after::<6>(point, color),
                position.can_breathe(point, color),
            );
            let hash = position.hash_after(point, color);
            position.play(point, color);
            assert_eq!(position.hash(), hash);
            let liberties = position.liberty_count(point);
            assert_eq!(foreseen, (liberties.min(2), liberties.min(6), liberties > 0));
            let (column, row) = position.grid.place(point);
            goban.play(column, row, color);
            assert_eq!(position.to_board(), Board::from_planes(size, goban.planes()));
            let fresh = Position::from_board(&position.to_board());
            assert_eq!(position.hash(), fresh.hash());
            assert!(position.grid.points().all(|point| position.ring(point) == fresh.ring(point)));
            for string in position.strings() {
                let (stones, liberties) = flood(&position, string);
                assert_eq!(position.stones(string).collect::<BTreeSet<_>>(), stones);
                assert_eq!(position.liberties::<99>(string).iter().copied().collect::<BTreeSet<_>>(), liberties);
                assert_eq!(
                    (position.stone_count(string), position.liberty_count(string)),
                    (stones.len(), liberties.len())
                );
            }
        }
    }
}

/// The sequences of legal stones, by the game's own rules.
fn perft(game: &Game, depth: usize) -> usize {
    let after = |point| {
        let mut next = game.clone();
        next.play(game.move_at(point)).ok().map(|()| next)
    };
    if depth == 0 { 1 } else { game.grid().points().filter_map(after).map(|next| perft(&next, depth - 1)).sum() }
}

/// The same by the counting board: a move must survive, and give a position not seen before.
fn plain_perft(size: Size, moves: &mut Vec<usize>, depth: usize) -> usize {
    let (mut goban, mut seen) = (Goban::new(size, true), vec![Board::new(size)]);
    for (&point, color) in moves.iter().zip([Color::Black, Color::White].into_iter().cycle()) {
        let (column, row) = (point % size.width(), point / size.width());
        let was_empty = goban.play(column, row, color);
        let board = Board::from_planes(size, goban.planes());
        if !was_empty || board.get(column, row).is_none() || seen.contains(&board) {
            return 0;
        }
        seen.push(board);
    }
    let deeper = |point| {
        moves.push(point);
        (plain_perft(size, moves, depth - 1), moves.pop()).0
    };
    if depth == 0 { 1 } else { (0..size.points()).map(deeper).sum() }
}

#[test]
fn perft_agrees_with_a_plain_generator() {
    for (width, height, depth) in [(2, 2, 9), (3, 2, 7), (3, 3, 5)] {
        let size = Size::new(width, height).unwrap();
        let count = perft(&Game::new(size, 0.0), depth);
        assert!(count > 0);
        assert_eq!(count, plain_perft(size, &mut Vec::new(), depth));
    }
}

#[test]
fn ko_and_superko_are_refused_and_undo_restores_them() {
    let mut game = game(".XO.. XO.O. .XO.. .....", Color::Black);
    game.play(Move::At(2, 1)).unwrap();
    assert!(game.play(Move::At(1, 1)).unwrap_err().to_string().contains("takes the ko back"));
    game.play(Move::Pass).unwrap();
    game.play(Move::Pass).unwrap();
    assert!(game.play(Move::At(1, 1)).unwrap_err().to_string().contains("repeats an earlier position"));
    assert!(game.undo() && game.undo());
    assert_eq!(game.position.ko_ban(Color::White), Some(at(&game.position, "B3")));
    assert!(game.undo() && !game.undo());
    assert_eq!((game.board(), game.surplus), (board(".XO.. XO.O. .XO.. ....."), 0));
}

#[test]
fn each_rule_set_has_its_own_ko_and_suicide() {
    let mut ko = game(".XO.. XO.O. .XO.. .....", Color::Black);
    [Move::At(2, 1), Move::Pass, Move::Pass].into_iter().for_each(|chosen| ko.play(chosen).unwrap());
    let retake = |rules| ko.clone().with_rules(rules).check(at(&ko.position, "B3"), Color::White);
    assert_eq!([Rules::Japanese, Rules::Aga].map(retake), [Ok(()), Err(Illegal::Superko)]);

    // Black's suicide of two stones restores the first position, but with the other side to move.
    let mut cycle = game("..O. OOO.", Color::Black);
    [Move::At(0, 0), Move::Pass].into_iter().for_each(|chosen| cycle.play(chosen).unwrap());
    let suicide = |rules| cycle.clone().with_rules(rules).check(at(&cycle.position, "B2"), Color::Black);
    assert_eq!(
        [Rules::Chinese, Rules::NewZealand, Rules::TrompTaylor].map(suicide),
        [Err(Illegal::Suicide), Ok(()), Err(Illegal::Superko)]
    );
    let single = game(".O OO ..", Color::Black).with_rules(Rules::NewZealand);
    assert_eq!(single.check(at(&single.position, "A3"), Color::Black), Err(Illegal::Suicide));
}

#[test]
fn white_gets_the_handicap_points_of_the_rule_set() {
    let empty = Game::new(Size::square(9).unwrap(), 0.5);
    let three = empty.with_handicap(&handicap::fixed(empty.grid(), 3).unwrap());
    let to_tie = |rules| three.clone().with_rules(rules).area_to_tie();
    assert_eq!([Rules::Chinese, Rules::Aga, Rules::NewZealand].map(to_tie), [3.5, 2.5, 0.5]);
    let handicaps = |moves: &str| {
        let mut game = empty.clone();
        for word in moves.split(' ') {
            game.force(at(&game.position, &word[1..]), color_named(&word[..1]).unwrap());
        }
        (game.handicap(), game.handicap_across_passes())
    };
    assert_eq!(["bA1 bB1 wC1", "bA1 wpass bB1 wC1", "bA1 bB1 wC1 wD1"].map(handicaps), [(2, 2), (0, 2), (0, 0)]);
}

#[test]
fn earlier_positions_follow_moves_and_undo() {
    let mut game = game("... ... ...", Color::Black);
    let stones = |game: &Game| [0, 1, 2].map(|ago| 9 - game.earlier_position(ago).empty_count());
    (0..3).for_each(|column| game.play(Move::At(column, 1)).unwrap());
    assert_eq!(stones(&game), [3, 2, 1]);
    assert!(game.undo() && game.undo());
    assert_eq!(stones(&game), [1, 0, 0]);
}

#[test]
fn strings_without_liberties_leave_a_dump() {
    assert_eq!(game("OX. X.. ...", Color::Black).board(), board(".X. X.. ..."));
    assert_eq!(game("XO OX", Color::Black).board(), board(".. .."));
}

#[test]
fn points_have_the_names_of_gtp() {
    let grid = Position::new(Size::STANDARD).grid;
    assert_eq!([grid.point(0, 18), grid.point(8, 0), PASS].map(|point| grid.name(point)), ["A1", "J19", "PASS"]);
    assert!(grid.points().all(|point| grid.parse(&grid.name(point).to_lowercase()) == Some(point)));
    assert!(["I5", "U1", "A0", "A20", "A", "", "A+1", "é1"].iter().all(|name| grid.parse(name).is_none()));
    assert_eq!(grid.names(handicap::fixed(grid, 3).unwrap()), "D16 Q16 D4");
    assert_eq!(grid.names(handicap::fixed(grid, 7).unwrap()), "D16 Q16 D10 K10 Q10 D4 Q4");
    assert_eq!(handicap::free(grid, 360).into_iter().collect::<BTreeSet<_>>().len(), 360);
}
