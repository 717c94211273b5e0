//! Compares the search, in records and in `.games`, with a plain oracle that tries everything at each position.

use std::sync::Arc;

use super::{Allowed, Pattern, Search};
use crate::board::{Board, Color, Goban, Size};
use crate::formats::games::GamesWriter;
use crate::formats::sgf::SgfWriter;
use crate::random::Random;
use crate::record::{GameRecord, Step};
use crate::{Cell, Counter, Input, Kernel, Positions};

type Grid = Vec<Vec<char>>;

/// The diagram in a frame, which has `#` where it must lie beyond the board's edge and is else a wildcard.
fn framed(size: Size, edges: [[bool; 2]; 2], symbol: impl Fn(usize, usize) -> char) -> Grid {
    let at = |column: usize, row: usize| match [[column == 0, column > size.width()], [row == 0, row > size.height()]] {
        [[false, false], [false, false]] => symbol(column - 1, row - 1),
        beyond if beyond.as_flattened().iter().zip(edges.as_flattened()).any(|(beyond, edge)| beyond & edge) => '#',
        _ => '*',
    };
    (0..size.height() + 2).map(|row| (0..size.width() + 2).map(|column| at(column, row)).collect()).collect()
}

/// The top left and the bottom right point of each fit.
fn plain_fits(pattern: &Pattern, board: &Board) -> Vec<[usize; 4]> {
    let stone = |column, row| Allowed::only(board.get(column, row)).symbol();
    let (board, mut fits) = (framed(board.size(), [[true; 2]; 2], stone), Vec::new());
    let mut diagram = framed(pattern.size, pattern.edges, |column, row| pattern.at(column, row).symbol());
    for step in 0..if pattern.has_fixed_colors { 8 } else { 16 } {
        let [black, white] = if step < 8 { ['X', 'O'] } else { ['O', 'X'] };
        let allows = |symbol: char, found: char| match symbol {
            '*' => true,
            '?' => found != '#',
            'X' => found == black,
            'O' => found == white,
            'x' => found == black || found == '.',
            'o' => found == white || found == '.',
            _ => found == symbol,
        };
        let (width, height) = (diagram[0].len(), diagram.len());
        for top in 0..(board.len() + 1).saturating_sub(height) {
            for left in 0..(board[0].len() + 1).saturating_sub(width) {
                if (0..width * height)
                    .all(|at| allows(diagram[at / width][at % width], board[top + at / width][left + at % width]))
                {
                    fits.push([left, top, left + width - 3, top + height - 3]);
                }
            }
        }
        if step % 2 == 0 {
            diagram.reverse();
        } else {
            diagram = (0..width).map(|column| diagram.iter().map(|row| row[column]).collect()).collect();
        }
    }
    fits
}

/// Returns a game, and its position before the first move and after each.
fn random_game(size: Size, random: &mut Random) -> (GameRecord, Vec<Board>) {
    let (mut goban, mut steps, mut boards) = (Goban::new(size, true), Vec::new(), Vec::new());
    let (is_wild, mut color, moves) = (random.below(4) == 0, Color::Black, random.below(2 * size.points().min(70)));
    let any_point = |random: &mut Random| [size.width(), size.height()].map(|side| random.below(side.min(8)) as u8);
    for played in 0..=moves {
        while random.below(if played == 0 { 4 } else { 30 }) == 0 && (played == 0 || is_wild && played < moves) {
            let (point, stone) = (any_point(random), [None, Some(Color::Black), Some(Color::White)][random.below(3)]);
            goban.set_rectangle(point, point, stone);
            steps.push(Step::Setup(stone, point, point));
        }
        if played == 0 {
            boards.push(Board::from_planes(size, goban.planes()));
        }
        if played == moves {
            break;
        }
        let point @ [column, row] = any_point(random);
        let mut trial = Goban::new(size, false);
        steps.iter().for_each(|step| match *step {
            Step::Move(color, [column, row]) => _ = trial.play(column.into(), row.into(), color),
            Step::Setup(stone, first, last) => trial.set_rectangle(first, last, stone),
            _ => {}
        });
        if is_wild || trial.play_and_count(column.into(), row.into(), color).is_ordinary() {
            goban.play(column.into(), row.into(), color);
            steps.push(Step::Move(color, point));
        } else {
            steps.push(Step::Pass(color));
        }
        boards.push(Board::from_planes(size, goban.planes()));
        color = if random.below(25) == 0 { color } else { color.opposite() };
    }
    let (info, derived) = (Arc::default(), Default::default());
    (GameRecord { size, steps: steps.into(), info, flaw: None, is_skipped: false, source: None, derived }, boards)
}

/// Cuts a pattern out of a position, and blurs it.
fn random_pattern(board: &Board, random: &mut Random) -> Pattern {
    let (size, is_whole) = (board.size(), random.below(8) == 0);
    let [(left, width), (top, height)] = [size.width(), size.height()].map(|side| {
        let first = if is_whole { 0 } else { random.below(side.min(6)) * random.below(2) };
        (first, if is_whole { side } else { 1 + random.below((side - first).min(6)) })
    });
    let mut at = |point: usize| match board.get(left + point % width, top + point / width) {
        _ if random.below(9) == 0 => Allowed::ANYTHING,
        None if random.below(9) == 0 => Allowed::of_symbol(b"xo"[random.below(2)]).unwrap(),
        stone => Allowed::only(stone),
    };
    let points = (0..width * height).map(&mut at).collect();
    let edges = [[left == 0, left + width == size.width()], [top == 0, top + height == size.height()]];
    let edges = edges.map(|sides| sides.map(|is_edge| is_edge && (is_whole || random.below(3) > 0)));
    Pattern { size: Size::new(width, height).unwrap(), points, edges, has_fixed_colors: random.below(3) == 0 }
}

#[test]
fn random_patterns_are_found_where_the_oracle_finds_them() {
    let (mut random, mut outcomes) = (Random::new(1), [0; 3]);
    for (width, height) in [(5, 5), (9, 9), (19, 19), (7, 4), (3, 12), (30, 6)] {
        let games: Vec<_> = (0..20).map(|_| random_game(Size::new(width, height).unwrap(), &mut random)).collect();
        let mut stored = GamesWriter::new(Vec::new());
        (1..).zip(&games).for_each(|(number, (record, _))| stored.push("a", number, record).unwrap());
        let files = [
            stored.finish().unwrap(),
            games.iter().map(|(record, _)| SgfWriter::write(record)).collect::<String>().into(),
        ];
        for round in 0..if width < 19 { 40 } else { 16 } {
            let boards = &games[random.below(games.len())].1;
            let pattern = random_pattern(&boards[random.below(boards.len())], &mut random);
            assert_eq!(pattern.to_string().parse::<Pattern>().unwrap().fixed_colors(pattern.has_fixed_colors), pattern);
            let positions = [
                Positions::All,
                Positions::All,
                Positions::Between(0, 30),
                Positions::Between(20, 90),
                Positions::Final,
            ][round % 5];
            let first_match = |boards: &[Board]| {
                let mut fits = positions
                    .of_game(boards.len() as u64 - 1)
                    .map(|played| (played, plain_fits(&pattern, &boards[played as usize])));
                fits.find(|(_, fits)| !fits.is_empty())
            };
            let expected: Vec<_> =
                (1..).zip(&games).filter_map(|(game, (_, boards))| Some((game, first_match(boards)?))).collect();
            (outcomes[0], outcomes[1]) = (outcomes[0] + expected.len(), outcomes[1] + games.len() - expected.len());
            let mut all_rows = Vec::new();
            for (file, kernel) in
                files.iter().flat_map(|file| Kernel::available().into_iter().map(move |kernel| (file, kernel)))
            {
                let (scan, mut rows) =
                    (Counter::new().kernel(kernel).positions(positions).scan([Input::bytes(file)]), Vec::new());
                let columns =
                    ["game", "move", "top_left", "bottom_right", "continuation_move", "board", "symmetry", "colors"];
                let keep = |row: &[Cell]| {
                    rows.push(row.iter().map(Cell::to_static).collect::<Vec<_>>());
                    Ok(())
                };
                scan.find(&pattern).rows(&columns.map(|name| name.parse().unwrap()), keep).unwrap();
                all_rows.push(rows);
            }
            assert!(
                all_rows.iter().all(|rows| *rows == all_rows[0]) && all_rows[0].len() == expected.len(),
                "{positions:?}\n{pattern}"
            );
            for (row, (game, (played, fits))) in all_rows[0].iter().zip(expected) {
                let (record, boards) = &games[game - 1];
                assert_eq!(
                    [&row[0], &row[1], &row[5]],
                    [&game.into(), &played.into(), &Cell::Board(boards[played as usize].clone())],
                    "{pattern}"
                );
                let name = |column, row| Cell::from(format!("{}{}", crate::board::column_label(column), height - row));
                let &[left, top, right, bottom] =
                    fits.iter().find(|fit| [name(fit[0], fit[1]), name(fit[2], fit[3])] == row[2..4]).unwrap();
                let is_inside = |step: &Step| matches!(*step, Step::Move(_, [column, row]) if (left..=right).contains(&column.into()) && (top..=bottom).contains(&row.into()));
                let later = record.steps.iter().filter(|step| step.is_move()).skip(played as usize).position(is_inside);
                assert_eq!(row[4], later.map(|later| played + 1 + later as u64).into(), "{pattern}");
                assert!(
                    Search::new(pattern.clone(), false)
                        .in_board(record.size, boards[played as usize].planes())
                        .is_some()
                );
                outcomes[2] += usize::from(
                    played > 0
                        && boards[played as usize].counts().stones() <= boards[played as usize - 1].counts().stones(),
                );
            }
        }
    }
    assert!(
        outcomes[0] > 1000 && outcomes[1] > 1000 && outcomes[2] > 30,
        "matches, misses, and matches at a capture: {outcomes:?}"
    );
}
