use super::corrections;
use crate::board::Color;
use crate::go::rules::tests::{at, game};
use crate::go::solver::Solver;

/// The status of each group that is corrected, where the strings on `dead` were taken for dead.
fn corrected(diagram: &str, dead: &[&str]) -> Vec<(Color, bool)> {
    let position = game(diagram, Color::Black).position;
    let dead: Vec<_> = dead.iter().flat_map(|name| position.stones(at(&position, name))).collect();
    corrections(&position, &dead, &mut Solver::default(), super::FINAL_STEPS)
        .iter()
        .map(|found| (found.color, found.is_dead))
        .collect()
}

/// White's eye space in a corner, with Black all around it.
fn corner(rows: [&str; 3]) -> String {
    let rows = rows.map(|row| format!("{row:O<5}X..... "));
    format!("{}OOOOOX..... XXXXXX..... ........... ...........", rows.concat())
}

#[test]
fn a_killing_shape_with_its_vital_point_taken_is_dead() {
    for rows in
        [[".X.", "", ""], ["X.", ".", ""], ["..", "..", ""], [".X.", "O.", ""], [".X.", "..", ""], ["..", ".X.", "O."]]
    {
        assert_eq!(corrected(&corner(rows), &[]), [(Color::White, true)], "{rows:?}");
    }
}

#[test]
fn a_group_that_lives_by_moving_first_keeps_either_status() {
    for rows in [["...", "", ""], ["...", "..", ""]] {
        assert_eq!(corrected(&corner(rows), &[]), [], "{rows:?}");
        assert_eq!(corrected(&corner(rows), &["A4"]), [], "{rows:?}");
    }
}

#[test]
fn a_straight_four_and_a_seki_live() {
    for rows in [["....", "", ""], ["OO", "O.XX", "OOO."]] {
        let diagram = corner(rows).replacen("O.XXO", ".XXXO", 1);
        assert_eq!(corrected(&diagram, &["A4"]), [(Color::White, false)], "{rows:?}");
        assert_eq!(corrected(&diagram, &[]), [], "{rows:?}");
    }
}

#[test]
fn bent_four_in_the_corner_is_dead() {
    assert_eq!(corrected(&corner(["XX.", "X", "."]), &[]), [(Color::White, true)]);
}

#[test]
fn a_seki_with_one_eye_each_lives() {
    let diagram = ".X.O.OX... XXXOOOX... OOOXXXX... ..OX...... ..OX...... ..OX...... ..OX...... ..OX...... ..OX......";
    assert_eq!(corrected(diagram, &["A8"]), [(Color::Black, false)]);
    assert_eq!(corrected(diagram, &["D9"]), [(Color::White, false)]);
    assert_eq!(corrected(diagram, &[]), []);
}
